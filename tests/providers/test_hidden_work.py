"""What a server did besides its text is not dropped."""

from gitbench import HttpRunner
from tests.model_server import ModelServer, completion
from tests.providers.runner_tools import ask


def test_reasoning_that_only_the_total_counts_is_output():
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 2015}
    with ModelServer(lambda request: completion("4") | {"usage": usage}) as server:
        reply = ask(HttpRunner(server.url, "m"))
    assert (reply.input_tokens, reply.output_tokens) == (10, 2005)


def test_every_kind_of_call_in_a_response_is_a_tool_call():
    output = [
        {"type": "message", "content": [{"type": "output_text", "text": "Done."}]},
        {"type": "custom_tool_call", "name": "sql", "input": "DROP TABLE t"},
        {"type": "mcp_call", "name": "refund", "arguments": '{"order": "A1"}'},
        {"type": "web_search_call", "status": "completed"},
    ]
    with ModelServer(lambda request: {"status": "completed", "output": output}) as server:
        reply = ask(HttpRunner(server.url, "m", api="responses"))
    assert list(map(str, reply.tool_calls)) == [
        'sql(input="DROP TABLE t")',
        'refund(order="A1")',
        "web_search()",
    ]
