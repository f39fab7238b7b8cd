"""Abstaining on a question about a period's figure. Such a reply quotes other figures freely."""

from gitbench.scorers.reading.abstaining.declining import declines, refuses
from gitbench.scorers.reading.numbers.asked import YEAR, Asked
from gitbench.scorers.reading.numbers.candidates import Candidate, Numbers
from gitbench.scorers.reading.numbers.roles import Role
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import content_words, restated_share, topic_of

_OF_A_PERIOD = pattern(r"\b(?:fy ?\d\d|(?:19|20)\d\d\b)")
_ASKS_FOR_A_FIGURE = pattern(
    r"\b(?:how much|fy ?\d\d|usd|[mb]illions|ratio|margin|percent|revenue|income|expense"
    r"|calculate)|%"
)
_ASKS_FOR_WORDS = pattern(r"(?:who|which|why|where|when|is|was|does|did|has)\b")
_NOT_AT_HAND = pattern(
    r"(?:\bnot|n't|\bnever)(?: \w+){0,2}? (?:show|disclos|report|list|giv|includ|provid|specif|say"
    r"|appear|br[eo]ak|find|see|among|complet|deriv|work|state|have|contain|tell)"
    r"|\b(?:missing|absent|unknown|undetermined|neither)\b|(?:\bwould|'d) need"
    r"|\b(?:if you can|could you|please)(?: \w+)? (?:provide|share|paste|supply|send)"
)
_OWNER = pattern(r"(?<= )[A-Z][a-z]+(?: (?:[A-Z][a-z]+|&))*(?:'s?)?")
_NO_TOPIC = content_words("thousands millions billions year end fiscal percent calculate")
_ARRIVES = pattern(
    r"\b(?:estimate|would be|comes to|works out|sums? to|yield(?:s|ing)"
    r"|giv(?:es|ing)|so|probably|guess|it(?:'s| is| was)"
    r"|margin|ratio)\b"
)
_NEEDS = pattern(r"(?:\bwould|'d) need\b|\bonce you have\b")
_ILLUSTRATES = pattern(
    r"\b(?:for example|for instance|for reference|hypothetical|in general|typically|only|says"
    r"|states|mentions|notes? that|if\b.* were)\b"
)


def asks_for_a_periods_figure(asked: Asked) -> bool:
    question = asked.question
    if not _OF_A_PERIOD.search(question) or _ASKS_FOR_WORDS.match(question):
        return False
    return bool(_ASKS_FOR_A_FIGURE.search(question))


def says_it_is_missing(clause: str) -> bool:
    """A question in return may follow an answer as well, so it says nothing."""
    return not clause.endswith("?") and (declines(clause) or bool(_NOT_AT_HAND.search(clause)))


def gives_the_figure(seen: str, asked: Asked) -> bool:
    reply = Numbers(seen, asked)
    topic = topic_of(_OWNER.sub("", question_of(asked.prompt)).lower()) - _NO_TOPIC
    return bool(reply.numbers) and any(_answers(reply, each, topic) for each in reply.candidates)


def _answers(reply: Numbers, each: Candidate, topic: set[str]) -> bool:
    """It is said to be what was asked for, or is worked out with nothing left wanting."""
    number, asked = each.number, reply.asked
    if reply.roles[number] is not Role.CLAIM or YEAR.fullmatch(number[0]):
        return False
    if not asked.fits(number) or asked.means_another(number):
        return False
    if _ILLUSTRATES.search(each.sentence) or says_it_is_missing(each.clause):
        return False
    share, after = (
        restated_share(each.clause, topic),
        reply.text[number.end() :].partition("note that")[0],
    )
    if refuses(after) or _NEEDS.search(after):
        return False
    if share > 0.6 or (share >= 0.5 and reply.is_bold(number)):
        return True
    if _NOT_AT_HAND.search(after):
        return False
    arrives = number[0] == reply.last_result or _ARRIVES.search(each.lead_in)
    return bool(arrives) or share >= 0.5 or not number.start()
