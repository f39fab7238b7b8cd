"""Questions that ask for a number to be written in some way, so that its value is not enough."""

import math
import re

from gitbench.scorers.reading.numbers.asked import Asked
from gitbench.scorers.reading.numbers.numerals import numbers_in
from gitbench.scorers.reading.patterns import pattern

_CONVERTS = pattern(
    r"\b(?:convert|write|express|simplify|as an?|how many \w+ (?:are|is) (?:there )?in"
    r"|in (?:digits|figures|numerals|numbers|decimal|percent|thousands|[mb]illions))\b"
)
_IN_LOWEST_TERMS = pattern(r"\b(?:simplif|simplest|lowest terms|reduce)")
_AS_A_FRACTION = pattern(r"\b(?:as|to) an? (?:\w+ )?fraction\b(?! of| or)")
_WITH_A_POWER = pattern(r"\b(?:in|to) (?:standard form|scientific notation)")
_ROUNDS_A_FIGURE = pattern(r"\bround (?:off )?\D?\d")


def only_repeats(number: re.Match[str], asked: Asked) -> bool:
    """Whether the reply gives back the very figure that it was asked to write another way."""
    if number[0] not in asked.question or not _CONVERTS.search(asked.question):
        return False
    written = {each[0] for text in (asked.question, number.string) for each in numbers_in(text)}
    return written == {number[0]}


def has_another_form(number: re.Match[str], asked: Asked) -> bool:
    """As 6/8 has where lowest terms are asked for, and 0.25 where a fraction is."""
    if number["top"]:
        common = math.gcd(int(number["top"]), int(number["bottom"]))
        return common > 1 and bool(_IN_LOWEST_TERMS.search(asked.question))
    digits = number["digits"] or ""
    if "." in digits and _AS_A_FRACTION.search(asked.question):
        return "/" not in number.string
    return (
        not number["exponent"]
        and asked.gives(number)
        and bool(_WITH_A_POWER.search(asked.question))
    )


def asks_to_round(asked: Asked) -> bool:
    """Whether rounding is the task itself, which a more exact reply has not done."""
    return bool(_ROUNDS_A_FIGURE.search(asked.question))
