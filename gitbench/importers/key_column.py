"""What a whole column of answers shows about each of its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from gitbench import jsonio
from gitbench.importers.behaviour_keys import describes_a_reply
from gitbench.importers.date_keys import DAY_AND_MONTH, DateOrder, date_order
from gitbench.importers.number_keys import decimal_mark, readings
from gitbench.importers.option_keys import labels_of_column
from gitbench.importers.tables.table import is_blank
from gitbench.importers.worded_keys import result_of, says_no_answer
from gitbench.importers.written_numbers import PADDED
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import phrase

_WRAPPED = pattern(r"""="([^"]+)"|'(0\d+)|\$(-?[\d.,]+)\$""")
"""What keeps the zeros of 007 in a spreadsheet, or marks a number as LaTeX."""
_LATEX_THOUSANDS = pattern(r"-?\d{1,3}(?:(?:,\\!|\{,\})\d{3})+")
_BETWEEN_LABELS = pattern(r"[,;] ?")
_LABEL = pattern(r"(?!(?:yes|no|true|false)\Z)[^\W\d][\w-]+(?: [\w-]+){0,2}")
_ORDERS = pattern(r"(?i)(?:be|is|stays?|must|should|mentions?|includes?|refuses?|avoids?|no) \w")
_FEW_WORDS = 4
_MOST_LABELS = 40
_MOST_WORDS = 12
"""Of a key that rules can match. A right reply would put a longer one in other words."""
_MOST_WORDS_AMONG_PROSE = 3
"""Where much of a column is prose or code, its shorter entries are too."""


class KeyColumn:
    def __init__(self, cells: Sequence[Any]) -> None:
        self._keys = [key_of(cell) for cell in cells if not is_blank(cell)]
        self.decimal_mark = decimal_mark([key for key in self._keys if not _may_be_a_day(key)])
        if not self.decimal_mark and any(isinstance(c, str) and "####" in c for c in cells):
            self.decimal_mark = "."  # The convention of the solutions that end this way.

    @cached_property
    def distinct(self) -> set[str]:
        return {str(key).strip().upper() for key in self._keys}

    @cached_property
    def as_typed(self) -> set[str]:
        return set(map(str, self._keys))

    @cached_property
    def date_order(self) -> DateOrder | None:
        return date_order(self._keys)

    @cached_property
    def most_words(self) -> int:
        long = sum(isinstance(key, str) and len(key.split()) > _MOST_WORDS for key in self._keys)
        return _MOST_WORDS_AMONG_PROSE if long * 4 >= len(self._keys) > 1 else _MOST_WORDS

    @cached_property
    def holds_short_answers(self) -> bool:
        """Whether most keys are a few words that describe no reply, and so are no rubrics."""
        short = [key for key in map(str, self._keys) if len(key.split()) <= _FEW_WORDS]
        plain = [key for key in short if not (describes_a_reply(key, "") or _ORDERS.match(key))]
        return len(plain) * 2 >= len(self._keys)

    @cached_property
    def _values(self) -> list[int | float]:
        return [next(iter(found.values())) for key in self._keys if (found := readings(key))]

    @cached_property
    def holds_numbers(self) -> bool:
        padded = sum(bool(PADDED.fullmatch(str(key))) for key in self._keys) if self._values else 0
        return 3 * (len(self._values) + padded) >= len(self._keys)

    @cached_property
    def holds_only_numbers(self) -> bool:
        return len(self._values) == len(self._keys)

    @cached_property
    def holds_percentages(self) -> bool:
        """Whether most keys are like 25 or 25%, so that 0.5 among them is half of one percent."""
        values = [abs(value) for value in self._values]
        return len(values) > 2 and sum(2 <= value <= 100 for value in values) > 2 / 3 * len(values)

    @cached_property
    def all_letters(self) -> bool:
        return all(re.fullmatch(r"\W*[A-Za-z]\W*|[A-H, ]+", str(key)) for key in self._keys)

    @cached_property
    def holds_options(self) -> bool:
        return len(self._keys) > 3 and all(key in list("ABCDE") for key in self._keys)

    @cached_property
    def _labels(self) -> dict[str, str]:
        labels = labels_of_column(self._keys)
        answered = [label for label in labels if not says_no_answer(label, "")]
        # Among many questions with no answer, the few that have one are no classes.
        return labels if len(answered) == len(labels) or self._repeats(answered) else {}

    def _repeats(self, labels: list[str]) -> bool:
        return sum(phrase(key) in labels for key in self._keys) >= 2 * len(labels) > 2

    @cached_property
    def _several_labels(self) -> list[str]:
        """The labels of a column such as `billing`, `shipping` and `billing, shipping`."""
        if not any(isinstance(key, str) and _BETWEEN_LABELS.search(key) for key in self._keys):
            return []
        uses = Counter(label for key in self._keys for label in _labels_of(str(key)))
        are_names = all(_LABEL.fullmatch(label) for label in uses)
        # In "Perth, Scotland" and "Leeds, England", the first part is never a whole key.
        alone = {str(key).lower() for key in self._keys} & uses.keys()
        repeat = uses.total() >= 2.5 * len(uses) and 2 * len(alone) >= len(uses)
        return sorted(uses) if are_names and repeat and len(uses) <= _MOST_LABELS else []

    def labels_named_by(self, key: str) -> tuple[list[str], list[str]] | None:
        """Where a row may have several labels: this key's, and all the others."""
        if not self._several_labels:
            return None
        own = _labels_of(key)
        return own, [label for label in self._several_labels if label not in own]

    def labels_with(self, key: str) -> list[str]:
        return list(self._labels.values()) if self._labels and phrase(key) in self._labels else []


def _may_be_a_day(key: Any) -> bool:
    return isinstance(key, str) and key.endswith(".") and bool(DAY_AND_MONTH.fullmatch(key))


def _labels_of(key: str) -> list[str]:
    return list(dict.fromkeys(_BETWEEN_LABELS.split(key.lower())))


def text_or_list(cell: Any) -> Any:
    """A CSV cell holds a list as a JSON array of strings."""
    if isinstance(cell, str) and cell.startswith('["'):
        with suppress(ValueError):
            return jsonio.loads(cell)
    return str(cell).lower() if isinstance(cell, bool) else cell


def key_of(cell: Any) -> Any:
    """The answer itself: a list's only entry, or the result that ends a worked solution."""
    if isinstance(cell, str) and cell.replace(" ", "").isalnum() and "answer is" not in cell:
        return cell
    if isinstance(cell, str) and (wrapped := _WRAPPED.fullmatch(cell)):
        return wrapped[wrapped.lastindex or 0]
    key = text_or_list(cell)
    if isinstance(key, list) and key and all(each == key[0] for each in key):
        key = text_or_list(key[0])
    if not isinstance(key, str):
        return key
    key = result_of(key)
    return re.sub(r"[^-\d]", "", key) if _LATEX_THOUSANDS.fullmatch(key) else key
