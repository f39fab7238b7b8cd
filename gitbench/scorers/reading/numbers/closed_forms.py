"""The value of an exact answer that no decimal can write: 3√2, π/4, ln 2, (1 + √5)/2."""

import math
import re
from fractions import Fraction

from gitbench.scorers.reading.patterns import pattern

_PART = r"(?:\d{1,9}(?:\.\d{1,9})?|[√π()]|ln)"
_RUN = pattern(rf"(?<![\w√^/.)])(?<![-+*×] )-?{_PART}(?: ?[-+*×/^]? ?{_PART}){{0,24}}+")
_GOES_ON = pattern(r"[\w√^/(]| ?[-+*×<>] ?[\w√]")
_TOKEN = pattern(r"[\d.]+|ln|\S")


def closed_form(number: re.Match[str]) -> tuple[str, Fraction] | None:
    """The form that a numeral is part of. Plain arithmetic is none: it is work left undone."""
    text, (start, end) = number.string, number.span()
    if "√" not in text and "π" not in text and "ln" not in text:
        return None
    for run in _RUN.finditer(text, max(start - 40, 0), end + 60):
        written = run[0].rstrip(" (")
        if run.start() <= start and end <= run.end() and not _GOES_ON.match(text, run.end()):
            value = _value(written)
            return None if value is None else (written, Fraction(value))
    return None


def _value(written: str) -> float | None:
    tokens = _TOKEN.findall(written)[::-1]
    if {"√", "π", "ln"}.isdisjoint(tokens):
        return None
    try:
        value = _sum(tokens)
    except (ArithmeticError, IndexError, ValueError):
        return None
    return value if math.isfinite(value) and not tokens and not value.is_integer() else None


def _sum(tokens: list[str]) -> float:
    """Each of these takes its tokens from the end of the list."""
    value = _product(tokens)
    while tokens and tokens[-1] in "+-":
        sign = 1 if tokens.pop() == "+" else -1
        value += sign * _product(tokens)
    return value


def _product(tokens: list[str]) -> float:
    value = _factor(tokens)
    while tokens and tokens[-1] not in "+-)":
        operator = tokens.pop() if tokens[-1] in "*×/" else "×"
        value = value / _factor(tokens) if operator == "/" else value * _factor(tokens)
    return value


def _factor(tokens: list[str]) -> float:
    token = tokens.pop()
    if token == "-":
        return -_factor(tokens)
    if token in ("√", "ln"):
        return (math.sqrt if token == "√" else math.log)(_factor(tokens))
    if token == "(":
        value = _sum(tokens)
        tokens.pop()
    else:
        value = math.pi if token == "π" else float(token)
    if tokens and tokens[-1] == "^":
        tokens.pop()
        return math.pow(value, _factor(tokens))
    return value
