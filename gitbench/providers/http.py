"""A server as a model, through any of the protocols."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any

from gitbench import jsonio
from gitbench.errors import UsageError
from gitbench.format.chat import Message, Tool
from gitbench.format.reply import Reply
from gitbench.format.run_info import RunnerInfo, with_plain_cap
from gitbench.passwords import password_named
from gitbench.providers.deadline import checked_timeout
from gitbench.providers.endpoint import parse_url
from gitbench.providers.identity import digest
from gitbench.providers.protocols import PROTOCOLS
from gitbench.providers.response import read_reply
from gitbench.providers.runner import Runner, checked_system, runner_info, with_system
from gitbench.providers.secrets import OPENAI_ORIGIN, find_key, names_a_secret
from gitbench.providers.settings import checked_headers, checked_parameters
from gitbench.providers.transport import Transport

FIRST_TIMEOUT = 60.0
LAST_TIMEOUT = 600.0
_HEADROOM = 5


class HttpRunner(Runner):
    """Posts to the route of `api` under `url`. `parameters` are further fields of the body.

    Without a `timeout`, a call gets 60 s, or five times the slowest reply so far, up to 600 s.
    """

    default_jobs = 8
    enforces_timeout = True

    def __init__(
        self,
        url: str,
        model: str,
        *,
        api: str = "chat",
        headers: Mapping[str, str] | None = None,
        api_key: str | None = None,
        api_key_env: str | None = None,
        system: str | None = None,
        temperature: float | None = None,
        top_p: float | None = None,
        max_tokens: int | None = None,
        seed: int | None = None,
        parameters: Mapping[str, Any] | None = None,
        timeout: float | None = None,
    ) -> None:
        server = parse_url(url) if isinstance(url, str) else None
        if server is None:  # The URL is not repeated: it may hold a password.
            raise UsageError(
                "The URL is not a valid http or https URL. Give the API's base, "
                "such as http://localhost:11434/v1."
            )
        if not isinstance(model, str) or not model.strip():
            raise UsageError("A URL needs the name of a model on that server. Give --model.")
        if not isinstance(api, str) or api not in PROTOCOLS:
            raise UsageError(f"The API is {api!r}. Give one of {', '.join(PROTOCOLS)}.")
        self.model, self.api, self.origin = model, api, server.origin
        self.system = checked_system(system)
        self.timeout = None if timeout is None else checked_timeout(timeout)
        self._protocol = protocol = PROTOCOLS[api]
        sampling = {"temperature": temperature, "top_p": top_p, "seed": seed}
        given = checked_parameters(
            sampling | {"max_tokens": max_tokens}, parameters or {}, protocol
        )
        self.parameters = dict(given)
        # Chat servers differ in the cap's name, so there one in `parameters` is sent as it is.
        self._cap_renamed = max_tokens is not None or (api != "chat" and "max_tokens" in given)
        if self._cap_renamed:
            self.parameters[protocol.cap_name(server)] = self.parameters.pop("max_tokens")
        self._headers = checked_headers(headers or {})
        self._key = find_key(self.origin, api_key, api_key_env)
        self._slowest = 0
        self._names_endings = False

        sent = {"content-type": "application/json", **protocol.headers}
        if self._key:
            sent |= protocol.key_header(server, self._key)
        elif server.basic:
            sent["authorization"] = f"Basic {server.basic}"
        path = protocol.path(server.path.rstrip("/"))
        self._target = f"{path}?{server.query}" if server.query else path
        self._transport = Transport(self.origin + self._target, sent | self._headers)
        proxy = parse_url(self._transport.proxy or "")
        self._url_secrets = server.secrets() + (proxy.secrets() if proxy else [])

    def run(self, prompt: str) -> str:
        return self.chat([{"role": "user", "content": prompt}]).text

    def chat(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Reply:
        conversation = self._protocol.request(with_system(self.system, messages))
        body = {"model": self.model, **conversation, **self.parameters}
        if tools:
            body["tools"] = [*body.get("tools", ()), *map(self._protocol.tool, tools)]
        timeout = self.timeout or min(max(FIRST_TIMEOUT, _HEADROOM * self._slowest), LAST_TIMEOUT)
        started = time.monotonic()
        response = self._transport.attempt(json.dumps(body).encode(), timeout)
        reply = read_reply(response, self._protocol, self._names_endings)
        if reply.ending and not reply.refused:
            self._names_endings = True
        self._slowest = max(self._slowest, round(time.monotonic() - started))
        return reply

    def describe(self) -> RunnerInfo:
        info = runner_info(self, "http", self.model, self.origin, with_plain_cap(self.parameters))
        api = None if self.api == "chat" else self.api
        return info.model_copy(update={"api": api, "headers": sorted(self._headers)})

    def identity(self) -> str:
        # Unfinished runs of 0.1.0 are found by this digest, so it names the cap as they did.
        fields = self.parameters
        if self._cap_renamed and self.origin != OPENAI_ORIGIN:
            fields = with_plain_cap(fields)
        # A header can pick the model, as at a gateway. One that holds a key can only expire.
        headers = sorted(item for item in self._headers.items() if not names_a_secret(item[0]))
        request = self.origin, self._target, self.model, jsonio.dumps(fields), self.system
        return digest("http", *request, *headers)

    def known_secrets(self) -> tuple[str, ...]:
        named = (v for k, v in self.parameters.items() if isinstance(v, str) and names_a_secret(k))
        values = self._headers.values()
        tokens = (value.split()[-1] for value in values)  # As in `Bearer TOKEN`.
        fields = [*self.parameters.items(), *self._headers.items()]
        passwords = (p for k, v in fields if isinstance(v, str) for p in password_named(k, v))
        return (self._key, *self._url_secrets, *named, *values, *tokens, *passwords)

    def drop_connections(self) -> None:
        self._transport.drop_connections()
