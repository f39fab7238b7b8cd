from types import SimpleNamespace

from gitbench.mcp.sampling import Host
from tests.providers.runner_tools import HISTORY


def test_a_host_gets_a_history_as_text_turns_and_no_tools():
    host = Host("model", SimpleNamespace(jobs=1, ask=lambda role, request: request), 9, None)
    request = host.chat(HISTORY).params
    assert not host.takes_tools
    assert request.system_prompt == "Be brief.\n\nNever guess."
    assert [(turn.role, turn.content.text) for turn in request.messages][3:] == [
        ("user", "Tool: [result of call b:1] lost"),
        ("assistant", "Wait.\n[call a] escalate({})"),
        ("user", "Tool: [result of call a] done"),
        ("user", "[ada] Refund it."),
    ]
