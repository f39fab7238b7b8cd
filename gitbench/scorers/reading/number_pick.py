"""Which of a reply's numbers is its answer. Nothing here sees the expected answer."""

import re
from typing import NamedTuple

from gitbench.scorers.reading.asked import Asked
from gitbench.scorers.reading.closing_line import without_closing_asides
from gitbench.scorers.reading.excerpts import ends_of
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.number_rules import RULES, first_claimed, leading
from gitbench.scorers.reading.number_topic import with_none_as_zero
from gitbench.scorers.reading.numerals import numbers_in
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.reply_numbers import Numbers
from gitbench.scorers.reading.stated import ANNOUNCED, CLOSING, LABELLED, statements

_HEAD, _TAIL = 300, 600
_LONGEST_SEARCH = 20_000
_LONE_INTEGER = pattern(r"(?:[A-Za-z ,]+ (?:is|was)(?:: | ))?(?:\*\*(?=\d+\*\*))?(\d{1,30})\**\.?")
_LETTER_OR_VERDICT = pattern(r"\W*(?:[A-Za-z]\W*$|[A-Z][.)]|(?i:yes|no)\W*$)")


class Picked(NamedTuple):
    """A match in lower-case plain text, and the rule that picked it."""

    number: re.Match[str]
    rule: str
    stated: bool = False


def lone_integer(seen: str) -> str | None:
    """The figures of a reply such as "The answer is 42.", which no rule could read another way."""
    lone = _LONE_INTEGER.fullmatch(seen) if len(seen) < _HEAD else None
    return lone[1] if lone and "loss" not in seen else None


def picked_number(seen: str, asked: Asked) -> Picked | None:
    """The number that the reply gives as its answer, if it holds any that it does not deny."""
    for statement in statements(seen, asked.prompt):
        if picked := _pick(statement.text, asked, whole=seen):
            return Picked(picked.number, statement.how, stated=True)
        if statement.how in (ANNOUNCED, CLOSING) or _LETTER_OR_VERDICT.match(statement.text):
            continue
        # The working before "Answer: unknown" gives no answer, but what follows a label may.
        rest = seen.rpartition(statement.text)[2] if statement.how == LABELLED else ""
        return _pick(without_closing_asides(rest), asked)
    main = without_closing_asides(seen)
    return _pick(main, asked) or (_pick(seen, asked) if main != seen else None)


def _pick(seen: str, asked: Asked, whole: str = "") -> Picked | None:
    """An answer opens a reply or closes it, so the middle is read only if neither end has one.

    `whole` is the reply, where `seen` is the answer that it states.
    """
    if "no" in (opening := seen[:_HEAD].lower()) or " any" in opening:
        seen = with_none_as_zero(seen, asked.question)
    reply = Numbers(ends_of(seen, _HEAD, _TAIL), asked)
    if len(seen) > _HEAD + _TAIL and not reply.claims_in_last(_TAIL):
        reply = Numbers(ends_of(seen, _HEAD, _through_last_figures(seen)), asked)
    if len(reply.numbers) < 2:
        return Picked(reply.numbers[0], "the only number") if reply.numbers else None
    if whole:
        if number := leading(reply):
            return Picked(number, "")
        reply.worked_out = _last_result(whole.rpartition(seen)[0])
    for pick, rule in RULES:
        if number := pick(reply):
            return Picked(number, rule)
    return Picked(first_claimed(reply), "the first one claimed")


def _last_result(working: str) -> str | None:
    _, equals, rest = working.rpartition("=")
    return next((n[0] for n in numbers_in(plain(rest[:60]).lower())), None) if equals else None


def _through_last_figures(seen: str) -> int:
    """The length of a tail that reaches back to the last number that is no list marker."""
    last = re.search(r"\d(?!\d?\s*\n)", seen[: -_LONGEST_SEARCH - 1 : -1])
    return min(last.start() + _TAIL if last else len(seen), _LONGEST_SEARCH)
