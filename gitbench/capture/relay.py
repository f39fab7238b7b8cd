"""One request on its way to the upstream, and the response on its way back."""

import time
from collections.abc import Iterable, Iterator
from http.client import HTTPException
from itertools import chain

import h11
import urllib3

from gitbench.capture.calls import KEPT_BYTES, TOO_LONG, RawCall
from gitbench.capture.client import PIECE_BYTES, Client, HungUp, refusal
from gitbench.capture.in_flight import InFlight
from gitbench.capture.protocols import api_of
from gitbench.capture.recorder import Recorder
from gitbench.capture.upstream import Upstream, ask_for_readable, end_to_end
from gitbench.providers.deadline import LONGEST_TIMEOUT, Deadline
from gitbench.providers.faults import Cancelled, Fault
from gitbench.providers.transport import before_waiting

_BROKEN = (urllib3.exceptions.HTTPError, HTTPException, OSError, h11.LocalProtocolError)
_HUNG_UP = "the application hung up, or capture was stopped"


class Relay:
    """Serves one connection's requests."""

    def __init__(
        self, client: Client, upstream: Upstream, recorder: Recorder, in_flight: InFlight
    ) -> None:
        self._client, self._upstream = client, upstream
        self._recorder, self._in_flight = recorder, in_flight

    def serve(self) -> None:
        # Events that arrive together go on together, and none is held back during a wait.
        before_waiting.set(self._client.flush)
        try:
            while request := self._client.next_request():
                self._pass_on(request)
        except h11.RemoteProtocolError as error:
            advice = "the request is not HTTP/1.1. Start the base URL with http://"
            self._client.send_error(error.error_status_hint, advice)

    def _pass_on(self, request: h11.Request) -> None:
        method, asked = request.method.decode(), request.target.decode()
        pairs = [(k.decode(), v.decode("latin-1")) for k, v in request.headers.raw_items()]
        pieces = self._client.body()
        start = _first_bytes(pieces)
        if refused := refusal(asked, urllib3.HTTPHeaderDict(pairs)):
            self._client.send_error(*refused)
            return

        headers = urllib3.HTTPHeaderDict(end_to_end(pairs))
        if any(name == b"transfer-encoding" for name, _ in request.headers):
            headers.discard("content-length")  # It would not be the length of what is sent on.
        target = self._upstream.target(asked)
        api = api_of(target.partition("?")[0]) if method == "POST" else None
        call = RawCall(api or "", time.time(), self._upstream.secrets(asked), headers, start)
        body: bytes | Iterable[bytes] | None = start or None
        if len(start) > KEPT_BYTES:
            body = chain([start], pieces)
            if api:
                self._recorder.miss(TOO_LONG)
                call.api = ""
        elif api:
            ask_for_readable(headers)

        started = time.monotonic()
        try:
            self._forward(method, target, body, call)
        finally:
            call.seconds = time.monotonic() - started
            if call.api:
                self._recorder.add(call)

    def _forward(
        self, method: str, target: str, body: bytes | Iterable[bytes] | None, call: RawCall
    ) -> None:
        """How long to wait is the application's choice, so only its hanging up ends the call."""
        deadline = Deadline(LONGEST_TIMEOUT)
        # An idle connection can close just as it is used. Only what changes nothing is resent.
        repeatable = bool(call.api) or (method in ("GET", "HEAD") and body is None)
        try:
            with self._in_flight.watching(self._client, deadline):
                response = self._upstream.send(
                    method, target, call.request_headers, body, deadline, repeatable=repeatable
                )
                self._pass_back(response, call)
                if deadline.fired:  # A body that has no stated length ends when it is cut.
                    raise HungUp
            self._client.end_response()
            self._client.flush()
        except (HungUp, Cancelled):
            call.broken = _HUNG_UP
            raise HungUp from None
        except (Fault, *_BROKEN) as error:
            if deadline.fired:
                call.broken = _HUNG_UP
                raise HungUp from None
            call.broken = str(error) if isinstance(error, Fault) else "the connection broke"
            if call.status:  # The application sees the response break off, as it did.
                self._client.flush()
            else:
                detail = f": {error.detail}. {error.remedy}" if isinstance(error, Fault) else ""
                self._client.send_error(502, f"{call.broken}{detail}".rstrip("."))

    def _pass_back(self, response: urllib3.BaseHTTPResponse, call: RawCall) -> None:
        try:
            if "transfer-encoding" in response.headers:
                response.headers.discard("content-length")
            headers = end_to_end(response.headers.iteritems())
            self._client.start_response(response.status, response.reason or "", headers)
            call.status, call.response_headers = response.status, response.headers
            while piece := response.read1(PIECE_BYTES, decode_content=False):
                if call.api and len(call.response) <= KEPT_BYTES:
                    call.response += piece
                self._client.write(piece)
        finally:
            response.close()
            response.release_conn()


def _first_bytes(pieces: Iterator[bytes]) -> bytes:
    """The whole body, unless it is too long to record. Not every server takes one in chunks."""
    start = bytearray()
    for piece in pieces:
        start += piece
        if len(start) > KEPT_BYTES:
            break
    return bytes(start)
