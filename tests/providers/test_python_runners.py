import threading
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import limits
from gitbench.errors import CallError, RunnerError, UsageError
from gitbench.providers.runner import CallableRunner, Runner, as_runner
from tests.providers.runner_tools import KEY, ask, ask_all, user

URL = "http://localhost/v1"


class Own(Runner):
    def __init__(self, model="a", timeout=1.5, api_key=KEY):
        self.name, self.model, self.timeout, self.api_key = "own", model, timeout, api_key
        self.calls = 0

    def run(self, prompt):
        self.calls += 1
        return prompt


def raising(error):
    def fail(prompt):
        raise error

    return CallableRunner(fail)


def answering(text):
    return CallableRunner(lambda prompt: text)


@pytest.mark.parametrize("thing", [Own(), SimpleNamespace(run=str.lower), str.lower])
def test_what_is_a_runner(thing):
    runner = as_runner(thing)
    assert (ask(runner).text, runner.default_jobs, runner.describe().kind) == ("hi", 1, "python")
    assert runner.identity() is None


@pytest.mark.parametrize(
    "thing", ["ollama run a", None, Own, Runner(), lambda: 1, lambda messages, model: 1]
)
def test_what_is_no_runner(thing):
    with pytest.raises(UsageError):
        as_runner(thing)


def test_a_conversation_becomes_a_transcript():
    turns = [*user("a"), {"role": "assistant", "content": "b"}, *user("c")]
    runner = CallableRunner(lambda prompt: prompt, system="own")
    expected = "\n\nUser: a\n\nAssistant: b\n\nUser: c\n\nAssistant:"
    assert runner.chat(turns).text == "System: own" + expected
    assert runner.chat([{"role": "system", "content": "s"}, *turns]).text == "System: s" + expected


@pytest.mark.parametrize("timeout", [None, 10])
@pytest.mark.parametrize("kind", [ValueError, SystemExit])
def test_only_an_exceptions_type_is_publishable(monkeypatch, kind, timeout):
    monkeypatch.setenv("SOME_API_KEY", KEY)
    with pytest.raises(CallError) as caught:
        ask(raising(kind(f"/home/ada {KEY}")), timeout=timeout)
    assert str(caught.value) == f"the runner raised {kind.__name__}"
    assert "/home/ada [secret]" in caught.value.detail
    assert caught.value.__context__ is None


def test_a_function_that_always_raises_stops_the_run():
    with pytest.raises(RunnerError, match=r"(?s)KeyError: 'model'.*test_python_runners"):
        ask_all(raising(KeyError("model")), range(50))


@pytest.mark.parametrize("kind", [RunnerError, CallError, KeyboardInterrupt])
def test_deliberate_errors_keep_their_meaning(kind):
    with pytest.raises(kind, match=r"^why$"):
        ask(raising(kind("why")))


@pytest.mark.parametrize(
    ("value", "message"),
    [(None, "NoneType"), (b"4", "bytes"), ("é" * (limits.REPLY_BYTES // 2 + 1), "over the limit")],
    ids=["none", "bytes", "long"],
)
def test_unusable_returns(value, message):
    with pytest.raises(CallError, match=message):
        ask(answering(value))


def test_a_hung_function_is_left_behind_at_the_timeout():
    release = threading.Event()
    with pytest.raises(CallError, match="timed out"):
        ask(CallableRunner(lambda prompt: release.wait()), timeout=0.05)
    release.set()


def test_without_a_timeout_a_function_runs_in_the_calling_thread():
    runner = CallableRunner(lambda prompt: str(threading.get_ident()))
    assert ask_all(runner, "a") == [str(threading.get_ident())]


@given(st.text(st.characters() | st.characters(categories=["Cs"])))
def test_every_reply_is_valid_unicode(text):
    said = ask(answering(text)).text
    assert said.encode().decode() == said
    assert said == text or any("\ud800" <= character <= "\udfff" for character in text)
