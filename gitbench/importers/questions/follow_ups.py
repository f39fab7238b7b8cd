"""Rows that are the turns of a conversation, and so need the turns before them."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from gitbench.errors import UsageError
from gitbench.importers.column_names import bare, steps
from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Columns
from gitbench.importers.tables import Row

_CONVERSATION = re.compile(r"(?:dialog|dialogue|conversation|conv|chat)(?:id|no|number)?")
_TURN = re.compile(r"turn(?:id|no|num|number|idx|index)?")
_FRAGMENT = re.compile(
    r"(?i)(?:\w+ )?(?:who|whom|what|when|where|why|how|which)(?: \w+)?\W*$"
    r"|(?:and|what about|how about)\b|.*\belse\b"
)
_POINTS_BACK = re.compile(
    r"(?i)\b(?:he|she|him|his|her|they|them|their|its|(?<!of )(?:these|those)"
    r"|this(?! (?:passage|text|article|story|paragraph|document|year|month|week)\b)"
    r"|it(?! (?:takes?|called|mean|true|possible)\b))\b"
)


def points_outside(question: str) -> bool:
    """It has a word such as `its` or `this`, and no name, number or clause before that."""
    found = _POINTS_BACK.search(question[:200])
    if not found or re.search(r'[:"“\n]', question[:200]):  # `Translate this: ...` holds it.
        return False
    return not re.search(r"(?<=.)[A-Z]|[\d,.?]", question[: found.start()])


def find_conversations(
    rows: Sequence[Row], columns: Columns, wanted: bool | None
) -> list[list[int]]:
    """The rows of each conversation, in the order of its turns. `wanted` is `--history`."""
    if wanted and columns.messages:
        raise UsageError(f"{columns.messages!r} holds the history already. Leave --history out.")
    if wanted is False or columns.messages:
        return []
    name = _column(_CONVERSATION, columns.left_out + list(columns.single.values()))
    turn = _column(_TURN, columns.left_out)
    if turn and not all(as_text(row.cells.get(turn)).isdecimal() for row in rows):
        turn = None
    key = name or columns.single.get("group")
    if not (key or turn or columns.passages or wanted):
        return []
    if columns.options and not (name or turn or wanted):  # An exam's questions each stand alone.
        return []
    turns = [int(row.cells[turn]) for row in rows] if turn else []
    found = _by_name(rows, key, turns) if key else _by_position(rows, columns, turns)
    found = [each for each in found if len(each) > 1]
    if not (wanted or turn):
        questions = [each for each in columns.text if each not in columns.passages][-1:]
        later = [as_text(rows[n].cells.get(q)) for c in found for n in c[1:] for q in questions]
        leaning = sum(bool(_FRAGMENT.match(text[:200])) or points_outside(text) for text in later)
        # Beside a passage, one lone "it" is likely the passage's subject.
        is_lone = bool(columns.passages) and leaning == 1 < len(later) - 1
        if not leaning or (not name and (is_lone or leaning * 3 < len(later))):
            return []
    if found:
        columns.left_out = [each for each in columns.left_out if each not in (name, turn)]
    return found


def _column(pattern: re.Pattern[str], names: list[str]) -> str | None:
    return next((name for name in names if pattern.fullmatch(bare(steps(name)[-1]))), None)


def _by_name(rows: Sequence[Row], column: str, turns: list[int]) -> list[list[int]]:
    found: dict[str, list[int]] = {}
    for n, row in enumerate(rows):
        if name := as_text(row.cells.get(column)):
            found.setdefault(name, []).append(n)
    return [sorted(each, key=turns.__getitem__) if turns else each for each in found.values()]


def _by_position(rows: Sequence[Row], columns: Columns, turns: list[int]) -> list[list[int]]:
    """A conversation ends where the count of turns starts again, or else with its passage."""
    if not turns:
        passages = [[row.cells.get(name) for name in columns.passages] for row in rows]
        return [list(run) for _, run in groupby(range(len(rows)), passages.__getitem__)]
    starts = [0, *(n for n in range(1, len(rows)) if turns[n] <= turns[n - 1]), len(rows)]
    return [list(range(start, end)) for start, end in pairwise(starts)]
