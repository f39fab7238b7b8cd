"""A table of questions and answers, as a probe set."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from gitbench import jsonio
from gitbench.errors import ProbeError, UsageError
from gitbench.format.probe import ProbeSet
from gitbench.importers.answer_keys import (
    ANSWER_KEYS,
    AnswerKeys,
    is_blank,
    text_or_list,
)
from gitbench.importers.probe_file import collect
from gitbench.importers.tables import Row, read_table
from gitbench.text import count, one_line

_USUAL = {
    "prompt": ("prompt", "question", "input", "query", "problem", "instruction"),
    "answer": (
        *("answer", "answers", "target", "expected", "expectedanswer", "expectedoutput"),
        *("correctanswer", "ideal", "groundtruth", "gold", "reference", "label", "output"),
    ),
    "id": ("id", "questionid", "uid", "uuid"),
    "tag": ("tags", "tag", "category", "subject", "topic"),
    "choices": ("choices", "options"),
}


@dataclass(frozen=True)
class Imported:
    """The probes, and one line for each choice that was made on the user's behalf."""

    probes: ProbeSet
    notes: list[str]


@dataclass(frozen=True)
class _Columns:
    prompt: str
    answer: str
    id: str | None
    tags: list[str]
    choices: list[str]


def import_probes(
    source: Path,
    *,
    prompt: str | None = None,
    answer: str | None = None,
    id: str | None = None,
    tags: Sequence[str] = (),
    scorer: str | None = None,
    tolerance: float | None = None,
    decimal: str | None = None,
) -> Imported:
    """Read a CSV, TSV, JSON or JSON Lines file. `prompt`, `answer`, `id` and `tags` name columns.

    `decimal` is the decimal mark of numeric answers. Raises UsageError with every faulty row.
    """
    _check_options(scorer, tolerance, decimal)
    prompt_names = {_key(prompt)} if prompt else set(_USUAL["prompt"])
    names, rows = read_table(source, lambda cells: not prompt_names.isdisjoint(map(_key, cells)))
    if not rows:
        raise UsageError(f"{source}: no rows. Put a header first, then one question a row.")
    if (
        not answer
        and not scorer
        and all(isinstance(row.cells.get("scoring"), dict) for row in rows)
    ):
        lines = ((row.place, jsonio.dumps(row.cells)) for row in rows)
        return Imported(collect(lines, str(source)), ["The rows are probes already."])

    columns = _Columns(
        prompt=_column(source, names, "prompt", prompt),
        answer=_column(source, names, "answer", answer),
        id=_column(source, names, "id", id) if id else next(iter(_usual(names, "id")), None),
        tags=[_column(source, names, "tag", tag) for tag in tags] or _usual(names, "tag"),
        choices=_option_columns(names),
    )
    keys = AnswerKeys([row.cells.get(columns.answer) for row in rows], scorer, tolerance, decimal)
    probes, problems, repeats = _convert(rows, columns, keys)
    try:
        loaded = collect(probes, str(source))
    except ProbeError as error:
        raise ProbeError(problems + (error.problems if probes else [])) from None
    if problems:
        raise ProbeError(problems)
    return Imported(loaded, _notes(names, columns, loaded, repeats))


def _check_options(scorer: str | None, tolerance: float | None, decimal: str | None) -> None:
    if scorer is not None and scorer not in ANSWER_KEYS:
        raise UsageError(f"Unknown scorer {scorer!r}. Use one of {', '.join(ANSWER_KEYS)}.")
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise UsageError(f"--tolerance is {tolerance}. Give a number of 0 or more.")
    if tolerance is not None and scorer not in (None, "numeric_tolerance"):
        raise UsageError(f"--tolerance does not apply to {scorer}. Leave it out.")
    if decimal not in (None, ".", ","):
        raise UsageError(f"--decimal-mark is {decimal!r}. Give a point or a comma.")


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()) or name


def _usual(names: list[str], role: str) -> list[str]:
    return [name for key in _USUAL[role] for name in names if _key(name) == key]


