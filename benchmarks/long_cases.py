"""Numeric probes with 4 KB prompts, and two runs of 2 to 8 KB replies to them."""

import json
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from scoring_speed import STATED, UNSTATED, text

Row = dict[str, Any]
Writer = Callable[[random.Random], tuple[str, float, str, str]]
"""Gives a prompt, its answer, and a reply before and after."""


class Cases(NamedTuple):
    probes: list[Row]
    before: list[str]
    after: list[str]


def cases(write: Writer, n: int) -> Cases:
    draw, made = random.Random(n), Cases([], [], [])
    for number in range(n):
        prompt, answer, before, after = write(draw)
        scoring = {"type": "numeric_tolerance", "answer": answer, "tolerance": 0}
        prompt = f"This is case {number}.\n\n{prompt}"
        made.probes.append({"id": f"p{number:06}", "prompt": prompt, "scoring": scoring})
        made.before.append(before)
        made.after.append(after)
    return made


def writers(real: Path | None) -> dict[str, Writer]:
    """Generated replies or, given a file, real ones."""
    if real is None:
        return {"stated": partial(_generated, STATED), "not stated": partial(_generated, UNSTATED)}
    rows = [json.loads(line) for line in real.read_text(encoding="utf-8").splitlines()]
    numeric = [row for row in rows if type(row.get("answer")) in (int, float)]
    if not numeric:
        raise SystemExit(f"{real} has no row with `prompt`, `output` and a number as `answer`.")
    return {"real": partial(_real, numeric)}


def _generated(endings: list[str], draw: random.Random) -> tuple[str, float, str, str]:
    answer = draw.randint(1000, 9999)

    def reply() -> str:
        said = answer if draw.random() < 0.9 else answer + 7
        working = text(draw, draw.randint(2000, 8000))
        return f"{working}\n\n{draw.choice(endings).format(f'{said:,}')}"

    return f"{text(draw, 4000)}\n\nHow many units are there in the end?", answer, reply(), reply()


def _real(rows: list[Row], draw: random.Random) -> tuple[str, float, str, str]:
    """A text that is too short gets those of other rows before it."""
    row = draw.choice(rows)

    def lengthened(key: str, size: int) -> str:
        words = row[key]
        while len(words) < size:
            words = f"{draw.choice(rows)[key]}\n\n{words}"
        return words

    before, after = (lengthened("output", draw.randint(2000, 8000)) for _ in range(2))
    return lengthened("prompt", 4000), row["answer"], before, after
