"""Reads one HTTP/1.1 response.

http.client parses every head as an email, which was most of the CPU time of a fast run.
"""

import re
from typing import IO, NamedTuple

from gitbench import limits
from gitbench.runners.faults import too_long

BODY_BYTES = 8 * limits.REPLY_BYTES  # JSON can spend six bytes on one, and reasoning comes on top.
_LINE_BYTES = 65536
_HEADERS = 200
_CHUNK_BYTES = 256 * 1024
_STATUS = re.compile(rb"HTTP/1\.([01]) ([1-9][0-9][0-9])\s")
_SIZES = {10: re.compile(rb"[0-9]{1,18}"), 16: re.compile(rb"[0-9a-fA-F]{1,16}")}


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    """Names are in lower case."""
    body: bytes
    reusable: bool = False
    """Whether its connection can carry another request."""


def read_response(stream: IO[bytes]) -> Response:
    """Raises ConnectionError for what is malformed or incomplete, and a Fault for a flood."""
    status = 100
    while status < 200:
        line = _line(stream)
        start = _STATUS.match(line)
        if not start:
            raise ConnectionError(f"the response is not HTTP: {line[:60]!r}")
        status, headers = int(start[2]), _headers(stream)
        reusable = start[1] == b"1" and "close" not in headers.get("connection", "").lower()
    if status in (204, 304):
        body = b""
    elif headers.get("transfer-encoding", "").lower().endswith("chunked"):
        body = _chunks(stream)
    elif "content-length" in headers:
        body = _exactly(stream, _size(headers["content-length"].encode("latin-1"), 10), 0)
    else:
        body, reusable = _up_to(stream, BODY_BYTES + 1), False
        if len(body) > BODY_BYTES:
            raise too_long()
    return Response(status, headers, body, reusable)


def _line(stream: IO[bytes]) -> bytes:
    line = stream.readline(_LINE_BYTES)
    if not line.endswith(b"\n"):
        raise ConnectionError("a line of the response does not end")
    return line


def _headers(stream: IO[bytes]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for _ in range(_HEADERS):
        line = _line(stream).rstrip()
        if not line:
            return headers
        name, _colon, value = line.decode("latin-1").partition(":")
        headers[name.lower()] = value.strip()
    raise ConnectionError("the response has too many headers")


def _size(digits: bytes, base: int) -> int:
    if not _SIZES[base].fullmatch(digits):
        raise ConnectionError(f"the response gives {digits[:20]!r} as a length")
    return int(digits, base)


def _up_to(stream: IO[bytes], size: int) -> bytes:
    # In pieces, as read() allocates all that it is asked for.
    body = bytearray()
    while len(body) < size and (piece := stream.read(min(size - len(body), _CHUNK_BYTES))):
        body += piece
    return bytes(body)


def _exactly(stream: IO[bytes], size: int, so_far: int) -> bytes:
    if so_far + size > BODY_BYTES:
        raise too_long()
    data = _up_to(stream, size)
    if len(data) < size:
        raise ConnectionError("the response ended early")
    return data


def _chunks(stream: IO[bytes]) -> bytes:
    body = bytearray()
    while size := _size(_line(stream).partition(b";")[0].strip(), 16):
        body += _exactly(stream, size, len(body))
        if _line(stream).strip():
            raise ConnectionError("a chunk is longer than it says")
    _headers(stream)
    return bytes(body)
