"""Commands on long replies from an instant model, beside another release.

OTHER is an interpreter that has the other release, and its `mcp` extra for that table. Probes are
numeric, with 4 KB prompts and 2 to 8 KB replies. `show` and `log` each get a fresh clone. The
command line is timed as whole processes. The library and MCP are timed by the call, without
start-up, and on a quarter of the probes, since the other release takes minutes.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness import IN_FLIGHT, Command, header, once, row, scratch, write_probes
from long_cases import Cases, cases, writers
from model_server import Server

ANY_VERDICT = (0, 1, 3)
LIBRARY = """
import sys, time, gitbench
name, url, jobs = sys.argv[1:]
call, asked = getattr(gitbench, name), {}
if name in ("register", "compare"):
    asked = {"runner": gitbench.HttpRunner(url, "m"), "jobs": int(jobs)}
given = {"register": {"label": "a"}, "compare": {"against": "a"}, "show": {"ref": "a"}}
given["log"] = {"most": 1}
started = time.perf_counter()
call(**given.get(name, {}), **asked)
print(time.perf_counter() - started)
"""


class Job(NamedTuple):
    name: str
    words: str
    arguments: dict[str, object]
    """Of its MCP tool."""
    target: str
    fresh_clone: bool = False


JOBS = [
    Job("register", "--label a {model}", {"label": "a"}, ""),
    Job("compare", "--against a {model}", {"against": "a"}, "6x; 3x if not stated"),
    Job("verify", "", {}, "6x; 3x if not stated"),
    Job("show", "a", {"ref": "a"}, "10x", fresh_clone=True),
    Job("log", "-n 1", {"max_count": 1}, "10x", fresh_clone=True),
]
Way = Callable[[Command, Job, Path, Server], float]


def model_flags(server: Server) -> str:
    return f"--url {server.url} --model m --jobs {IN_FLIGHT}"


def command_of(python: Command, job: Job, server: Server) -> Command:
    words = job.words.format(model=model_flags(server)).split()
    return [*python, "-m", "gitbench", job.name, *words]


def by_command_line(python: Command, job: Job, folder: Path, server: Server) -> float:
    codes = ANY_VERDICT if job.name == "compare" else (0,)
    return once(command_of(python, job, server), folder, codes).seconds


def by_library(python: Command, job: Job, folder: Path, server: Server) -> float:
    command = [*python, "-c", LIBRARY, job.name, server.url, IN_FLIGHT]
    return float(subprocess.check_output(list(map(str, command)), cwd=folder))


def by_mcp(python: Command, job: Job, folder: Path, server: Server) -> float:
    from mcp import Client, StdioServerParameters

    program, *words = map(str, [*python, "-m", "gitbench", "mcp", *model_flags(server).split()])
    started_by = StdioServerParameters(command=program, args=words, cwd=folder, env={**os.environ})

    async def call() -> float:
        async with Client(started_by) as client:
            started = time.perf_counter()
            result = await client.call_tool(job.name, job.arguments)
            assert not result.is_error, result.content
            return time.perf_counter() - started

    return asyncio.run(call())


WAYS: dict[str, Way] = {"command-line": by_command_line, "library": by_library, "mcp": by_mcp}


def started_ledger(python: Command, folder: Path, made: Cases) -> Path:
    write_probes(folder, made.probes)
    once([*python, "-m", "gitbench", "init"], folder)
    return folder


def seconds_of(way: Way, python: Command, job: Job, folder: Path, server: Server) -> float:
    if job.fresh_clone:
        clone = folder.with_name(f"{folder.name}-{job.name}")
        once(["git", "clone", "-q", folder, clone], folder)
        folder = clone
    return way(python, job, folder, server)


def beside(way: Way, pythons: list[Command], made: Cases, title: str, top: Path, server: Server):
    """The releases take turns at each job."""
    sides = [(py, started_ledger(py, top / str(n), made)) for n, py in enumerate(pythons)]
    for job in JOBS:
        server.replies = made.before if job.name == "register" else made.after
        other, this = (seconds_of(way, python, job, folder, server) for python, folder in sides)
        times = f"{other:.2f} s", f"{this:.2f} s", f"{other / this:.1f}x"
        row(f"`{job.name}`", title, *times, job.target)


def peak_memory(made: Cases, folder: Path, server: Server) -> None:
    header(f"{len(made.probes):,} long replies", "Time", "Peak memory", "Target")
    python = [sys.executable]
    started_ledger(python, folder, made)
    for job, replies, target in ((JOBS[0], made.before, ""), (JOBS[1], made.after, "400 MB")):
        server.replies = replies
        cost = once(command_of(python, job, server), folder, ANY_VERDICT)
        row(f"`{job.name}`", f"{cost.seconds:.1f} s", f"{cost.megabytes:.0f} MB", target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", metavar="OTHER", type=os.path.abspath)
    parser.add_argument("--probes", type=int, default=2000, help="ten times as many for memory")
    parser.add_argument("--replies", type=Path, help="JSON Lines of prompt, output and answer")
    parser.add_argument("--only", action="append", choices=[*WAYS, "memory"], help="repeatable")
    given, server = parser.parse_args(), Server()
    wanted, kinds = given.only or [*WAYS, "memory"], writers(given.replies)
    pythons: list[Command] = [[given.other, "-E"], [sys.executable]]
    with scratch() as folder:
        for name in filter(wanted.__contains__, WAYS):
            n = given.probes if name == "command-line" else given.probes // 4
            header(f"{name}, {n:,} probes", "Answer", "Other", "This", "Ratio", "Target")
            for kind, write in kinds.items():
                beside(WAYS[name], pythons, cases(write, n), kind, folder / name / kind, server)
        if "memory" in wanted:
            write = next(iter(kinds.values()))
            peak_memory(cases(write, given.probes * 10), folder / "memory", server)


if __name__ == "__main__":
    main()
