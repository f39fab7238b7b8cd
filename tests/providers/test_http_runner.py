"""One request and its response."""

import base64
import itertools
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import http_client, limits
from gitbench.errors import CallError, RunnerError, UsageError
from gitbench.format.reply import Reply
from gitbench.providers import http as http_module
from gitbench.providers.http import HttpRunner
from gitbench.providers.protocols import PROTOCOLS
from gitbench.providers.response import read_reply
from tests.model_server import DROP, HANG, ModelServer, Response, completion, error
from tests.providers.runner_tools import KEY, ask, ask_all, user


def test_a_request_holds_only_what_was_asked_for(server, http):
    assert http.chat(user("héllo")) == Reply("héllo", "m", 7, 3, ending="stop")
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.body == {"model": "m", "messages": user("héllo")}
    assert "Authorization" not in request.headers


def test_parameters_are_sent_and_described(server):
    extra = {"reasoning_effort": "low", "stop": ["\n", "</s>"]}
    sampling = {"temperature": 0.0, "top_p": 0.9, "max_tokens": 5, "seed": 0}
    runner = HttpRunner(server.url, "m", parameters=extra, **sampling)
    runner.run("hi")
    assert server.requests[0].body == {"model": "m", "messages": user("hi"), **sampling, **extra}
    assert runner.describe().parameters == sampling | extra


def test_a_conversations_system_message_replaces_the_runners(server):
    runner = HttpRunner(server.url, "m", system="Be brief.")
    own = [{"role": "system", "content": "Be Ada."}, *user("hi")]
    runner.run("hi")
    runner.chat(own)
    assert server.requests[0].messages == [{"role": "system", "content": "Be brief."}, *user("hi")]
    assert server.requests[1].messages == own


@pytest.mark.parametrize(
    ("ending", "path"),
    [
        ("/", "/v1/chat/completions"),
        ("/chat/completions", "/v1/chat/completions"),
        ("/é x?v=1", "/v1/%C3%A9%20x/chat/completions?v=1"),
    ],
)
def test_the_route_is_added_once(server, ending, path):
    HttpRunner(server.url + ending, "m").run("hi")
    assert server.requests[0].path == path


def test_a_key_is_sent_in_place_of_the_urls_credentials(server, monkeypatch):
    url = server.url.replace("//", "//ada:p%40ss@")
    HttpRunner(url, "m").run("hi")
    monkeypatch.setenv("GITBENCH_API_KEY", KEY)
    HttpRunner(url, "m").run("hi")
    sent = [request.headers["Authorization"] for request in server.requests]
    assert sent == ["Basic " + base64.b64encode(b"ada:p@ss").decode(), f"Bearer {KEY}"]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(server, status):
    with ModelServer() as other:
        server.handler = lambda _: Response(status, headers={"Location": other.url})
        with pytest.raises(RunnerError, match=f"redirects to http://127.0.0.1:{other.port}"):
            ask(HttpRunner(server.url, "m", api_key=KEY))
    assert not other.requests


def test_connections_are_kept_alive(server, http):
    assert ask_all(http, range(40), jobs=4) == [str(n) for n in range(40)]
    assert len({request.client_port for request in server.requests}) <= 4


def test_a_connection_closed_while_idle_is_no_fault(server, http):
    server.handler = lambda request: Response(body=completion(request.prompt), close=True)
    assert [http.run(letter) for letter in "abc"] == list("abc")
    assert len(server.requests) == 3


def test_a_prompt_of_several_megabytes(server, http):
    server.handler = lambda request: str(len(request.prompt))
    assert http.run("x" * 8_000_000) == "8000000"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (completion("", finish_reason="length"), ("", True, False)),
        (completion("Par", finish_reason="length"), ("Par", True, False)),
        (completion(None, finish_reason="length"), ("", True, False)),
        (completion(None, refusal="I won't."), ("I won't.", False, True)),
        (completion(None, finish_reason="content_filter"), ("", False, True)),
        (completion("Yes", refusal=None), ("Yes", False, False)),
        (completion([{"type": "thinking"}, {"type": "text", "text": "4"}]), ("4", False, False)),
        (completion("a\ud800b"), ("a\ufffdb", False, False)),
        (b'{"choices":[{"message":{"content":"a\xffb"}}]}', ("a\ufffdb", False, False)),
    ],
)
def test_replies(server, http, body, expected):
    server.handler = lambda _: Response(body=body)
    reply = ask(http)
    assert (reply.text, reply.truncated, reply.refused) == expected


