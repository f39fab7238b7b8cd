"""An answer cell that is a date, a time of day or a length of time."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any, Literal

from gitbench.importers.tables.shown import WEEKDAYS
from gitbench.scorers.reading.languages import DECIMAL_COMMA_LANGUAGE
from gitbench.scorers.reading.numbers.numerals import MONTHS
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

DateOrder = Literal["day first", "month first"]

_ASKS_WHEN = pattern(
    r"(?i)(?:^\W*|\b(?:by|since|until) )when(?:'s| (?:is|are|was|were|did|do|does|will|must|can))\b"
    r"|^\W*(?:wann|quand|cuándo|quando|wanneer)\b"
    r"|\b(?:what|which)(?:'s| is| was)?(?: (?!(?:at|on|by|before|after) )[\w'-]+){0,4}"
    r" (?:date|deadline|birthday|expiry)\b"
    r"|\b(?:what|which) day\b|\bdate\W*$"
    r"|(?:^|\b(?:give|state|tell me|provide) )(?:the )?(?:\w+ )?(?:date|deadline)\b"
)
_ASKS_THE_TIME = pattern(r"(?i)\bwhat time\b")
_ASKS_HOW_LONG = pattern(
    r"(?i)\bhow (?:long|much time|fast)\b|\b(?:duration|length|run ?time)\b"
    r"|\b(?:running|lap|finish(?:ing)?|winning|record|total|travel|flight) time\b"
)
_ASKS_FOR_A_NUMBER = pattern(r"(?i)\bhow (?:many|much)\b|serial|timestamp|epoch|unix|to date\b")
_SERIAL = pattern(r"[1-9]\d{4,12}(?:\.\d+)?")
_PART_OF_A_DAY = pattern(r"0\.\d+")
_DAY_ZERO = date(1899, 12, 30)
_AT_MIDNIGHT = pattern(r"([\d/.-]{8,10})[T ]0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:00)?")
_SLASHED = pattern(r"(\d\d?)/(\d\d?)/(\d{4}|\d\d)")
_NO_YEAR = pattern(r"(\d\d?)/(\d\d?)")
DAY_AND_MONTH = pattern(r"(0?[1-9]|[12]\d|3[01])\.(0?[1-9]|1[0-2])\.")
_SHORT_YEAR = pattern(r"(\d\d?)-([A-Za-z]{3})-(\d\d)")
_CLOCK = pattern(r"(?i)(\d\d?):([0-5]\d)(?::([0-5]\d))?(?: ?([ap])\.?m\.?)?")
_FOUR_FIGURE_TIME = pattern(r"(?:[01]\d|2[0-3])[0-5]\d")
_ON_THE_HOUR = pattern(r"(?i)\A(\d\d?)(?= ?[ap]\.?m)")
_HOURS_AND_MINUTES = pattern(r"(\d\d?) ?h(?:ou)?r?s?,? (?:and )?([0-5]?\d) ?m(?:in(?:ute)?s?)?")
_DAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|nes|ur)?(?:day)?"
_SPAN_OF_DAYS = pattern(rf"(?i)\b({_DAY})\.?(?: ?[-–] ?| to | through | thru )({_DAY})\b")


def refuse_serial(key: Any, prompt: str, only_numbers: bool) -> None:
    """A spreadsheet stores 1 March 2024 as 45352, and saves that if the cell loses its format."""
    text = str(key)
    if not (_SERIAL.fullmatch(text) or _PART_OF_A_DAY.fullmatch(text)):
        return
    question, days = question_of(prompt), float(text)
    asks = _ASKS_THE_TIME if days < 1 else _ASKS_WHEN
    if not asks.search(question) or _ASKS_FOR_A_NUMBER.search(question):
        return
    if days < 1:
        meant = "a spreadsheet's number for {}:{:02}".format(*divmod(round(days * 24 * 60), 60))
    elif days < 100_000:
        meant = f"a spreadsheet's serial number for {_DAY_ZERO + timedelta(days)}"
    else:
        meant = "a date that was saved as a number"
    scorer = "numeric_tolerance" if only_numbers else "short_answer"
    raise ValueError(
        f"the question asks when, and the answer {text} looks like {meant}. Write it as a date or "
        f"time. If it is a number, give --scorer {scorer}"
    )


def is_a_time_in_figures(key: str, prompt: str) -> bool:
    """As 1430 is, where the question asks what time."""
    return bool(_FOUR_FIGURE_TIME.fullmatch(key) and _ASKS_THE_TIME.search(question_of(prompt)))


def date_order(keys: Iterable[Any]) -> DateOrder | None:
    """The order that dates such as 25/11/2024 show, if they agree."""
    shown: set[DateOrder] = set()
    for key in keys:
        if isinstance(key, str) and (found := _SLASHED.match(key)):
            if int(found[1]) > 12:
                shown.add("day first")
            if int(found[2]) > 12:
                shown.add("month first")
    return shown.pop() if len(shown) == 1 else None


def date_wordings(key: str, prompt: str, column_order: DateOrder | None) -> list[str]:
    """The key and its other wordings, if it is a date or time that a scorer cannot read alone."""
    if at_midnight := _AT_MIDNIGHT.fullmatch(key):
        return date_wordings(at_midnight[1], prompt, column_order) or [at_midnight[1]]
    others = []
    if found := _SLASHED.fullmatch(key):
        others = _slashed_date(found, prompt, column_order)
    elif (found := _NO_YEAR.fullmatch(key)) and _ASKS_WHEN.search(question_of(prompt)):
        others = _day_of_year(found, _order_in(prompt) or column_order)
    elif (found := DAY_AND_MONTH.fullmatch(key)) and _ASKS_WHEN.search(question_of(prompt)):
        others = [f"{int(found[1])} {MONTHS[int(found[2]) - 1].title()}"]
    elif found := _SHORT_YEAR.fullmatch(key):
        months = [n for n, name in enumerate(MONTHS, 1) if name.startswith(found[2].lower())]
        others = _spelled(int(found[1]), months[0], found[3]) if months else []
    elif found := _CLOCK.fullmatch(_ON_THE_HOUR.sub(r"\1:00", key)):
        is_length = not found[4] and _ASKS_HOW_LONG.search(question_of(prompt))
        others = _lengths(found, prompt) if is_length else _times_of_day(found, prompt)
    elif is_a_time_in_figures(key, prompt):
        others = date_wordings(f"{key[:2]}:{key[2:]}", prompt, None)
    elif found := _HOURS_AND_MINUTES.fullmatch(key):
        others = _in_hours(int(found[1]), int(found[2]))
    elif found := re.fullmatch(r"(\d\d?)[.:](\d\d) Uhr", key):
        others = [f"{found[1]}:{found[2]}", f"{found[1]}.{found[2]}"]
    return list(dict.fromkeys([key, *others])) if others else []


def _slashed_date(found: re.Match[str], prompt: str, column_order: DateOrder | None) -> list[str]:
    key, year = found[0], found[3]
    first, second = int(found[1]), int(found[2])
    if not 1 <= min(first, second) <= 12 or max(first, second) > 31:
        return []
    if len(year) == 2 and not _ASKS_WHEN.search(question_of(prompt)):  # 3/4/5 can be a ratio.
        return []
    order = date_order([key]) or _order_in(prompt) or column_order
    if order == "month first":
        return _spelled(second, first, year)
    if order or first == second:
        return _spelled(first, second, year)
    if key in prompt:  # A reply can copy it.
        return []
    raise ValueError(
        f"the answer {key} could be in {MONTHS[first - 1].title()} or in "
        f"{MONTHS[second - 1].title()}, and no other date shows which. Write the month's name. "
        "To match the figures as they stand, give --scorer short_answer"
    )


def _day_of_year(found: re.Match[str], order: DateOrder | None) -> list[str]:
    """Nothing if 3/4 could be in either month, or for 24/7."""
    order = date_order([f"{found[0]}/00"]) or order
    day, month = map(int, found.groups() if order == "day first" else found.groups()[::-1])
    is_date = order and 1 <= day <= 31 and 1 <= month <= 12 and found[0] != "24/7"
    return [f"{day} {MONTHS[month - 1].title()}"] if is_date else []


def spans_of_days(key: str) -> list[str]:
    """Other wordings of a span of days, such as `Mon-Fri 9am-5pm`."""
    if not _SPAN_OF_DAYS.search(key):
        return []
    names = {day[:3].lower(): day for day in WEEKDAYS}
    days = _SPAN_OF_DAYS.sub(lambda m: "\0".join(names[d[:3].lower()] for d in m.groups()), key)
    spans = [days.replace("\0", joint) for joint in (" to ", " through ")]
    spans.append(spans[0].replace("Monday to Friday", "weekdays"))
    spans.append(_SPAN_OF_DAYS.sub(lambda m: f"{m[1][:3]} to {m[2][:3]}", key))
    return spans


def _order_in(prompt: str) -> DateOrder | None:
    lower = prompt.lower()
    if "mm/dd" in lower:
        return "month first"
    if "dd/mm" in lower or (DECIMAL_COMMA_LANGUAGE.search(lower) and " the " not in prompt):
        return "day first"
    return date_order(found[0] for found in _SLASHED.finditer(prompt))


def _spelled(day: int, month: int, year: str) -> list[str]:
    years = [year] if len(year) == 4 else [f"20{year}", f"19{year}"]
    return [f"{day} {MONTHS[month - 1].title()} {each}" for each in years]


def _lengths(clock: re.Match[str], prompt: str) -> list[str]:
    """1:30 is in hours or in minutes. If the prompt shows neither, no reply confuses the two."""
    large, small, seconds = int(clock[1]), int(clock[2]), int(clock[3] or 0)
    if seconds:
        return [_counted(hours=large, minutes=small, seconds=seconds)]
    in_hours = _in_hours(large, small)
    in_minutes = [_counted(minutes=large, seconds=small), _counted(seconds=large * 60 + small)]
    if clock[3] or re.search(r"(?i)\bhours?\b|\d ?[ap]\.?m\b", prompt):
        return in_hours
    return in_minutes if re.search(r"(?i)\bseconds\b", prompt) else in_hours + in_minutes


def _in_hours(hours: int, minutes: int) -> list[str]:
    forms = [_counted(hours=hours, minutes=minutes), _counted(minutes=hours * 60 + minutes)]
    if hours and minutes in (15, 30, 45):
        forms.append(f"{hours + minutes / 60} hours")
    return forms


def _counted(**amounts: int) -> str:
    parts = (f"{n} {unit[:-1] if n == 1 else unit}" for unit, n in amounts.items() if n)
    return " ".join(parts) or "0:00"


def _times_of_day(clock: re.Match[str], prompt: str) -> list[str]:
    """17:30 is 5:30 PM. A bare 13:45 may also be a ratio or a verse."""
    hour, minutes, half = int(clock[1]), clock[2], (clock[4] or "").upper()
    if re.search(r"(?i)\bratio\b", prompt):  # A spreadsheet turns 1:30 into 01:30:00 AM.
        return [f"{hour}:{int(minutes)}"] if clock[3] == "00" else []
    asks_when = re.search(r"(?i)\bwhen\b|\btime\b", prompt)
    if hour > 23 or int(clock[3] or 0) or not (half or asks_when):
        return []
    forms = [] if half == "P" or (half and hour == 12) else [f"{hour}:{minutes}"]
    if hour > 12:
        halves = "P"
    elif clock[1].startswith("0") or (clock[3] and hour < 12):  # As a 24-hour clock writes it.
        halves = half or "A"
    else:
        halves = half or "AP"
    hour = hour % 12 or 12
    for each in halves:
        forms.append(f"{hour}:{minutes} {each}M")
        if each == "P" and hour < 12:
            forms.append(f"{hour + 12}:{minutes}")
    return forms


def same_hour_after_noon(wordings: list[str]) -> dict[str, Any] | None:
    """A rule that finds 8:30 PM, where the key is 8:30 AM and the bare 8:30 would pass it."""
    for bare in wordings:
        if f"{bare} AM" in wordings and f"{bare} PM" not in wordings:
            return {"type": "regex", "pattern": rf"(?i)\b0?{bare}(?::00)?\W?p\.?m\b"}
    return None
