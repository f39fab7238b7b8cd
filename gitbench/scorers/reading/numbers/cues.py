"""The cues that tell which of several numbers is the answer. The one with most weight is."""

import re
from collections.abc import Callable
from typing import NamedTuple

from gitbench.scorers.reading.emphasis import NOT_PROSE
from gitbench.scorers.reading.languages import CONCLUDES, LETTER, WORD_END, any_of, words
from gitbench.scorers.reading.numbers.candidates import Candidate, Numbers
from gitbench.scorers.reading.numbers.money import SIGN, SIGNS
from gitbench.scorers.reading.numbers.roles import Role, is_asserted, is_bracketed_amount
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import content_words, restated_share
from gitbench.scorers.reading.result_labels import ASIDE

_SUMS_UP = pattern(
    r"\W{0,3}(?:in total|altogether|together|overall|finally|(?:total|result)(?= ?[:=])"
    r"|that (?:leaves|makes|gives|works out|comes to)|subtracting|adding|dividing|multiplying"
    r"|[^.\n]{1,60} (?:therefore|thus))\b"
)
_TOTALS = pattern(r"(?:for|(?:which )?(?:bring|mak|giv)\w+) (?:the|your|a) total\b")
_VERB = pattern("(?:is|was|were) ")
_REMARKS = pattern(
    r"\W{0,3}(?:this|that|if|imagine|suppose|do not|don't|for (?:comparison|context|reference)"
    r"|the (?:prior|previous) year|an? [a-z ]{3,30} (?:below|above|under|over|\w+er than))\b"
)
_BECAUSE = pattern(rf"(?<![{LETTER}]){any_of(words('because'))}{WORD_END}|, or |, i\.e\.")
_AT = pattern(r" ?[^\s\d]{0,6} at ")
"""As in "The pH is 2.87 at 25 °C"."""
_COMPARES = pattern(
    r"\b(?:compared|from|versus|vs|than|against|if|originally|initially|again)\b"
    r"|\A(?:while|although|whereas|below|above) "
    rf"|\b(?:the|per|each|every|after|given|all|out of|for up to|above|below|remaining) {SIGN}?\Z"
)
_ENDS_ITS_LINE = pattern(r"(?: [a-z]{1,12})?\.?\n\n")
_MARGIN = pattern(r"(?: [a-z]+)? (?:more|less|[a-z]{2,9}er) than\b")
_ASKS_MARGIN = pattern(
    r"\b(?:than|difference|by how|change|compared?"
    r"|how (?:much|many) (?:\w+ )?(?:more|less|\w+er))\b"
)
_SPEAKS_OF_IT = pattern(r"(?:[^,]{1,60}, )?(?:it|that|your?|they|there)\b")
_SAYS_LITTLE = content_words("about approximately roughly around therefore thus hence while")


def _is_bold(reply: Numbers, each: Candidate) -> bool:
    return reply.is_bold(each.number)


def _stands_alone(reply: Numbers, each: Candidate) -> bool:
    """On the first line, above the working."""
    return (
        not each.lead_in.strip(SIGNS)
        and not each.sentence_span[0]
        and bool(_ENDS_ITS_LINE.match(reply.text, each.number.end()))
    )


def _is_in_a_list(reply: Numbers, each: Candidate) -> bool:
    return bool(NOT_PROSE.match(reply.text, reply.text.rfind("\n", 0, each.number.start()) + 1))


def _is_in_a_conclusion(reply: Numbers, each: Candidate) -> bool:
    return bool(CONCLUDES.match(each.sentence) or _SUMS_UP.match(each.sentence))


def _follows_so(reply: Numbers, each: Candidate) -> bool:
    return bool(CONCLUDES.match(each.clause) or _TOTALS.match(each.clause))


def _is_the_last_result(reply: Numbers, each: Candidate) -> bool:
    return each.number[0] == reply.last_result


def _is_named_best(reply: Numbers, each: Candidate) -> bool:
    return 0 < each.named == reply.most_named


def _quarters_of_the_question(reply: Numbers, each: Candidate) -> int:
    return round(4 * restated_share(each.sentence, reply.asked.topic))


def _has_only_the_questions_words(reply: Numbers, each: Candidate) -> bool:
    said = content_words(f"{each.lead_in} {each.rest}") - _SAYS_LITTLE
    return bool(said) and said <= reply.asked.topic


def _counts_what_is_asked(reply: Numbers, each: Candidate) -> bool:
    return reply.asked.counts(each.number)


def _is_asserted(reply: Numbers, each: Candidate) -> bool:
    return is_asserted(each.number)


def _ends_the_working(reply: Numbers, each: Candidate) -> bool:
    return reply.is_worked and each is reply.last_claim


def _answers_directly(reply: Numbers, each: Candidate) -> bool:
    """A reply that opens with "It is $5" need not repeat the question."""
    is_first = each is reply.candidates[0] and not each.sentence_span[0]
    return is_first and bool(_SPEAKS_OF_IT.match(each.sentence))


