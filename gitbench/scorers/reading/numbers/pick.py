"""Which of a reply's numbers is its answer. Nothing here sees the expected answer."""

import re
from typing import NamedTuple

from gitbench.scorers.reading.emphasis import ends_and_emphasis
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.numbers.asked import Asked
from gitbench.scorers.reading.numbers.candidates import Numbers
from gitbench.scorers.reading.numbers.cues import likeliest
from gitbench.scorers.reading.numbers.money import SIGNS
from gitbench.scorers.reading.numbers.roles import Role
from gitbench.scorers.reading.numbers.topic import with_none_as_zero
from gitbench.scorers.reading.numbers.units import is_unit
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.result_labels import without_closing_asides
from gitbench.scorers.reading.stated import ANNOUNCED, BOXED, LABELLED, RESULT, statements

_HEAD, _TAIL = 300, 600
_LONGEST_SEARCH = 20_000
_LONGEST_UNIT = 48
_LONE_INTEGER = pattern(r"(?:[A-Za-z ,]+ (?:is|was)(?:: | ))?(?:\*\*(?=\d+\*\*))?(\d{1,30})\**\.?")
_ONE_OF_SEVERAL = pattern(r"(?: [a-z]{2,20}){1,2}(?:,| and|, and) \d+ [a-z]")
_MAY_BE_NONE = pattern("[Nn]o| any|free|waived")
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
            if statement.how == BOXED and asked.unit.terms:
                picked = _with_unit_after(statement.text, seen, asked) or picked
            return Picked(picked.number, statement.how, stated=True)
        if statement.how in (ANNOUNCED, RESULT) or _LETTER_OR_VERDICT.match(statement.text):
            continue
        # The working before "Answer: unknown" gives no answer, but what follows a label may.
        rest = seen.rpartition(statement.text)[2] if statement.how == LABELLED else ""
        return _pick(without_closing_asides(rest), asked)
    main = without_closing_asides(seen)
    return _pick(main, asked) or (_pick(seen, asked) if main != seen else None)


def _with_unit_after(box: str, seen: str, asked: Asked) -> Picked | None:
    """A model often boxes the figure alone, and writes its unit outside."""
    after = plain(seen.rpartition(box)[2][:_LONGEST_UNIT].partition("\n")[0].lstrip("$"))
    unit = re.split(r"[,;.] | \(| [\d=≈]", after, maxsplit=1)[0]
    return _pick(f"{plain(box)} {unit.strip()}", asked, whole=seen) if is_unit(unit) else None


def _pick(seen: str, asked: Asked, whole: str = "") -> Picked | None:
    """An answer opens a reply or closes it, so the middle is read only if neither end has one.

    `whole` is the reply, where `seen` is the answer that it states.
    """
    if _MAY_BE_NONE.search(seen, 0, _HEAD):
        seen = with_none_as_zero(seen, asked.question)
    working = whole.rpartition(seen)[0] if whole else ""
    reply = Numbers(ends_and_emphasis(seen, _HEAD, _TAIL), asked, working)
    if len(seen) > _HEAD + _TAIL and not _claims_near_the_end(reply):
        reply = Numbers(ends_and_emphasis(seen, _HEAD, _through_last_figures(seen)), asked, working)
    if len(reply.numbers) < 2:
        return Picked(reply.numbers[0], "the only number") if reply.numbers else None
    if whole and _leads(reply):
        return Picked(reply.numbers[0], "")
    return Picked(*likeliest(reply))


def _leads(stated: Numbers) -> bool:
    """A stated answer that begins with a number is that number, unless it is worked on.

    Of "12 hens and 18 cows", the question says which is meant.
    """
    number = stated.numbers[0]
    one_of_several = _ONE_OF_SEVERAL.match(stated.text, number.end()) or stated.asked.gives(number)
    if one_of_several and not stated.asked.counts(number):
        return False
    opens = not stated.text[: number.start()].strip(f"{SIGNS}~≈(' ")
    return opens and stated.roles[number] is Role.CLAIM


def _claims_near_the_end(reply: Numbers) -> bool:
    start = len(reply.text) - _TAIL
    return any(n.start() >= start and role is Role.CLAIM for n, role in reply.roles.items())


def _through_last_figures(seen: str) -> int:
    """The length of a tail that reaches back to the last number that is no list marker."""
    last = re.search(r"\d(?!\d?\s*\n)", seen[: -_LONGEST_SEARCH - 1 : -1])
    return min(last.start() + _TAIL if last else len(seen), _LONGEST_SEARCH)
