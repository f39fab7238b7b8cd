"""Measure gitbench's scorers, and other tools', on labelled model outputs.

    python benchmarks/scoring.py FOLDER [--peers PYTHON]

FOLDER holds numeric.jsonl, short_answer.jsonl, choice.jsonl and abstention.jsonl, with rows of
`{id, prompt, output, answer, label}` and `choices` for multiple choice. PYTHON is an interpreter
that has arcaeon, inspect-ai and math-verify; it need not have gitbench.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Scorers = dict[str, Callable[[Row], bool]]
Decisions = dict[str, dict[str, list[bool]]]

CORPORA = ("numeric", "short_answer", "choice", "abstention")


def rows_of(folder: Path, corpus: str) -> list[Row]:
    with (folder / f"{corpus}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def ours() -> dict[str, Scorers]:
    from gitbench.scorers import score

    def passes(row: Row, **scoring: Any) -> bool:
        return score(scoring, row["output"], prompt=row.get("prompt") or "").score == 1

    return {
        "gitbench": {
            "numeric": lambda row: passes(row, type="numeric_tolerance", answer=row["answer"]),
            "short_answer": lambda row: passes(row, type="short_answer", answer=row["answer"]),
            "choice": lambda row: passes(
                row, type="choice", answer=row["answer"], choices=row["choices"]
            ),
            "abstention": lambda row: passes(row, type="calibration", answerable=False),
        }
    }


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


def decide(tools: dict[str, Scorers], folder: Path) -> Decisions:
    return {
        tool: {
            corpus: [bool(passes(row)) for row in rows_of(folder, corpus)]
            for corpus, passes in scorers.items()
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


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--as-peers", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    for corpus in CORPORA:
        if not (options.folder / f"{corpus}.jsonl").is_file():
            parser.error(f"{options.folder} has no {corpus}.jsonl")
    if options.as_peers:
        json.dump(decide(peers(), options.folder), sys.stdout)
        return
    decisions = decide(ours(), options.folder)
    if options.peers:
        command = [options.peers, __file__, str(options.folder), "--as-peers"]
        decisions |= json.loads(subprocess.check_output(command))
    print("Missed / falsely credited / all errors\n")
    print("| Corpus | Tool | Rates |\n|---|---|---|")
    for corpus in CORPORA:
        rows = rows_of(options.folder, corpus)
        for tool, decided in decisions.items():
            if corpus in decided:
                pairs = [(row["label"], d) for row, d in zip(rows, decided[corpus], strict=True)]
                print(f"| {corpus} ({len(rows):,}) | {tool} | {rates(pairs)} |")


if __name__ == "__main__":
    main()
