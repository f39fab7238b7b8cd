"""A column such as `unit` or `scale`, which says what a numeric key counts."""

import re
from decimal import Decimal
from typing import Any

from gitbench.importers.column_names import words
from gitbench.importers.number_keys import is_quantity
from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Profile

_POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALE = re.compile(rf"(?i)\b(?:in )?({'|'.join(_POWERS)})s?\b(?: of\b)?")
_PERCENT = re.compile(r"(?i)%|per ?cent(?:age)?")
_NUMBERED = re.compile(r"(?:^|\s)\d")
_NO_UNIT = ("", "-", "none", "n/a")


def unit_columns(table: Profile, answer: str) -> list[str]:
    found = [name for name in table.free() if _is_unit(table, name)]
    return found if found and any(map(is_quantity, table.distinct(answer))) else []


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
    scale = _SCALE.search(written)
    # To "How many millions?", the right reply is the key as it stands.
    if scale and not re.search(rf"(?i)\b(?:in|many) (?:\S+ )?{scale[1]}", question):
        power = _POWERS[scale[1].lower()]
        for name in ("answer", "tolerance"):
            value = Decimal(repr(scoring.get(name, 0))).scaleb(power)
            scoring[name] = int(value) if value == int(value) else float(value)
        if "decimals" in scoring:
            scoring["decimals"] -= power
    unit = _SCALE.sub("", written).strip(" (),")
    if unit.casefold() not in _NO_UNIT:
        scoring.setdefault("unit", "%" if _PERCENT.fullmatch(unit) else unit)
    return scoring


def names_scale(text: str) -> bool:
    return bool(_SCALE.search(text))
