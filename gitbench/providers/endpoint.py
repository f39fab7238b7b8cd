"""A server's URL, and the parts of it that are secret."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from gitbench.passwords import Password, passwords_in

_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Endpoint:
    """A parsed URL. Its path, query and credentials may all be secret."""

    scheme: str
    host: str
    port: int
    path: str = field(repr=False)
    query: str = field(repr=False)
    credentials: str = field(repr=False)

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{host}{port}"

    @property
    def basic(self) -> str:
        """The credentials as HTTP's Basic scheme sends them, or ""."""
        return base64.b64encode(self.credentials.encode()).decode()

    def secrets(self) -> list[str]:
        values = [pair.rpartition("=")[2] for pair in self.query.split("&")]
        user, _, password = self.credentials.partition(":")
        found = [self.basic, user, *values, *map(unquote, values)]
        if password:
            found += map(Password, (password, self.credentials, self.basic))
        return [*passwords_in(unquote(self.query)), *found]


def parse_url(url: str) -> Endpoint | None:
    """None unless `url` is a usable http or https URL."""
    try:
        parts = urlsplit(url.strip())
        host = parts.hostname or ""
        host = host if host.isascii() else host.encode("idna").decode()
        path, query = (quote(part, "%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
        port = parts.port
        url.encode()
    except ValueError:
        return None
    if parts.scheme not in _PORTS or not re.fullmatch(r"[\w:%-]{1,63}(\.[\w-]{1,63})*\.?", host):
        return None
    login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
    port = _PORTS[parts.scheme] if port is None else port
    return Endpoint(parts.scheme, host, port, path, query, "" if login == ":" else login)
