"""One imported row's answer, as a `scoring` object. Each ValueError names the remedy."""

import re
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from gitbench import jsonio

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

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)[$€£]? ?(?P<digits>[\d.,]*\d(?:[ ']\d{3})*(?:[.,]\d+)?)"
    r"(?P<power>[eE][-+]?\d+)? ?[%$€£]?",
    re.ASCII,
)
_MARKS = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+)|\d*)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?"),
}
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")


def is_blank(cell: Any) -> bool:
    return cell is None or cell == [] or (isinstance(cell, str) and not cell.strip())


def readings(cell: Any) -> dict[str, int | float]:
    """A cell's value under each decimal mark that makes it a number."""
    if type(cell) in (int, float):
        return dict.fromkeys(_MARKS, cell)
    if not isinstance(cell, str) or len(cell) > 400:
        return {}
    number = _NUMBER.fullmatch(" ".join(cell.replace("−", "-").split()))
    if not number or re.match(r"0\d", number["digits"]):  # 007 is a code, not a quantity.
        return {}
    digits = re.sub("[ ']", "", number["digits"])
    found = {}
    for mark, form in _MARKS.items():
        if form.fullmatch(digits):
            bare = re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".")
            literal = number["sign"].strip("+") + ("0" if bare[0] == "." else "") + bare
            with suppress(ValueError):
                found[mark] = jsonio.loads(literal + (number["power"] or ""))
    return found


def decimal_mark(cells: Sequence[Any]) -> str | None:
    """The mark that a column's unambiguous numbers show, if they agree."""
    shown = {mark for values in map(readings, cells) if len(values) == 1 for mark in values}
    return shown.pop() if len(shown) == 1 else None


class AnswerKeys:
    """An answer column. It is given whole, since the other cells show what one of them means."""

    def __init__(
        self,
        cells: Sequence[Any],
        scorer: str | None = None,
        tolerance: float | None = None,
        decimal: str | None = None,
    ) -> None:
        self._scorer, self._tolerance = scorer, tolerance
        self._mark = decimal or decimal_mark(cells)

    def scoring(self, cell: Any, prompt: str, choices: list[str]) -> dict[str, Any]:
        """One row's `scoring`, given its whole prompt and the options that have columns."""
        return _scoring_for(self._scorer, cell, choices, self._tolerance, self._mark)


def _scoring_for(
    scorer: str | None, cell: Any, choices: list[str], tolerance: float | None, mark: str | None
) -> dict[str, Any]:
    """With no `scorer`: choice where there are options, numeric for a number, else exact_match."""
    if isinstance(cell, str) and _SPREADSHEET_ERROR.fullmatch(cell):
        raise ValueError(f"the answer is the spreadsheet error {cell}. Correct the cell")
    if is_blank(cell):
        if scorer == "calibration":
            return {"type": scorer, "answerable": False}
        raise ValueError("the answer is empty. Fill it in or delete the row")
    scorer = scorer or (
        "choice" if choices else "numeric_tolerance" if readings(cell) else "exact_match"
    )
    match scorer:
        case "numeric_tolerance":
            return {"type": scorer, "answer": _number(cell, mark), "tolerance": tolerance or 0}
        case "choice":
            return {"type": scorer, "answer": _letter(cell, choices), "choices": choices}
        case "calibration":
            return {"type": scorer, "answerable": True, "answer": text_or_list(cell)}
        case "exact_match" | "short_answer":
            return {"type": scorer, "answer": text_or_list(cell)}
        case "json_schema" if isinstance(cell, str):
            try:
                cell = jsonio.loads(cell)
            except ValueError as error:
                raise ValueError(f"the schema is broken JSON: {error}. Correct it") from None
    return {"type": scorer, ANSWER_KEYS[scorer]: cell}


def text_or_list(cell: Any) -> Any:
    """A CSV cell holds a list as a JSON array of strings."""
    if isinstance(cell, str) and cell.startswith('["'):
        with suppress(ValueError):
            return jsonio.loads(cell)
    return str(cell).lower() if isinstance(cell, bool) else cell


def _number(cell: Any, mark: str | None) -> int | float:
    values = readings(cell)
    if mark in values:
        return values[mark]
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if values:
        raise ValueError(
            f"the answer {cell!r} could be {values['.']} or {values[',']}. "
            "Give --decimal-mark . or --decimal-mark ,"
        )
    raise ValueError(f"the answer {cell!r} is not a number. Correct it, or use another --scorer")


def _letter(cell: Any, choices: list[str]) -> str:
    text = str(cell).strip()
    if letter := re.fullmatch(r"\(?([A-Za-z])[.)]?", text):
        return letter[1].upper()
    # A JSON integer is usually a position, and nothing says whether it counts from 0 or 1.
    if isinstance(cell, str) and choices[:26].count(text) == 1:
        return ascii_uppercase[choices.index(text)]
    raise ValueError(
        f"the answer {cell!r} is neither a letter nor one option's text. Write its letter"
    )
