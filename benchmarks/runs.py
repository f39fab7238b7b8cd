"""Whole runs beside Inspect, promptfoo and arcaeon, which must be on PATH with bytecode compiled.

python benchmarks/runs.py [--alone] [--rounds N] [--probes N]
"""

import json
import os
import random
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import (
    DELAY,
    GITBENCH,
    IN_FLIGHT,
    Command,
    Cost,
    arguments,
    floor,
    header,
    keep_peers_offline,
    medians,
    once,
    repository,
    row,
    scratch,
    sums,
)
from model_server import Server
from scoring_speed import text

LENGTHS = {"probes": False, "long replies": True}
TOOLS = ("gitbench", "inspect", "promptfoo")
INSPECT_TASK = """
import json
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import match
from inspect_ai.solver import generate

@task
def sums():
    probes = map(json.loads, open("probes/set.jsonl"))
    samples = [Sample(input=p["prompt"], target=str(p["scoring"]["answer"])) for p in probes]
    return Task(dataset=samples, solver=generate(), scorer=match(numeric=True))
"""


def over_http(
    folder: Path,
    server: Server,
    n: int,
    delay: float,
    rounds: int,
    tools: Sequence[str] = TOOLS,
    *,
    long: bool = False,
) -> dict[str, Cost]:
    """With `long`, prompts are 4 KB and replies 2 to 8 KB of Markdown."""
    probes, server.delay, server.workings = sums(n), delay, [""]
    if long:
        draw = random.Random(n)
        server.workings = [text(draw, draw.randint(2000, 8000)) + "\n\n" for _ in probes]
        for probe in probes:
            probe["prompt"] = f"{text(draw, 4000)}\n\n{probe['prompt']}"
    repository(folder, probes)
    (folder / "task.py").write_text(INSPECT_TASK)
    tests = [
        {
            "vars": {"q": p["prompt"]},
            "assert": [{"type": "contains", "value": str(p["scoring"]["answer"])}],
        }
        for p in probes
    ]
    provider = {"id": "openai:chat:m", "config": {"apiBaseUrl": server.url, "apiKey": "none"}}
    config = {"prompts": ["{{q}}"], "providers": [provider], "tests": tests}
    (folder / "promptfooconfig.json").write_text(json.dumps(config))

    def job(command: str) -> Callable[[int], Cost]:
        def run(number: int) -> Cost:
            server.requests = 0
            cost = once([*command.format(number).split(), IN_FLIGHT], folder)
            assert server.requests == n, f"{command} made {server.requests} calls"
            return cost

        return run

    commands = {
        "gitbench": f"{GITBENCH} register --label r{{}} --url {server.url} --model m --jobs",
        "inspect": "inspect eval task.py --model openai-api/local/m --display none "
        "--max-connections",
        "promptfoo": "promptfoo eval --no-cache --no-table --no-progress-bar -j",
    }
    return medians({name: job(commands[name]) for name in tools}, rounds)


def compare_row(title: str, values: dict[str, float], unit: str) -> None:
    ours, *peers = values.values()
    row(title, *(f"{value:.3g} {unit}" for value in values.values()), f"{min(peers) / ours:.1f}x")


def seconds(costs: dict[str, Cost]) -> dict[str, float]:
    return {name: cost.seconds for name, cost in costs.items()}


def against_the_floor(folder: Path, server: Server, n: int, rounds: int) -> None:
    header("Job", "gitbench", "Peak memory", "Floor", "gitbench / floor")
    for name, long in LENGTHS.items():
        [ours] = over_http(
            folder / name, server, n, DELAY, rounds, ["gitbench"], long=long
        ).values()
        costs = f"{ours.seconds:.2f} s", f"{ours.megabytes:.0f} MB"
        row(
            f"{n:,} {name} at 100 ms",
            *costs,
            f"{floor(n):.1f} s",
            f"{ours.seconds / floor(n):.2f}x",
        )


def against_http_peers(folder: Path, server: Server, n: int, rounds: int) -> None:
    header("Job", "gitbench", "Inspect", "promptfoo", "Best peer / gitbench")
    for name, long in LENGTHS.items():
        slow = over_http(folder / name, server, n, DELAY, rounds, long=long)
        times_floor = slow["gitbench"].seconds / floor(n)
        compare_row(f"{n:,} {name} at 100 ms ({times_floor:.2f}x the floor)", seconds(slow), "s")
    instant = over_http(folder / "instant", server, n, 0, rounds)
    compare_row(f"{n:,} probes, instant", seconds(instant), "s")
    compare_row("30 probes", seconds(over_http(folder / "small", server, 30, 0, rounds)), "s")
    compare_row(f"Peak memory, {n:,}", {name: c.megabytes for name, c in instant.items()}, "MB")
    tools = (GITBENCH, "inspect", "promptfoo")
    helps = {tool: lambda _, tool=tool: once([tool, "--help"], folder) for tool in tools}
    compare_row("`--help`", seconds(medians(helps, rounds)), "s")


def against_arcaeon(folder: Path, probes: int, rounds: int) -> None:
    repository(folder, sums(probes))

    def job(*words: object) -> Callable[[int], Cost]:
        def command(number: int) -> Command:
            label = f"{words[-1]}-{number}"
            return [*words, "--label", label, "--probes", "probes", "--cmd", "sh reply.sh"]

        return lambda number: once(command(number), folder)

    (folder / "reply.sh").write_text("read -r _ _ a _ b _; sleep 0.05; echo $((a + b))\n")
    jobs = {f"--jobs {n}": job(GITBENCH, "register", "--jobs", n) for n in (1, 8)}
    costs = seconds(medians({**jobs, "arcaeon": job("arcaeon", "baseline", "register")}, rounds))
    for name in jobs:
        theirs = costs["arcaeon"]
        row(
            f"{probes:,} probes, `{name}`",
            f"{costs[name]:.3g} s",
            f"{theirs:.3g} s",
            f"{theirs / costs[name]:.2f}x",
        )


def main() -> None:
    given, server = arguments(__doc__), Server()
    keep_peers_offline(server.origin)
    os.environ.update(LOCAL_BASE_URL=server.url, LOCAL_API_KEY="none")
    with scratch() as folder:
        if given.alone:
            against_the_floor(folder / "alone", server, given.probes, given.rounds)
            return
        against_http_peers(folder, server, given.probes, given.rounds)
        header("`--cmd` at 50 ms", "gitbench", "arcaeon", "arcaeon / gitbench")
        against_arcaeon(folder / "few", given.probes // 5, given.rounds)
        against_arcaeon(folder / "many", given.probes, 1)


if __name__ == "__main__":
    main()
