"""Message lists and tools become a probe's `system`, `messages` and `tools`."""

import json

import pytest

from gitbench.errors import UsageError

SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}}
FUNCTION = {"name": "refund", "parameters": SCHEMA}
TOOL = {"type": "function", "function": FUNCTION}
ARGUMENTS = '{"order":"A1"}'
CALL = {"id": "c", "type": "function", "function": {"name": "refund", "arguments": ARGUMENTS}}


def turns(*pairs, role="role", content="content"):
    return [{role: who, content: text} for who, text in pairs]


HISTORY = turns(("user", "I am Bo."), ("assistant", "Hello."))
CHAT = [*turns(("system", "Be brief.")), *HISTORY, *turns(("user", "My name?"))]
SHARED = [("human", "I am Bo."), ("gpt", "Hello."), ("human", "My name?"), ("gpt", "Bo")]
IN_PARTS = [(who.replace("gpt", "model"), [{"text": text}]) for who, text in SHARED]


@pytest.mark.parametrize(
    "row",
    [
        {"input": CHAT, "ideal": "Bo"},
        {"messages": json.dumps(CHAT), "expected": "Bo"},
        {"messages": [*CHAT, *turns(("assistant", "Bo"))]},
        {"prompt": CHAT, "completion": turns(("assistant", "Bo"))},
        {"question": [CHAT], "answer": "Bo"},
        {"system": "Be brief.", "conversations": turns(*SHARED, role="from", content="value")},
        {
            "systemInstruction": {"parts": [{"text": "Be brief."}]},
            "contents": turns(*IN_PARTS, content="parts"),
        },
        {"System prompt": "Be brief.", "history": HISTORY, "question": "My name?", "answer": "Bo"},
        {
            "system": "Be brief.",
            "history": [["I am Bo.", "Hello."]],
            "input": "My name?",
            "output": "Bo",
        },
    ],
)
def test_a_conversation_in_any_shape_gives_the_same_probe(run, row):
    (probe,) = run([row, row]).probes
    assert (probe.system, probe.messages, probe.prompt) == ("Be brief.", HISTORY, "My name?")
    assert probe.scoring.answer == "Bo"


def test_one_question_under_two_system_prompts_is_two_probes(run):
    table = "system,question,answer\nSpeak French.,Say one,un\nSpeak German.,Say one,eins"
    assert {p.system: p.scoring.answer for p in run(table).probes} == {
        "Speak French.": "un",
        "Speak German.": "eins",
    }


ASK = turns(("user", "Refund A1."))
USE = {"type": "tool_use", "id": "c", "name": "refund", "input": {"order": "A1"}}
CALLING = {"role": "assistant", "content": None, "tool_calls": [CALL]}


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [*ASK, CALLING], "tools": [TOOL]},
        {
            "messages": [*ASK, *turns(("assistant", [USE]))],
            "tools": [{"name": "refund", "input_schema": SCHEMA}],
        },
        {"messages": ASK, "functions": [FUNCTION], "expected_tool_calls": [CALL]},
        {
            "query": "Refund A1.",
            "tools": json.dumps([{"name": "refund", "parameters": SCHEMA["properties"]}]),
            "answers": json.dumps([{"name": "refund", "arguments": {"order": "A1"}}]),
        },
    ],
)
def test_an_expected_call_is_scored_as_one(run, row):
    (probe,) = run([row]).probes
    assert (probe.prompt, probe.tools) == ("Refund A1.", [TOOL])
    assert probe.scoring.model_dump(exclude_defaults=True) == {
        "type": "tool_calls",
        "calls": [{"name": "refund", "arguments": {"order": "A1"}}],
    }


RESULT = {"role": "tool", "tool_call_id": "c", "content": "Paid 12"}


@pytest.mark.parametrize(
    "steps",
    [
        [CALLING, RESULT],
        turns(
            ("assistant", [USE]),
            ("user", [{"type": "tool_result", "tool_use_id": "c", "content": "Paid 12"}]),
        ),
        [
            {"type": "function_call", "call_id": "c", "name": "refund", "arguments": ARGUMENTS},
            {"type": "function_call_output", "call_id": "c", "output": "Paid 12"},
        ],
    ],
)
def test_earlier_calls_and_their_results_stay_in_the_history(run, steps):
    (probe,) = run([{"messages": [*ASK, *steps], "tools": [TOOL], "answer": 12}]).probes
    assert (probe.messages, probe.prompt) == ([*ASK, CALLING, RESULT], "")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"messages": turns(("user", [{"type": "image_url"}])), "answer": "x"}, "only text"),
        ({"messages": ASK}, "the answer is empty"),
        ({"messages": HISTORY, "label": "polite"}, "turn that is not the answer"),
        ({"messages": [*ASK, CALLING]}, "offers no tools"),
        ({"messages": turns(("narrator", "Hi"), ("user", "So?")), "answer": "x"}, "needs a role"),
    ],
)
def test_faulty_conversations(run, row, message):
    with pytest.raises(UsageError, match=message):
        run([row])
