"""Requests over urllib3: verified, proxied as the environment says, and never redirected."""

import ipaddress
import os
import ssl
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import urllib3
from urllib3.connection import HTTPConnection

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.version import __version__

_CONNECT_SECONDS = 20.0
_CHUNK_BYTES = 256 * 1024


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class TooLong(ValueError):
    """A response passed its limit, and the rest was not read."""


class Client:
    """Posts to one URL from any number of threads. `user:password@` is sent as Basic."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._url = server = urllib3.util.parse_url(url)
        self.headers = {"user-agent": f"gitbench/{__version__}"}
        if server.auth:
            self.headers |= urllib3.make_headers(basic_auth=_login(server.auth))
        self.headers |= {name.lower(): value for name, value in headers.items()}
        options: dict[str, Any] = {
            "maxsize": limits.JOBS,
            "socket_options": HTTPConnection.default_socket_options,  # Else a proxy gets Nagle.
        }
        if server.scheme == "https":
            options["ssl_context"] = _tls_context()
        self._target, self._prefix = server.request_uri, ""
        self.proxy = proxy_for(url)
        if self.proxy is None:
            self._manager = urllib3.PoolManager(**options)
        else:
            proxy = urllib3.util.parse_url(self.proxy)
            login = urllib3.make_headers(proxy_basic_auth=proxy.auth and _login(proxy.auth))
            address = f"http://{proxy.netloc}"
            self._manager = urllib3.ProxyManager(address, proxy_headers=login, **options)
            if server.scheme == "http":
                self._prefix = f"http://{server.netloc}"
        self._pool = self._new_pool()

    def _new_pool(self) -> urllib3.HTTPConnectionPool:
        return self._manager.connection_from_host(self._url.host, self._url.port, self._url.scheme)

    def drop_connections(self) -> None:
        self._manager.clear()
        old, self._pool = self._pool, self._new_pool()
        old.close()

    def open(
        self,
        method: str,
        target: str,
        headers: Mapping[str, str],
        body: bytes | Iterable[bytes] | None,
        silence: float | None = None,
    ) -> urllib3.BaseHTTPResponse:
        """Send any request to this URL's server, with only these headers. The body is not read."""
        return self._pool.urlopen(
            method,
            self._prefix + target,
            body,
            headers,
            retries=False,
            redirect=False,
            assert_same_host=False,
            timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=silence),
            preload_content=False,
        )

    def post(self, body: bytes, limit: int, silence: float | None = None) -> Response:
        """`silence` bounds each wait for the server. Raises TooLong, or urllib3's HTTPError."""
        response = self.open("POST", self._target, self.headers, body, silence)
        received = bytearray()
        with response:
            for piece in response.stream(_CHUNK_BYTES, decode_content=False):
                received += piece
                if len(received) + (response.length_remaining or 0) > limit:
                    raise TooLong(f"the response is over the limit of {limit:,} bytes")
        return Response(response.status, response.headers, bytes(received))


def cause_of(error: BaseException) -> BaseException:
    """What went wrong, without urllib3's wrappers, which may repeat the URL."""
    while isinstance(error, urllib3.exceptions.HTTPError) and error.__cause__:
        error = error.__cause__
    return error


def proxy_for(url: str) -> str | None:
    """The proxy that the environment or system names. This machine is always reached directly."""
    server = urlsplit(url)
    host = server.hostname or ""
    if is_local(host):
        return None
    from urllib.request import getproxies, proxy_bypass  # Slow to import.

    proxies = getproxies()
    proxy = proxies.get(server.scheme) or proxies.get("all")
    port = server.port or (443 if server.scheme == "https" else 80)
    if not proxy or proxy_bypass(f"{host}:{port}"):
        return None
    try:
        parts = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        parts = urllib3.util.Url()
    if parts.scheme != "http" or not parts.host:
        raise UsageError(
            f"The proxy set for {host} is not of the form http://HOST:PORT. "
            f"Set {server.scheme.upper()}_PROXY to such a proxy, or add {host} to NO_PROXY."
        )
    return parts.url


def is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _login(auth: str) -> str:
    """`user:password`, with each byte as the Latin-1 letter that urllib3 will send for it."""
    return unquote(auth if ":" in auth else f"{auth}:", "latin-1")


def _tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    if not {"SSL_CERT_FILE", "SSL_CERT_DIR"} & os.environ.keys():
        import certifi  # python.org's builds for macOS see none of the system's authorities.

        context.load_verify_locations(certifi.where())
    return context
