import json
import os
import select
import subprocess
import sys
from functools import partial

import anyio
import pytest

from gitbench import register
from gitbench.mcp.bounds import RESULT_CHARACTERS, bounded
from tests.mcp_server.mcp_support import CURRENT, both_protocols, connect, judged
from tests.personas.persona_support import add_persona
from tests.support import GITBENCH, RIGHT, Project, right, sums

pytestmark = pytest.mark.anyio


@both_protocols
async def test_an_agent_without_sampling_uses_the_servers_model(project, protocol):
    project.write_probes(judged(1), "judged.jsonl")
    async with connect(project, protocol, "--cmd", f"echo >> calls; {RIGHT}") as agent:
        tools = (await agent.client.list_tools()).tools
        names = "register compare benchmark predict telemetry diff verify log show status"
        assert [tool.name for tool in tools] == names.split()
        message = await agent.error("register", label="x", probes="judged.jsonl")
        assert "does not offer MCP Sampling" in message
        assert "--judge-cmd" in message
        assert "--url with --model" in await agent.error("register", label="x", use_host=True)
        assert not (project.path / "calls").exists()

        before = await agent.call("register", label="before", margin=0.5)
        assert (before["commit"], before["aggregate"]["mean"]) == (project.head, 1)
        assert "already used" in await agent.error("register", label="before")
        after = await agent.call("compare", against="before")
        assert (after["valid"], after["attempt"], after["exit_code"]) == (True, 1, 0)
        assert await agent.call("show", ref="before") == project.json("show", "before")
        assert await agent.call("log") == project.json("log")
        (record,) = (await agent.call("log", max_count=1, skip=1))["records"]
        assert record["label"] == "before"
        assert (await agent.call("status"))["open"][0]["attempts"] == 1
        project.write_probes(sums(19))
        refused = await agent.call("compare", against="before")
        assert (refused["valid"], refused["exit_code"]) == (False, 4)
        checked = await agent.call("verify", head=after["commit"])
        assert (checked["ok"], checked["commits"]) == (True, 4)
        assert "--remote-ledger" in await agent.error("verify", remote=True)


async def test_arguments_name_no_command_url_or_outside_path(project, tmp_path):
    other = Project.create(tmp_path / "other")
    theirs = register(label="theirs", runner=right, repo=other)
    add_persona(other)
    (project.path / "linked").mkdir()
    (project.path / "linked/sums.jsonl").symlink_to(other.path / "probes/sums.jsonl")
    (add_persona(project) / "constitution.md").unlink()
    (project.path / "quill/constitution.md").symlink_to(other.path / "quill/constitution.md")
    flags = ["--cmd", "touch called", "--remote-ledger", other.path.as_uri()]
    async with connect(project, CURRENT, *flags) as agent:
        for name in ("cmd", "url", "judge_cmd", "wake_cmd", "key"):
            assert "start-up flags" in await agent.error("benchmark", **{name: "touch called"})
        for path in ("../other/probes", str(other.path / "probes"), "linked", "a\0b"):
            assert "outside the repository" in await agent.error("register", label="x", probes=path)
        for path in ("../other/quill", "quill"):
            assert "outside the repository" in await agent.error("benchmark", persona=path)
        assert "Give `persona`" in await agent.error("benchmark")
        assert "signer" in await agent.error("verify", signer="../other/key.pub")
        assert "label" in await agent.error("register")
        assert "It is a share" in await agent.error("register", label="x", margin=5)
        assert (await agent.call("verify", remote=True))["head"] == theirs.commit
    assert not (project.path / "called").exists()


async def test_large_results_are_cut_and_can_be_paged(project):
    register(sums(300), label="big", runner=lambda prompt: "word " * 2000, repo=project)
    async with connect(project, CURRENT) as agent:
        shown = await agent.call("show", ref="big")
        assert len(json.dumps(shown)) <= RESULT_CHARACTERS
        assert len(shown["results"]) + shown["omitted"]["results"] == 300
        last = await agent.call("show", ref="big", skip=299)
        assert [result["id"] for result in last["results"]] == ["p0299"]


def test_a_result_of_any_shape_is_bounded():
    wide = {f"{n}" + "k" * 2000: n for n in range(100)}
    assert bounded({"commit": "abc", "tags": wide}) == {"commit": "abc", "omitted": {"tags": 100}}


def test_a_result_keeps_all_its_own_fields():
    fields = {f"field_{n}": n for n in range(100)}
    assert bounded(fields) == fields


def test_stdout_holds_only_protocol(project):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    call = {"name": "register", "arguments": {"label": "a"}}
    with subprocess.Popen(
        [*GITBENCH, "mcp", "--cmd", f"echo noise >&2; {RIGHT}"],
        cwd=project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", call)]):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline())
            assert reply["id"] == number
        assert reply["result"]["structuredContent"]["commit"] == project.head
        assert server.communicate(timeout=60)[0] == ""
    assert server.returncode == 0


def test_a_missing_extra_says_how_to_install_it(project):
    source = "import sys; sys.modules['mcp'] = None; from gitbench.cli import main; main()"
    done = project.call([sys.executable, "-c", source, "mcp"], code=2)
    assert 'pip install ".[mcp]"' in done.stderr
    assert done.stdout == ""


async def test_a_model_command_does_not_outlive_the_server(project):
    os.mkfifo(alive := project.path / "alive")
    server = connect(project, CURRENT, "--cmd", "sleep 600 > alive")
    async with server as agent, anyio.create_task_group() as calls:
        calls.start_soon(partial(agent.call, "register", label="a"))
        pipe = await anyio.open_file(alive)
        calls.cancel_scope.cancel()
    async with pipe:
        assert select.select([pipe.wrapped], [], [], 30)[0], "The command still holds the pipe."
    assert project.head is None
