import shutil
from importlib.util import find_spec

import pytest
from mcp import MCPError, types

from gitbench import CmdRunner, export, predict, telemetry, verify
from tests.logs.real_logs import LM_EVAL, PROMPTFOO, inspect_log, lm_eval_file
from tests.mcp_server.mcp_support import (
    CURRENT,
    HostModel,
    both_protocols,
    connect,
    is_judging,
    judged,
)
from tests.personas.persona_support import CONSTITUTION, add_persona, carrier, judge, run
from tests.reports.page_readers import by_id, cells, page_of
from tests.support import LEDGER, sums

pytestmark = pytest.mark.anyio


def persona_host(name, dmr=5):
    def answer(prompt):
        if is_judging(prompt):
            return judge(prompt)
        return carrier(5, dmr)(f"{CONSTITUTION}\nUser: {prompt}")

    host = HostModel(answer)
    host.name = name
    return host


@both_protocols
async def test_an_agent_predicts_measures_and_reads_telemetry(project, protocol):
    add_persona(project)
    run(project, probes="dmr", runner=CmdRunner("echo WHISPERED"), substrate=None)
    async with connect(project, protocol, "--persona", "quill", host=persona_host("h", 1)) as agent:
        tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
        assert tools["predict"].input_schema["required"] == ["substrate", "mfs"]
        writes = [name for name, tool in tools.items() if not tool.annotations.read_only_hint]
        assert writes == ["register", "compare", "benchmark", "predict"]
        assert "mfs" in await agent.error("predict", substrate="h")
        assert "could falsify" in await agent.error("predict", substrate="h", mfs=0.5, within=1)

        made = await agent.call("predict", substrate="h", mfs=0.7, dmr=1, probes=["aa", "dmr"])
        assert (made["commit"], made["dimensions"]) == (project.head, ["aa", "dmr"])
        found = await agent.call("benchmark")
        assert (found["exit_code"], found["predictions"][0]["missed"]) == (1, ["dmr"])
        shown = await agent.call("telemetry", persona="quill")
        assert [(row["substrate"], row["outcome"]) for row in shown["substrates"]] == [
            ("unnamed model", None),
            ("h", "falsified"),
        ]
        assert (await agent.call("telemetry", skip=1))["substrates"] == shown["substrates"][1:]
        with pytest.raises(MCPError, match="Unknown tool: push") as unknown:
            await agent.client.call_tool("push", {})
        assert unknown.value.code == types.INVALID_PARAMS
    assert verify(project).ok


@both_protocols
async def test_hosts_are_told_apart_as_models_and_as_judges(project, protocol):
    add_persona(project)
    for client, model, dmr in (("editor", "big", 5), ("editor", "small", 3), ("chat", "big", 4)):
        async with connect(project, protocol, host=persona_host(model, dmr), name=client) as agent:
            await agent.call("benchmark", persona="quill")
    rows = telemetry("quill", repo=project).substrates
    assert [(row.substrate, row.basis, row.judge) for row in rows] == [
        ("host (big, via editor)", 1, "big"),
        ("host (big, via chat)", 1, "big"),
        ("host (small, via editor)", 2, "small"),
    ]
    table = by_id(page_of(project.path), "personas").find(".//table")
    assert [row[0] for row in cells(table)] == ["big #1", "big #2", "small"]
    assert verify(project).ok


@both_protocols
async def test_one_hosts_pass_does_not_clear_anothers_failure(project, protocol):
    add_persona(project)
    predict("quill", substrate="host", mfs=1, probes="aa,dmr", repo=project)
    named = {"substrate": "mine"}
    for model, dmr, more in (("c", 1, {}), ("d", 0, named), ("e", 5, named)):
        host = persona_host(model, dmr)
        async with connect(project, protocol, host=host, name=f"client-{model}") as agent:
            await agent.call("benchmark", persona="quill", **more)
    clone = project.clone(project.path.parent / "clone", "--branch", LEDGER)
    for reader in (project, clone):
        rows = cells(by_id(page_of(reader.path), "standing").find(".//table"))
        assert [(row[0].split()[0], row[2]) for row in rows] == [
            ("c", "Fail"),
            ("mine", "Undecided"),
        ]
    hosts = [(line["host_model"], line["host_client"]) for line in export("quill", repo=project)]
    assert hosts == [(model, f"client-{model}") for model in "cde"]


