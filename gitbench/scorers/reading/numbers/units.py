"""Everyday units, so that 30 minutes is not taken for 30 days, and 2 km is 2,000 m."""

import re
from fractions import Fraction
from functools import cache

from gitbench.scorers.reading.languages import words
from gitbench.scorers.reading.patterns import pattern

_SIZES: dict[str, dict[str, int | Fraction]] = {
    "time": {
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "day": 86400,
        "week": 604800,
    },
    "calendar": {"month": 1, "year": 12},
    "imperial length": {"inch inches": 1, "ft foot feet": 12, "yard": 36, "mile": 63360},
    "imperial mass": {"oz ounce": 1, "lb pound": 16},
    "meter": {"m meter": 1, "å angstrom": Fraction(1, 10**10)},
    "joule": {
        "j joule": 1,
        "ev electronvolt": Fraction("1.602176634e-19"),
        "wh": 3600,
        "kwh": 3_600_000,
    },
    "kelvin": {"k kelvin": 1},
    "celsius": {"°c celsius": 1},
    "fahrenheit": {"°f fahrenheit": 1},
}
_METRIC = {
    "s": "second",
    "m": "meter",
    "g": "gram",
    "l": "liter",
    "mol": "mole",
    "a": "ampere",
    "v": "volt",
    "t": "tesla",
    "n": "newton",
    "j": "joule",
    "w": "watt",
    "pa": "pascal",
    "hz": "hertz",
    "ev": "electronvolt",
    "ω": "ohm",
}
_MOSTLY_MEGA = ("pa", "hz", "ev", "ω")
"""Text is read in lower case, so an m before a unit is milli or mega, but not both."""
_POWERS = {
    "nano": -9,
    "micro": -6,
    "milli": -3,
    "centi": -2,
    "deci": -1,
    "kilo": 3,
    "mega": 6,
    "giga": 9,
}


@cache
def _units() -> dict[str, tuple[str, Fraction]]:
    """Each unit's kind and size."""
    units = {
        name: (kind, Fraction(size))
        for kind, sizes in _SIZES.items()
        for names, size in sizes.items()
        for name in names.split()
    }
    for index, name in enumerate(("hour", "day", "week", "month", "year")):
        for language in words("periods")[index::5]:
            units |= dict.fromkeys(language.split(), units[name])
    for symbol, name in _METRIC.items():
        kind, size = units[symbol] = units[name] = units.get(name, (name, Fraction(1)))
        for prefix, power in _POWERS.items():
            units[prefix + name] = kind, size * Fraction(10) ** power
            if prefix != ("milli" if symbol in _MOSTLY_MEGA else "mega"):
                letter = "μ" if prefix == "micro" else prefix[0]
                units[letter + symbol] = units[prefix + name]
    return units


_WRITTEN = pattern(
    r"[ -]{0,3}(?:degrees )?(° ?[cf]|(?!a \w)[a-zà-ÿμω]{1,12}+)(/[a-z]{1,4}+|\^-?\d|(?![\w/^·*]))"
)
_CUBIC = pattern(r"cubic ([a-z]+)|([a-z]+) cubed")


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


def is_written_in(written: str, unit: str) -> bool:
    """Whether text starts with this unit, or with one that converts to it."""
    if written.lstrip().startswith(unit.lower()):
        return True
    given, wanted = _unit(written), _unit(unit.lower())
    return bool(given and wanted and (given[0], given[2]) == (wanted[0], wanted[2]))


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
    written = _WRITTEN.match(_CUBIC.sub(r"\1\2^3", text) if "cub" in text else text)
    if not written:
        return None
    name = written[1].replace(" ", "").replace("tre", "ter")
    known = _units().get(name) or _units().get(name.removesuffix("s"))
    if known and known[0] == "meter" and written[2] == "^3":
        return "liter", known[1] ** 3 * 1000, ""
    return (*known, written[2]) if known else None
