import http.client
import io
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.errors import CallError
from gitbench.runners import wire
from gitbench.runners.wire import read_response

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


@st.composite
def framed(draw):
    """A response that says where it ends."""
    pieces = draw(st.lists(st.binary(min_size=1, max_size=20), max_size=4))
    interim = draw(st.sampled_from([b"", b"HTTP/1.1 100 Continue\r\n\r\n"]))
    if draw(st.booleans()):
        extension = draw(st.sampled_from([b"", b";a=b"]))
        chunks = b"".join(b"%X%s\r\n%s\r\n" % (len(p), extension, p) for p in pieces)
        trailer = draw(st.sampled_from([b"", b"Checksum: 1\r\n"]))
        return interim + CHUNKED + chunks + b"0\r\n" + trailer + b"\r\n"
    body = b"".join(pieces)
    start = draw(st.sampled_from([OK, b"HTTP/1.0 429\r\n", OK + b"Connection: Close\r\n"]))
    return interim + start + b"content-LENGTH:  %d\r\n\r\n%s" % (len(body), body)


@given(framed() | st.binary().map(lambda body: OK + b"\r\n" + body))
def test_it_agrees_with_the_standard_library(raw):
    theirs = http.client.HTTPResponse(SimpleNamespace(makefile=lambda mode: io.BytesIO(raw)))
    theirs.begin()
    stream = io.BytesIO(raw)
    ours = read_response(stream)
    assert (ours.status, ours.body) == (theirs.status, theirs.read())
    assert ours.reusable != theirs.will_close
    assert stream.read() == b""


@given(framed())
def test_a_response_cut_anywhere_is_refused(raw):
    for length in range(len(raw)):
        with pytest.raises(ConnectionError):
            read_response(io.BytesIO(raw[:length]))


@pytest.mark.parametrize(
    "raw",
    [
        b"SSH-2.0-OpenSSH\r\n",
        OK + b"Content-Length: -1\r\n\r\n",
        OK + b"A: b\r\n" * 300 + b"\r\n",
        OK + b"A" * 100_000 + b"\r\n\r\n",
        CHUNKED + b"zz\r\n",
        CHUNKED + b"1\r\nab\r\n0\r\n\r\n",
    ],
    ids=len,
)
def test_malformed_responses(raw):
    with pytest.raises(ConnectionError):
        read_response(io.BytesIO(raw))


@pytest.mark.parametrize(
    "raw",
    [OK + b"\r\n123456", OK + b"Content-Length: 6\r\n\r\n", CHUNKED + b"3\r\nabc\r\n3\r\n"],
)
def test_a_body_is_bounded_however_it_is_framed(monkeypatch, raw):
    monkeypatch.setattr(wire, "BODY_BYTES", 5)
    with pytest.raises(CallError, match="over the limit"):
        read_response(io.BytesIO(raw))
