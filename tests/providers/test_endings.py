import pytest

from gitbench.errors import CallError, RunnerError
from gitbench.run.retry import Caller
from tests.model_server import Response, completion, error
from tests.providers.runner_tools import ask, user


@pytest.mark.parametrize(
    ("ending", "truncated", "refused"),
    [
        *[(word, False, False) for word in ("stop", "STOP", "eos", "eos_token", "stop_sequence")],
        *[(word, True, False) for word in ("length", "model_length", "MAX_TOKENS")],
        ("content_filter: PROHIBITED_CONTENT", False, True),
        (None, False, False),
    ],
)
def test_endings_that_are_scored(server, http, ending, truncated, refused):
    server.handler = lambda _: completion("4", finish_reason=ending)
    reply = ask(http)
    assert (reply.ending, reply.truncated, reply.refused) == (ending, truncated, refused)


@pytest.mark.parametrize(
    ("ending", "attempts"),
    [
        *[(word, 4) for word in ("abort", "aborted", "error", "insufficient_system_resource")],
        *[(word, 1) for word in ("repetition", "new_word", "tool_calls", "see /srv/x", 7)],
    ],
)
def test_other_endings_are_never_scored(server, http, ending, attempts):
    server.handler = lambda _: completion("4", finish_reason=ending)
    with pytest.raises(CallError, match="the reply end") as caught:
        ask(http)
    assert len(server.requests) == attempts
    assert "/srv" not in str(caught.value)


def test_a_server_that_names_endings_must_name_each(server, http):
    server.handler = lambda r: completion("4", finish_reason=None if r.number else "stop")
    assert ask(http).text == "4"
    with pytest.raises(CallError, match="no ending"):
        ask(http)


@pytest.mark.parametrize(
    "answer",
    [
        error(400, code="content_filter"),
        error(400, "Output blocked by content filtering policy"),
        {"choices": [{"finish_reason": "content_filter: SAFETY"}]},
    ],
)
def test_a_filter_is_a_refusal(server, http, answer):
    server.handler = lambda _: answer
    reply = ask(http)
    assert (reply.text, reply.refused, len(server.requests)) == ("", True, 1)


@pytest.mark.parametrize(
    "answer",
    [
        Response(
            429, {"error": {"type": "insufficient_quota", "code": "credit_balance_exhausted"}}
        ),
        error(400, "Your credit balance is too low to access the API."),
    ],
)
def test_spent_credit_ends_a_run_at_once(server, http, answer):
    server.handler = lambda request: answer if request.number else "ok"
    with Caller(http, 1) as caller:
        caller.ask(user("a"))
        with pytest.raises(RunnerError, match="credit"):
            caller.ask(user("b"))
    assert len(server.requests) == 2
