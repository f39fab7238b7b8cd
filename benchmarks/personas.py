"""`benchmark`, `telemetry` and three MCP tools, at a usual size and at ten times that.

    python benchmarks/personas.py

The model and the judge answer at once. Times are CPU seconds. Those of a tool leave out the
server's start-up, which is timed by a session that calls nothing.
"""

import asyncio
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from harness import GITBENCH, header, once, repository, row, scratch, sums, write_probes
from logs import children_seconds, write_log
from mcp import Client, StdioServerParameters

import gitbench

PROBES, RUNS, SAMPLES = 100, 30, 1000
CALLS = 5
MODELS = """
import re

def model(prompt):
    return str(sum(map(int, re.findall("[0-9]+", prompt)[-2:])))

def judge(prompt):
    return '{"pass": true}'
"""


def write_persona(folder: Path, n: int) -> None:
    judged = {"dimension": "aa", "scoring": {"type": "judge", "rubric": "It is a number."}}
    kinds = (judged, {"dimension": "dmr"})
    write_probes(folder, [probe | kinds[at % 2] for at, probe in enumerate(sums(n))])
    (folder / "persona.yaml").write_text("name: Ada\nversion: 1\n")
    (folder / "constitution.md").write_text("You are Ada, and you are exact.\n" * 500)


def write_history(repo: Path, runs: int) -> None:
    """Five models take turns. A third of the runs are benchmarks, each with a prediction."""
    write_persona(repo / "small", 10)
    given: dict[str, Any] = {"python": f"{repo / 'models.py'}:model", "repo": repo}
    for number in range(runs):
        substrate = f"model-{number % 5}"
        if number % 3:
            gitbench.compare(f"run-{number - number % 3}", substrate=substrate, **given)
        else:
            gitbench.predict("small", substrate=substrate, mfs=0.5, probes="dmr", repo=repo)
            label = f"run-{number}"
            gitbench.benchmark("small", label=label, substrate=substrate, probes="dmr", **given)


def cpu(job: Callable[[], object]) -> float:
    started = children_seconds()
    job()
    return children_seconds() - started


async def session(repo: Path, tool: str, arguments: dict[str, Any], calls: int) -> None:
    server = StdioServerParameters(command=GITBENCH, args=["mcp"], cwd=repo, env={**os.environ})
    async with Client(server) as client:
        for _ in range(calls):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content


def tool_seconds(repo: Path, tool: str, **arguments: Any) -> float:
    idle, busy = (
        cpu(partial(asyncio.run, session(repo, tool, arguments, calls))) for calls in (0, CALLS)
    )
    return (busy - idle) / CALLS


def measure(repo: Path, scale: int) -> dict[str, float]:
    repository(repo, sums(1))
    (repo / "models.py").write_text(MODELS)
    write_persona(repo / "large", PROBES * scale)
    runners = ["--python", "models.py:model", "--judge-python", "models.py:judge"]
    benchmark = cpu(partial(once, [GITBENCH, "benchmark", "--persona", "large", *runners], repo))
    write_history(repo, RUNS * scale)
    telemetry = cpu(partial(once, [GITBENCH, "telemetry", "--persona", "small"], repo))
    for name in ("before", "after"):
        write_log(repo / f"{name}.eval", SAMPLES * scale)
    return {
        f"`benchmark`, {PROBES} probes": benchmark,
        f"`telemetry`, {RUNS} runs": telemetry,
        f"MCP `telemetry`, {RUNS} runs": tool_seconds(repo, "telemetry", persona="small"),
        f"MCP `predict`, {RUNS} runs": tool_seconds(
            repo, "predict", persona="small", substrate="next", mfs=0.5
        ),
        f"MCP `diff`, {SAMPLES:,} samples": tool_seconds(
            repo, "diff", before="before.eval", after="after.eval"
        ),
    }


def main() -> None:
    with scratch() as folder:
        usual, tenfold = (measure(folder / str(scale), scale) for scale in (1, 10))
    header("Job", "Usual size, s", "Ten times that, s", "Ratio")
    for job, seconds in usual.items():
        row(job, f"{seconds:.2f}", f"{tenfold[job]:.2f}", f"{tenfold[job] / seconds:.1f}")


if __name__ == "__main__":
    main()
