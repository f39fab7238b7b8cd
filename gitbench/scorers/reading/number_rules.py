"""The rules that pick one of several numbers."""

import re

from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.number_context import Role, is_asserted
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.reply_numbers import Found, Numbers
from gitbench.scorers.reading.restating import restated_share

_SUMS_UP = pattern(
    r"\W{0,3}(?:in total|altogether|overall|finally|(?:total|result)(?= ?[:=])"
    r"|that (?:leaves|makes|gives)|subtracting|adding|dividing|multiplying"
    r"|[^.\n]{1,60} (?:therefore|thus))\b"
)
_EXPLAINS = pattern(
    r"\b(?:because|here(?:'s| is) (?:how|why|the)|explanation|reasoning|to see|breakdown"
    r"|this (?:is|was|comes|follows|figure|value|information|can be)|check|verify|note)\b"
)
_ONE_OF_SEVERAL = pattern(r"(?: [a-z]{2,20}){1,2}(?:,| and|, and) \d+ [a-z]")
_UNIT_ONLY = pattern(r"(?: ?[a-z°/]{1,20}){0,2}[.!]?\s*")


def leading(reply: Numbers) -> re.Match[str] | None:
    """A stated answer that begins with a number is that number, unless it is worked on.

    Of "12 hens and 18 cows", the question says which is meant.
    """
    number, _, role = reply.found[0]
    if _ONE_OF_SEVERAL.match(reply.text, number.end()) and not reply.asked.counts(number):
        return None
    return (
        number
        if not reply.text[: number.start()].strip("$€£~≈( ") and role < Role.OPERAND
        else None
    )


def alone(reply: Numbers) -> re.Match[str] | None:
    """A first or last sentence that is only a number and its unit."""
    last = reply.sentence(len(reply.text.rstrip()) - 1)
    for item in (reply.found[0], reply.found[-1]):
        start, end = reply.bounds[item.sentence : item.sentence + 2]
        if (
            item.sentence in (0, last)
            and not (item.role is Role.LABEL and item.number[0] == "1")
            and not reply.text[start : item.number.start()].strip("$€£~ ")
            and _UNIT_ONLY.fullmatch(reply.text, item.number.end(), end)
        ):
            return item.number
    return None


def in_bold(reply: Numbers) -> re.Match[str] | None:
    """In a worked solution the steps are often bold too, and the answer comes last."""
    bold = [
        item
        for start, end in reply.reading.bold
        for item in reply.found[reply.index(start) : reply.index(end)]
        if item.role <= max(reply.likely[0].role, Role.SETTING)
    ]
    if not bold:
        return None
    if bold[0].sentence == 0 and not reply.calculates(0, reply.bounds[1]):
        opening = [item for item in bold if item.sentence == 0]
        if not reply.calculates(0) or _restates(reply, 0) > 0.3:
            return reply.result_among(opening)
    if reply.calculates(reply.bounds[bold[-1].sentence + 1]) and bold[-1] != reply.likely[-1]:
        return None  # The working goes on.
    return reply.result_among([item for item in bold if item.sentence == bold[-1].sentence])


def explained(reply: Numbers) -> re.Match[str] | None:
    """An opening claim that the reply goes on to justify or work out."""
    sentence = reply.likely[0].sentence
    first, ends = reply.result_of(sentence), reply.bounds[sentence + 1]
    why = _EXPLAINS.search(reply.text, first.end(), ends + 30)
    if sentence > 1 or reply.calculates(0, why.start() if why else ends):
        return None
    if reply.last_result(len(reply.text)) == first[0]:
        return first
    return first if why and (why.start() < ends or not _conclusion(reply)) else None


def concluded(reply: Numbers) -> re.Match[str] | None:
    conclusion = _conclusion(reply)
    return reply.result_of(conclusion.sentence) if conclusion else None


def named(reply: Numbers) -> re.Match[str] | None:
    """The number that the question's own words lead up to, unless it is then worked on."""
    shares = {
        item.number: reply.asked.named_by(_lead_in(reply, item)) for item in reply.likely[-12:]
    }
    best = max(shares, key=shares.__getitem__)
    rival = max((shares[other] for other in shares if other[0] != best[0]), default=1)
    worked = reply.calculates(0) or len(reply.asked.given) > 1
    if shares[best] < (max(rival + 0.25, 0.5) if worked else rival + 0.25):
        return None
    sentence = reply.sentence(best.start())
    if reply.calculates(best.end()) and (sentence or reply.calculates(0, reply.bounds[1])):
        return None
    later = reply.found[reply.index(best.end()) :]
    if any(item.role is Role.OPERAND and item.number[0] == best[0] for item in later):
        return None
    counted = reply.result_of(sentence)
    if reply.totals(best, counted):
        return counted
    return counted if reply.asked.counts(counted) and not reply.asked.counts(best) else best


def _lead_in(reply: Numbers, item: Found) -> str:
    """Its sentence up to it, or only its own clause if another number comes before that."""
    start, end = reply.bounds[item.sentence], item.number.start()
    at = reply.index(end)
    earlier = (
        other for other in reversed(reply.found[max(at - 4, 0) : at]) if other.role < Role.LABEL
    )
    before = next(earlier, None)
    if not before or before.sentence != item.sentence:
        return reply.text[start:end]
    return reply.text[before.number.end() : end].rpartition(", ")[2].rpartition(" and ")[2]


def last_worked_out(reply: Numbers) -> re.Match[str] | None:
    """A problem that is worked out ends with its result."""
    first = reply.likely[0].number
    looked_up = first[0] in reply.asked.prompt and is_asserted(first)
    if reply.calculates(0) or (len(reply.asked.given) > 1 and not looked_up):
        return reply.result_of(reply.likely[-1].sentence)
    return None


def first_claimed(reply: Numbers) -> re.Match[str]:
    return reply.result_of(reply.likely[0].sentence)


def _conclusion(reply: Numbers) -> Found | None:
    for item in reversed(reply.likely):
        start = reply.bounds[item.sentence]
        if CONCLUDES.match(reply.text, start) or _SUMS_UP.match(reply.text, start):
            return None if reply.calculates(reply.bounds[item.sentence + 1]) else item
    return None


def _restates(reply: Numbers, sentence: int) -> float:
    start, end = reply.bounds[sentence : sentence + 2]
    return restated_share(reply.text[start:end], reply.asked.topic)


RULES = (
    (alone, "stands alone"),
    (in_bold, "in bold"),
    (explained, "stated before its explanation"),
    (concluded, "the conclusion"),
    (named, "follows the question's words"),
    (last_worked_out, "the last result"),
)
"""In order, each with the reason that a score gives."""
