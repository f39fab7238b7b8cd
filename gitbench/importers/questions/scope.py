"""Whether a tag or a sheet's name says what its questions are about, as `Texas` or `Pro` does."""

import re

from gitbench.importers.column_names import bare
from gitbench.importers.questions.columns import Profile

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
_PLACES = frozenset(f"{_STATES} {_MARKETS}".split())


def holds_plans_or_roles(table: Profile, name: str) -> bool:
    return _are_most([bool(_PLAN_OR_ROLE.fullmatch(each)) for each in _values(table, name)])


def holds_places(table: Profile, name: str) -> bool:
    return _are_most([each in _PLACES for each in _values(table, name)])


def _values(table: Profile, name: str) -> list[str]:
    return [bare(value[:30]) for value in table.distinct(name)]


def _are_most(known: list[bool]) -> bool:
    return sum(known) > 1 and sum(known) * 2 > len(known)