def _column(source: Path, names: list[str], role: str, given: str | None) -> str:
    if given in names:
        return given
    found = [name for name in names if _key(name) == _key(given)] if given else _usual(names, role)
    if not found:
        raise UsageError(
            f"{source}: no {f'column {given!r}' if given else f'{role} column'} among "
            f"{one_line(', '.join(map(repr, names)), 400)}. Name one with --{role}-column."
        )
    return found[0]


def _option_columns(names: list[str]) -> list[str]:
    """One column that lists the options, or the columns A, B, C and so on."""
    lettered = {re.sub("^(?:option|choice)", "", _key(name)): name for name in names}
    run = [lettered[letter] for letter in takewhile(lettered.__contains__, ascii_lowercase)]
    return _usual(names, "choices")[:1] or (run if len(run) > 1 else [])


def _convert(
    rows: list[Row],
    columns: _Columns,
    keys: AnswerKeys,
) -> tuple[list[tuple[str, str]], list[str], int]:
    """Each distinct probe's place and line, the faults, and how many rows were repeats."""
    places: dict[str, str] = {}
    problems = []
    for place, cells in rows:
        try:
            choices = _choices(cells, columns.choices)
            prompt = _prompt(cells.get(columns.prompt), choices)
            scoring = keys.scoring(cells.get(columns.answer), prompt, choices)
        except ValueError as error:
            problems.append(f"{place}: {one_line(str(error), 400)}.")
            continue
        name = cells.get(columns.id) if columns.id else None
        probe = {
            "id": "q-" + hashlib.sha256(prompt.encode()).hexdigest()[:12]
            if is_blank(name)
            else name,
            "prompt": prompt,
            "scoring": scoring,
            "tags": _tags([cells.get(column) for column in columns.tags]),
        }
        places.setdefault(jsonio.dumps(probe), place)
    repeats = len(rows) - len(problems) - len(places)
    return [(place, line) for line, place in places.items()], problems, repeats


def _choices(cells: dict[str, Any], columns: list[str]) -> list[str]:
    options = [cells.get(column) for column in columns]
    if len(options) == 1 and not is_blank(options[0]):
        options = text_or_list(options[0])
    if not isinstance(options, list) or any(isinstance(option, dict | list) for option in options):
        raise ValueError('the options are not a list of texts. Write them as ["first", "second"]')
    while options and is_blank(options[-1]):
        options = options[:-1]
    return ["" if option is None else str(option).strip() for option in options]


def _prompt(cell: Any, choices: list[str]) -> str:
    if is_blank(cell):
        raise ValueError("the prompt is empty. Fill it in or delete the row")
    if isinstance(cell, dict | list):
        raise ValueError("the prompt is not text. Name a column of text with --prompt-column")
    options = [f"{letter}. {text}" for letter, text in zip(ascii_uppercase, choices, strict=False)]
    return "\n".join([str(cell).strip(), *options])


def _tags(cells: list[Any]) -> list[str]:
    tags: list[Any] = []
    for cell in map(text_or_list, cells):
        if not is_blank(cell):
            tags += cell if isinstance(cell, list) else re.split("[,;]", str(cell))
    return sorted({str(tag).strip() for tag in tags} - {""})


def _notes(names: list[str], columns: _Columns, probes: ProbeSet, repeats: int) -> list[str]:
    used = {columns.prompt, columns.answer, columns.id, *columns.tags, *columns.choices}
    scorers = Counter(probe.scoring.type for probe in probes)
    notes = {
        "Prompts": repr(columns.prompt),
        "Answers": repr(columns.answer),
        "Ids": repr(columns.id) if columns.id else "made from each prompt",
        "Tags": ", ".join(map(repr, columns.tags)),
        "Options, listed after each prompt": ", ".join(map(repr, columns.choices)),
        "Columns left out": ", ".join(repr(name) for name in names if name not in used),
        "Scorers": ", ".join(f"{name} ({n:,})" for name, n in sorted(scorers.items())),
        "Dropped": count(repeats, "repeated row") if repeats else "",
    }
    return [f"{label}: {one_line(text, 400)}" for label, text in notes.items() if text]
