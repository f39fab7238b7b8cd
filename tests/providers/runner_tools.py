"""What the runners' tests share."""

import time
from contextlib import closing

from gitbench.errors import CallError
from gitbench.run.executor import run_all
from gitbench.run.retry import Caller

KEY = "sk-test-0123456789abcdef"


def user(prompt):
    return [{"role": "user", "content": prompt}]


def ask(runner, prompt="hi", **options):
    with Caller(runner, 1, **options) as caller:
        return caller.ask(user(prompt))


def ask_all(runner, prompts, jobs=1, **options):
    """Each prompt's reply text or CallError, in the prompts' order."""
    with Caller(runner, jobs, **options) as caller:

        def work(task):
            try:
                return task[0], caller.ask(user(str(task[1]))).text
            except CallError as error:
                return task[0], error

        with closing(run_all(enumerate(prompts), work, jobs, caller.cancel)) as results:
            return [outcome for _, outcome in sorted(results)]


def failures(outcomes):
    return [n for n, outcome in enumerate(outcomes) if isinstance(outcome, CallError)]


def eventually(condition):
    give_up = time.monotonic() + 10
    while not condition() and time.monotonic() < give_up:
        time.sleep(0.005)
    return condition()


def call(identifier, name, arguments):
    return {
        "id": identifier,
        "type": "function",
        "function": {"name": name, "arguments": arguments},
    }


SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}, "required": ["order"]}
TOOLS = [
    {
        "type": "function",
        "function": {"name": "find", "description": "Finds.", "parameters": SCHEMA},
    },
    {"type": "function", "function": {"name": "escalate"}},
]
HISTORY = [
    {"role": "system", "content": "Be brief."},
    {"role": "developer", "content": "Never guess."},
    {"role": "user", "content": [{"type": "text", "text": "Find A1"}, {"text": "and B2."}]},
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [call("a", "find", '{"order": "A1"}'), call("b:1", "find", {"order": "B2"})],
    },
    {"role": "tool", "tool_call_id": "a", "content": "shipped"},
    {"role": "tool", "tool_call_id": "b:1", "content": [{"type": "text", "text": "lost"}]},
    {"role": "assistant", "content": "Wait.", "tool_calls": [call("a", "escalate", "{}")]},
    {"role": "tool", "tool_call_id": "a", "content": "done"},
    {"role": "user", "content": "Refund it.", "name": "ada"},
]


def ask_with_tools(runner, messages=HISTORY, **options):
    with Caller(runner, 1, **options) as caller:
        return caller.ask(messages, TOOLS)
