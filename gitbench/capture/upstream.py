"""The server behind the pass-through, and what a request becomes on its way there."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import urllib3
from urllib3.util import SKIP_HEADER

from gitbench.providers.deadline import Deadline
from gitbench.providers.endpoint import Endpoint
from gitbench.providers.transport import Transport

# These describe one connection, and not the message. Trailers are not passed on.
_HOP_BY_HOP = {
    "connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection",
    "te", "trailer", "transfer-encoding", "upgrade", "expect", "host",
}  # fmt: skip


def end_to_end(headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    headers = list(headers)
    named = ",".join(value for name, value in headers if name.lower() == "connection")
    dropped = _HOP_BY_HOP | {name.strip().lower() for name in named.split(",")}
    return [(name, value) for name, value in headers if name.lower() not in dropped]


def ask_for_readable(headers: urllib3.HTTPHeaderDict) -> None:
    """Keep, of the encodings that the application accepts, those that can be recorded."""
    if "accept-encoding" in headers:
        readable = (*urllib3.HTTPResponse.CONTENT_DECODERS, "identity")
        offers = [offer.strip() for offer in headers["accept-encoding"].split(",")]
        kept = [offer for offer in offers if offer.partition(";")[0].strip().lower() in readable]
        headers["Accept-Encoding"] = ", ".join(kept) or "identity"


class Upstream:
    def __init__(self, server: Endpoint) -> None:
        self.server = server
        self._base = [step for step in server.path.split("/") if step]
        self._transport = Transport(server.origin, {})

    @property
    def version_path(self) -> str:
        """The `/v1` that ends the base URL, if one does. The rest of its path may be secret."""
        last = self._base[-1] if self._base else ""
        return f"/{last}" if re.fullmatch(r"v\d{1,2}[a-z]*", last) else ""

    def target(self, asked: str) -> str:
        """The application's path under the base, whether or not it repeats the base's end."""
        path, _, query = asked.partition("?")
        steps, base = path.split("/")[1:], self._base
        shared = next(n for n in range(len(base), -1, -1) if base[len(base) - n :] == steps[:n])
        path = "/" + "/".join(base + steps[shared:])
        own = query.split("&") if query else []
        added = [pair for pair in self.server.query.split("&") if pair and pair not in own]
        return f"{path}?{'&'.join(own + added)}" if own or added else path

    def secrets(self, asked: str) -> list[str]:
        """What may be a credential in the URL, or in the application's query."""
        query = f"{self.server.query}&{asked.partition('?')[2]}"
        return replace(self.server, query=query).secrets()

    def send(
        self,
        method: str,
        target: str,
        headers: urllib3.HTTPHeaderDict,
        body: bytes | Iterable[bytes] | None,
        deadline: Deadline,
        *,
        repeatable: bool,
    ) -> urllib3.BaseHTTPResponse:
        """Raises Fault. No key is added, but for a login in the URL itself."""
        sent = headers.copy()
        for name in ("User-Agent", "Accept-Encoding"):
            sent.setdefault(name, SKIP_HEADER)
        if self.server.basic:
            sent.setdefault("Authorization", f"Basic {self.server.basic}")
        send = partial(self._transport.open, method, target, sent, body)
        return self._transport.guarded(send, deadline, repeatable=repeatable)

    def close(self) -> None:
        self._transport.drop_connections()
