"""What a numeric key counts, by a column such as `unit` or a header such as `Answer ($M)`."""

import re
from decimal import Decimal
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.column_names import words
from gitbench.importers.notations import CURRENCY, names_unit, scale_named
from gitbench.importers.number_keys import (
    bare_quantity,
    has_small_percentages,
    is_quantity,
    readings,
)
from gitbench.importers.questions.cells import as_text, split
from gitbench.importers.questions.columns import Profile
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.numbers.asked import YEAR, Asked
from gitbench.scorers.reading.numbers.money import SIGNS

_POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALE = re.compile(rf"(?i)\b(?:in )?({'|'.join(_POWERS)})s?\b(?: of\b)?")
_POWER_OF_TEN = re.compile(r"^(?:[x×] ?)?10\^\(?(-?\d\d?)\)?")
_PERCENT = re.compile(r"(?i)%|per ?cent(?:age)?")
_NUMBERED = re.compile(r"(?:^|\s)\d")
_NO_UNIT = ("", "-", "none", "n/a")
_CURRENCY = re.compile(rf"(?<![A-Za-z])(?:{CURRENCY})")
_THOUSANDS = re.compile(r"(?<![\d,])['’]?000['’]?s?\b")
_REMARK = re.compile(rf"[(\[]([^()\[\]]{{1,40}})[)\]]|(?:\bin|,) (.{{1,40}})|([%{SIGNS}].{{0,12}})")
_ONE_UNIT = re.compile(r"°?[^\W\d]+(?:[/^·][\w^-]+)*")
_ONLY_LOOKS_SO = re.compile(r"(?i)(?<=\w)\(s\)|\((?:a|t/f|n/a)\)")
"""`Answer(s)` is not in seconds."""
_SCALE_OR_UNIT = re.compile(r"\((?:[kKMB]|MM)\)")


def header_unit(name: str) -> str:
    """`USD million` for `Answer (USD millions)`. `Answer (final)` has none."""
    if unclear := _SCALE_OR_UNIT.search(name):
        raise UsageError(
            f"{unclear[0]} in the header {name!r} could be a scale or a unit. "
            "Write it out, such as (millions) or (kelvin)."
        )
    remarks = ["".join(found) for found in _REMARK.findall(_ONLY_LOOKS_SO.sub("", name))]
    if "_" in name and not remarks:  # As in `answer_usd_millions`, but `answer_bn` is Bengali.
        rest = " ".join(words(name)[1:]).replace("usd", "USD")
        remarks = [rest] if len(rest) > 2 else []
    parts = [spelled_unit(part) for remark in remarks for part in re.split(", |; ", remark)]
    return " ".join(filter(_only_measures, parts))


def _only_measures(written: str) -> bool:
    """`millions of tonnes` does, and `to the nearest million` does not."""
    rest = _CURRENCY.sub("", _SCALE.sub("", written)).strip(" /")
    if rest in ("", "%", "US") or _SCALE.match(written):
        return bool(written)
    return bool(_ONE_UNIT.fullmatch(rest)) and names_unit(rest)


def spelled_unit(written: str) -> str:
    """`$M` as `$ million`, `£'000` as `£ thousand`, and `percent` as `%`."""
    written = written.strip().removeprefix("in ")
    money = _CURRENCY.search(written)
    parts = _THOUSANDS.sub(" thousand", _CURRENCY.sub(r"\g<0> ", written)).split()
    spelled = " ".join(scale_named(part.rstrip("."), bool(money)) or part for part in parts)
    if _PERCENT.fullmatch(spelled):
        return "%"
    return spelled if names_scale(spelled) else written


def unit_of_row(own: str, header: str) -> str:
    """A row's own unit replaces the header's. But a header's bare scale stands beside it."""
    own = spelled_unit(own)
    if own.casefold() in _NO_UNIT:
        return header
    takes_scale = _SCALE.fullmatch(header) and own != "%" and not names_scale(own)
    return f"{own} {header}" if takes_scale else own


