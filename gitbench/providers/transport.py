"""POST requests over kept-alive connections, bounded in time and size."""

import http.client
import os
import socket
import ssl
import weakref
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from gitbench import limits
from gitbench.providers.deadline import Deadline
from gitbench.providers.endpoint import Endpoint, proxy_for
from gitbench.providers.faults import OUTAGE, SETUP, Fault, too_long

BODY_BYTES = 8 * limits.REPLY_BYTES  # JSON can spend six bytes on one, and reasoning comes on top.
_CHUNK_BYTES = 256 * 1024
_CONNECT_SECONDS = 20.0
_CLOSED = (ConnectionError, ssl.SSLEOFError, ssl.SSLZeroReturnError)
_QUICKACK: int | None = getattr(socket, "TCP_QUICKACK", None)


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    reusable: bool
    """Whether its connection can carry another request."""


class _NoResponse(ConnectionError):
    """The connection closed before a response began."""


class Transport:
    """Posts to one URL from any number of threads. It never follows a redirect."""

    def __init__(self, server: Endpoint, target: str, headers: dict[str, str]) -> None:
        self._server = server
        self._proxy = proxy = proxy_for(server)
        self._tls = _tls_context() if server.scheme == "https" else None
        self._proxy_headers = (
            {"Proxy-Authorization": f"Basic {proxy.basic}"} if proxy and proxy.basic else {}
        )
        if proxy and not self._tls:
            target, headers = server.origin + target, headers | self._proxy_headers
        headers = {
            "Host": server.origin.partition("://")[2],
            "Accept-Encoding": "identity",
            **headers,
        }
        lines = [
            f"POST {target} HTTP/1.1",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        self._head = "\r\n".join([*lines, "Content-Length: "]).encode()
        self._idle: list[socket.socket] = []
        weakref.finalize(self, _close_all, self._idle)

    def secrets(self) -> list[str]:
        return self._server.secrets() + (self._proxy.secrets() if self._proxy else [])

    def close(self) -> None:
        _close_all(self._idle)

    def post(self, body: bytes, timeout: float) -> Response:
        connection = _take(self._idle)
        try:
            with Deadline(timeout) as watch:
                response = None
                if connection:
                    with suppress(_NoResponse):  # Servers close idle connections without notice.
                        response = self._exchange(connection, body, watch)
                if response is None:
                    if connection:
                        connection.close()
                    connection = watch.detached(self._connect)
                    response = self._exchange(connection, body, watch)
        except BaseException as error:
            if connection:
                connection.close()
            if isinstance(error, OSError | ValueError | http.client.HTTPException):
                remedy = "Check that the server is up, and whether its URL is http or https."
                raise Fault(OUTAGE, "the connection broke", str(error), remedy=remedy) from None
            raise
        if connection and response.reusable:
            self._idle.append(connection)
        elif connection:
            connection.close()
        return response

    def _connect(self) -> socket.socket:
        hop = self._proxy or self._server
        connection: http.client.HTTPConnection
        if self._tls:
            connection = http.client.HTTPSConnection(
                hop.host, hop.port, timeout=_CONNECT_SECONDS, context=self._tls
            )
            if self._proxy:
                connection.set_tunnel(self._server.host, self._server.port, self._proxy_headers)
        else:
            connection = http.client.HTTPConnection(hop.host, hop.port, timeout=_CONNECT_SECONDS)
        try:
            connection.connect()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            raise self._connect_fault(error) from None
        sock: socket.socket = connection.sock
        sock.settimeout(None)  # The watch bounds the whole call, not each read.
        return sock

    def _connect_fault(self, error: Exception) -> Fault:
        remedy = "Check the URL, and that the server is running."
        if isinstance(error, ssl.SSLCertVerificationError):
            remedy = "To trust a private authority, set SSL_CERT_FILE to its certificate."
        elif isinstance(error, ssl.SSLError):
            remedy = "If the server does not use TLS, start the URL with http://."
        via = f" (through the proxy {self._proxy.origin})" if self._proxy else ""
        dropped = isinstance(error, _CLOSED) and not isinstance(error, ConnectionRefusedError)
        message = f"could not connect to {self._server.origin}"
        return Fault(OUTAGE if dropped else SETUP, message, f"{error}{via}", remedy=remedy)

    def _exchange(self, sock: socket.socket, body: bytes, watch: Deadline) -> Response:
        watch.on_fire(partial(_shut_down, sock))
        with suppress(*_CLOSED):  # A server may refuse a long prompt before it has read it all.
            sock.sendall(b"%s%d\r\n\r\n%s" % (self._head, len(body), body))
            if _QUICKACK:
                # A server that writes its head and body apart waits 40 ms for a delayed ACK.
                sock.setsockopt(socket.IPPROTO_TCP, _QUICKACK, 1)
        with http.client.HTTPResponse(sock, method="POST") as response:
            began = False
            with suppress(*_CLOSED):
                began = bool(response.fp.peek(1))
            if not began and not watch.fired:
                raise _NoResponse("the server closed it without a response")
            response.begin()
            return Response(response.status, response.msg, _body(response), not response.will_close)


def _body(response: http.client.HTTPResponse) -> bytes:
    body = bytearray()
    while len(body) + (response.length or 0) <= BODY_BYTES:
        if not (piece := response.read(_CHUNK_BYTES)):
            if response.length:
                raise ConnectionError("the response ended early")
            return bytes(body)
        body += piece
    raise too_long()


def _shut_down(sock: socket.socket) -> None:
    # Not SSLSocket.shutdown, which takes the TLS state away from the thread that is reading.
    with suppress(OSError):
        socket.socket.shutdown(sock, socket.SHUT_RDWR)


def _take(idle: list[socket.socket]) -> socket.socket | None:
    try:
        return idle.pop()
    except IndexError:
        return None


def _close_all(idle: list[socket.socket]) -> None:
    while connection := _take(idle):
        connection.close()


def _tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    if not {"SSL_CERT_FILE", "SSL_CERT_DIR"} & os.environ.keys():
        import certifi  # python.org's builds for macOS see none of the system's authorities.

        context.load_verify_locations(certifi.where())
    return context
