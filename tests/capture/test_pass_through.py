"""The application cannot tell capture from its provider."""

import gzip
import http.client
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openai
import pytest

from gitbench.capture import relay
from gitbench.capture.upstream import Upstream
from gitbench.providers.endpoint import parse_url
from tests.capture.tools import ASK, CHAT, KEY, Rig, chunk, event, eventually, stream
from tests.model_server import DROP, Response, completion, error
from tests.providers.test_tls_and_proxies import secure  # noqa: F401


class Mirror(BaseHTTPRequestHandler):
    """Answers any request with what it was sent."""

    protocol_version = "HTTP/1.1"

    def answer(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode("latin-1")
        seen = [self.command, self.path, self.headers.items(), body]
        data = json.dumps(seen).encode()
        self.send_response(207, "Mirrored")
        self.send_header("Set-Cookie", "a=1")
        self.send_header("Set-Cookie", "b=2")
        self.send_header("Content-Length", len(data))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_POST = do_DELETE = do_HEAD = answer

    def log_message(self, *arguments):
        """Keep the tests' output clean."""


@pytest.fixture
def mirror(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with Rig(f"http://127.0.0.1:{server.server_port}/v1", tmp_path / "out.jsonl") as running:
            yield running
        server.shutdown()


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/v1/models?after=a%2Fb", ""),
        ("GET", CHAT, ""),
        ("POST", "/v1/embeddings", '{"input": "Hi"}'),
        ("POST", "/v1/messages/count_tokens", json.dumps(ASK)),
        ("POST", "/v1/threads/t/messages", "{}"),
        ("POST", "/v1/files", "\x00\xff"),
        ("DELETE", "/v1/files/1", ""),
    ],
)
def test_other_routes_pass_unchanged_and_unrecorded(mirror, method, path, body):
    headers = {"X-Team": "café", "Accept-Encoding": "br", "Connection": "X-Hop", "X-Hop": "1"}
    response = mirror.send(body.encode("latin-1") or None, path, headers, method)
    assert (response.status, response.reason) == (207, "Mirrored")
    assert response.headers.get_all("Set-Cookie") == ["a=1", "b=2"]
    seen_method, seen_path, seen, seen_body = json.loads(response.data)
    assert (seen_method, seen_path, seen_body) == (method, path, body)
    sent_on = {name: value for name, value in seen if name not in ("Host", "Content-Length")}
    assert sent_on == {"X-Team": "café", "Accept-Encoding": "br"}
    mirror.send()
    assert mirror.lines(1)[0]["messages"] == ASK["messages"]


def test_one_connection_serves_many_requests(mirror):
    with closing(mirror.connect()) as connection:
        connection.connect()
        sock = connection.sock
        for method in ("HEAD", "GET", "HEAD", "GET"):
            connection.request(method, "/v1/models", headers={"Upgrade": "h2c"})
            assert bool(connection.getresponse().read()) == (method == "GET")
        assert connection.sock is sock


@pytest.mark.parametrize(
    ("base", "asked", "sent"),
    [
        ("/v1", "/v1/responses", "/v1/responses"),
        ("/v1/", "/responses", "/v1/responses"),
        ("", "/v1/messages?beta=true", "/v1/messages?beta=true"),
        ("/openai/v1", "/v1/models", "/openai/v1/models"),
        ("/openai/v1", "/openai/v1/models", "/openai/v1/models"),
        ("/anthropic", "/v1/messages", "/anthropic/v1/messages"),
        ("/v1?api-version=1", "/v1/models?a=b", "/v1/models?a=b&api-version=1"),
        ("/v1?api-version=1", "/models?api-version=1", "/v1/models?api-version=1"),
    ],
)
def test_the_base_url_may_repeat_the_end_of_the_upstreams(base, asked, sent):
    assert Upstream(parse_url(f"http://127.0.0.1:1{base}")).target(asked) == sent


def test_a_request_may_be_chunked_or_compressed(rig, mirror):
    data = json.dumps(ASK).encode()
    assert rig.send(iter([data[:5], data[5:]])).status == 200
    mirror.send(gzip.compress(data), headers={"Content-Encoding": "gzip"})
    assert rig.lines(1)[0]["messages"] == mirror.lines(1)[0]["messages"] == ASK["messages"]


def test_http_1_0_and_expect_continue(rig):
    data = json.dumps(ASK)
    head = f"POST {CHAT} HTTP/1.%d\r\nHost: localhost\r\nContent-Length: {len(data)}\r\n"
    assert rig.raw(f"{head % 0}\r\n{data}".encode()).startswith(b"HTTP/1.1 200")
    with socket.create_connection(("127.0.0.1", rig.port), timeout=20) as sock:
        sock.sendall(f"{head % 1}Expect: 100-continue\r\n\r\n".encode())
        assert sock.recv(999).startswith(b"HTTP/1.1 100")
        sock.sendall(data.encode())
        assert sock.recv(999).startswith(b"HTTP/1.1 200")


def test_only_encodings_that_can_be_recorded_are_asked_for(rig):
    for offer in ("gzip;q=0.5, made-up", "made-up"):
        rig.send(headers={"Accept-Encoding": offer})
    assert [r.headers["Accept-Encoding"] for r in rig.server.requests] == ["gzip;q=0.5", "identity"]


def test_a_request_too_long_to_record_is_still_passed_on(rig, monkeypatch):
    monkeypatch.setattr(relay, "KEPT_BYTES", 1000)
    text = "x" * 2_000_000
    response = rig.send({"model": "m", "messages": [{"role": "user", "content": text}]})
    assert text in response.data.decode()
    eventually(lambda: rig.notes)
    assert "not recorded: it is over the limit" in rig.notes[0]


