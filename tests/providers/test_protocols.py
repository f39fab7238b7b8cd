"""Requests and responses of each API, with the vendors' own types as the specification."""

import json
from collections.abc import Iterator

import pytest
from anthropic.types import Message
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses import Response
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter

from gitbench.errors import CallError
from gitbench.format.chat import check_messages
from gitbench.format.reply import ToolCall
from gitbench.providers.http import HttpRunner
from tests.model_server import calling
from tests.providers.runner_tools import HISTORY, KEY, SCHEMA, ask, ask_with_tools, call, user

FIND = ToolCall(name="find", arguments={"order": "é"})


def chat(text, ending="tool_calls"):
    body = calling(("find", '{"order": "é"}'), content=text) | {"id": "1", "created": 0}
    body["choices"][0]["finish_reason"] = ending
    return ChatCompletion.model_validate(body).model_dump(mode="json")


def responses(text, status="completed", reason=None, part="output_text"):
    said = {"type": part, "text": text, "refusal": text, "annotations": []}
    output = [
        {"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": "Hm."}]},
        {
            "type": "message",
            "id": "m",
            "role": "assistant",
            "status": "completed",
            "content": [said],
        },
        {"type": "function_call", "call_id": "c", "name": "find", "arguments": '{"order": "é"}'},
    ]
    usage = {"input_tokens": 7, "output_tokens": 3, "total_tokens": 10}
    usage["input_tokens_details"] = {"cached_tokens": 2, "cache_write_tokens": 1}
    usage["output_tokens_details"] = {"reasoning_tokens": 1}
    body = {"id": "1", "object": "response", "created_at": 0, "model": "served-model"}
    body |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "usage": usage}
    body |= {
        "output": output,
        "status": status,
        "incomplete_details": reason and {"reason": reason},
    }
    return Response.model_validate(body).model_dump(mode="json")


def anthropic(text, ending="tool_use"):
    content = [
        {"type": "thinking", "thinking": "Hm.", "signature": "s"},
        {"type": "text", "text": text},
        {"type": "tool_use", "id": "c", "name": "find", "input": {"order": "é"}},
    ]
    usage = {"input_tokens": 4, "cache_read_input_tokens": 2, "cache_creation_input_tokens": 1}
    body = {"id": "1", "type": "message", "role": "assistant", "model": "served-model"}
    body |= {"content": content, "stop_reason": ending, "usage": usage | {"output_tokens": 3}}
    return Message.model_validate(body).model_dump(mode="json")


APIS = {
    "chat": (chat, CompletionCreateParamsNonStreaming, "/v1/chat/completions"),
    "responses": (responses, ResponseCreateParamsNonStreaming, "/v1/responses"),
    "anthropic": (anthropic, MessageCreateParamsNonStreaming, "/v1/messages"),
}


def unrolled(value):
    """pydantic checks an Iterable only as it is read."""
    if isinstance(value, dict):
        return {name: unrolled(item) for name, item in value.items()}
    return [unrolled(item) for item in value] if isinstance(value, list | Iterator) else value


def sent(server, api, messages=HISTORY, **options):
    server.handler = lambda _: APIS[api][0]("ok")
    ask_with_tools(HttpRunner(server.url, "m", api=api, **options), check_messages(messages))
    return server.requests[-1]


@pytest.mark.parametrize("api", APIS)
def test_a_request_is_one_that_the_sdk_could_send(server, api):
    request = sent(server, api, max_tokens=9)
    adapter = TypeAdapter(APIS[api][1])
    assert unrolled(adapter.validate_python(request.body)) == request.body  # No key was dropped.
    assert request.path == APIS[api][2]
    words = "brief guess Find and B2 shipped lost Wait done Refund ada escalate Finds required"
    assert [word for word in words.split() if word not in json.dumps(request.body)] == []


@pytest.mark.parametrize("api", APIS)
def test_text_calls_and_usage_are_read(server, api):
    server.handler = lambda _: APIS[api][0]("Looking.")
    reply = ask_with_tools(HttpRunner(server.url, "m", api=api))
    assert (reply.text, reply.tool_calls) == ("Looking.", (FIND,))
    assert (reply.served_model, reply.input_tokens, reply.output_tokens) == ("served-model", 7, 3)
    assert not reply.truncated and not reply.refused


