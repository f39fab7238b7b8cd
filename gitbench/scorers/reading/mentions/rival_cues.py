"""How plainly a sentence without the key answers the question."""

from collections.abc import Callable
from itertools import pairwise

from gitbench.scorers.reading.abstaining.declining import declines
from gitbench.scorers.reading.markup import DIGIT
from gitbench.scorers.reading.mentions.clauses import leads_up
from gitbench.scorers.reading.mentions.prose import Prose, Sentence
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import content_words, root
from gitbench.scorers.reading.result_labels import COURTESY

_SPEAKS_OF_IT = pattern(
    r"(?:It|That|This|These)(?: \w+){0,2}?(?: is|'s| was| would be| points? to| suggests?) "
    r"|It \w+s |(?:[^,]{1,60}, )?[Yy]our?\b(?! are referring)"
)
_WORD = pattern(r"\w+")
_NAME = pattern(r"\b[A-Z][\w'-]*+")
_ONLY_A_NAME = pattern(r"(?!Yes\W?\Z)(?:[A-ZÀ-Þ][\w'-]*+ ?){1,4}[.!]?")
_SHORT_NAME = pattern(r"\b(?:[A-Z]{2}|[A-Za-z]?\d\w*|[A-Z](?=\W*\Z))\b")
_SETTING = pattern(r"\b(?:in|at|near|on) (?:the )?(?:\d+ )?(?:[A-Z][\w'-]*+,? ?)+")
_ASKS_WHO = pattern(r"\bwhom?\b")
_ASKED_NOUN = pattern(r"\b(?:which|what) ((?:(?!is |are |was |do|did )[\w-]+ ){1,3})")
_PRESENTED = pattern(
    r"(?:\b(?:is|was|are|were|be|by|called|to)|'s) (?:the |an? )?((?:[\w'-]+ ){0,2}[\w'-]+)\W*\Z"
)
_DEFINED = pattern(r"(.{1,60}?) (?:is|was|are|were) (?:an?|one of) ")


def _has_bold(reply: Prose, each: Sentence) -> bool:
    """Bold that only repeats the question is no answer."""
    phrases = [each.text[start:end] for start, end in each.bold if start < each.main_span[1]]
    return any(_is_new(reply, phrase) for phrase in phrases)


def _answers_directly(reply: Prose, each: Sentence) -> bool:
    return each is reply.sentences[0] and bool(_SPEAKS_OF_IT.match(each.main))


def _is_only_a_name(reply: Prose, each: Sentence) -> bool:
    is_bare = each is reply.sentences[0] and _ONLY_A_NAME.fullmatch(each.main)
    return bool(is_bare) and not COURTESY.search(each.lower)


def _says_little_else(reply: Prose, each: Sentence) -> bool:
    return len(reply.new_words(each.main)) <= 3 and _is_new(reply, each.main)


def _names_a_sibling(reply: Prose, each: Sentence) -> bool:
    """As "transport layer" is of "network layer", or of the answer to "Which layer"."""
    noun = _ASKED_NOUN.search(reply.question)
    kinds = reply.key_words | content_words(noun[1] if noun else "")
    pairs = pairwise(_WORD.findall(each.main))
    return any(root(word.lower()) in kinds and _is_new(reply, before) for before, word in pairs)


def _offers_nothing_of_the_kind(reply: Prose, each: Sentence) -> bool:
    """No figure where the key is one, no name where it is a name, or no new word at all."""
    if reply.answers_mostly_have(DIGIT):
        return not DIGIT.search(each.main)
    if not reply.wants_a_name:
        return not _is_new(reply, each.main)
    offered = _SETTING.sub("", each.main) if _ASKS_WHO.search(reply.question) else each.main
    return not _is_new(reply, " ".join(_NAME.findall(offered)))


def _leads_up(reply: Prose, each: Sentence) -> bool:
    return leads_up(each.main, reply.question)


def _defines_the_subject(reply: Prose, each: Sentence) -> bool:
    """As "Machu Picchu is an Inca citadel" does, for "Where is Machu Picchu?"."""
    subject = _DEFINED.match(each.lower)
    words = content_words(subject[1] if subject else "")
    return bool(words) and words <= reply.asked


def _may_reword_the_key(reply: Prose, each: Sentence) -> bool:
    return any(answer.count(" ") > 4 for answer in reply.answers)


def _comes_first(reply: Prose, each: Sentence) -> bool:
    return each is reply.sentences[0]


def _declines(reply: Prose, each: Sentence) -> bool:
    return declines(each.lower)


def _names_a_candidate(reply: Prose, each: Sentence) -> bool:
    """A name that the prompt's passage has, and its question has not."""
    names = [name for name in _NAME.findall(each.main) if reply.has_as_a_name(name)]
    return _is_new(reply, " ".join(names))


def _presents_something(reply: Prose, each: Sentence) -> bool:
    presented = _PRESENTED.search(each.main)
    return presented is not None and _is_new(reply, presented[1])


def _is_new(reply: Prose, text: str) -> bool:
    """The II of "Type II" is too short for a word, and still tells it from Type I."""
    if reply.new_words(text):
        return True
    short = {name.lower() for name in _SHORT_NAME.findall(text)}
    known = f"{reply.question} {' '.join(reply.answers).lower()}" if short else ""
    return not short.issubset(_WORD.findall(known))


RIVAL_WEIGHTS: dict[Callable[[Prose, Sentence], int], int] = {
    Prose.quarters_of_the_question: 2,
    _has_bold: 8,
    _answers_directly: 6,
    _is_only_a_name: 6,
    _says_little_else: 8,
    _names_a_sibling: 5,
    _offers_nothing_of_the_kind: -11,
    _leads_up: -16,
    _defines_the_subject: -10,
    _may_reword_the_key: -11,
    _comes_first: 6,
    _declines: 9,
    _names_a_candidate: 7,
    _presents_something: 5,
}
