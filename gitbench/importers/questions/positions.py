"""Which option an answer names. It can be a letter, a text, or a number that counts from 0 or 1."""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.column_names import option_label, words
from gitbench.importers.questions.options import Options

READINGS = ("letter", "text", "from-0", "from-1")

_LABEL = re.compile(
    r"(?i)(?:(?:option|choice|answer|ans|ending|sol(?:ution)?)[ _:]*)?[(\[]?([a-z]|\d\d?)(?:\.0)?"
    r"(?:[.)\]:]?|[.)\]:]?\s+(?:- )?(.+)|\)(.+))",
    re.DOTALL,
)
_RIVAL_WITHIN = 10
"""A reading is ruled out when it fails this many times as many rows as the best one does."""


def readings(key: Any, options: Options) -> dict[str, str]:
    """The letters of the options that a key names, under each reading that makes it name any."""
    if key is None:
        return {}
    if not isinstance(key, list):
        if found := _places(key, options):
            return {reading: ascii_uppercase[at] for reading, at in found.items()}
        text = str(key)
        in_order = re.fullmatch("[A-Z]+", text) and list(text) == sorted(set(text))
        key = list(text) if in_order else re.split(r" *(?:[,;|&、]|\band\b) *", text, maxsplit=26)
    each = [_places(part, options) for part in key]
    return {
        reading: "".join(sorted({ascii_uppercase[found[reading]] for found in each}))
        for reading in READINGS
        if each and all(reading in found for found in each)
    }


def _places(key: Any, options: Options) -> dict[str, int]:
    text = str(key).strip()
    found = {}
    if (by_text := _by_text(text, options.texts)) is not None:
        found["text"] = by_text
    own = [label.casefold() for label in options.labels]
    label, rest = text, None
    if form := _LABEL.fullmatch(text):
        label, rest = form[1], form[2] or form[3]
    if label.casefold() in own:
        named = {"letter": own.index(label.casefold())}
    elif form and label.isdigit():
        named = {"from-0": int(label), "from-1": int(label) - 1}
    else:
        named = {"letter": ascii_uppercase.find(label.upper())} if form else {}
    for reading, at in named.items():
        if 0 <= at < len(options.texts) and (not rest or _by_text(rest, options.texts) == at):
            found[reading] = at
    return found


def _by_text(text: str, texts: list[str]) -> int | None:
    if text in texts:
        return texts.index(text) if texts.count(text) == 1 else None
    plain = [each.casefold().rstrip(".") for each in texts]
    wanted = text.casefold().rstrip(".")
    return plain.index(wanted) if plain.count(wanted) == 1 else None


def base_shown(answer: str, columns: Sequence[str]) -> str | None:
    """The numbering that headings such as `Option 1` show.

    A `label` or an `index` often counts from 0 whatever the headings say.
    """
    first = option_label(columns[0]) if len(columns) > 1 else None
    if first and first[1] == "0":
        return "from-0"
    counts_alone = not {"label", "index", "idx", "target", "gold"}.isdisjoint(words(answer))
    return "from-1" if first and first[1] == "1" and not counts_alone else None


class Positions:
    """One reading for a whole column: the one that its rows leave, or the one that is given."""

    def __init__(self, rows: Sequence[dict[str, str]], given: str | None, base: str | None) -> None:
        fits = Counter(reading for row in rows for reading in row)
        readable = sum(map(bool, rows))
        fewest = readable - max(fits.values(), default=0)
        left = [r for r in READINGS if fits[r] and readable - fits[r] <= fewest * _RIVAL_WITHIN]
        if base and fits[base] == readable and {"from-0", "from-1"} <= set(left):
            left.remove("from-1" if base == "from-0" else "from-0")
        self._rows = rows
        self.readings = [given] if given else left

    def _named(self, row: dict[str, str]) -> set[str]:
        return {row[reading] for reading in self.readings if reading in row}

    def first_undecided(self) -> int | None:
        return next((n for n, row in enumerate(self._rows) if len(self._named(row)) > 1), None)

    def agrees_with(self, other: "Positions") -> bool:
        """Whether this column names one of the other's candidates in every row, and only one."""
        pairs = zip(map(self._named, self._rows), map(other._named, other._rows), strict=True)
        return all(len(own) == 1 and own <= theirs for own, theirs in pairs if theirs)

    def are_numbers(self) -> bool:
        return bool(self.readings) and {"from-0", "from-1"}.issuperset(self.readings)

    def refusal(self, place: str, key: Any, options: Options) -> UsageError:
        row = readings(key, options)
        meanings = [
            f"--answer-as {reading} if it means {options.named(row[reading])!r}"
            for reading in self.readings
            if reading in row
        ]
        return UsageError(
            f"{place}: the answer {key!r} could name more than one option, and the other rows do "
            f"not settle it. Give {', or '.join(meanings)}."
        )

    def letters(self, n: int, key: Any) -> str:
        """A row that the column's reading does not fit may still give a letter or a text."""
        row = self._rows[n]
        for allowed in (self.readings, ("letter", "text")):
            if len(found := {row[reading] for reading in allowed if reading in row}) == 1:
                return found.pop()
        raise ValueError(f"the answer {key!r} names none of the options. Write its letter")