def _is_given(reply: Numbers, each: Candidate) -> bool:
    """By the question, or as an ordinary word."""
    if each.number[0] in ("one", "half", "once", "twice"):
        return not is_asserted(each.number)
    return reply.asked.gives(each.number) and not (
        is_asserted(each.number) or _is_bold(reply, each)
    )


def _is_of_another_kind(reply: Numbers, each: Candidate) -> bool:
    return not reply.asked.fits(each.number) or reply.asked.means_another(each.number)


def _is_in_brackets(reply: Numbers, each: Candidate) -> bool:
    if each.rest.endswith(", ") and _VERB.match(reply.text, each.number.end() + len(each.rest)):
        return True  # Between commas.
    before = reply.text[each.sentence_span[0] : each.number.start()]
    return before.rfind("(") > before.rfind(")") and not is_bracketed_amount(each.number)


def _is_compared(reply: Numbers, each: Candidate) -> bool:
    if _MARGIN.match(each.rest) and not _ASKS_MARGIN.search(reply.asked.question):
        return True
    return bool(_COMPARES.search(each.lead_in))


def _is_in_a_remark(reply: Numbers, each: Candidate) -> bool:
    if not each.sentence_span[0] or _SUMS_UP.match(each.sentence):
        return False
    return bool(ASIDE.match(each.sentence) or _REMARKS.match(each.sentence))


def _is_a_reason(reply: Numbers, each: Candidate) -> bool:
    start = each.sentence_span[0]
    first = next(other for other in reply.candidates if other.number.start() >= start)
    text, after, before = reply.text, first.number.end(), each.number.start()
    is_a_condition = is_asserted(first.number) and _AT.fullmatch(text, after, before)
    is_a_part = ": " in text[after:before] and not reply.asked.gives(first.number)
    return bool(is_a_condition or is_a_part or _BECAUSE.search(text, after, before))


def _is_inside_an_equation(reply: Numbers, each: Candidate) -> bool:
    return each.lead_in.rstrip(f" {SIGNS}").endswith(("=", "≈"))


def _is_worked_on(reply: Numbers, each: Candidate) -> bool:
    later = reply.numbers[reply.numbers.index(each.number) :]
    return any(n[0] == each.number[0] and reply.roles[n] is Role.OPERAND for n in later)


class Cue(NamedTuple):
    holds: Callable[[Numbers, Candidate], int]
    weight: int
    reason: str = ""


FOR = (
    Cue(_is_bold, 14, "in bold"),
    Cue(_stands_alone, 14, "opens the reply"),
    Cue(_is_in_a_conclusion, 12, "the conclusion"),
    Cue(_follows_so, 6, "the conclusion"),
    Cue(_is_the_last_result, 8, "the last result"),
    Cue(_ends_the_working, 6, "the last result"),
    Cue(_is_named_best, 5, "follows the question's words"),
    Cue(_has_only_the_questions_words, 6, "follows the question's words"),
    Cue(_quarters_of_the_question, 2, "follows the question's words"),
    Cue(_counts_what_is_asked, 5, "counts what the question asks for"),
    Cue(_answers_directly, 7, "opens the reply"),
    Cue(_is_asserted, 3, "the one asserted"),
)
"""The first that holds gives the reason."""
AGAINST = (
    Cue(_is_given, -5),
    Cue(_is_of_another_kind, -19),
    Cue(_is_in_brackets, -14),
    Cue(_is_compared, -8),
    Cue(_is_in_a_remark, -21),
    Cue(_is_a_reason, -10),
    Cue(_is_inside_an_equation, -9),
    Cue(_is_worked_on, -9),
    Cue(_is_in_a_list, -10),
)
"""The weights of both are a rounded logistic fit to the benchmarks' tuning rows and the tests."""


def likeliest(reply: Numbers) -> tuple[re.Match[str], str]:
    """The number and the reason for it. Of two with equal weight, it is the first."""
    best, *others = reply.candidates
    if others:
        best = _heaviest(reply)
    reasons = (cue.reason for cue in FOR if cue.holds(reply, best))
    return best.number, next(reasons, "the likeliest number")


def _heaviest(reply: Numbers) -> Candidate:
    """What speaks against a number is weighed only while it could still win."""

    def weigh(cues: tuple[Cue, ...], each: Candidate) -> int:
        return sum([cue.weight * cue.holds(reply, each) for cue in cues])

    gains = [weigh(FOR, each) for each in reply.candidates]
    totals: dict[int, int] = {}
    for index in sorted(range(len(gains)), key=lambda index: -gains[index]):
        if totals and gains[index] < max(totals.values()):
            break
        totals[index] = gains[index] + weigh(AGAINST, reply.candidates[index])
    return reply.candidates[max(sorted(totals), key=totals.__getitem__)]
