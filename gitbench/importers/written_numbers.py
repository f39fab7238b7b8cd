"""Answer cells that write a number in a shorthand, or that only look like one number."""

import re
from decimal import Decimal
from typing import Any

from gitbench.scorers.reading.numbers.money import SIGN
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.plurals import asks_for_several
from gitbench.scorers.reading.questions import question_of

_JOINED_BY_COMMAS = pattern(r"-?\d+(?:,-?\d+)+")
_NAMES_SEVERAL = pattern(
    r"(?i)\b(?:roots|solutions|zeros|factors|divisors|coordinates|all (?:\w+ ){0,2}values)\b"
)
_ASKS_FOR_ONE = pattern(
    r"(?i)\bhow (?:many|much)\b|\b(?:sum|product|total|number|mean|average|difference) of\b"
    r"|\b(?:largest|greatest|smallest|least|cost|price|amount)\b"
)
_NEGATIVE = pattern(r"\((\d+)\)|(\d[\d.,]*)-")
PADDED = pattern(r"0\d{1,2}")
_ASKS_FOR_A_CODE = pattern(r"(?i)\b(?:code|prefix|pin|id|agent|dial|digits|binary|start)")
_IN_A_BASE = pattern(r"\$?(-?[\dA-F]+(?:\.[\dA-F]+)?)_(?:(\d\d?)|\{(\d\d?)\})\$?")
_SPEAKS_OF_BASES = pattern(r"(?i)\b(?:base|binary|ternary|octal|hex)|\d_\{?\d")
_FIGURE = r"(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|-?\d{1,20}(?:\.\d{1,20})?)"
_UNIT = r"(?: ?(?!\w*illion|thou)(%|°?[A-Za-zµΩ][A-Za-z/^·\d]{0,8}|°))?"
_PLUS_OR_MINUS = pattern(
    rf"(?P<currency>{SIGN})?{_FIGURE}{_UNIT},? ?\(?(?:±|\+/-) ?{SIGN}?{_FIGURE}{_UNIT}\)?"
)
_ROOTS = pattern(r"([a-z]) ?= ?-?[\d.]+(?:(?:,|,? or|,? and) \1 ?= ?-?[\d.]+)+")
_RANGE = pattern(
    rf"(?i)[^()]{{1,60}}\((?:acceptable|accepted) range:?[a-z $]{{0,20}}{_FIGURE}"
    rf"[^\d()]{{0,20}}?(?: to | and |[-–])\$?{_FIGURE}[^\d()]{{0,20}}\)\.?"
)


def written_out(key: str, prompt: str, among_numbers: bool) -> str:
    """The roots `1,2` as two numbers, `8-` as -8, and `025` as 25."""
    if lists_numbers(key, prompt):
        return key.replace(",", ", ")
    if _ROOTS.fullmatch(key):
        return ", ".join(re.findall(r"-?[\d.]+", key))
    if among_numbers and (negative := _NEGATIVE.fullmatch(key)):
        return f"-{negative[1] or negative[2]}"
    if among_numbers and PADDED.fullmatch(key) and not _ASKS_FOR_A_CODE.search(prompt):
        return str(int(key))
    return key


def lists_numbers(key: str, prompt: str) -> bool:
    """Whether the question makes `1,100` two numbers, and not 1100 or 1.1."""
    if not _JOINED_BY_COMMAS.fullmatch(key):
        return False
    if re.search(r"(?i)separated by commas|comma-separated", prompt):
        return True
    if re.search(r",0\d", key) or key in prompt:  # No list writes 2,000.
        return False
    question = question_of(prompt)
    # "What were sales?" and "What are total assets?" ask for one figure.
    is_plural = asks_for_several(question) and "what" not in question.lower()
    return bool(is_plural or _NAMES_SEVERAL.search(question)) and not _ASKS_FOR_ONE.search(question)


def in_a_base(key: str, prompt: str) -> dict[str, Any] | None:
    """A reply may write the base of `101_2` in any way, or leave out what the question said."""
    found = _IN_A_BASE.fullmatch(key)
    if not found or not _SPEAKS_OF_BASES.search(prompt):
        return None
    digits, base = found[1], found[2] or found[3]
    forms = [f"{digits}_{base}", f"{digits}_{{{base}}}"]
    if prefix := {"2": "0b", "8": "0o", "16": "0x"}.get(base):
        forms.append(prefix + digits)
    return {"type": "exact_match", "answer": [*forms, digits]}


def accepted_range(key: str) -> dict[str, Any] | None:
    """The keys of a `numeric_tolerance` rule for "120 ± 2", or with its acceptable range."""
    if either_way := _PLUS_OR_MINUS.fullmatch(key):
        return _with_margin(*either_way.groups(""))
    found = _RANGE.fullmatch(key) if "ange" in key else None
    if not found or "illion" in key:
        return None
    low, high = sorted(Decimal(figure.replace(",", "")) for figure in found.groups())
    return {"answer": float((low + high) / 2), "tolerance": float((high - low) / 2)}


def _with_margin(
    currency: str, figure: str, unit: str, margin: str, margin_unit: str
) -> dict[str, Any] | None:
    """In "24 V ±10%" the margin is a share. Nothing for "2 m ± 5 cm" or "$5m ± 1"."""
    middle, reach = (Decimal(each.replace(",", "")) for each in (figure, margin))
    if margin_unit == "%" and unit != "%" and (unit or currency or middle > 100):
        reach, margin_unit = middle * reach / 100, ""
    if len(units := {currency, unit, margin_unit} - {""}) > 1:
        return None
    keys = {"answer": float(middle), "tolerance": float(abs(reach))}
    return keys | ({"unit": units.pop()} if units else {})
