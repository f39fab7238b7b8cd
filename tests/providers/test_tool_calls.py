import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import jsonio, limits
from gitbench.errors import CallError
from gitbench.format.reply import ToolCall
from gitbench.providers.http import HttpRunner
from gitbench.providers.runner import CallableRunner
from tests.model_server import Response, calling, completion
from tests.providers.runner_tools import KEY, ask


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


@pytest.mark.parametrize(
    "text",
    [
        "",
        '{"a": ',
        "[1]",
        '{"a":1,"a":2}',
        '{"a":NaN}',
        r'{"a":"\ud800"}',
        *map(nested, (33, 9999)),
    ],
    ids=lambda text: text[:16],
)
def test_malformed_arguments_stay_text(server, http, text):
    server.handler = lambda _: calling(("f", text))
    assert ask(http).tool_calls == (ToolCall(name="f", arguments=text),)


@pytest.mark.parametrize(("depth", "kind"), [(32, dict), (33, str), (100_000, str)])
def test_deep_arguments_inside_a_response_are_no_error(server, depth, kind):
    block = '{"type": "tool_use", "name": "f]", "input": ' + nested(depth) + "}"
    server.handler = lambda _: Response(body='{"content": [' + block + "]}")
    (call,) = ask(HttpRunner(server.url, "m", api="anthropic")).tool_calls
    assert (call.name, type(call.arguments)) == ("f]", kind)


def test_the_older_function_call_is_read(server, http):
    function = {"name": "f", "arguments": "{}"}
    server.handler = lambda _: completion(
        None, finish_reason="function_call", function_call=function
    )
    assert ask(http).tool_calls == (ToolCall(name="f", arguments={}),)


def test_secrets_are_masked_even_where_json_escapes_them(server):
    escaped = "\\u0073" + KEY[1:]
    server.handler = lambda _: calling((KEY, f'{{"{KEY}": ["{escaped}"]}}'), ("f", "{" + KEY))
    calls = ask(HttpRunner(server.url, "m", api_key=KEY)).tool_calls
    expected = [("[secret]", {"[secret]": ["[secret]"]}), ("f", "{[secret]")]
    assert [(call.name, call.arguments) for call in calls] == expected


def test_calls_count_towards_the_limit_of_a_reply(server, http):
    server.handler = lambda _: calling(*[("f", json.dumps({"a": "x" * limits.MIB}))] * 4)
    with pytest.raises(CallError, match="over the limit"):
        ask(http)


TEXT = st.text(st.characters() | st.characters(categories=["Cs"]), max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | TEXT | st.binary(max_size=1),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(TEXT, VALUES)
def test_every_call_can_be_stored(name, arguments):
    returned = {"tool_calls": [{"name": name, "arguments": arguments}]}
    (call,) = ask(CallableRunner(lambda prompt: returned)).tool_calls
    assert ToolCall.model_validate(jsonio.loads(call.model_dump_json())) == call