@pytest.mark.parametrize(
    ("api", "body", "expected"),
    [
        ("chat", chat("a", "length"), ("length", True, False)),
        ("responses", responses("a"), ("completed", False, False)),
        ("responses", responses("a", part="refusal"), ("completed", False, True)),
        (
            "responses",
            responses("a", "incomplete", "content_filter"),
            ("content_filter", False, True),
        ),
        (
            "responses",
            responses("a", "incomplete", "max_output_tokens"),
            ("max_output_tokens", True, False),
        ),
        ("anthropic", anthropic("a", "end_turn"), ("end_turn", False, False)),
        ("anthropic", anthropic("a", "max_tokens"), ("max_tokens", True, False)),
        ("anthropic", anthropic("a", "refusal"), ("refusal", False, True)),
    ],
)
def test_endings_that_are_scored(server, api, body, expected):
    server.handler = lambda _: body
    reply = ask(HttpRunner(server.url, "m", api=api))
    assert (reply.text, reply.ending, reply.truncated, reply.refused) == ("a", *expected)


@pytest.mark.parametrize(
    ("api", "body"),
    [
        *[("responses", responses("a", s)) for s in ("incomplete", "failed", "queued")],
        ("responses", responses("a", "incomplete", "reasoning_deadline_exceeded")),
        ("anthropic", anthropic("a", "pause_turn")),
        ("anthropic", anthropic("a", "schema_enforcement_failed")),
    ],
)
def test_endings_that_are_not(server, api, body):
    server.handler = lambda _: body
    with pytest.raises(CallError, match="the reply ended with"):
        ask(HttpRunner(server.url, "m", api=api))


def test_null_content_as_ollama_sends_it(server):
    server.handler = lambda _: {"type": "message", "content": None, "stop_reason": "max_tokens"}
    assert ask(HttpRunner(server.url, "m", api="anthropic")).truncated


def test_responses_stores_nothing_and_keeps_tools_lenient(server):
    body = sent(server, "responses", max_tokens=9).body
    assert (body["store"], body["instructions"], body["max_output_tokens"]) == (
        False,
        "Be brief.",
        9,
    )
    assert [tool["strict"] for tool in body["tools"]] == [False, False]
    calls = [(item["type"], item["call_id"]) for item in body["input"] if "call_id" in item]
    made, answered = "function_call", "function_call_output"
    assert calls[:4] == [(made, "a"), (made, "b:1"), (answered, "a"), (answered, "b:1")]


def test_anthropic_gets_each_result_in_the_turn_after_its_call(server):
    request = sent(server, "anthropic", api_key=KEY)
    assert (request.headers["x-api-key"], request.headers["Authorization"]) == (KEY, None)
    assert request.headers["anthropic-version"] == "2023-06-01"
    assert request.body["system"] == "Be brief.\n\nNever guess."
    assert request.body["tools"][0]["input_schema"] == SCHEMA
    _, calls, results, again, result, _ = (turn["content"] for turn in request.body["messages"])
    ids = [block["id"] for block in [*calls, again[1]]]
    assert ids == [block["tool_use_id"] for block in results + result]
    assert len(set(ids)) == 3 and all(identifier.isidentifier() for identifier in ids)
    assert [block["input"] for block in calls] == [{"order": "A1"}, {"order": "B2"}]


def test_anthropic_is_not_sent_a_changed_history(server):
    made = {"role": "assistant", "tool_calls": [call("a", "find", "{oops")]}
    with pytest.raises(CallError, match="no JSON object"):
        sent(server, "anthropic", [*user("hi"), made, HISTORY[4]])
    assert not server.requests


@pytest.mark.parametrize("api", APIS)
def test_a_record_names_the_cap_one_way_and_omits_our_defaults(server, api):
    assert HttpRunner(server.url, "m", api=api).describe().parameters == {}
    for cap in ({"max_tokens": 9}, {"parameters": {"max_output_tokens": 9}}):
        info = HttpRunner(server.url, "m", api=api, **cap).describe()
        assert (info.parameters, info.api) == ({"max_tokens": 9}, None if api == "chat" else api)
