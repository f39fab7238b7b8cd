"""Whole runs beside Inspect, promptfoo and arcaeon, which must be on PATH with bytecode compiled.

python benchmarks/runs.py [ROUNDS]
"""

import json
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path

from harness import GITBENCH, Command, Cost, header, medians, once, repository, row, scratch, sums
from model_server import Server

IN_FLIGHT = 32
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


def over_http(folder: Path, server: Server, n: int, delay: float, rounds: int) -> dict[str, Cost]:
    probes, server.delay = sums(n), delay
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
    return medians({name: job(command) for name, command in commands.items()}, rounds)


def compare_row(title: str, values: dict[str, float], unit: str) -> None:
    ours, *peers = values.values()
    row(title, *(f"{value:.3g} {unit}" for value in values.values()), f"{min(peers) / ours:.1f}x")


def seconds(costs: dict[str, Cost]) -> dict[str, float]:
    return {name: cost.seconds for name, cost in costs.items()}


def against_http_peers(folder: Path, server: Server, rounds: int) -> None:
    header("Job", "gitbench", "Inspect", "promptfoo", "Best peer / gitbench")
    slow = over_http(folder / "slow", server, 1000, 0.1, rounds)
    floor = math.ceil(1000 / IN_FLIGHT) * 0.1
    times_floor = slow["gitbench"].seconds / floor
    compare_row(f"1,000 probes at 100 ms ({times_floor:.2f}x the floor)", seconds(slow), "s")
    instant = over_http(folder / "instant", server, 1000, 0, rounds)
    compare_row("1,000 probes, instant", seconds(instant), "s")
    compare_row("30 probes", seconds(over_http(folder / "small", server, 30, 0, rounds)), "s")
    compare_row("Peak memory, 1,000", {name: c.megabytes for name, c in instant.items()}, "MB")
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


def main(rounds: int) -> None:
    server = Server()
    switches = ("TELEMETRY", "UPDATE", "REMOTE_GENERATION", "SHARING")
    os.environ.update({f"PROMPTFOO_DISABLE_{name}": "1" for name in switches})
    # promptfoo tries one outside request regardless, so that goes to our own port and fails.
    os.environ.update(HTTPS_PROXY=server.origin, NO_PROXY="127.0.0.1")
    os.environ.update(LOCAL_BASE_URL=server.url, LOCAL_API_KEY="none")
    with scratch() as folder:
        against_http_peers(folder, server, rounds)
        header("`--cmd` at 50 ms", "gitbench", "arcaeon", "arcaeon / gitbench")
        against_arcaeon(folder / "few", 200, rounds)
        against_arcaeon(folder / "many", 1000, 1)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