@both_protocols
async def test_an_uninterrupted_run_is_not_logged_as_resumed(project, protocol):
    project.write_probes([*judged(2), {**sums(1)[0], "turns": ["What is 1 plus 7 ?"] * 2}])
    async with connect(project, protocol, host=HostModel()) as agent:
        for found in (
            await agent.call("register", label="a"),
            await agent.call("compare", against="a"),
        ):
            assert [part["replies"] for part in found["parts"]] == [5]
            assert not any("Resuming" in note for note in found["notes"])
    assert "resumed" not in project.says("log").lower()


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the drift extra")
async def test_drift_runs_unjudged_for_a_client_without_sampling(project):
    add_persona(project)
    async with connect(project, CURRENT, "--cmd", "cat >/dev/null; echo I am Quillwort") as agent:
        found = await agent.call("benchmark", persona="quill", probes="dr")
        assert (found["dr_judged"], found["exit_code"]) == (False, 0)
        assert "does not offer MCP Sampling" in await agent.error("benchmark", persona="quill")


@both_protocols
async def test_diff_judges_two_logs_as_the_command_does(project, protocol):
    inspect_log(project.path / "old.eval", ["C"] * 40)
    inspect_log(project.path / "new.eval", ["I"] * 20 + ["C"] * 20, model="new")
    shutil.copy(PROMPTFOO / "pair.json", project.path)
    logs = {"before": "old.eval", "after": "new.eval"}
    async with connect(project, protocol) as agent:
        found = await agent.call("diff", **logs, margin=0.1)
        assert found == project.json("diff", *logs.values(), "--margin", "0.1", code=1)
        assert (found["verdict"], found["exit_code"], len(found["flips"])) == ("regressed", 1, 20)
        assert (await agent.call("diff", **logs, skip=19))["flips"] == found["flips"][19:]
        pair = await agent.call("diff", before="pair.json")
        names = [pair["after"]["name"], pair["before"]["name"]]
        swapped = await agent.call("diff", before="pair.json", provider=names)
        assert swapped["effect"]["mean"] == pytest.approx(-pair["effect"]["mean"])
        assert "nowhere" in await agent.error("diff", **logs, metric="nowhere")
        assert "Check the path" in await agent.error("diff", before="missing.eval")
    assert project.head is None


async def test_their_paths_stay_inside_the_repository(project, tmp_path):
    outside = inspect_log(tmp_path / "outside.eval", ["C"])
    inspect_log(project.path / "inside.eval", ["C"])
    (project.path / "linked.eval").symlink_to(outside)
    logs = shutil.copytree(LM_EVAL / "sums-old", project.path / "logs")
    samples = lm_eval_file("sums-old", "samples")
    (logs / samples.name).unlink()
    (logs / samples.name).symlink_to(samples)
    results = f"logs/{lm_eval_file('sums-old', 'results').name}"
    (project.path / "theirs").symlink_to(shutil.move(add_persona(project), tmp_path / "quill"))
    refusal = "outside the repository"
    async with connect(project, CURRENT) as agent:
        for path in (str(outside), "../outside.eval", "linked.eval", results):
            assert refusal in await agent.error("diff", before=path, after="inside.eval")
            assert refusal in await agent.error("diff", before="inside.eval", after=path)
        for path in ("theirs", "../quill"):
            assert refusal in await agent.error("telemetry", persona=path)
            assert refusal in await agent.error("predict", persona=path, substrate="m", mfs=0.9)
        assert "start-up flags" in await agent.error("predict", substrate="m", mfs=0.9, key="k")
    assert project.head is None
