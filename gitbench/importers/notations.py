"""Money, scales and units as people abbreviate them, in the one form that `number_keys` reads."""

import re
from typing import Any

from gitbench.scorers.reading.numbers.money import CODE, DOLLARS, SCALE_SUFFIXES, SIGNS
from gitbench.scorers.reading.numbers.numerals import SCALES
from gitbench.scorers.reading.numbers.units import is_unit
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

CURRENCY = rf"(?:[A-Z]{{1,2}}(?=\$))?[{SIGNS}円元원]|Rs\.?|(?i:euros?|dollars?)|{CODE}"
SCALE_NAMES = ("thousand", "lakh", "million", "crore", "billion", "trillion")
_NAMES = {SCALES[name]: name for name in SCALE_NAMES}
_SCALES = {word: _NAMES[size] for word, size in SCALES.items() if size in _NAMES}
_SCALES_OF_MONEY = _SCALES | {suffix: _NAMES[size] for suffix, size in SCALE_SUFFIXES.items()}
_AMOUNT = pattern(
    rf"(?P<sign>[-(]?)(?P<before>{CURRENCY})? ?(?P<inner_sign>[-(]?)(?P<figure>[\d.,']*\d)\)?"
    rf"(?: ?(?P<scale>[^\W\d]{{1,12}}?)\.?)??\)? ?(?P<after>{CURRENCY})?(?P<per>/[a-z]+)?"
)
_PER = pattern(rf"(?:(?<=[\d%{SIGNS}])|(?<=\dp)) (?:per|an?|each) ([a-z]+)\.?\Z")
_PER_HEAD = pattern(r"(?<=\d)(?: per |/)([a-z]+)(?= per |/)")
"""The user of "$12 per user per month", whom a reply may call a seat."""
_JOINED = pattern(r"(-?[\d.,]*\d(?:e-?\d+)?)(×|[^\W\d]{1,6})([/·][a-zA-Z]{1,6}(?:\^\d)?)?\.?")
_ABOUT_MONEY = pattern(r"(?i)£|\b(?:how much|pence|price|cost|dividend|fee|fare|rate|pay|earn|eps)")
_COUNTER = pattern("[个個人只本名次张張件条辆台岁歳支棵朵块页枚匹冊种位]")
_DECADE = pattern(r"(?:1\d|20)?\d0s")
_MEASURED_BY = {
    "V": "volt|potential|emf",
    "A": "current|amp",
    "W": "power|watt",
    "N": "force|weight|tension|friction|newton",
    "J": "energy|work|heat|joule",
    "L": "volume|lit(?:re|er)|how much",
    "g": "mass|weigh|gram|how much",
    "m": "length|height|distance|width|depth|radius|met(?:re|er)|how (?:far|long|high|tall|deep)",
    "s": "time|period|second|how long",
}
"""12A is a current only if the question says so, and otherwise may be a seat."""
_SPELLED = {"×": "x", "p": "pence"}
_COUNT_AND_NAME = pattern(r"\d+ [A-Z][a-z]+")
_ASKS_FOR_A_NAME = pattern(
    r"(?i)^who\b|\b(?:which|what) (?:\w+ )?(?:film|movie|song|band|album|rapper)\b"
)
_LONGEST = 100


def names_unit(text: str) -> bool:
    return is_unit(text) or bool(re.fullmatch(CURRENCY, text))


def is_a_name(key: Any, prompt: str) -> bool:
    """50 Cent is no sum of money, and the film 127 Hours no length of time."""
    return bool(
        _COUNT_AND_NAME.fullmatch(str(key)) and _ASKS_FOR_A_NAME.search(question_of(prompt))
    )


def scale_named(word: str, of_money: bool) -> str | None:
    """The `m` of $5m is `million`, and that of 5m is no scale."""
    return (_SCALES_OF_MONEY if of_money else _SCALES).get(word.lower())


def plain_notation(key: str, prompt: str) -> str:
    """`$(2.7)B` as `-$2.7 billion`, and `45p` as `45 pence`."""
    if len(key) > _LONGEST:
        return key
    if (each := _PER_HEAD.search(key)) and not names_unit(each[1]):
        key = key.replace(each[0], "", 1)
    if (per := _PER.search(key)) and names_unit(per[1]):
        key = f"{key[: per.start()]}/{per[1]}"
    if amount := _amount(key):
        return amount
    joined = _JOINED.fullmatch(key)
    if joined and (_COUNTER.fullmatch(joined[2]) or re.fullmatch(r"\d{3,4}年", key)):
        return joined[1]
    is_compound = joined and joined[3] and names_unit(joined[2] + joined[3])
    if (
        joined
        and (is_compound or _is_joined_unit(joined[2], prompt))
        and not _DECADE.fullmatch(key)
    ):
        return f"{joined[1]} {_SPELLED.get(joined[2], joined[2])}{joined[3] or ''}"
    return key


def _amount(key: str) -> str | None:
    found = _AMOUNT.fullmatch(key)
    if not found or key.count("(") != key.count(")"):
        return None
    parts = found.groupdict("")
    currency = DOLLARS.get(parts["before"], parts["before"]) or parts["after"]
    if currency == "$" and re.fullmatch(CODE, parts["after"]):
        currency = parts["after"]
    scale = scale_named(parts["scale"], of_money=bool(currency))
    if not scale and (parts["scale"] or not currency):
        return None
    sign = "-" if parts["sign"] or parts["inner_sign"] else ""
    symbol, unit = (currency[-1], "") if currency.endswith(tuple(SIGNS)) else ("", currency)
    words = (sign + symbol + parts["figure"].replace("'", ""), scale, unit.rstrip("."))
    return " ".join(filter(None, words)) + parts["per"]


def _is_joined_unit(letters: str, prompt: str) -> bool:
    """`2x` and `3mg` are algebra beside an x or an m, and `4K` and `2p` are mostly names."""
    if letters == "p":  # Beside a figure it is the pence of a price, and alone a variable.
        return bool(_ABOUT_MONEY.search(prompt)) and not re.search(r"(?<![\w'])p\b", prompt)
    variables = set(re.findall(r"(?<![^\W\d]|')[b-z](?![^\W\d])", prompt))
    if not variables.isdisjoint(letters):
        return False
    if letters in _MEASURED_BY:
        return bool(re.search(_MEASURED_BY[letters], question_of(prompt), re.IGNORECASE))
    is_long = len(letters) > 1 or not letters.isascii()
    return letters in ("x", "×") or (is_long and names_unit(letters))
