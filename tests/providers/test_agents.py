"""The user's own function or command, with histories, tools and structured replies."""

import asyncio
import copy
import sys
import threading

import pytest
from openai.types.chat import ChatCompletionMessage

from gitbench.errors import CallError, UsageError
from gitbench.format.reply import Reply, ToolCall
from gitbench.providers.command import CmdRunner
from gitbench.providers.http import HttpRunner
from gitbench.providers.runner import CallableRunner, Runner, as_runner
from gitbench.run.retry import Caller
from tests.providers.runner_tools import HISTORY, TOOLS, ask, ask_all, ask_with_tools, call, user

FIND = {"name": "find", "arguments": {"order": "A1"}}
OPENAI_FIND = call("c", "find", '{"order": "A1"}')


class Chatty(Runner):
    def chat(self, turns):
        return Reply(repr(turns))


class Agent(Runner):
    async def chat(self, turns, tools):
        return repr((turns, tools))


class Logged(HttpRunner):
    def chat(self, messages):
        return super().chat(messages)


@pytest.mark.parametrize(
    ("thing", "given"),
    [
        (lambda question: repr(question), "hi"),
        (lambda *words: repr(words), ("hi",)),
        (lambda prompt, size=1: repr((prompt, size)), ("hi", 1)),
        (lambda prompt, tools="own": repr((prompt, tools)), ("hi", "own")),
        (lambda messages: repr(messages), user("hi")),
        (lambda tools, *, messages: repr((messages, tools)), (user("hi"), [])),
        (Chatty(), user("hi")),
        (Agent(), (user("hi"), [])),
    ],
)
def test_parameters_are_filled_by_name(thing, given):
    assert ask(as_runner(thing)).text == repr(given)


@pytest.mark.parametrize("thing", [Agent(), lambda messages, tools=None: repr((messages, tools))])
def test_a_history_and_tools_arrive_whole(thing):
    assert ask_with_tools(as_runner(thing)).text == repr((HISTORY, TOOLS))


@pytest.mark.parametrize(
    "thing", [Chatty(), str.lower, CmdRunner("cat"), Logged("http://localhost", "m")]
)
def test_tools_are_never_dropped(thing):
    assert not as_runner(thing).takes_tools
    with pytest.raises(UsageError, match="cannot offer tools"):
        ask_with_tools(as_runner(thing))


def test_a_transcript_keeps_calls_and_results():
    assert CallableRunner(lambda prompt: prompt).chat(HISTORY).text.split("\n\n")[2:] == [
        "User: Find A1\nand B2.",
        'Assistant: [call a] find({"order": "A1"})\n[call b:1] find({"order": "B2"})',
        "Tool: [result of call a] shipped",
        "Tool: [result of call b:1] lost",
        "Assistant: Wait.\n[call a] escalate({})",
        "Tool: [result of call a] done",
        "User: [ada] Refund it.",
        "Assistant:",
    ]


def test_an_agent_cannot_change_its_probe():
    def agent(messages, tools):
        messages[0]["content"] = tools[0]["function"]["name"] = "changed"
        return "ok"

    before = copy.deepcopy((HISTORY, TOOLS))
    ask_with_tools(as_runner(agent))
    assert before == (HISTORY, TOOLS)


@pytest.mark.parametrize(
    ("returned", "tokens"),
    [
        (Reply(tool_calls=[ToolCall(**FIND)], input_tokens=7, output_tokens=3), (7, 3)),
        (Reply(None, tool_calls=[OPENAI_FIND]), (None, None)),
        ({"tool_calls": [FIND], "usage": {"input_tokens": 7, "output_tokens": 3}}, (7, 3)),
        ({"content": None, "tool_calls": [OPENAI_FIND], "usage": {"prompt_tokens": 7}}, (7, None)),
        (ChatCompletionMessage(role="assistant", tool_calls=[OPENAI_FIND]), (None, None)),
    ],
)
def test_forms_of_a_reply(returned, tokens):
    reply = ask(as_runner(lambda prompt: returned))
    assert (reply.text, reply.tool_calls) == ("", (ToolCall(**FIND),))
    assert (reply.input_tokens, reply.output_tokens) == tokens


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ({}, "neither text nor"),
        ({"text": "a", "calls": [FIND]}, "unknown key `calls`"),
        ({"text": "a", "content": "b"}, "two names"),
        ({"tool_calls": FIND}, "not a list"),
        ({"tool_calls": ["find"]}, "no name"),
        ({"tool_calls": [{"name": "find", "args": {"order": "A1"}}]}, "unknown key `args`"),
        ({"text": "a", "usage": {"tokens": 3}}, "usage without"),
        (Reply("a", input_tokens="7"), "count of tokens"),
        ({"text": "a", "finish_reason": "abort"}, "ended with `abort`"),
    ],
)
def test_nothing_returned_is_ignored(returned, message):
    with pytest.raises(CallError, match=message):
        ask(as_runner(lambda prompt: returned))


def test_async_calls_overlap_on_one_loop_even_under_another():
    barrier = asyncio.Barrier(4)  # Bound to the first loop that waits on it, as a client is.

    async def agent(prompt):
        await barrier.wait()
        return prompt

    async def notebook():
        return ask_all(as_runner(agent), "abcd", jobs=4, timeout=10)

    assert asyncio.run(notebook()) == asyncio.run(notebook()) == list("abcd")


@pytest.mark.parametrize("kind", [ValueError, SystemExit])
def test_an_async_failure_is_one_failed_call(kind):
    async def agent(prompt):
        if prompt == "a":
            raise kind
        return prompt

    failure, reply = ask_all(as_runner(agent), "ab")
    assert (str(failure), reply) == (f"the runner raised {kind.__name__}", "b")


def test_an_async_function_is_cancelled_at_the_timeout():
    ended = threading.Event()

    async def agent(prompt):
        try:
            await asyncio.sleep(60)
        finally:
            ended.set()

    with Caller(as_runner(agent), 1, timeout=0.05) as caller:
        with pytest.raises(CallError, match="timed out"):
            caller.ask(user("hi"))
        assert ended.wait(10)


def python(tmp_path, code, **options):
    (tmp_path / "agent.py").write_text(f"import json, sys\n{code}\n")
    return CmdRunner(f'"{sys.executable}" "{tmp_path / "agent.py"}"', **options)


def test_a_command_speaks_json(tmp_path):
    code = f"print(json.dumps({{'text': repr(json.load(sys.stdin)), 'tool_calls': [{FIND}]}}))"
    runner = python(tmp_path, code, json=True)
    reply = ask_with_tools(runner)
    assert reply.text == repr({"messages": HISTORY, "tools": TOOLS})
    assert (reply.tool_calls, runner.describe().api) == ((ToolCall(**FIND),), "json")
    assert runner.identity() != python(tmp_path, code).identity()


def test_a_json_command_that_prints_something_else(tmp_path):
    with pytest.raises(CallError, match="no JSON object") as caught:
        ask(python(tmp_path, "print('Loading')", json=True))
    assert caught.value.detail == "Loading"


def test_a_python_child_speaks_utf8(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    runner = python(tmp_path, "print(sys.flags.utf8_mode, input().upper(), end='')")
    assert runner.run("São Paulo") == "1 SÃO PAULO"
