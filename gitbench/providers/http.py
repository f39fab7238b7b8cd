"""A server that speaks OpenAI's chat-completions API as a model."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any

from gitbench import jsonio
from gitbench.errors import UsageError
from gitbench.format.chat import Message
from gitbench.format.reply import Reply
from gitbench.format.run_info import RunnerInfo
from gitbench.providers.completion import read_completion
from gitbench.providers.deadline import checked_timeout
from gitbench.providers.endpoint import parse_url
from gitbench.providers.identity import digest
from gitbench.providers.runner import Runner, checked_system, runner_info, with_system
from gitbench.providers.secrets import OPENAI_ORIGIN, find_key, names_a_secret
from gitbench.providers.transport import Transport

FIRST_TIMEOUT = 60.0
LAST_TIMEOUT = 600.0
_HEADROOM = 5
_ROUTE = "/chat/completions"


class HttpRunner(Runner):
    """Posts to `url`/chat/completions. `parameters` are further fields of the request's body.

    Without a `timeout`, a call gets 60 s, or five times the slowest reply so far, up to 600 s.
    """

    default_jobs = 8
    enforces_timeout = True

    def __init__(
        self,
        url: str,
        model: str,
        *,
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
        self.model = model
        self.system = checked_system(system)
        self.timeout = None if timeout is None else checked_timeout(timeout)
        self.origin = server.origin
        # OpenAI's reasoning models refuse the older name, the only one that many servers know.
        limit = "max_completion_tokens" if self.origin == OPENAI_ORIGIN else "max_tokens"
        sampling = {"temperature": temperature, "top_p": top_p, limit: max_tokens, "seed": seed}
        self.parameters = _body_fields(sampling, parameters or {})
        self._fields = jsonio.dumps(self.parameters)
        self._key = find_key(self.origin, api_key, api_key_env)
        self._slowest = 0

        headers = {"Content-Type": "application/json"}
        if self._key or server.basic:
            headers["Authorization"] = (
                f"Bearer {self._key}" if self._key else f"Basic {server.basic}"
            )
        path = server.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE
        self._target = f"{path}?{server.query}" if server.query else path
        self._transport = Transport(self.origin + self._target, headers)
        proxy = parse_url(self._transport.proxy or "")
        self._url_secrets = server.secrets() + (proxy.secrets() if proxy else [])

    def run(self, prompt: str) -> str:
        return self.chat([{"role": "user", "content": prompt}]).text

    def chat(self, messages: Sequence[Message]) -> Reply:
        turns = list(with_system(self.system, messages))
        body = json.dumps({"model": self.model, "messages": turns, **self.parameters}).encode()
        timeout = self.timeout or min(max(FIRST_TIMEOUT, _HEADROOM * self._slowest), LAST_TIMEOUT)
        started = time.monotonic()
        reply = read_completion(self._transport.attempt(body, timeout))
        self._slowest = max(self._slowest, round(time.monotonic() - started))
        return reply

    def describe(self) -> RunnerInfo:
        return runner_info(self, "http", self.model, self.origin, self.parameters)

    def identity(self) -> str:
        return digest("http", self.origin, self._target, self.model, self._fields, self.system)

    def known_secrets(self) -> tuple[str, ...]:
        named = (v for k, v in self.parameters.items() if isinstance(v, str) and names_a_secret(k))
        return (self._key, *self._url_secrets, *named)

    def drop_connections(self) -> None:
        self._transport.drop_connections()


def _body_fields(sampling: dict[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in sampling.items() if value is not None}
    for name, value in given.items():
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise UsageError(f"{name} is {value!r}. Give a number.")
    try:
        fields: dict[str, Any] = jsonio.loads(json.dumps({**extra, **given}))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"The parameters must map names to JSON values: {error}.") from None
    if clash := sorted(extra.keys() & {"model", "messages", "stream", *given}):
        raise UsageError(f"The parameter {clash[0]!r} is set already. Leave it out.")
    return fields
