"""Measure gitbench's scorers, and other tools', on labelled model outputs.

    python benchmarks/scoring.py FOLDER [--peers PYTHON] [--release PYTHON] [--rows tuning]

FOLDER holds numeric.jsonl, short_answer.jsonl, choice.jsonl, abstention.jsonl and mixed.jsonl, with
rows of `{id, prompt, output, answer, label}` and `choices` for multiple choice. A row of
mixed.jsonl gets the scorer that import chooses, and its `id` starts with its source and a hyphen.

The rows in `replies/`, beside this script, are model-written and model-labelled, and are scored as
mixed.jsonl's are. Their folder says which half they are in.
Figures from filings get a tolerance of 1%, and are also read for abstentions.

A hash of the question puts each row of FOLDER in the tuning half or the held-out half. Read only
the tuning half's errors, and publish only the other's. `--peers` is an interpreter that has
arcaeon, inspect-ai and math-verify, and `--release` one that has another release of gitbench.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Scorers = dict[str, Callable[[Row], bool]]
Decisions = dict[str, dict[str, list[bool]]]

CORPORA = ("numeric", "short_answer", "choice", "abstention", "mixed")
WRITTEN = Path(__file__).with_name("replies")
HALVES = ("tuning", "held-out")


def half_of(row: Row) -> str:
    """Replies to one question stay together. A row without a prompt goes by its output."""
    return HALVES[hashlib.sha256((row.get("prompt") or row["output"]).encode()).digest()[0] % 2]


def rows_of(folder: Path, corpus: str, half: str) -> list[Row]:
    with (folder / f"{corpus}.jsonl").open(encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if half in (half_of(row), "all")]


def scored(row: Row, scoring: dict[str, Any]) -> Any:
    from gitbench import score

    return score(scoring, row["output"], prompt=row.get("prompt") or "")


def passes(row: Row, **scoring: Any) -> bool:
    return scored(row, scoring).score == 1


def passes_as_imported(row: Row, tolerance: str | None = None) -> bool:
    return passes(row, **imported_scoring(row, tolerance))


def imported_scoring(row: Row, tolerance: str | None = None) -> dict[str, Any]:
    from gitbench.importers.answer_keys import AnswerKeys
    from gitbench.importers.tolerances import tolerance_of

    scoring = AnswerKeys([row["answer"]], decimal=".").scoring(row["answer"], row["prompt"], [])
    if scoring["type"] == "judge":  # With no judge, only the rules that come before it apply.
        scoring["type"] = "short_answer"
    if tolerance and scoring["type"] == "numeric_tolerance":
        scoring = tolerance_of(tolerance).applied_to(scoring)
    return scoring


def named_scorers() -> Scorers:
    return {
        "numeric": lambda row: passes(row, type="numeric_tolerance", answer=row["answer"]),
        "short_answer": lambda row: passes(row, type="short_answer", answer=row["answer"]),
        "choice": lambda row: passes(
            row, type="choice", answer=row["answer"], choices=row["choices"]
        ),
        "abstention": lambda row: passes(row, type="calibration", answerable=False),
    }


def release() -> dict[str, Scorers]:
    return {f"gitbench {metadata.version('gitbench')}": named_scorers()}


def peers() -> dict[str, Scorers]:
    import math_verify
    from arcaeon.prove.baseline import scoring as arcaeon
    from inspect_ai.scorer._common import (
        match_str,
    )  # What `match` calls, without an eval around it.

    def inspect(where: str) -> Scorers:
        return {
            "numeric": lambda row: match_str(
                row["output"], str(row["answer"]), where, numeric=True
            )[1],
            "short_answer": lambda row: any(
                match_str(row["output"], answer, where)[1] for answer in row["answer"]
            ),
        }

    def exact(row: Row, answers: list[str]) -> bool:
        return any(arcaeon.score_exact_match(row["output"], a).score == 1 for a in answers)

    return {
        f"arcaeon {metadata.version('arcaeon')}": {
            "numeric": lambda row: (
                arcaeon.score_numeric_tolerance(row["output"], row["answer"]).score == 1
            ),
            "short_answer": lambda row: exact(row, row["answer"]),
            "abstention": lambda row: arcaeon.is_abstention(row["output"]),
        },
        f"Inspect {metadata.version('inspect-ai')} `match`, end": inspect("end"),
        f"Inspect {metadata.version('inspect-ai')} `match`, any": inspect("any"),
        f"Math-Verify {metadata.version('math-verify')}": {
            "numeric": lambda row: math_verify.verify(
                math_verify.parse(str(row["answer"])), math_verify.parse(row["output"])
            )
        },
    }


def decide(tools: dict[str, Scorers], folder: Path, half: str) -> Decisions:
    return {
        tool: {
            corpus: [bool(scorer(row)) for row in rows_of(folder, corpus, half)]
            for corpus, scorer in scorers.items()
        }
        for tool, scorers in tools.items()
    }


def rates(pairs: list[tuple[bool, bool]]) -> str:
    """Missed, falsely credited and all errors, from (label, decision) pairs."""
    groups = ([p for p in pairs if p[0]], [p for p in pairs if not p[0]], pairs)
    return " / ".join(
        f"{sum(label != decision for label, decision in group) / len(group):.1%}" if group else "-"
        for group in groups
    )


def print_table(decisions: Decisions, folder: Path, half: str) -> None:
    print("| Corpus | Tool | Missed / falsely credited / all errors |\n|---|---|---|")
    for corpus in CORPORA:
        rows = rows_of(folder, corpus, half)
        for tool, decided in decisions.items():
            groups = defaultdict(list)
            for row, decision in zip(rows, decided.get(corpus, ()), strict=corpus in decided):
                name = row["id"].partition("-")[0] if corpus == "mixed" else corpus
                groups[name].append((row["label"], decision))
            for name, pairs in sorted(groups.items()):
                print(f"| {name} ({len(pairs):,}) | {tool} | {rates(pairs)} |")


def print_written(half: str) -> None:
    abstains = named_scorers()["abstention"]
    for path in sorted((WRITTEN / half).glob("*.jsonl")):
        rows = rows_of(path.parent, path.stem, "all")
        tolerance = "1%" if path.stem == "filings" else None
        found = {path.stem: [(row["label"], passes_as_imported(row, tolerance)) for row in rows]}
        if tolerance:
            found["abstentions in filings"] = [(row["abstains"], abstains(row)) for row in rows]
        for name, pairs in found.items():
            print(f"| {name}, model-written ({len(pairs):,}) | gitbench | {rates(pairs)} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--release", metavar="PYTHON")
    parser.add_argument("--rows", choices=[*HALVES, "all"], default="held-out")
    parser.add_argument("--only", choices=["peers", "release"], help=argparse.SUPPRESS)
    options = parser.parse_args()
    folder, half = options.folder, options.rows
    for corpus in CORPORA:
        if not (folder / f"{corpus}.jsonl").is_file():
            parser.error(f"{folder} has no {corpus}.jsonl")
    if options.only:
        tools = peers() if options.only == "peers" else release()
        json.dump(decide(tools, folder, half), sys.stdout)
        return
    decisions = decide({"gitbench": named_scorers() | {"mixed": passes_as_imported}}, folder, half)
    apart = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    for name, python in (("release", options.release), ("peers", options.peers)):
        if python:
            command = [python, __file__, str(folder), "--rows", half, "--only", name]
            decisions |= json.loads(subprocess.check_output(command, env=apart))
    print_table(decisions, folder, half)
    for each in HALVES if half == "all" else [half]:
        print_written(each)


if __name__ == "__main__":
    main()
