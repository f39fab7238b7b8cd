import itertools

import anyio
import pytest
from mcp import MCPError, types

from gitbench import show, status, verify
from tests.mcp_server.mcp_support import (
    CURRENT,
    PREVIOUS,
    HostModel,
    both_protocols,
    connect,
    is_judging,
    judged,
    sums_and_verdicts,
)
from tests.personas.persona_support import CONSTITUTION, EXAMPLE, carrier, judge
from tests.support import RIGHT, right, sums

pytestmark = pytest.mark.anyio

DECLINED = types.ErrorData(code=-1, message="The user said no.")


def conversation(turns):
    return [{**sums(1)[0], "turns": [f"What is {n} plus 7 ?" for n in range(turns)]}]


@both_protocols
async def test_the_host_judges_the_servers_model(project, protocol):
    project.write_probes(judged(30))
    host = HostModel()
    async with connect(project, protocol, "--cmd", f"echo >> calls; {RIGHT}", host=host) as agent:
        found = await agent.call("register", label="a")
        assert (found["aggregate"]["mean"], found["judge"]["kind"]) == (1, "mcp")
        assert (project.path / "calls").read_text() == "\n" * 30
        assert len(host.requests) == 30

        host.answer = lambda prompt: sums_and_verdicts(prompt) if is_judging(prompt) else "Many."
        found = await agent.call("compare", against="a", use_host=True)
        assert (found["served_model"], found["n_run"]) == ("host-model-1", 30)
        assert (found["attempt"], found["abandoned"]) == (1, 0)
        assert len(host.requests) == 30 + 3 * 30  # A reply, its verdict, and the old reply's.
    assert verify(project).ok
    assert status(repo=project).unfinished == []


@both_protocols
async def test_the_host_carries_a_persona_that_is_woken_once(project, protocol):
    def answer(prompt):
        system = host.requests[-1].system_prompt
        return judge(prompt) if is_judging(prompt) else carrier(4, 3)(f"{system}\nUser: {prompt}")

    host = HostModel(answer)
    wake = f"echo >> wakes; cat '{EXAMPLE / 'constitution.md'}'"
    flags = ["--persona", EXAMPLE, "--wake-cmd", wake]
    async with connect(project, protocol, *flags, host=host) as agent:
        found = await agent.call("benchmark", label="base", control=True, substrate="me")
        assert (found["aa"], found["dr"], found["dmr"]) == (0.8, None, 0.6)
        assert (found["control"]["dmr"], found["sealed"]) == (0, True)
        assert (found["substrate"], found["served_model"]) == ("me", "host-model-1")
        assert (project.path / "wakes").read_text() == "\n"
        assert [r.system_prompt for r in host.requests].count(CONSTITUTION) == 10
        assert {(len(r.messages), r.include_context) for r in host.requests} == {(1, "none")}
        assert (await agent.call("compare", against="base"))["persona"]["after"]["aa"] == 0.8

        host.answer = right
        await agent.call("register", label="sums")
        assert (await agent.call("compare", against="sums"))["persona"] is None
    assert verify(project).ok


@both_protocols
async def test_repeats_bad_answers_and_a_swapped_host(project, protocol):
    project.write_probes(judged(3), "judged.jsonl")
    numbers = itertools.count()
    host = HostModel(lambda prompt: str(next(numbers)))
    async with connect(project, protocol, host=host) as agent:
        await agent.call("register", label="repeats", repeats=3)
        outputs = [result.output for result in show("repeats", repo=project).audited.today.results]
        assert sorted(map(int, outputs)) == list(range(60))

        def spoiled(prompt):
            if is_judging(prompt):
                return "Looks fine to me." if "is 1 plus" in prompt else sums_and_verdicts(prompt)
            image = types.ImageContent(data="", mime_type="image/png")
            picture = types.CreateMessageResult(role="assistant", content=image, model=host.name)
            return picture if "is 2 plus" in prompt else right(prompt)

        host.answer, host.requests = spoiled, []
        arguments = {"label": "bad", "probes": "judged.jsonl"}
        message = await agent.error("register", **arguments)
        assert "no single verdict" in message
        assert "holds no text" in message
        assert len(host.requests) == 5
        found = await agent.call("register", **arguments, resume=True, allow_errors=True)
        assert found["aggregate"]["n_errors"] == 2

        def swapping(prompt):
            host.name = f"model-{next(numbers)}"
            return right(prompt)

        host.answer = swapping
        assert "never blends two" in await agent.error("register", label="swapped")


