"""What the question says about which of a reply's numbers it means."""

import re

from gitbench.scorers.reading.excerpts import first_sentence
from gitbench.scorers.reading.markup import DIGIT
from gitbench.scorers.reading.numbers.money import SIGN
from gitbench.scorers.reading.numbers.numerals import MONTHS
from gitbench.scorers.reading.numbers.pairing import paired_year
from gitbench.scorers.reading.patterns import pattern

_MONTH = "|".join(month for month in MONTHS if month != "may")
_PERIOD = rf"(?<![\d$,.])(?:(?:19|20|(?<=fy))\d\d|q[1-4]|{_MONTH})\b"
_PERIODS = pattern(_PERIOD)
_IN_PERIOD = rf"(?:fy ?|fiscal |the year )?((?:{_PERIOD} ?){{1,2}})"
_PERIOD_AFTER = pattern(rf"(?: [a-z]{{1,12}}){{0,2}}? (?:in |for |during |\(){_IN_PERIOD}")
_PERIOD_BEFORE = pattern(
    rf"(?:\A|[.,;|\n-] ?|\b(?:and|but|while) )(?:in |for |the )?{_IN_PERIOD}"
    rf"[,:]?[a-z' |]{{0,30}}{SIGN}?\Z"
)
_CHANGE = r"\b(?:gr[eo]w(?:th)?|(?:in|de)creased?|changed?|r[io]se|f[ae]ll|declined?|drop(?:ped)?)"
_ASKS_CHANGE = pattern(rf"{_CHANGE}\b(?! to\b)|\bdifference\b")
_CHANGED_BY = pattern(rf"(?:{_CHANGE}|expanded|improved) (?:by )?{SIGN}?\Z")
_TO_A_FIGURE = pattern(rf"(?: bps| points)?,? (?:to|reaching) {SIGN}?\d")
_FROM_A_LEVEL = pattern(rf"\bfrom (?:{SIGN}?\d.* to )?(?<!comes to ){SIGN}?\Z")
_WAS = pattern(rf"\b(?:was|were|and) {SIGN}?\Z")
_STARTS = r"\b(?:beg[aiu]n|start(?:ed)?|born|founded|broke out|opened)\b"
_ENDS = r"\b(?:end(?:ed)?|finish(?:ed)?|completed?|died?|closed?|concluded?)\b"
_JUST_BEFORE = r"[a-z ]{0,16}(?:\d\d?,? (?:[a-z]+ )?)?\Z"
_NONE = pattern(
    r"(?i)\bnone(?=\W*\Z|[.,!*])"
    r"|(?:\bno|(?:\bnot|n['’]t) (?:have |contain )?any)(?= (\w+)(?: (\w+))?)"
)
_ASKS_A_PRICE = pattern(r"\b(?:how much|cost|fee|price|charge)\b")
_FREE = pattern(
    r" (?:is|are) \**(?:free|waived)\b(?!\** (?:for|if|on orders|over|only|with|when|to))"
)
_COUNTED = pattern(r"\bhow many (\w+(?: \w+)?)")


def counted_things(question: str) -> set[str]:
    """What a lower-case "how many" counts, in the singular."""
    counted = _COUNTED.search(question)
    named = counted[1].split() if counted else []
    return {word.removesuffix("s") for word in named if len(word) > 3}


def with_none_as_zero(seen: str, question: str) -> str:
    """A first sentence that says "no moons", "None." or "is free" gives 0 of what is asked for."""
    if _ASKS_A_PRICE.search(question) and (free := _FREE.search(first_sentence(seen))):
        has_figures = DIGIT.search(first_sentence(seen))
        return seen if has_figures else f"{seen[: free.start()]} is $0."
    if "how many" not in question:
        return seen
    things = counted_things(question) - {"doe", "have", "were", "will"}
    for none in _NONE.finditer(first_sentence(seen)):
        following = {word.lower().removesuffix("s") for word in none.groups("")}
        if (none[1] is None or following & things) and not DIGIT.search(seen, 0, none.start()):
            return f"{seen[: none.start()]} 0{seen[none.end() :]}".lstrip()
    return seen


def periods_in(question: str) -> set[str]:
    """FY23 is 2023."""
    return {
        f"20{each}" if len(each) == 2 and each.isdigit() else each
        for each in _PERIODS.findall(question)
    }


def asks_change(question: str) -> bool:
    return bool(_ASKS_CHANGE.search(question))


def is_a_level(number: re.Match[str]) -> bool:
    """Whether it is what something changed from or to, and so not the change."""
    text, (start, end) = number.string, number.span()
    if _FROM_A_LEVEL.search(text, max(start - 60, 0), start):
        return True
    return bool(_PERIOD_AFTER.match(text, end) and _WAS.search(text, max(start - 7, 0), start))


def of_another_time(number: re.Match[str], asked: set[str], is_an_average: bool) -> bool:
    """Whether the question is about 2023, and this is 2022's figure or the change since then.

    An average over several years is no one year's figure.
    """
    text, (start, end) = number.string, number.span()
    if "=" not in text and "fy" not in text and not any(period in text for period in asked):
        return False
    if _CHANGED_BY.search(text, max(start - 24, 0), start) and _TO_A_FIGURE.match(text, end):
        return True
    if paired := paired_year(number):
        return asked.isdisjoint(periods_in(paired))
    if is_an_average:
        return bool(_PERIOD_AFTER.match(text, end))
    dated = _PERIOD_AFTER.match(text, end) or _PERIOD_BEFORE.search(text, max(start - 56, 0), start)
    if not dated:
        return False
    given = periods_in(dated[0])
    return not (given <= asked or asked <= given)


def of_the_other_end(year: re.Match[str], question: str) -> bool:
    """Whether it is when something began, and the question is when it ended, or the reverse."""
    starts, ends = re.search(_STARTS, question), re.search(_ENDS, question)
    if bool(starts) == bool(ends):
        return False
    before = year.string[max(year.start() - 40, 0) : year.start()]
    if ends and before.endswith("from "):
        return True
    return bool(re.search((_STARTS if ends else _ENDS) + _JUST_BEFORE, before))