def takes_unit(key: Any, scoring: dict[str, Any], written: str, question: str) -> bool:
    """Not if the key has a size of its own: `$4.2B`, `18%`, a year, or `30 days` among sums."""
    if not written or scoring["type"] != "numeric_tolerance":
        return False
    own = scoring.get("unit")
    if own == "%" or (own and _CURRENCY.search(written) and not _CURRENCY.match(own)):
        return False
    is_year = YEAR.fullmatch(as_text(key)) and Asked(question).wants_a_year
    return not (is_year or names_scale(bare_quantity(as_text(key), "")))


def count_percent(keys: list[Any]) -> bool:
    """Whether most of the bare numbers beside `%` are like 25, and so are no fractions."""
    sizes = [
        abs(min(found.values())) for key in keys if "%" not in str(key) and (found := readings(key))
    ]
    return sum(size > 1 for size in sizes) >= sum(0 < size < 1 for size in sizes)


def refuse_fraction(scoring: dict[str, Any], prompt: str) -> None:
    """A spreadsheet stores 62% as 0.62, and saves that if the cell loses its format."""
    value = scoring["answer"]
    if 0 < abs(value) < 1 and not has_small_percentages(prompt):
        raise ValueError(
            f"the answer {value} is in %, and could be {Decimal(repr(value)).scaleb(2):f}% or "
            f"{value}%. Write the % sign in the cell. If every answer is a number as it stands, "
            "give --scorer numeric_tolerance"
        )


def unit_columns(table: Profile, answer: str) -> list[str]:
    found = [name for name in table.free() if _is_unit(table, name)]
    order = list(table.samples)  # Before the answer, a currency may be part of the question.
    found += [
        n for n in table.free() if words(n) == ["currency"] and n in order[order.index(answer) :]
    ]
    keys = (key for cell in table.samples[answer] for key in split(cell))
    return found if found and any(is_quantity(as_text(key)) for key in keys) else []


def _is_unit(table: Profile, name: str) -> bool:
    """A `unit` can also be that of a course, such as `Unit 3`, and a `scale` that of a rating."""
    parts = words(name)
    if parts[-1:] == ["scale"]:
        return any(
            names_scale(spelled_unit(cell)) or "percent" in cell for cell in table.distinct(name)
        )
    named = parts[-1:] in (["unit"], ["units"], ["uom"]) or parts[:2] == ["unit", "of"]
    return named and not table.mostly(name, lambda cell: bool(_NUMBERED.search(as_text(cell))))


def with_unit(scoring: dict[str, Any], written: str, question: str) -> dict[str, Any]:
    """A `numeric_tolerance` rule for 4.2 as one for 4.2 `USD billions`."""
    scoring = dict(scoring)
    written, power = plain(written), 0
    if scale := scale_to_give(written, question):
        power = _POWERS[scale]
    elif (ten := _POWER_OF_TEN.match(written)) and "10^" not in plain(question):
        power = int(ten[1])
    if power:
        for name in ("answer", "tolerance"):
            value = Decimal(repr(scoring.get(name, 0))).scaleb(power)
            scoring[name] = int(value) if value == int(value) else float(value)
        if "decimals" in scoring:
            scoring["decimals"] -= power
    unit = _POWER_OF_TEN.sub("", _SCALE.sub("", written)).strip(" (),~")
    if unit.casefold() not in _NO_UNIT:
        scoring.setdefault("unit", unit)
    return scoring


def scale_to_give(written: str, question: str) -> str | None:
    """The scale that a reply must give. To "How many millions?", the key as it stands is right."""
    scale = _SCALE.search(written)
    if not scale or re.search(rf"(?i)\b(?:in|many) (?:\S+ )?{scale[1]}", question):
        return None
    return scale[1].lower()


def scaled(texts: list[str], written: str) -> list[str]:
    """Those of the texts that are numbers, each with the scale that is written beside them."""
    scale = _SCALE.search(written)
    return [f"{text} {scale[1].lower()}" for text in texts if scale and readings(text)]


def names_scale(text: str) -> bool:
    return bool(_SCALE.search(text))