@pytest.mark.parametrize(
    ("answer", "message", "attempts"),
    [
        (error(400), "HTTP 400", 1),
        (error(403), "HTTP 403", 1),
        (error(500), "HTTP 500", 4),
        (error(502), "HTTP 502", 5),
        (error(503), "HTTP 503", 5),
        (error(429), "HTTP 429", 8),
        (DROP, "connection broke", 5),
        (Response(body="{", headers={"Content-Length": 9}, close=True), "connection broke", 5),
        (error(200), "error under HTTP 200", 4),
        (error(200, code=400), "error under HTTP 200", 1),
        (completion("half", finish_reason="error"), "ended with `error`", 4),
        (Response(body="<html>Sign in</html>"), "no chat completion", 4),
        (Response(body="[" * 100_000), "no chat completion", 4),
        ({"choices": []}, "no chat completion", 4),
        (completion(None), "no content", 1),
        (completion(""), "no content", 1),
        (error(498), "HTTP 498", 8),
        (Response(body=itertools.repeat(b"x" * 65536)), "over the limit", 1),
        (completion("x" * (limits.REPLY_BYTES + 1)), "over the limit", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults(server, http, answer, message, attempts):
    server.handler = lambda _: answer
    with pytest.raises(CallError, match=message):
        ask(http)
    assert len(server.requests) == attempts


def test_a_servers_words_are_detail_only(server):
    server.handler = lambda _: error(400, f"No such file /srv/x for {KEY}\x1b[2J")
    with pytest.raises(CallError) as caught:
        ask(HttpRunner(server.url, "m", api_key=KEY))
    assert str(caught.value) == "HTTP 400"
    assert caught.value.detail == "No such file /srv/x for [secret]\\x1b[2J"


def trickle():
    while True:
        time.sleep(0.01)
        yield b" "


@pytest.mark.parametrize("handler", [lambda _: HANG, lambda _: Response(body=trickle())])
def test_the_timeout_bounds_the_whole_call(server, handler):
    server.handler = handler
    with pytest.raises(CallError, match=r"timed out after 0\.15 s"):
        HttpRunner(server.url, "m", timeout=0.15).run("hi")


def test_the_default_timeout_grows_with_the_slowest_reply(server, http, monkeypatch):
    server.handler = lambda request: time.sleep(float(request.prompt)) or "done"
    assert http.run("0.51") == "done"
    monkeypatch.setattr(http_module, "FIRST_TIMEOUT", 0.05)
    assert http.run("0.1") == "done"
    with pytest.raises(CallError, match="timed out"):
        HttpRunner(server.url, "m").run("0.5")


@pytest.mark.parametrize(
    "options",
    [
        {"url": "localhost:8080"},
        {"url": "ftp://localhost/v1"},
        {"url": "http://ada:hunter2@localhost:port/v1"},
        {"url": "http://[::1/v1"},
        {"url": "http://a b/v1"},
        {"url": "http://a..b/v1"},
        {"url": None},
        {"model": ""},
        {"timeout": 0},
        {"timeout": float("nan")},
        {"temperature": "hot"},
        {"temperature": float("inf")},
        {"parameters": {"stream": True}},
        {"parameters": {"seed": 1}, "seed": 2},
        {"parameters": {"x": object()}},
        {"parameters": ["x"]},
        {"parameters": {"max_completion_tokens": 1}, "max_tokens": 2},
        {"api": "gemini"},
        {"api": "responses", "seed": 1},
        {"api": "responses", "parameters": {"store": True}},
        {"api": "anthropic", "parameters": {"system": "s"}},
        {"headers": ["a"]},
        {"headers": {"X-Key: hunter2": "a"}},
        {"headers": {"X-Key": "hunter2\nX-Other: 1"}},
        {"headers": {"X-Key": "hunter2", "x-key": "b"}},
        {"headers": {"Content-Length": "1"}},
        {"system": 5},
        {"api_key": "hunter2\nX-Other: 1"},
    ],
)
def test_bad_options(options):
    with pytest.raises(UsageError) as caught:
        HttpRunner(**{"url": "http://localhost/v1", "model": "m", **options})
    assert "hunter2" not in str(caught.value)


NAMES = """choices message content refusal error code finish_reason usage prompt_tokens model type
tool_calls function function_call name arguments output status stop_reason input text"""
WORDS = ["", "text", "length", "error", "message", "function_call", "tool_use", "output_text"]
BODIES = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(NAMES.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


SHAPED = st.builds(completion, BODIES, refusal=BODIES, tool_calls=BODIES) | st.builds(
    lambda blocks: {"output": blocks, "content": blocks}, st.lists(BODIES, max_size=2)
)


@given(st.integers(100, 599), BODIES | SHAPED, st.text())
def test_any_response_is_a_reply_or_a_call_error(status, body, retry_after):
    headers = {"retry-after": retry_after, "retry-after-ms": retry_after}
    for code, protocol in itertools.product((200, status), PROTOCOLS.values()):
        response = http_client.Response(code, headers, json.dumps(body).encode())
        try:
            assert isinstance(read_reply(response, protocol).text, str)
        except CallError as fault:
            assert isinstance(fault.detail, str)
            assert fault.wait(1) >= 0