def test_each_piece_arrives_before_the_next_is_sent(rig):
    seen = threading.Semaphore(0)

    def pieces():
        for word in "abc":
            yield event(chunk(content=word))
            assert seen.acquire(timeout=20)
        yield event(chunk("stop", content="."))

    rig.server.handler = lambda request: stream(pieces())
    for _ in rig.openai().chat.completions.create(**ASK, stream=True):
        seen.release()
    assert rig.lines(1)[0]["reply"]["text"] == "abc."


def test_an_upstreams_error_reaches_the_client_as_it_was(rig):
    rig.server.handler = lambda request: error(429, f"Slow, {KEY}", headers={"Retry-After": "7"})
    with pytest.raises(openai.RateLimitError, match=KEY) as raised:
        rig.openai().chat.completions.create(**ASK)
    assert raised.value.response.headers["retry-after"] == "7"
    assert len(rig.server.requests) == 1
    assert rig.lines(1)[0]["error"] == "HTTP 429"


def test_a_redirect_is_left_to_the_client(rig):
    rig.server.handler = lambda request: Response(307, headers={"Location": "/v2"})
    assert (rig.send().headers["Location"], len(rig.server.requests)) == ("/v2", 1)


def test_an_upstream_that_drops_or_is_down_is_a_502(rig):
    rig.server.handler = lambda request: DROP
    with pytest.raises(openai.InternalServerError, match="gitbench capture: the connection broke"):
        rig.openai().chat.completions.create(**ASK)
    rig.server.stop()
    response = rig.send()
    assert response.status == 502 and b"could not connect" in response.data
    assert [line["reply"] for line in rig.lines(2)] == [None, None]


def test_a_response_that_breaks_off_does_so_for_the_client(rig):
    def pieces():
        yield event(chunk(content="Half"))
        raise ConnectionResetError

    rig.server.handler = lambda request: stream(pieces())
    with pytest.raises(http.client.IncompleteRead):
        rig.send()
    assert rig.lines(1)[0]["error"] == "the connection broke"


def test_an_upstream_may_close_idle_connections(rig):
    rig.server.handler = lambda request: Response(body=completion("Hi"), close=True)
    assert [rig.send().status for _ in range(30)] == [200] * 30


@contextmanager
def silent_upstream(out):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(20)
        with Rig(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", out) as running:
            yield running, listener


HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        (b"", None),
        (HEAD + event(chunk(content="Half")), None),
        (HEAD + event(chunk("stop", content="All")) + event("[DONE]"), "All"),
    ],
)
def test_a_client_that_hangs_up_ends_the_call_upstream(tmp_path, sent, text):
    with silent_upstream(tmp_path / "out.jsonl") as (running, listener):
        connection = running.connect()
        connection.request("POST", CHAT, json.dumps(ASK))
        with listener.accept()[0] as upstream:
            upstream.settimeout(20)
            upstream.sendall(sent)
            if sent:
                with connection.getresponse() as response:
                    response.read(len(sent) - len(HEAD))
            connection.close()
            while upstream.recv(9999):
                pass
        [line] = running.lines(1)
    assert (line["reply"] and line["reply"]["text"]) == text
    assert text or "hung up" in line["error"]


def test_many_calls_are_in_flight_at_once(rig):
    together = threading.Barrier(64, timeout=20)

    def answer(request):
        together.wait()
        return request.prompt * 5000

    def ask(number):
        return rig.send({"model": "m", "messages": [{"role": "user", "content": f"{number} "}]})

    rig.server.handler = answer
    with ThreadPoolExecutor(64) as pool:
        answers = [json.loads(response.data) for response in pool.map(ask, range(128))]
    assert [a["choices"][0]["message"]["content"] for a in answers] == [
        f"{number} " * 5000 for number in range(128)
    ]
    assert all(c["reply"]["text"] == c["messages"][0]["content"] * 5000 for c in rig.lines(128))


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        (CHAT, {"Origin": "http://localhost:3000"}, 403),
        (CHAT, {"Origin": "null"}, 403),
        (CHAT, {"Sec-Fetch-Site": "cross-site"}, 403),
        (CHAT, {"Host": "localhost.example:8788"}, 403),
        (CHAT, {"Upgrade": "websocket"}, 501),
        ("{upstream}/chat/completions", {}, 400),
        (CHAT, {"Sec-Fetch-Mode": "cors", "Host": "localhost:8788"}, 200),
    ],
)
def test_only_an_application_on_this_machine_is_served(rig, path, headers, status):
    assert rig.send(ASK, path.format(upstream=rig.server.url), headers).status == status
    assert len(rig.server.requests) == (status == 200)


def test_what_is_not_http_is_refused(rig):
    assert rig.raw(b"\x16\x03\x01 hello\r\n\r\n").startswith(b"HTTP/1.1 400")
    assert rig.send().status == 200


def test_an_upstream_over_tls_is_verified_and_kept_alive(secure, tmp_path, monkeypatch):  # noqa: F811
    secure.handler = lambda request: stream([event(chunk("stop", content="Hi"))])
    with Rig(secure.url, tmp_path / "out.jsonl") as running:
        assert [running.send().status, running.send().status] == [200, 200]
        assert [line["reply"]["text"] for line in running.lines(2)] == ["Hi", "Hi"]
    monkeypatch.delenv("SSL_CERT_FILE")
    with Rig(secure.url, tmp_path / "out.jsonl") as running:
        assert b"SSL_CERT_FILE" in running.send().data
    first, second = secure.requests
    assert first.client_port == second.client_port
