"""Whole-process timing, and a scratch repository to time things in."""

import argparse
import compileall
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import gitbench

GITBENCH = str(Path(sys.executable).with_name("gitbench"))
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
IN_FLIGHT = 32
DELAY = 0.1

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def arguments(description: str | None) -> argparse.Namespace:
    """The options of a benchmark of whole runs."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=3, help="timed runs, after one warm-up")
    parser.add_argument("--probes", type=int, default=1000)
    parser.add_argument("--alone", action="store_true", help="time only gitbench")
    return parser.parse_args()


def floor(calls: int) -> float:
    """The seconds that the model alone takes over these calls."""
    return math.ceil(calls / IN_FLIGHT) * DELAY


def keep_peers_offline(own_origin: str) -> None:
    switches = ("TELEMETRY", "UPDATE", "REMOTE_GENERATION", "SHARING")
    os.environ.update({f"PROMPTFOO_DISABLE_{name}": "1" for name in switches})
    os.environ.update(LITELLM_LOCAL_MODEL_COST_MAP="True")
    # promptfoo tries one outside request regardless, so that goes to our own port and fails.
    for name, value in {"https_proxy": own_origin, "no_proxy": "127.0.0.1"}.items():
        os.environ.update({name: value, name.upper(): value})


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder that also stands in for the user's home."""
    compileall.compile_dir(Path(gitbench.__file__).parent, quiet=1)  # As pip does on installing.
    with tempfile.TemporaryDirectory(prefix="gitbench-benchmark-") as folder:
        os.environ.update(HOME=folder, GITBENCH_HOME=f"{folder}/config")
        yield Path(folder)


def once(command: Command, cwd: Path, codes: Sequence[int] = (0,)) -> Cost:
    """GNU time starts the command, since a child's peak memory begins at its parent's."""
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("r") as said:
        words = ["time", "-q", "-f", "%M", "-o", peak.name, *map(str, command)]
        started = time.perf_counter()
        done = subprocess.run(words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=said, stderr=said)
        seconds = time.perf_counter() - started
        if done.returncode not in codes:
            said.seek(0)
            raise SystemExit(f"{words[6:]} exited {done.returncode}:\n{said.read()[-2000:]}")
        return Cost(seconds, int(peak.read()) / 1024)


def medians(jobs: dict[str, Callable[[int], Cost]], rounds: int) -> dict[str, Cost]:
    """The jobs take turns, so that a noisy moment costs them all alike. Round 0 only warms up."""
    costs = [{name: job(number) for name, job in jobs.items()} for number in range(rounds + 1)][1:]
    return {
        name: Cost(*map(statistics.median, zip(*(cost[name] for cost in costs), strict=True)))
        for name in jobs
    }


def sums(n: int) -> list[dict[str, Any]]:
    draw = random.Random(n)
    pairs = [(draw.randint(1, 9999), draw.randint(1, 9999)) for _ in range(n)]
    return [
        {
            "id": f"p{number:06}",
            "prompt": f"What is {a} plus {b} ? Answer with just the number.",
            "scoring": {"type": "numeric_tolerance", "answer": a + b, "tolerance": 0},
        }
        for number, (a, b) in enumerate(pairs)
    ]


def write_probes(path: Path, probes: list[dict[str, Any]]) -> None:
    (path / "probes").mkdir(parents=True)
    (path / "probes/set.jsonl").write_text("".join(json.dumps(probe) + "\n" for probe in probes))


def repository(path: Path, probes: list[dict[str, Any]]) -> Path:
    write_probes(path, probes)
    once([GITBENCH, "init"], path)
    return path


def commit_probes(path: Path) -> None:
    once(["git", "add", "probes"], path)
    once([*GIT, "commit", "-qm", "Probes"], path)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
