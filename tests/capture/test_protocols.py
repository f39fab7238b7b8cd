"""The vendors' own clients through capture, and what it writes of each API."""

import gzip
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.capture.protocols import READERS
from gitbench.importers.traffic import import_traffic
from gitbench.providers.protocols import PROTOCOLS
from tests.capture.tools import ASK, EVENTS, chunk, event, stream
from tests.model_server import Response, calling, completion
from tests.providers import test_protocols as bodies

BODIES = {"chat": bodies.chat, "responses": bodies.responses, "anthropic": bodies.anthropic}
TEXT = "Voilà \u2028 😀\n"
SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}}
FUNCTION = {"name": "find", "description": "Finds.", "parameters": SCHEMA}
TOOLS = [{"type": "function", "function": FUNCTION}]
CALL = {"id": "c", "type": "function", "function": {"name": "find", "arguments": '{"order": "1"}'}}
HISTORY = [
    {"role": "user", "content": "Where is 1?"},
    {"role": "assistant", "content": "Looking.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c", "content": "Lost"},
]
SYSTEM = {"role": "system", "content": "Be kind."}


def ask_chat(rig, streamed):
    request = {"model": "m", "messages": [SYSTEM, *HISTORY], "tools": TOOLS, "max_tokens": 9}
    answer = rig.openai().chat.completions.create(**request, stream=streamed)
    if streamed:
        return "".join(c.choices[0].delta.content or "" for c in answer if c.choices)
    return answer.choices[0].message.content


def ask_responses(rig, streamed):
    items = [
        HISTORY[0],
        {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "x"},
        {"role": "assistant", "content": [{"type": "output_text", "text": "Looking."}]},
        {"type": "function_call", "call_id": "c", **CALL["function"]},
        {"type": "function_call_output", "call_id": "c", "output": "Lost"},
    ]
    answer = rig.openai().responses.create(
        model="m",
        instructions="Be kind.",
        input=items,
        tools=[{"type": "function", **FUNCTION}],
        max_output_tokens=9,
        stream=streamed,
    )
    return (list(answer)[-1].response if streamed else answer).output_text


def ask_anthropic(rig, streamed):
    said = [
        {"type": "thinking", "thinking": "Hm.", "signature": "s"},
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "id": "c", "name": "find", "input": {"order": "1"}},
    ]
    result = [{"type": "tool_result", "tool_use_id": "c", "content": "Lost"}]
    request = {
        "model": "m",
        "max_tokens": 9,
        "system": [{"type": "text", "text": "Be kind.", "cache_control": {"type": "ephemeral"}}],
        "messages": [
            HISTORY[0],
            {"role": "assistant", "content": said},
            {"role": "user", "content": result},
        ],
        "tools": [{"name": "find", "description": "Finds.", "input_schema": SCHEMA}],
    }
    if not streamed:
        return rig.anthropic().messages.create(**request).content[1].text
    with rig.anthropic().messages.stream(**request) as answer:
        return answer.get_final_text()


ASKERS = {"chat": ask_chat, "responses": ask_responses, "anthropic": ask_anthropic}


def in_pieces(data, size=7):
    return [data[start : start + size] for start in range(0, len(data), size)]


@pytest.mark.parametrize("encoding", ["identity", "gzip", "deflate"])
@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", ASKERS)
def test_every_api_gives_the_same_probe(rig, api, streamed, encoding):
    body = BODIES[api](TEXT)
    pack = {"identity": bytes, "gzip": gzip.compress, "deflate": zlib.compress}[encoding]
    headers = {"Content-Encoding": encoding}
    if streamed:
        response = stream(in_pieces(pack(b"".join(map(event, EVENTS[api](body))))), **headers)
    else:
        response = Response(body=pack(json.dumps(body).encode()), headers=headers)
    rig.server.handler = lambda request: response

    assert ASKERS[api](rig, streamed) == TEXT
    assert rig.server.requests[0].path == "/v1" + PROTOCOLS[api].route
    [line] = rig.lines(1)
    assert (line["api"], line["model"], list(line["settings"].values())) == (api, "m", [9])
    reply = line["reply"]
    assert (reply["text"], reply["served_model"]) == (TEXT, "served-model")
    assert (reply["input_tokens"], reply["output_tokens"]) == (7, 3)
    assert line["other_fields"] == {"chat": [], "responses": ["reasoning"]}.get(api, ["thinking"])
    [probe] = import_traffic(rig.out).probes
    assert (probe.system, probe.messages, probe.tools) == ("Be kind.", HISTORY, TOOLS)
    assert [(call.name, call.arguments) for call in probe.scoring.calls] == [
        ("find", {"order": "é"})
    ]


@pytest.mark.parametrize("api", ASKERS)
def test_a_stream_that_ends_early_is_no_reply(rig, api):
    events = list(EVENTS[api](BODIES[api](TEXT)))
    rig.server.handler = lambda request: stream(map(event, events[:-3]))
    rig.send(ASK | {"input": "Hi"}, "/v1" + PROTOCOLS[api].route)
    [line] = rig.lines(1)
    assert (line["reply"], line["error"]) == (None, "the reply has no ending")


