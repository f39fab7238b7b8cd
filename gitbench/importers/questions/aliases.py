"""The entries of a column such as `Also accept`, where a comma may or may not separate them."""

import re
from collections.abc import Sequence
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.questions.cells import as_text, split, structured
from gitbench.importers.tables import Row
from gitbench.text import one_line

_SEPARATORS = ("\n", "|", ";")
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d]{2}) / | / (?=[^\W\d]{2})")
_COMMA = re.compile(r"(?<!\d), ?|,(?![\d ])|(?<=\d{3}), |, (?!\d{4}\b)")
"""Not that of 1,000 or of July 4, 1776."""


def aliases_in(rows: Sequence[Row], name: str, answer_lists: str | None) -> list[list[Any]]:
    """Each row's entries. Raises UsageError where `--answer-lists` must say what a comma does."""
    cells = [structured(row.cells.get(name)) for row in rows]
    texts = [cell for cell in cells if isinstance(cell, str)]
    has_separators = any(each in text for text in texts for each in _SEPARATORS)
    found = []
    for cell, row in zip(cells, rows, strict=True):
        entries = split(cell, _SEPARATORS)
        if isinstance(cell, str) and len(entries) == 1:
            entries = _BETWEEN_WORDS.split(as_text(entries[0]))
        if isinstance(cell, str) and len(entries) == 1 and _COMMA.search(cell):
            if answer_lists == "any":
                entries = _COMMA.split(cell)
            elif not (answer_lists or has_separators):
                raise _refusal(row.place, name, cell)
        found.append([entry for entry in entries if entry != ""])
    return found


def _refusal(place: str, name: str, cell: str) -> UsageError:
    return UsageError(
        f"{place}: {one_line(cell, 80)!r} under {name!r} could be several answers, or one such as "
        "'Perth, Scotland'. Give --answer-lists any to split the column at commas, or "
        "--answer-lists all to keep each cell whole. If it has both kinds, put ; between answers."
    )