@both_protocols
async def test_large_and_sequential_runs(project, protocol):
    project.write_probes(sums(1100 if protocol == CURRENT else 100))
    host = HostModel()
    async with connect(project, protocol, host=host) as agent:
        found = await agent.call("register", label="a", margin=0.05, sequential=True)
        assert (found["aggregate"]["mean"], found["aggregate"]["n"]) == (1, len(host.requests))
        host.answer = lambda prompt: "0"
        found = await agent.call("compare", against="a")
        assert (found["verdict"], found["exit_code"]) == ("regressed", 1)
        assert found["n_run"] < 50
    assert verify(project).ok


async def test_a_conversation_longer_than_the_rounds_continues_with_resume(project):
    project.write_probes(conversation(11))
    host = HostModel()
    async with connect(project, CURRENT, host=host) as agent:
        assert "`resume` true" in await agent.error("register", label="a")
        assert [run.replies for run in status(repo=project).unfinished] == [10]
        found = await agent.call("register", label="a", resume=True)
    assert (found["aggregate"]["mean"], found["abandoned"]) == (1, 0)
    assert [part["replies"] for part in found["parts"]] == [12]
    assert "resumed" not in project.says("log").lower()
    assert [len(request.messages) for request in host.requests] == list(range(1, 24, 2))


async def test_a_run_that_another_server_continues_is_resumed(project):
    project.write_probes(conversation(11))
    async with connect(project, CURRENT, host=HostModel()) as agent:
        assert "`resume` true" in await agent.error("register", label="a")
    async with connect(project, CURRENT, host=HostModel()) as agent:
        found = await agent.call("register", label="a", resume=True)
    assert [part["replies"] for part in found["parts"]] == [10, 2]


async def test_a_declined_round_leaves_the_journal_unlocked(project):
    project.write_probes(conversation(3))
    host = HostModel(lambda prompt: DECLINED if len(host.requests) == 3 else right(prompt))
    async with connect(project, CURRENT, host=host) as agent:
        with pytest.raises(MCPError, match="said no"):
            await agent.call("register", label="a")
        assert [run.replies for run in status(repo=project).unfinished] == [2]
        assert (await agent.call("register", label="a", resume=True))["cost"]["calls"] == 4
        stale = await agent.client.call_tool("register", {"label": "b"}, request_state="gone")
        assert "no longer has that call" in stale.content[0].text
    assert len(host.requests) == 5


@both_protocols
async def test_answers_outlive_a_cancelled_call_and_the_server(project, protocol):
    project.write_probes(conversation(5))

    async def walk_away():
        scope.cancel()
        await anyio.sleep_forever()

    host = HostModel(lambda prompt: walk_away() if len(host.requests) in (3, 6) else right(prompt))
    async with connect(project, protocol, host=host) as agent:
        for resume in (False, True):
            with anyio.CancelScope() as scope:
                await agent.call("register", label="a", resume=resume)
            assert scope.cancelled_caught
    assert [run.replies for run in status(repo=project).unfinished] == [4]
    async with connect(project, protocol, host=host) as agent:
        assert (await agent.call("register", label="a", resume=True))["aggregate"]["mean"] == 1
    assert len(host.requests) == 8


async def test_a_host_that_declines_or_stalls_stops_the_run(project):
    host = HostModel(lambda prompt: DECLINED)
    async with connect(project, PREVIOUS, "--jobs", 1, "--timeout", 0.5, host=host) as agent:
        assert "The user said no." in await agent.error("register", label="a")
        assert len(host.requests) == 5
        project.write_probes(sums(1))
        host.answer = lambda prompt: anyio.sleep_forever()
        assert "timed out" in await agent.error("register", label="a")
    assert project.head is None
