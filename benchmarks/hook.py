"""The installed hook on a commit that touches no probe.

python benchmarks/hook.py [PYTHON_OF_ANOTHER_RELEASE]
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness import header, row, scratch, sums

ROUNDS = 21
REGISTER = """
import gitbench, json, sys
probes = json.load(sys.stdin)
open("set.jsonl", "w").writelines(json.dumps(probe) + "\\n" for probe in probes)
gitbench.register("set.jsonl", label="a", runner=lambda _: "1", sealed=sys.argv[1] == "True")
"""


def prepared(folder: Path, python: str, sealed: bool, env: dict[str, str]) -> Path:
    folder.mkdir()
    (folder / "main.py").write_text("def main():\n    return 'an ordinary change'\n" * 100)
    for command in (
        ["git", "init", "-q"],
        [python, "-c", REGISTER, str(sealed)],
        [python, "-m", "gitbench", "hook", "install"],
        ["git", "add", "main.py"],
    ):
        probes = json.dumps(sums(1000)).encode()
        subprocess.run(command, cwd=folder, env=env, input=probes, capture_output=True, check=True)
    return folder


def seconds(folder: Path, env: dict[str, str]) -> tuple[float, float]:
    """On the clock, and of CPU."""
    used, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([folder / ".git/hooks/pre-commit"], cwd=folder, env=env, check=True)
    passed = time.perf_counter() - started
    return passed, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main() -> None:
    with scratch() as home:
        releases = {"this": (sys.executable, dict(os.environ))}
        if sys.argv[1:]:
            apart = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
            releases["other"] = (sys.argv[1], apart)
        header("1,000 probes", "Release", "Clock, ms", "CPU, ms")
        for sealed in (False, True):
            hooks = {
                name: (prepared(home / f"{name}-{sealed}", python, sealed, env), env)
                for name, (python, env) in releases.items()
            }
            rounds = [{name: seconds(*hooks[name]) for name in hooks} for _ in range(ROUNDS + 1)]
            for name in hooks:
                times = zip(*(each[name] for each in rounds[1:]), strict=True)
                medians = (f"{1000 * statistics.median(kind):.0f}" for kind in times)
                row("sealed" if sealed else "open", name, *medians)


if __name__ == "__main__":
    main()
