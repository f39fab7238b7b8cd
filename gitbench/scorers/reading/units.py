"""Everyday units, so that 30 minutes is not taken for 30 days, and 2 km is 2,000 m."""

import re
from fractions import Fraction

from gitbench.scorers.reading.patterns import pattern

_SIZES: dict[str, dict[str, int | Fraction]] = {
    "time": {
        "ms millisecond": Fraction(1, 1000),
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "day": 86400,
        "week": 604800,
    },
    "calendar": {"month": 1, "year": 12},
    "length": {
        "nm": Fraction(1, 10**9),
        "mm millimeter": Fraction(1, 1000),
        "cm centimeter": Fraction(1, 100),
        "m meter": 1,
        "km kilometer": 1000,
    },
    "imperial length": {"inch inches": 1, "ft foot feet": 12, "yard": 36, "mile": 63360},
    "mass": {"mg milligram": 1, "g gram": 1000, "kg kilogram": 10**6},
    "imperial mass": {"oz ounce": 1, "lb pound": 16},
    "volume": {"ml milliliter": 1, "l liter": 1000},
    "energy": {"j joule": 1, "kj kilojoule": 1000},
    "power": {"w watt": 1, "kw kilowatt": 1000},
    "pressure": {"pa pascal": 1, "kpa": 1000},
    "frequency": {"hz": 1, "khz": 1000},
    "celsius": {"°c celsius": 1},
    "fahrenheit": {"°f fahrenheit": 1},
}
_UNITS = {
    name: (kind, Fraction(size))
    for kind, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
_WRITTEN = pattern(r"[ -]{0,3}(?:degrees )?(° ?[cf]|[a-z]{1,12}+)(/[a-z]{1,4}+|\^-?\d|(?![\w/^]))")


def factor(written: str, unit: str) -> Fraction | None:
    """What turns a number before `written` into `unit`. None if they measure different things.

    A unit that is missing or not known is taken to be the right one.
    """
    given, wanted = _unit(written), _unit(unit.lower())
    if not given or not wanted or given[2] != wanted[2]:
        return Fraction(1)
    if given[0] != wanted[0]:
        return None
    power = int(given[2][1:]) if given[2].startswith("^") else 1
    return (given[1] / wanted[1]) ** power


def is_unit(text: str) -> bool:
    """Whether text starts with a unit that is known."""
    return _unit(text) is not None


def smaller_part(written: str, unit: str) -> Fraction:
    """In `unit`, the second part of "2 hours 30 minutes", or 0."""
    second = re.match(r" ?[a-z]++,? (?:and )?(\d{1,3})(?= ?[a-z])", written)
    rest = written[second.end() :] if second else ""
    large, small = _unit(written), _unit(rest)
    if not (second and large and small and _unit(unit.lower())):
        return Fraction(0)
    if small[0] != large[0] or small[1] >= large[1]:
        return Fraction(0)
    return int(second[1]) * (factor(rest, unit) or Fraction(0))


def _unit(text: str) -> tuple[str, Fraction, str] | None:
    """Its kind, its size, and any power or divisor after it."""
    written = _WRITTEN.match(text)
    if not written:
        return None
    name = written[1].replace(" ", "").replace("tre", "ter")
    known = _UNITS.get(name) or _UNITS.get(name.removesuffix("s"))
    return (*known, written[2]) if known else None
