"""The units of `units.toml`. A unit is a size and a vector of dimensions."""

import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple


class Unit(NamedTuple):
    size: Fraction
    dimensions: frozenset[tuple[str, int]]
    """Each base unit with its power."""
    zero: Fraction = Fraction(0)
    """Where a temperature scale starts, in kelvins."""


def product(factors: Iterable[tuple[Unit, int]], size: Fraction = Fraction(1)) -> Unit:
    powers: Counter[str] = Counter()
    for unit, power in factors:
        size *= unit.size**power
        powers.update({base: own * power for base, own in unit.dimensions})
    return Unit(size, frozenset(item for item in powers.items() if item[1]))


class _Entry(NamedTuple):
    """A unit that is worked out only when a text uses it."""

    definition: str
    symbol: str
    prefix_size: str = "1"


class _Table:
    def __init__(self) -> None:
        data = tomllib.loads(Path(__file__).with_name("units.toml").read_text(encoding="utf-8"))
        self.words, self.zeros = frozenset(data["words"].split()), data["zeros"]
        self.currencies = {row[1].split()[0] for row in data["currencies"] if not row[0]}
        self.symbols: dict[str, list[_Entry]] = defaultdict(list)
        self.names: dict[str, list[_Entry]] = defaultdict(list)
        self.any_case: dict[str, list[_Entry]] = defaultdict(list)
        for definition, symbols, names, *prefixes in data["units"] + data["currencies"]:
            entry = _Entry(definition, symbols.partition(" ")[0])
            self._add(entry, symbols.split(), names.split())
            for prefix, (size, spelled) in data["prefixes"].items() if prefixes else ():
                short = symbols.split() if prefix in prefixes[0].split() else []
                self._add(
                    entry._replace(prefix_size=size),
                    [prefix + symbol for symbol in short],
                    [start + name for start in spelled.split() for name in names.split()],
                )

    def _add(self, entry: _Entry, symbols: list[str], names: list[str]) -> None:
        for symbol in symbols:
            self.symbols[symbol].append(entry)
            self.any_case[symbol.lower()].append(entry)
        for name in names:
            self.names[name.replace("-", "")].append(entry)


table = cache(_Table)


@cache
def _unit(entry: _Entry) -> Unit:
    if not entry.definition:
        return Unit(Fraction(entry.prefix_size), frozenset({(entry.symbol, 1)}))
    size, *parts = entry.definition.split()
    powers = (part.partition("^") for part in parts)
    factors = [(_unit(table().symbols[name][0]), int(power or 1)) for name, _, power in powers]
    unit = product(factors, Fraction(size) * Fraction(entry.prefix_size))
    scale = parts[0] if entry.symbol == "°" else entry.symbol
    return unit._replace(zero=Fraction(table().zeros.get(scale, 0)))


def by_symbol(symbol: str) -> tuple[Unit, ...]:
    """In exactly this letter case."""
    return tuple(map(_unit, table().symbols.get(symbol, ())))


def by_name(name: str) -> tuple[Unit, ...]:
    name, names = name.lower(), table().names
    if name not in names and not name.isascii():
        name = "".join(
            c for c in unicodedata.normalize("NFD", name) if not "\u0300" <= c <= "\u036f"
        )
    return tuple(map(_unit, names.get(name) or names.get(name.removesuffix("s"), [])))


@lru_cache(maxsize=2048)
def meanings(word: str) -> tuple[Unit, ...]:
    """Each unit that a word may be. Case tells mW from MW, and leaves "mw" as either."""
    in_any_case = table().any_case.get(word.lower(), [])
    return by_symbol(word) or by_name(word) or tuple(map(_unit, in_any_case))
