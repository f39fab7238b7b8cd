"""Requests that end at their deadline, which urllib3's timeouts do not: they bound each read."""

import io
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from http.client import HTTPException, HTTPResponse
from typing import Any, TypeVar

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from gitbench import limits
from gitbench.http_client import Client, Response, TooLong, cause_of
from gitbench.providers.deadline import Deadline
from gitbench.providers.faults import OUTAGE, SETUP, Fault, too_long

T = TypeVar("T")

BODY_BYTES = 8 * limits.REPLY_BYTES  # JSON can spend six bytes on one, and reasoning comes on top.
_FAILURES = (urllib3.exceptions.HTTPError, HTTPException, OSError, ValueError)
_CLOSED = (ConnectionError, ssl.SSLEOFError, ssl.SSLZeroReturnError)
_QUICKACK: int | None = getattr(socket, "TCP_QUICKACK", None)
_BUFFER_BYTES = 64 * 1024
_deadline: ContextVar[Deadline] = ContextVar("deadline")
before_waiting: ContextVar[Callable[[], object] | None] = ContextVar("before_waiting", default=None)
"""Called when all that has arrived of a response is used up, and more must be waited for."""


class _NotConnected(Exception):
    """Carries its cause past urllib3, which would not say at which step it arose."""


class _ClosedWhileIdle(Exception):
    """Servers close idle connections without notice."""


class _Announcing(io.RawIOBase):
    """A socket's stream, which says when it is about to be read."""

    def __init__(self, stream: Any, announce: Callable[[], object]) -> None:
        self._stream, self._announce = stream, announce

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> Any:
        self._announce()
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Response(HTTPResponse):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if announce := before_waiting.get():
            self.fp = io.BufferedReader(_Announcing(self.fp.detach(), announce), _BUFFER_BYTES)


class _Connection(HTTPConnection):
    response_class = _Response
    _reused = False
    _unsent: list[bytes] | None = None

    def connect(self) -> None:
        self._reused = False
        try:
            _deadline.get().detached(super().connect)  # Nothing interrupts a host's lookup.
        except _FAILURES as error:
            raise _NotConnected from cause_of(error)

    def send(self, data: Any) -> None:
        if self._unsent is None:
            super().send(data)
        else:
            self._unsent.append(data)

    def _request_in_one_piece(self, *arguments: Any, **options: Any) -> None:
        """urllib3 sends a head and its body apart, which wakes the server twice."""
        pieces = self._unsent = []
        try:
            super().request(*arguments, **options)
        finally:
            self._unsent = None
        self.send(b"".join(pieces))

    def request(self, *arguments: Any, **options: Any) -> None:
        if self.sock is None:
            self.connect()
        self.timeout = None
        self._owner = deadline = _deadline.get()
        deadline.on_fire(partial(self._cut, self.sock, deadline))
        with suppress(*_CLOSED):  # A server may refuse a long prompt before it has read it all.
            if isinstance(options.get("body"), bytes):
                self._request_in_one_piece(*arguments, **options)
            else:
                super().request(*arguments, **options)
            if _QUICKACK:
                # A server that writes its head and body apart waits 40 ms for a delayed ACK.
                self.sock.setsockopt(socket.IPPROTO_TCP, _QUICKACK, 1)

    def _cut(self, sock: socket.socket, deadline: Deadline) -> None:
        if deadline is self._owner:  # Else the pool has given this connection to another call.
            _shut_down(sock)

    def getresponse(self) -> urllib3.HTTPResponse:  # type: ignore[override]
        reused, self._reused = self._reused, True
        try:
            return super().getresponse()
        except _CLOSED as error:
            if reused and not _deadline.get().fired:
                raise _ClosedWhileIdle(error) from None
            raise


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class Transport(Client):
    """A client whose failures are Faults."""

    def _new_pool(self) -> urllib3.HTTPConnectionPool:
        pool = super()._new_pool()
        pool.ConnectionCls = _SecureConnection if pool.scheme == "https" else _Connection
        return pool

    def attempt(self, body: bytes, timeout: float) -> Response:
        with Deadline(timeout) as deadline:
            return self.guarded(partial(self.post, body, BODY_BYTES), deadline, repeatable=True)

    def guarded(self, send: Callable[[], T], deadline: Deadline, *, repeatable: bool) -> T:
        """Make one of this client's requests, whose connection is cut when `deadline` fires."""
        _deadline.set(deadline)
        try:
            if repeatable:
                with suppress(_ClosedWhileIdle):
                    return send()
            return send()
        except TooLong:
            raise too_long() from None
        except _NotConnected as error:
            raise self._connect_fault(error.__cause__) from None
        except (_ClosedWhileIdle, *_FAILURES) as error:
            remedy = "Check that the server is up, and whether its URL is http or https."
            detail = str(cause_of(error))
            raise Fault(OUTAGE, "the connection broke", detail, remedy=remedy) from None

    def _connect_fault(self, error: BaseException | None) -> Fault:
        remedy = "Check the URL, and that the server is running."
        if isinstance(error, ssl.SSLCertVerificationError):
            remedy = "To trust a private authority, set SSL_CERT_FILE to its certificate."
        elif isinstance(error, ssl.SSLError):
            remedy = "If the server does not use TLS, start the URL with http://."
        via = f" (through the proxy {self._pool.proxy})" if self.proxy else ""
        dropped = isinstance(error, _CLOSED) and not isinstance(error, ConnectionRefusedError)
        message = f"could not connect to {self._url.scheme}://{self._url.netloc}"
        return Fault(OUTAGE if dropped else SETUP, message, f"{error}{via}", remedy=remedy)


def _shut_down(sock: socket.socket) -> None:
    # Not SSLSocket.shutdown, which takes the TLS state away from the thread that is reading.
    with suppress(OSError):
        socket.socket.shutdown(sock, socket.SHUT_RDWR)
