"""The year that a figure is for, where only its place says so."""

import re

from gitbench.scorers.reading.excerpts import sentence_at
from gitbench.scorers.reading.numbers.numerals import numbers_in
from gitbench.scorers.reading.patterns import pattern

_YEAR = pattern(r"(?<![\d$,.])(?:19|20)\d\d\b(?![,.]\d)")
_LONGEST_TABLE = 2000


def paired_year(number: re.Match[str]) -> str | None:
    """That at the head of its column, or in its place among years that it has "respectively"."""
    return _heading(number) if "|" in number.string else _respective(number)


def _heading(number: re.Match[str]) -> str | None:
    before = number.string[max(number.start() - _LONGEST_TABLE, 0) : number.start()]
    *above, row = before.split("\n")
    header = None
    for line in reversed(above if row.startswith("|") else ()):
        if not line.startswith("|"):
            break
        header = line
    cell = header.split("|")[row.count("|") :][:1] if header else []
    return cell[0] if cell and _YEAR.search(cell[0]) else None


def _respective(number: re.Match[str]) -> str | None:
    if "respectively" not in number.string:
        return None
    text, (start, end) = number.string, sentence_at(number.string, number.start())
    years = _YEAR.findall(text, start, end)
    figures = [each.start() for each in numbers_in(text, start, end) if each[0] not in years]
    if "respectively" in text[start:end] and len(years) == len(figures):
        return dict(zip(figures, years, strict=True)).get(number.start())
    return None
