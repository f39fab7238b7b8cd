"""A workbook's cell as its number format shows it: 0.2 as 20%, and 1 March 2024 as March 2024."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from typing import Any

from gitbench.importers.tables.values import json_value
from gitbench.scorers.reading.numbers.numerals import MONTHS

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SCALES = ("thousand", "million", "billion")
# Quoted or escaped text, a currency, and then padding, colours and locales, which show nothing.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*]|[_*].|\[(?![hms]+])[^\]]*]')
_DIGITS = re.compile(
    r"(?P<whole>[#0?,]*[#0?])?(?:\.(?P<places>[#0?]+))?(?<=[#0?])(?P<power>[Ee][-+][#0]+)?"
)
_NOISE = Decimal("1e-9")
"""What a spreadsheet's arithmetic leaves where the result is zero."""
_FEWEST_STEPS = 25
"""Of its last digit, in a figure that is within 2% of every value that rounds to it."""


class Rounded(str):
    """A number that its format rounds, with any more digits that it needs not to mislead."""

    figure: float | str
    """The same, but a number if it is a bare one."""
    digits: int
    """How many are significant."""
    shown: "Rounded"
    """With only the digits that the workbook shows."""


def as_shown(cell: Any, code: str) -> Any:
    """The cell itself where its format only groups digits, or is one that is not read here."""
    if isinstance(cell, date | time | timedelta):
        return _moment(cell, _symbols(code).lower())
    return _number(cell, code) if type(cell) in (int, float) else cell


@lru_cache(maxsize=256)
def _symbols(code: str) -> str:
    """The format for positive values, with blanks in place of its literal text."""
    return _LITERAL.sub(lambda found: " " * len(found[0]), code).partition(";")[0]


def _literal_text(code: str) -> str:
    return _LITERAL.sub(lambda found: found[1] or found[2] or found[3] or "", code)


def _number(value: float, code: str) -> Any:
    symbols = _symbols(code)
    digits = _DIGITS.search(symbols)
    if not digits:
        return value
    rest = symbols[digits.end() :]
    before = _literal_text(code[: digits.start()]).lstrip()
    after = _literal_text(code[digits.end() : len(symbols)]).rstrip()
    commas = len(rest) - len(rest.lstrip(","))  # Each divides by a thousand.
    if re.search(r"[#0?,/]", rest[commas:]) or commas > len(_SCALES) or after == "," * commas != "":
        return value  # A fraction, or a scale that the cell does not name.
    if commas:
        after = f" {_SCALES[commas - 1]}"
    exact = Decimal(f"{value:.15g}").scaleb(2 * symbols.count("%") - 3 * commas)
    places = digits["places"] or ""
    if digits["power"]:
        with localcontext(rounding=ROUND_HALF_UP):
            shown = len(places) + _engineering_digits(exact, digits["whole"] or "")
            return f"{before}{exact:.{shown}E}{after}" if value else value

    def written(kept: int) -> float | str:
        with localcontext(rounding=ROUND_HALF_UP):
            whole, _, fraction = f"{abs(exact):.{kept}f}".partition(".")
        whole = whole.zfill((digits["whole"] or "").count("0"))
        fraction = fraction.rstrip("0").ljust(places.count("0"), "0")
        sign, figure = "-" if exact < 0 else "", f"{whole}.{fraction}".rstrip(".")
        if before or after or re.match(r"0\d", whole):
            return f"{sign}{before}{figure}{after}"
        return float(sign + figure)  # As text, 1.250 could have either decimal mark.

    def rounded(kept: int) -> Rounded:
        cell = Rounded(figure := json_value(written(kept)))
        cell.figure, cell.digits = figure, len(str(int(abs(exact).scaleb(kept) + Decimal("0.5"))))
        return cell

    kept = len(places)
    if abs(exact) < _NOISE or not (commas or exact.scaleb(kept) != int(exact.scaleb(kept))):
        return written(kept)
    while abs(exact).scaleb(kept) <= _FEWEST_STEPS:
        kept += 1
    cell = rounded(kept)
    cell.shown = rounded(len(places))
    return cell


def _engineering_digits(value: Decimal, whole: str) -> int:
    """`##0.0E+0` shows up to two more digits before the point, as in 123.5E+3."""
    return value.adjusted() % max(len(whole), 1)


def _moment(cell: date | time | timedelta, symbols: str) -> Any:
    twelve_hours = "am/pm" in symbols or "a/p" in symbols
    symbols = symbols.replace("am/pm", "")
    clock = _clock(cell, symbols, twelve_hours) if re.search("[hs]", symbols) else ""
    # An `m` after hours or before seconds is minutes.
    calendar = re.sub(r"h\W*m+|m+\W*s", "", symbols)
    day = _day(cell, calendar) if isinstance(cell, date) else ""
    return f"{day} {clock}".strip() or cell


def _day(cell: date, symbols: str) -> str:
    month = MONTHS[cell.month - 1].title()
    has_day = bool(re.search("(?<!d)dd?(?!d)", symbols))
    if has_day and "y" in symbols:  # 3/4/24 would not say which is the month.
        return f"{cell.year:04}-{cell.month:02}-{cell.day:02}"
    parts = (
        WEEKDAYS[cell.weekday()] if "ddd" in symbols else "",
        str(cell.day) if has_day else "",
        month if "m" in symbols else "",
        str(cell.year) if "y" in symbols else "",
    )
    return " ".join(filter(None, parts))


def _clock(cell: date | time | timedelta, symbols: str, twelve_hours: bool) -> str:
    if isinstance(cell, timedelta):
        total = round(cell.total_seconds())
    elif isinstance(cell, datetime | time):
        total = cell.hour * 3600 + cell.minute * 60 + cell.second + round(cell.microsecond / 1e6)
    else:
        total = 0
    sign, total = "-" if total < 0 else "", abs(total)
    seconds = f":{total % 60:02}" if "s" in symbols or "[h" in symbols else ""
    if "h" not in symbols:
        return f"{sign}{total // 60}{seconds}" if "m" in symbols else f"{sign}{total}"
    hours = total // 3600
    rest = f":{total // 60 % 60:02}{seconds}" if "m" in symbols else ""
    if twelve_hours:
        return f"{hours % 12 or 12}{rest} {'AM' if hours % 24 < 12 else 'PM'}"
    return f"{sign}{hours}{rest}"