@pytest.mark.parametrize("api", ASKERS)
def test_an_error_inside_a_stream_is_no_reply(rig, api):
    events = [*EVENTS[api](BODIES[api](TEXT))][:-1]
    events.append({"type": "error", "error": {"message": "Overloaded"}})
    rig.server.handler = lambda request: stream(map(event, events))
    rig.send(ASK, "/v1" + PROTOCOLS[api].route)
    assert rig.lines(1)[0]["error"] == "an error under HTTP 200"


def piece(identifier, name, arguments, **more):
    function = {"name": name, "arguments": arguments}
    return chunk(tool_calls=[{"id": identifier, "function": function, **more}])


@pytest.mark.parametrize(
    "events",
    [
        [piece("1", "a", '{"x":1}'), piece("2", "b", "")],
        [piece("1", "a", '{"x":1}', index=0), piece("2", "b", "{}", index=0)],
        [
            piece("1", "a", '{"x"', index=0),
            piece("2", "b", "", index=1),
            piece("1", "a", ":1}", index=0),
        ],
        [piece("1", "a", {"x": 1}, index=0), piece("2", "b", None, index=1)],
    ],
)
def test_servers_number_streamed_calls_in_several_ways(events):
    reply = PROTOCOLS["chat"].reply(READERS["chat"].assemble(events))
    assert list(map(str, reply.tool_calls)) == ["a(x=1)", "b()"]


def test_events_may_have_comments_and_any_line_ending(rig):
    data = b": waiting\n\n" + event(chunk("stop", content="Hi")).replace(b"data: ", b"data:")
    rig.server.handler = lambda request: stream([data.replace(b"\n", b"\r\n")])
    rig.send()
    assert rig.lines(1)[0]["reply"]["text"] == "Hi"


ARGUMENTS = st.dictionaries(st.text(max_size=3), st.integers() | st.text(max_size=3), max_size=2)


@given(st.text(max_size=9), st.lists(st.tuples(st.sampled_from("ab"), ARGUMENTS), max_size=3))
def test_a_streamed_reply_is_read_as_the_whole_one(text, calls):
    as_chat = calling(*((name, json.dumps(given)) for name, given in calls), content=text)
    uses = [{"type": "tool_use", "name": name, "input": given} for name, given in calls]
    as_anthropic = bodies.anthropic("") | {"content": [{"type": "text", "text": text}, *uses]}
    for api, body in (("chat", as_chat), ("anthropic", as_anthropic)):
        assembled = READERS[api].assemble(list(EVENTS[api](body)))
        assert PROTOCOLS[api].reply(assembled) == PROTOCOLS[api].reply(body)


NAMES = """type role content messages input tools function choices delta index tool_calls text error
message usage response output function_call tool_use tool_result content_block_start
content_block_delta content_block response.completed assistant name"""
WORDS = st.sampled_from(NAMES.split())
ANY_JSON = st.recursive(
    st.none() | st.integers(0, 1) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
)


@given(st.lists(ANY_JSON, max_size=4), st.sampled_from(list(READERS)))
def test_any_json_can_be_read(values, api):
    messages, tools = READERS[api].conversation(dict.fromkeys(READERS[api].fields, values))
    assert all(isinstance(each, dict) for each in messages + tools)
    assert isinstance(READERS[api].assemble(values), dict)


IMAGE = "data:image/png;base64,AAAAPIXELS"


@pytest.mark.parametrize(
    ("api", "request_", "reason"),
    [
        ("responses", {"input": "More", "previous_response_id": "r"}, "`previous_response_id`"),
        ("responses", {"input": [{"id": "r"}, HISTORY[0]]}, "`item_reference`"),
        ("responses", {"input": "Hi", "tools": [{"type": "mcp", "headers": IMAGE}]}, "`mcp`"),
        (
            "responses",
            {"input": [{"role": "user", "content": [{"type": "input_image", "image_url": IMAGE}]}]},
            "`input_image`",
        ),
        (
            "chat",
            {"messages": [{"role": "user", "content": [{"type": "image_url", "url": IMAGE}]}]},
            "`image_url`",
        ),
        (
            "anthropic",
            {
                "messages": [
                    {
                        "role": "user",
                        "content": [
                            {"type": "tool_result", "content": [{"type": "image", "data": IMAGE}]}
                        ],
                    }
                ]
            },
            "`image`",
        ),
        ("anthropic", ASK | {"tools": [{"type": "bash_20250124"}]}, "`bash_20250124`"),
        ("anthropic", {"messages": [HISTORY[0], {"role": "assistant", "content": "{"}]}, "follows"),
    ],
)
def test_what_cannot_be_replayed_is_counted_and_named(rig, api, request_, reason):
    rig.server.handler = lambda request: BODIES[api]("Hello")
    assert rig.send(request_, "/v1" + PROTOCOLS[api].route).status == 200
    rig.lines(1)
    rig.server.handler = lambda request: completion("Hello")
    rig.send()
    assert "PIXELS" not in str(rig.lines(2))
    imported = import_traffic(rig.out)
    [left_out] = [note for note in imported.notes if note.startswith("Left out 1 turn: ")]
    assert reason in left_out and left_out.endswith(f"({rig.out}:1)")
    assert [probe.prompt for probe in imported.probes] == ["Hi"]
