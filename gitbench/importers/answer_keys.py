"""One imported row's answer, as a `scoring` object. Each ValueError names the remedy."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from gitbench import jsonio
from gitbench.importers.number_keys import (
    as_negative,
    as_percentage,
    decimal_mark,
    is_quantity,
    numeric_keys,
    readings,
)
from gitbench.importers.option_keys import (
    labels_in,
    labels_of_column,
    letters_of,
    options_in,
    shown_letters,
)
from gitbench.importers.worded_keys import alternatives, as_utf8, exact_keys, result_of
from gitbench.importers.written_numbers import accepted_range, written_out
from gitbench.scorers.reading.excerpts import rearranges
from gitbench.scorers.reading.labels import TRUTH
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import phrase

ANSWER_KEYS = {
    "exact_match": "answer",
    "short_answer": "answer",
    "numeric_tolerance": "answer",
    "choice": "answer",
    "calibration": "answer",
    "regex": "pattern",
    "json_schema": "schema",
    "judge": "rubric",
    "similarity": "reference",
}
"""For each scorer, the key of `scoring` that the answer column fills."""

_SPREADSHEET_ERROR = pattern(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")
_SOLVED_FOR = pattern(r"^[A-Za-z]\w{0,2} ?= ?(?=[^=]+$)")
"""A reply may give the 5 of "x = 5" alone."""
_COUNT = pattern(r"[2-9]|[1-9][0-9]{1,14}")
_MOST_WORDS = 12
"""Of a key that rules can match. A right reply would put a longer one in other words."""


def is_blank(cell: Any) -> bool:
    return cell is None or cell == [] or (isinstance(cell, str) and not cell.strip())


class AnswerKeys:
    """An answer column. It is given whole, since the other cells show what one of them means."""

    def __init__(
        self,
        cells: Sequence[Any],
        scorer: str | None = None,
        decimal: str | None = None,
    ) -> None:
        self._scorer = scorer
        self._keys = [_key_of(cell) for cell in cells if not is_blank(cell)]
        self._mark = decimal or decimal_mark(self._keys)
        if not self._mark and any(isinstance(cell, str) and "####" in cell for cell in cells):
            self._mark = "."  # The convention of the solutions that end this way.

    def scoring(self, cell: Any, prompt: str, choices: list[str]) -> dict[str, Any]:
        """One row's `scoring`, given its whole prompt and the options that have columns."""
        scorer = self._scorer
        if isinstance(cell, str) and _SPREADSHEET_ERROR.fullmatch(cell):
            raise ValueError(f"the answer is the spreadsheet error {cell}. Correct the cell")
        if is_blank(cell):
            if scorer == "calibration":
                return {"type": scorer, "answerable": False}
            raise ValueError("the answer is empty. Fill it in or delete the row")
        if scorer and ANSWER_KEYS[scorer] != "answer":
            return {
                "type": scorer,
                ANSWER_KEYS[scorer]: _schema(cell) if scorer == "json_schema" else cell,
            }
        key = _key_of(cell)
        match scorer:
            case None:
                return self._fitting(key, prompt, choices)
            case "numeric_tolerance":
                return self._numeric(as_negative(key, prompt, self._mark), prompt)
            case "choice":
                return self._choice(key, choices or options_in(prompt))
            case "calibration":
                return {"type": scorer, "answerable": True, "answer": key}
        return {"type": scorer, "answer": key}

    def _fitting(self, key: Any, prompt: str, choices: list[str]) -> dict[str, Any]:
        if choices:
            return self._choice(key, choices)
        if options := options_in(prompt):
            with suppress(ValueError):  # They may be steps or parts, and no options.
                return self._choice(key, options)
        if _COUNT.fullmatch(str(key)) and "\n" not in prompt:  # No verdict, and no option's number.
            return {"type": "numeric_tolerance"} | numeric_keys(key, prompt, None)
        if type(key) in (str, int) and (
            exact := exact_keys(str(key).strip(), self._distinct, prompt)
        ):
            return {"type": "exact_match"} | exact
        if isinstance(key, str) and not key.replace(" ", "").isalpha():
            if within := accepted_range(key):
                return {"type": "numeric_tolerance"} | within
            key = written_out(_SOLVED_FOR.sub("", key), prompt, self._holds_numbers)
        if is_quantity(key := as_negative(key, prompt, self._mark)):
            return self._numeric(key, prompt)
        answers = key if isinstance(key, list) else [key]
        if not all(isinstance(answer, str) for answer in answers):
            return {"type": "short_answer", "answer": key}
        if isinstance(key, str):
            if shown_letters(key, prompt) or self._is_column_of_options:
                return self._choice(key, [])
            if labels := labels_in(prompt, key) or self._labels_of_column(key):
                return {"type": "exact_match", "answer": key, "labels": labels}
            if phrase(key) in TRUTH or (key.startswith("0") and key.isdigit()):
                return {"type": "exact_match", "answer": key}
        if all(
            len(each.split()) > _MOST_WORDS and not rearranges(each, prompt) for each in answers
        ):
            return {"type": "judge", "answer": key}
        if isinstance(key, str) and len(accepted := alternatives(key, prompt)) > 1:
            key = answers = accepted
        repaired = [fixed for answer in answers if (fixed := as_utf8(answer)) not in answers]
        return {"type": "short_answer", "answer": [*answers, *repaired] if repaired else key}

    def _numeric(self, key: Any, prompt: str) -> dict[str, Any]:
        if not self._holds_percentages:
            key = as_percentage(key, prompt)
        return {"type": "numeric_tolerance"} | numeric_keys(key, prompt, self._mark)

    def _choice(self, key: Any, options: list[str]) -> dict[str, Any]:
        answer = letters_of(key, options, self._all_letters)
        return {"type": "choice", "answer": answer, "choices": options}

    @cached_property
    def _distinct(self) -> set[str]:
        return {str(key).strip().upper() for key in self._keys}

    @cached_property
    def _values(self) -> list[int | float]:
        return [next(iter(found.values())) for key in self._keys if (found := readings(key))]

    @cached_property
    def _holds_numbers(self) -> bool:
        return 3 * len(self._values) >= len(self._keys)

    @cached_property
    def _holds_percentages(self) -> bool:
        """Whether most keys are like 25 or 25%, so that 0.5 among them is half of one percent."""
        values = [abs(value) for value in self._values]
        return len(values) > 2 and sum(2 <= value <= 100 for value in values) > 2 / 3 * len(values)

    @cached_property
    def _all_letters(self) -> bool:
        return all(re.fullmatch(r"\W*[A-Za-z]\W*|[A-H, ]+", str(key)) for key in self._keys)

    @cached_property
    def _is_column_of_options(self) -> bool:
        return len(self._keys) > 3 and all(key in list("ABCDE") for key in self._keys)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return labels_of_column(self._keys)

    def _labels_of_column(self, key: str) -> list[str]:
        return list(self._labels.values()) if phrase(key) in self._labels else []


def text_or_list(cell: Any) -> Any:
    """A CSV cell holds a list as a JSON array of strings."""
    if isinstance(cell, str) and cell.startswith('["'):
        with suppress(ValueError):
            return jsonio.loads(cell)
    return str(cell).lower() if isinstance(cell, bool) else cell


def _key_of(cell: Any) -> Any:
    """The answer itself: a list's only entry, or the result that ends a worked solution."""
    if isinstance(cell, str) and cell.isalnum():
        return cell
    key = text_or_list(cell)
    if isinstance(key, list) and key and all(each == key[0] for each in key):
        key = text_or_list(key[0])
    return result_of(key) if isinstance(key, str) else key


def _schema(cell: Any) -> Any:
    try:
        return jsonio.loads(cell) if isinstance(cell, str) else cell
    except ValueError as error:
        raise ValueError(f"the schema is broken JSON: {error}. Correct it") from None
