"""Each way to get long replies, at a usual size and at ten times that, with an instant model.

python benchmarks/providers.py [PROBES]
"""

import json
import os
import sys
from pathlib import Path

from harness import GITBENCH, IN_FLIGHT, Cost, header, once, repository, row, scratch
from long_cases import cases, writers
from model_server import Server

SIZE = int(sys.argv[1]) if sys.argv[1:] else 500
ANY_VERDICT = (0, 1, 3)
FUNCTION = """
import os
def answer(prompt):
    number = prompt[:30].split()[3].rstrip(".")
    if number == os.environ.get("UNANSWERED"):
        raise OSError
    with open(f"replies/{number}.", encoding="utf-8") as file:
        return file.read()
"""


def prepare(folder: Path, server: Server, n: int) -> None:
    made = cases(writers(None)["stated"], n)
    server.replies = made.before
    repository(folder, made.probes)
    (folder / "replies").mkdir()
    for number, reply in enumerate(made.after):
        (folder / f"replies/{number}.").write_text(reply, encoding="utf-8")
    pairs = zip(made.probes, made.after, strict=True)
    outputs = (json.dumps({"id": probe["id"], "output": reply}) + "\n" for probe, reply in pairs)
    (folder / "outputs.jsonl").write_text("".join(outputs))
    (folder / "model.py").write_text(FUNCTION)
    (folder / "reply.sh").write_text('read -r _ _ _ number; exec cat "replies/$number"\n')
    models = (f'[models.{name}]\nurl = "{server.url}"\nmodel = "{name}"\n' for name in "abc")
    (folder / "gitbench.toml").write_text("".join(models))


def costs(folder: Path, server: Server, n: int) -> dict[str, Cost]:
    """In CPU seconds, with those of any command that is the model."""
    prepare(folder, server, n)
    url, function = f"--url {server.url} --model m --jobs {IN_FLIGHT}", "--python model.py:answer"

    def cost(words: str, *more: str, codes: tuple[int, ...] = ANY_VERDICT) -> Cost:
        started = sum(os.times()[2:4])
        megabytes = once([GITBENCH, *words.split(), *more], folder, codes).megabytes
        return Cost(sum(os.times()[2:4]) - started, megabytes)

    found = {"`register --url`": cost(f"register --label a {url}", codes=(0,))}
    compare = "compare --against a"
    for api in ("chat", "responses", "anthropic"):
        found[f"`compare --api {api}`"] = cost(f"{compare} {url} --api {api}")
    found["`compare --cmd`"] = cost(f"{compare} --jobs 8 --cmd", "sh reply.sh")
    found["`compare --python`"] = cost(f"{compare} {function}")
    found["`compare` of three candidates"] = cost(f"{compare} --use a --use b --use c")
    os.environ["UNANSWERED"] = "0"
    cost(f"{compare} {function} --substrate f", codes=(3,))
    del os.environ["UNANSWERED"]
    found["`compare --resume`, one missing"] = cost(f"{compare} {function} --substrate f --resume")
    found["`compare --from FILE`"] = cost(f"{compare} --from outputs.jsonl")
    found["`register --from REF`"] = cost("register --label b --from a", codes=(0,))
    return found


def main() -> None:
    server, sizes = Server(), (SIZE, SIZE * 10)
    with scratch() as folder:
        usual, large = (costs(folder / str(n), server, n) for n in sizes)
    header("Job", *(f"{n:,} probes" for n in sizes), "Growth in CPU time, memory")
    for name in usual:
        cells = (f"{c[name].seconds:.2f} s, {c[name].megabytes:.0f} MB" for c in (usual, large))
        growth = (f"{b / a:.1f}x" for a, b in zip(usual[name], large[name], strict=True))
        row(name, *cells, ", ".join(growth))


if __name__ == "__main__":
    main()
