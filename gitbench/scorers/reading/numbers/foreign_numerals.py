"""Numbers that other languages spell out, as digits."""

import re

from gitbench.scorers.reading.languages import numbered
from gitbench.scorers.reading.markup import DIGIT
from gitbench.scorers.reading.patterns import pattern

_SPELLED = numbered("numbers", 2)
_SPELLED_COUNT = pattern(rf"(?i)(?<!-)(?<!nta y |дцать )\b({'|'.join(_SPELLED)})(?=\** (\w{{3}}))")
"""The end of dix-sept, двадцать пять or treinta y cinco is no number of its own."""
_HAN_NUMERAL = pattern(r"(?!一[^十百千万个。.]|[百千万零])[零一二两三四五六七八九十百千万]{1,20}")
"""A lone 一 is mostly part of a word."""
_HAN_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000}
_COUNTED = pattern(
    r"\b(?:cuánt[oa]s|quant[oaie]s?|combien d[e']|wie viele|сколько) ?(\w{3})"
    r"|(?:多少|几)(\w)"
)
_AFTER_A_FIGURE = pattern(r"\d (\w{3})\w")
_REACH = 600


def with_digits(text: str, prompt: str, question: str, unit: str | None) -> str:
    """三十五 becomes 35. A word is a number only before what the prompt counts, or a unit."""
    if not text.isascii() and not DIGIT.search(text):
        text = _HAN_NUMERAL.sub(_han, text)
    if not (counted := _COUNTED.search(question)):
        return (
            _spelled_before({unit[:3].lower()}, text) if unit and not DIGIT.search(text) else text
        )
    if counted[2]:
        return _HAN_NUMERAL.sub(
            lambda found: _han(found) if text.startswith(counted[2], found.end()) else found[0],
            text,
        )
    return _spelled_before({counted[1], *_AFTER_A_FIGURE.findall(prompt[-_REACH:].lower())}, text)


def counted_abroad(question: str) -> str | None:
    """How the name of what a lower-case "how many" counts begins."""
    counted = _COUNTED.search(question)
    return counted and (counted[1] or counted[2])


def _spelled_before(noun_starts: set[str], text: str) -> str:
    def figures(found: re.Match[str]) -> str:
        is_counted = found[2].lower() in noun_starts
        return str(_SPELLED.get(found[1].lower(), found[0])) if is_counted else found[0]

    return _SPELLED_COUNT.sub(figures, text)


def _han(numeral: re.Match[str]) -> str:
    total = group = digit = 0
    for character in numeral[0]:
        if character == "万":
            total, group, digit = (group + digit) * 10_000, 0, 0
        elif character in _HAN_UNITS:
            group, digit = group + (digit or 1) * _HAN_UNITS[character], 0
        else:
            digit = digit * 10 + _HAN_DIGITS[character]
    return str(total + group + digit)
