"""Answer cells that write a number in a shorthand, or that only look like one number."""

from decimal import Decimal
from typing import Any

from gitbench.scorers.reading.patterns import pattern

_SCALES = {"k": "thousand", "m": "million", "mio": "million"} | dict.fromkeys(
    ("b", "bn", "md", "mrd"), "billion"
)
_SHORT = "|".join(_SCALES)
_MONEY = pattern(rf"(?i)([$€£]-?[\d.,]+) ?({_SHORT})|(-?[\d.,]+) ?({_SHORT})\.? ?[$€£]")
_JOINED_BY_COMMAS = pattern(r"-?\d+(?:,-?\d+)+")
_ASKS_FOR_SEVERAL = pattern(
    r"(?i)separated by commas|\ball (?:\w+ ){0,2}(?:solutions|roots|values)"
)
_PADDED = pattern(r"0\d{1,2}")
_ASKS_FOR_A_CODE = pattern(r"(?i)\b(?:code|prefix|pin|id|agent|dial|digits|binary|start)")
_FIGURE = r"(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|-?\d{1,20}(?:\.\d{1,20})?)"
_RANGE = pattern(
    rf"(?i)[^()]{{1,60}}\((?:acceptable|accepted) range:?[a-z $]{{0,20}}{_FIGURE}"
    rf"[^\d()]{{0,20}}?(?: to | and |[-–])\$?{_FIGURE}[^\d()]{{0,20}}\)\.?"
)


def written_out(key: str, prompt: str, among_numbers: bool) -> str:
    """`$2.5M` as 2.5 million, the roots `1,2` as two numbers, and a padded `025` as 25."""
    if money := _MONEY.fullmatch(key):
        return f"{money[1] or money[3]} {_SCALES[(money[2] or money[4]).lower()]}"
    if "," in key and _JOINED_BY_COMMAS.fullmatch(key) and _ASKS_FOR_SEVERAL.search(prompt):
        return key.replace(",", ", ")
    if among_numbers and _PADDED.fullmatch(key) and not _ASKS_FOR_A_CODE.search(prompt):
        return str(int(key))
    return key


def accepted_range(key: str) -> dict[str, Any] | None:
    """The keys of a `numeric_tolerance` rule for "120 (acceptable range: 118 to 122)"."""
    found = _RANGE.fullmatch(key) if "ange" in key else None
    if not found or "illion" in key:
        return None
    low, high = sorted(Decimal(figure.replace(",", "")) for figure in found.groups())
    return {"answer": float((low + high) / 2), "tolerance": float((high - low) / 2)}
