"""Whether a tag or a sheet's name says what its questions are about, as `Texas` or `Pro` does."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from gitbench.importers.column_names import bare
from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Columns, Profile
from gitbench.importers.tables import Row
from gitbench.scorers.reading.restating import content_words

_PLAN_OR_ROLE = re.compile(
    "(?:free|trial|basic|starter|plus|pro|premium|team|business|enterprise|bronze|silver|gold"
    "|platinum|fulltime|parttime|contractor|intern|employee|manager|admin|editor|viewer|member"
    "|guest)(?:plan|tier)?"
)
_STATES = """alabama alaska arizona arkansas california colorado connecticut delaware florida
    georgia hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland
    massachusetts michigan minnesota mississippi missouri montana nebraska nevada newhampshire
    newjersey newmexico newyork northcarolina northdakota ohio oklahoma oregon pennsylvania
    rhodeisland southcarolina southdakota tennessee texas utah vermont virginia washington
    westvirginia wisconsin wyoming ontario quebec alberta britishcolumbia"""
_MARKETS = """us usa unitedstates uk unitedkingdom england scotland wales eu emea apac latam europe
    argentina australia austria belgium brazil canada chile china colombia denmark egypt finland
    france germany greece hongkong india indonesia ireland israel italy japan kenya korea southkorea
    malaysia mexico netherlands newzealand nigeria norway philippines poland portugal saudiarabia
    singapore southafrica spain sweden switzerland taiwan thailand turkey uae vietnam"""
_ENDS_WITH_IT = re.compile(r"\A(?:Can|Do|How do|May|Should) I [a-z]+ (?:it|this|them)\?\Z")
_ALSO_TELLS_APART = re.compile(r"\d+|[-+*/×÷^]|\b(?:[A-Z]+|[Ww]h(?:o|en|ere|y))\b")
_ONE_IN = 5
_PLACES = frozenset(f"{_STATES} {_MARKETS}".split())


def holds_plans_or_roles(table: Profile, name: str) -> bool:
    return _are_most([bool(_PLAN_OR_ROLE.fullmatch(each)) for each in _values(table, name)])


def holds_places(table: Profile, name: str) -> bool:
    return _are_most([each in _PLACES for each in _values(table, name)])


def depend_on_their_tag(name: str, columns: Columns, rows: Sequence[Row]) -> bool:
    """Some questions speak of "it", or ask under two tags for the same and expect other answers."""
    asked = [_Asked(cells, name, columns) for _, cells in rows]
    if len({str(each.tag) for each in asked}) < 2:
        return False
    unclear = {each.question for each in asked if _ENDS_WITH_IT.search(each.question)}
    for one, other in permutations(asked, 2):
        if one.tag != other.tag and one.answer != other.answer and one.is_part_of(other):
            unclear |= {one.question, other.question}
    return len(unclear) * _ONE_IN >= len(asked)


class _Asked:
    def __init__(self, cells: dict[str, Any], tag: str, columns: Columns) -> None:
        self.question = as_text([*map(cells.get, columns.text)])
        self.tag, self.answer = cells.get(tag), cells.get(columns.answer or "")
        self._words = content_words(self.question.lower())
        self._words.update(_ALSO_TELLS_APART.findall(self.question))

    def is_part_of(self, other: "_Asked") -> bool:
        """It has the other's words, or all but one."""
        return set() < self._words <= other._words and len(other._words - self._words) < 2


def _values(table: Profile, name: str) -> list[str]:
    return [bare(value[:30]) for value in table.distinct(name)]


def _are_most(known: list[bool]) -> bool:
    return sum(known) > 1 and sum(known) * 2 > len(known)
