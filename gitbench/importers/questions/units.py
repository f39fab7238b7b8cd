"""A column such as `unit` or `scale`, which says what a numeric key counts."""

import re
from decimal import Decimal
from typing import Any

from gitbench.importers.column_names import words
from gitbench.importers.number_keys import is_quantity, readings
from gitbench.importers.questions.cells import as_text, split
from gitbench.importers.questions.columns import Profile
from gitbench.scorers.reading.markup import plain

_POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALE = re.compile(rf"(?i)\b(?:in )?({'|'.join(_POWERS)})s?\b(?: of\b)?")
_POWER_OF_TEN = re.compile(r"^(?:[x×] ?)?10\^\(?(-?\d\d?)\)?")
_PERCENT = re.compile(r"(?i)%|per ?cent(?:age)?")
_NUMBERED = re.compile(r"(?:^|\s)\d")
_NO_UNIT = ("", "-", "none", "n/a")


def unit_columns(table: Profile, answer: str) -> list[str]:
    found = [name for name in table.free() if _is_unit(table, name)]
    keys = (key for cell in table.samples[answer] for key in split(cell))
    return found if found and any(is_quantity(as_text(key)) for key in keys) else []


def _is_unit(table: Profile, name: str) -> bool:
    """A `unit` can also be that of a course, such as `Unit 3`, and a `scale` that of a rating."""
    parts = words(name)
    if parts[-1:] == ["scale"]:
        return any(names_scale(cell) or "percent" in cell for cell in table.distinct(name))
    named = parts[-1:] in (["unit"], ["units"], ["uom"]) or parts[:2] == ["unit", "of"]
    return named and not table.mostly(name, lambda cell: bool(_NUMBERED.search(as_text(cell))))


def with_unit(scoring: dict[str, Any], written: str, question: str) -> dict[str, Any]:
    """A `numeric_tolerance` rule for 4.2 as one for 4.2 `USD billions`."""
    scoring = dict(scoring)
    written, power = plain(written), 0
    if scale := scale_to_give(written, question):
        power = _POWERS[scale]
    elif (ten := _POWER_OF_TEN.match(written)) and "10^" not in plain(question):
        power = int(ten[1])
    if power:
        for name in ("answer", "tolerance"):
            value = Decimal(repr(scoring.get(name, 0))).scaleb(power)
            scoring[name] = int(value) if value == int(value) else float(value)
        if "decimals" in scoring:
            scoring["decimals"] -= power
    unit = _POWER_OF_TEN.sub("", _SCALE.sub("", written)).strip(" (),~")
    if unit.casefold() not in _NO_UNIT:
        scoring.setdefault("unit", "%" if _PERCENT.fullmatch(unit) else unit)
    return scoring


def scale_to_give(written: str, question: str) -> str | None:
    """The scale that a reply must give. To "How many millions?", the key as it stands is right."""
    scale = _SCALE.search(written)
    if not scale or re.search(rf"(?i)\b(?:in|many) (?:\S+ )?{scale[1]}", question):
        return None
    return scale[1].lower()


def scaled(texts: list[str], written: str) -> list[str]:
    """Those of the texts that are numbers, each with the scale that is written beside them."""
    scale = _SCALE.search(written)
    return [f"{text} {scale[1].lower()}" for text in texts if scale and readings(text)]


def names_scale(text: str) -> bool:
    return bool(_SCALE.search(text))
