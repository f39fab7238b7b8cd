"""Each command and library call on 30, 10,000 and 100,000 probes, with instant replies.

python benchmarks/scaling.py [SMALL MEDIUM LARGE]
"""

import sys
from pathlib import Path

from harness import GITBENCH, Cost, header, once, repository, row, scratch, sums
from model_server import Server

SIZES = [int(size) for size in sys.argv[1:]] or [30, 10_000, 100_000]
UNDECIDED = 3
LIBRARY = """
import sys, gitbench
def model(prompt):
    words = prompt.split()
    slip = sys.argv[1] == "compare" and words[2].endswith("7")
    return f"It is {int(words[2]) + int(words[4]) + slip}."
if sys.argv[1] == "register":
    gitbench.register(label="library", runner=model)
else:
    gitbench.compare("library", runner=model)
"""


def costs(folder: Path, server: Server, n: int) -> dict[str, Cost]:
    probes = sums(n)
    repository(folder, probes)
    (folder / "calls.py").write_text(LIBRARY)
    rows = (f"{probe['prompt']},{probe['scoring']['answer']},{probe['id']}\n" for probe in probes)
    (folder / "set.csv").write_text("question,answer,id\n" + "".join(rows))
    once(["git", "init", "-q", "--bare", "remote.git"], folder)
    once(["git", "add", "probes"], folder)
    via = f"--url {server.url} --model m --jobs 32"
    commands = {
        "probes import": "probes import set.csv --out imported.jsonl",
        "probes check": "probes check",
        "register --url": f"register --label a {via}",
        "compare --url": f"compare --against a {via}",
        "register()": None,
        "compare()": None,
        "hook check": "hook check",
        "show": "show library",
        "verify": "verify",
        "report": "report --out report.html",
        "push": "push remote.git",
    }
    return {
        name: once(
            [GITBENCH, *words.split()] if words else [sys.executable, "calls.py", name[:-2]],
            folder,
            codes=(0, UNDECIDED) if name == "compare --url" else (0,),
        )
        for name, words in commands.items()
    }


def main() -> None:
    server = Server()
    with scratch() as folder:
        small, medium, large = (costs(folder / str(n), server, n) for n in SIZES)
    header("Job", *(f"{n:,} probes" for n in SIZES), "Growth in time, memory")
    for name in small:
        cells = (
            f"{c[name].seconds:.2f} s, {c[name].megabytes:.0f} MB" for c in (small, medium, large)
        )
        growth = (f"{b / a:.1f}x" for a, b in zip(medium[name], large[name], strict=True))
        row(f"`{name}`", *cells, ", ".join(growth))


if __name__ == "__main__":
    main()
