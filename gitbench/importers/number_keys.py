"""An answer cell that is a number or a quantity. Each ValueError names the remedy."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from gitbench import jsonio
from gitbench.scorers.numeric_tolerance import NAMES_PRECISION
from gitbench.scorers.reading.excerpts import question_of
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.numerals import MONTHS, SCALES

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)[$€£]? ?(?P<digits>[\d.,]*\d(?:[ ']\d{3})*(?:[.,]\d+)?)"
    r"(?P<power>[eE][-+]?\d+)? ?[%$€£]?",
    re.ASCII,
)
_MARKS = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+)|\d*)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?"),
}
_QUANTITY = re.compile(
    r"(?:(?:about|approximately|around|[~≈]) ?)?(?P<figure>[-+]?[$€£]? ?[\d.,]*\d)"
    r"(?: ?[x×*] ?10\^\(?(?P<power>[-+]?\d{1,3})\)?|/(?P<divisor>[1-9]\d{0,8}))?"
    r"(?P<unit>%|°[CF]?| \([a-z ]{1,30}\)"
    r"| [A-Za-zμ°Ω%][A-Za-z]{0,14}(?:[/·][A-Za-z]{1,4}|\^-?\d){0,3})?\.?",
    re.ASCII,
)
_TWO_PLACES = re.compile(r"(?i)[$€£]|\b(?:two|2) (?:decimal|places)")
_PERCENT = ("%", "percent")
_NO_UNITS = (*MONTHS, *SCALES, "am", "pm", "bc", "bce", "ad", "ce")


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


def is_quantity(cell: Any) -> bool:
    """A number, perhaps with a unit, a power of ten or a divisor."""
    return bool(readings(cell) or _quantity(cell))


def numeric_keys(
    cell: Any, prompt: str, mark: str | None, tolerance: float | None
) -> dict[str, Any]:
    """The keys of a `numeric_tolerance` rule. With no `tolerance`, a decimal counts as rounded."""
    quantity = None if readings(cell) else _quantity(cell)
    figure = quantity["figure"] if quantity else cell
    value, question = number_of(figure, mark), question_of(prompt)
    keys: dict[str, Any] = {"answer": value, "tolerance": tolerance or 0}
    places = _places(value, f"{cell} {question}")
    if quantity and quantity["divisor"]:
        keys["answer"] = value / int(quantity["divisor"])
        places = 0 if (keys["answer"] * 10**6).is_integer() else 9
    elif quantity and quantity["power"]:
        keys["answer"] = float(f"{Decimal(repr(value)):f}e{quantity['power']}")
    # 0.5 is more likely exact than rounded, and half a unit of it would be a tenth of its worth.
    rounded = abs(value) * 10**places >= 10 or NAMES_PRECISION.search(question)
    if tolerance is None and places and rounded:
        keys["decimals"] = places - int(quantity["power"] or 0) if quantity else places
    unit = (quantity["unit"] or "").strip(" ()") if quantity else ""
    if unit in _PERCENT or str(cell).endswith("%"):
        keys["unit"] = "%"
    elif unit:
        keys["unit"] = unit
    return keys


def _places(value: int | float, about: str) -> int:
    """A spreadsheet drops the zero of 12.50, so money, and "to two places", have at least two."""
    if value == int(value):
        return 0
    places = -int(Decimal(repr(value)).as_tuple().exponent)
    return max(places, 2) if _TWO_PLACES.search(about) else places


def _quantity(cell: Any) -> re.Match[str] | None:
    if not isinstance(cell, str) or len(cell) > 100:
        return None
    quantity = _QUANTITY.fullmatch(" ".join(plain(cell).split()))
    if not quantity or not readings(quantity["figure"]):
        return None
    unit = (quantity["unit"] or "").strip()
    # "4 July" is a date, and "12 Monkeys" a name.
    return (
        None
        if unit.lower() in _NO_UNITS or (unit.istitle() and unit.isalpha() and len(unit) > 3)
        else quantity
    )


def number_of(cell: Any, mark: str | None) -> int | float:
    values = readings(cell)
    if mark in values:
        return values[mark]
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if values and str(cell).lstrip("-").startswith(("$", "£")):
        return values["."]
    if values:
        raise ValueError(
            f"the answer {cell!r} could be {values['.']} or {values[',']}. "
            "Give --decimal-mark . or --decimal-mark ,"
        )
    raise ValueError(f"the answer {cell!r} is not a number. Correct it, or use another --scorer")
