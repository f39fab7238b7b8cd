"""What each vendor's host would be sent. No request leaves the process."""

import json

import pytest

from gitbench.http_client import Response
from gitbench.providers.http import HttpRunner
from gitbench.providers.transport import Transport
from tests.model_server import completion
from tests.providers.runner_tools import KEY, ask

AZURE = "https://team.openai.azure.com/openai"


@pytest.fixture
def built(monkeypatch):
    requests = []

    def attempt(transport, body, timeout):
        requests.append((transport._target, transport.headers, json.loads(body)))
        answer = completion("ok") | {"content": [{"type": "text", "text": "ok"}]}
        return Response(200, {}, json.dumps(answer).encode())

    def build(url, **options):
        HttpRunner(url, "m", max_tokens=9, **options).run("hi")
        return requests[-1]

    monkeypatch.setattr(Transport, "attempt", attempt)
    monkeypatch.delenv("GITBENCH_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "for-anthropic")
    return build


@pytest.mark.parametrize("host", ["api.openai.com", "eu.api.openai.com"])
def test_openai_gets_its_key_and_its_name_for_the_cap(built, host):
    _, headers, body = built(f"https://{host}/v1")
    assert (headers["authorization"], body["max_completion_tokens"]) == ("Bearer for-openai", 9)


@pytest.mark.parametrize("path", ["", "/v1", "/v1/messages"])
def test_anthropic_gets_its_key(built, path):
    target, headers, _ = built(f"https://api.anthropic.com{path}", api="anthropic")
    assert (target, headers["x-api-key"]) == ("/v1/messages", "for-anthropic")


@pytest.mark.parametrize("api", ["chat", "anthropic"])
@pytest.mark.parametrize(
    "url", ["http://api.anthropic.com", "https://api.openai.com.invalid", "http://localhost", AZURE]
)
def test_no_other_host_gets_a_vendors_key(built, url, api):
    assert "for-" not in str(built(url, api=api))


def test_azure_gets_a_key_as_api_key_and_a_token_as_bearer(built):
    target, headers, _ = built(f"{AZURE}/deployments/d?api-version=1", api_key=KEY)
    assert target == "/openai/deployments/d/chat/completions?api-version=1"
    assert (headers["api-key"], headers.get("authorization")) == (KEY, None)
    _, headers, body = built(f"{AZURE}/v1", api_key="eyJa.b.c")
    assert (headers["authorization"], body["max_completion_tokens"]) == ("Bearer eyJa.b.c", 9)


def test_headers_are_sent_and_their_values_are_secrets(server):
    headers = {"Authorization": f"Token {KEY}", "X-Route": "the-blue-cluster"}
    runner = HttpRunner(server.url, "m", api_key="unused", headers=headers)
    assert ask(runner, f"{KEY} the-blue-cluster").text == "[secret] [secret]"
    assert server.requests[0].headers.get_all("Authorization") == [f"Token {KEY}"]
    assert runner.describe().headers == ["authorization", "x-route"]
    assert "blue" not in runner.describe_exactly("salt").model_dump_json()


def test_a_header_changes_the_identity_unless_it_holds_a_key(server):
    def identity(**headers):
        return HttpRunner(server.url, "m", headers=headers).identity()

    assert identity(route="a") != identity(route="b")
    assert identity(authorization="a") == identity(authorization="b")
