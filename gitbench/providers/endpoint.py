"""Where requests go: the server's URL and the proxy on the way."""

import base64
import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from gitbench.errors import UsageError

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
        return [self.basic, *self.credentials.split(":", 1), *values, *map(unquote, values)]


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


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def proxy_for(server: Endpoint) -> Endpoint | None:
    """The proxy that the environment or system names. This machine is always reached directly."""
    if _is_local(server.host):
        return None
    from urllib.request import getproxies, proxy_bypass  # Slow to import.

    proxies = getproxies()
    url = proxies.get(server.scheme) or proxies.get("all")
    if not url or proxy_bypass(f"{server.host}:{server.port}"):
        return None
    proxy = parse_url(url if "://" in url else f"http://{url}")
    if proxy is None or proxy.scheme != "http":
        raise UsageError(
            f"The proxy set for {server.origin} is not of the form http://HOST:PORT. "
            f"Set {server.scheme.upper()}_PROXY to such a proxy, or add {server.host} to NO_PROXY."
        )
    return proxy
