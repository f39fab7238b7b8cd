"""The application's connection. h11 does the framing."""

import json
import re
import selectors
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import h11
from urllib3 import HTTPHeaderDict

PIECE_BYTES = 256 * 1024
# Neither needs a file descriptor of its own, of which a busy process may have none left.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)


class HungUp(Exception):
    """The application closed its connection."""


def refusal(target: str, headers: HTTPHeaderDict) -> tuple[int, str] | None:
    """The status and reason for a request that is not passed on."""
    # A browser adds one of these headers, and a page that rebinds its own name keeps that as Host.
    # Node's fetch sends Sec-Fetch-Mode, so that one says nothing.
    if "origin" in headers or "sec-fetch-site" in headers:
        return 403, "a web page may not use it. Call it from the application's server"
    if not _LOOPBACK.fullmatch(headers.get("host", "localhost")):
        return 403, "the request names another host. Use 127.0.0.1 in the base URL"
    if not target.startswith("/"):
        return 400, "it is not an HTTP proxy. Give its address as the base URL"
    if headers.get("upgrade", "").lower() == "websocket":
        return 501, "it does not carry WebSockets. Connect those to the provider"
    return None


class Client:
    def __init__(self, sock: socket.socket) -> None:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._sock = sock
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=PIECE_BYTES)
        self._unsent: list[bytes] = []
        self._pieces: list[bytes] = []
        """Of the response's body, to be framed as one."""

    def next_request(self) -> h11.Request | None:
        """None once the connection is over. Raises h11.RemoteProtocolError."""
        if self._http.our_state is h11.DONE and self._http.their_state is h11.DONE:
            self._http.start_next_cycle()
        if self._http.their_state is not h11.IDLE:
            return None
        event = self._receive()
        return event if isinstance(event, h11.Request) else None

    def body(self) -> Iterator[bytes]:
        if self._http.they_are_waiting_for_100_continue:
            self._queue(h11.InformationalResponse(status_code=100, headers=[], reason="Continue"))
            self.flush()
        while isinstance(event := self._receive(), h11.Data):
            yield bytes(event.data)

    def start_response(self, status: int, reason: str, headers: Iterable[tuple[str, str]]) -> None:
        raw = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
        self._queue(h11.Response(status_code=status, reason=reason.encode("latin-1"), headers=raw))

    def write(self, piece: bytes) -> None:
        self._pieces.append(piece)

    def end_response(self) -> None:
        self._frame_pieces()
        self._queue(h11.EndOfMessage())

    def flush(self) -> None:
        self._frame_pieces()
        data, self._unsent = b"".join(self._unsent), []
        try:
            if data:
                self._sock.sendall(data)
        except OSError:
            raise HungUp from None

    def send_error(self, status: int, message: str) -> None:
        """In the shape from which all three APIs' clients read a message."""
        error = {"type": "gitbench_capture_error", "message": f"gitbench capture: {message}."}
        body = json.dumps({"type": "error", "error": error}).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        with suppress(h11.LocalProtocolError):  # An answer to HEAD has no body.
            self.start_response(status, "", [*headers.items(), ("Connection", "close")])
            self.write(body)
            self.end_response()
        self.flush()

    def has_hung_up(self) -> bool:
        """May be called from another thread, until the response ends."""
        if self._http.their_state is h11.SEND_BODY:  # The thread that reads it will find out.
            return False
        try:
            with _Selector() as selector:
                selector.register(self._sock, selectors.EVENT_READ)
                return bool(selector.select(0)) and not self._sock.recv(1, socket.MSG_PEEK)
        except (OSError, ValueError):
            return True

    def _frame_pieces(self) -> None:
        if self._pieces:
            data, self._pieces = b"".join(self._pieces), []
            self._queue(h11.Data(data=data))

    def _queue(self, event: h11.Event) -> None:
        self._unsent.append(self._http.send(event) or b"")

    def _receive(self) -> Any:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            try:
                self._http.receive_data(self._sock.recv(PIECE_BYTES))
            except OSError:
                raise HungUp from None
        return event
