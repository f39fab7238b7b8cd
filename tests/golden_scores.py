"""The golden outputs in `vectors/scores/`, which tie each scorer's scores to its version.

    python -m tests.golden_scores [TYPE ...]    score every row again, and rewrite the files
    python -m tests.golden_scores --release     note today's versions as released

TYPE.jsonl starts with `{"version": N}`. Each other line has `scoring`, `prompt`, `output`, perhaps
`tool_calls`, `score`, and `unsure` where that is true. To add a row, write it without `score` and
run the first command.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from gitbench.format.reply import Reply, ToolCall
from gitbench.scorers import SCORERS, score, scorer_class
from gitbench.version import __version__

FOLDER = Path(__file__).parent / "vectors" / "scores"

Row = dict[str, Any]


def checkable() -> list[str]:
    """The scorers whose scores `verify` works out again."""
    return [name for name in SCORERS if scorer_class(name).needs is None]


def read(name: str, folder: Path) -> tuple[int, list[Row]]:
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
        header, *rows = map(json.loads, lines)
    return header["version"], rows


def released(folder: Path) -> dict[str, Any]:
    """The last release, and the version of each scorer in it."""
    return json.loads((folder / "released.json").read_text(encoding="utf-8"))


def scored_today(row: Row) -> Row:
    calls = [ToolCall(**call) for call in row.get("tool_calls", [])]
    given = score(row["scoring"], Reply(row["output"], tool_calls=calls), prompt=row["prompt"])
    fresh = {key: value for key, value in row.items() if key != "unsure"} | {"score": given.score}
    return fresh | {"unsure": True} if given.unsure else fresh


def shown(row: Row) -> str:
    return f"{row.get('score')}{' (unsure)' if row.get('unsure') else ''}"


def faults(name: str, folder: Path = FOLDER) -> list[str]:
    """Each way in which a scorer and its file disagree."""
    if not (folder / f"{name}.jsonl").exists():
        return [f"{name} has no golden outputs. Write {name}.jsonl."]
    version, rows = read(name, folder)
    if version != scorer_class(name).version:
        return [f"{name}.jsonl is for version {version}. Run `python -m tests.golden_scores`."]
    found = [
        f"{name}.jsonl:{line}: {row['output'][:80]!r} scored {shown(row)}, and now {shown(today)}. "
        "Undo that, or raise the scorer's version and run `python -m tests.golden_scores`."
        for line, row in enumerate(rows, 2)
        if (today := scored_today(row)) != row
    ]
    if len({row.get("score") for row in rows if row["scoring"]["type"] == name}) < 2:
        found.append(f"{name}.jsonl needs a reply that passes and one that fails.")
    return found


def rewrite(name: str, folder: Path = FOLDER) -> int:
    """Store today's scores, and return how many moved."""
    _, rows = read(name, folder)
    version = scorer_class(name).version
    fresh = list(map(scored_today, rows))
    moved = [old for old, new in zip(rows, fresh, strict=True) if "score" in old and old != new]
    if moved and version <= released(folder)["versions"].get(name, 0):
        raise SystemExit(
            f"{len(moved)} scores of {name} moved, first for {moved[0]['output'][:80]!r}. Version "
            f"{version} is released, so `verify` would call honest records forged. Raise it."
        )
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in [{"version": version}, *fresh]]
    (folder / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8", newline="\n")
    return len(moved)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("types", nargs="*", metavar="TYPE")
    parser.add_argument("--release", action="store_true")
    options = parser.parse_args()
    if options.release:
        versions = {name: scorer_class(name).version for name in checkable()}
        text = json.dumps({"release": __version__, "versions": versions}, indent=2)
        (FOLDER / "released.json").write_text(text + "\n", encoding="utf-8")
        return
    for name in options.types or checkable():
        if name not in SCORERS or not (FOLDER / f"{name}.jsonl").exists():
            parser.error(f'{name} needs a scorer, and a {name}.jsonl that starts {{"version": 1}}')
        print(f"{name}: {rewrite(name)} moved")


if __name__ == "__main__":
    main()
