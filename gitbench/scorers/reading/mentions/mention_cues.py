"""How plainly a mention of the key puts it forward as the answer."""

import re
from collections.abc import Callable

from gitbench.scorers.reading.languages import LETTER, WORD_END, any_of, words
from gitbench.scorers.reading.mentions.prose import Mention, Prose
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.plurals import asks_for_several

_THEN_THE_KEY = r" (?:the |an? )?[\"']?\Z"
_PRESENTS = pattern(
    r"(?:(?:\b(?:is|was|are|were|be|been)|'s)(?: \w+ly)?(?: \w+e[dn])?(?: (?:by|in|at|from))?"
    rf"|\A(?:it|this) \w+(?: place)? in|(?:\S+ ){{3}}\S+:){_THEN_THE_KEY}"
)
_RENAMES = pattern(
    r"(?:\b(?:known(?: \w+){0,2}|refer\w* to(?: it)?|published|wrote) as"
    r"|\b(?:call(?:ed|s)?(?: this| it)?|named?,?|namely|aka|(?:specifically|precisely),?"
    r"|(?:now|today)(?:,? it is|,? it's)?"
    rf"|(?:name|part|type|kind|summit) of|(?:stands|short) for|is an? \w+ in)|, or){_THEN_THE_KEY}"
)
_BESIDE = pattern(
    r"\b(than|above|below|after|before|between|behind|under|near|nearby|beside|alongside|past"
    r"|unlike|like|(?:along|together|compared) with|such as|ahead of|next to|against|over"
    r"|(?:followed|preceded|inspired|influenced) by|overt\w+|surpass\w*"
    r"|neighbou?r\w*|beat\w*|defeat\w*|replac\w+|succeed\w*|(?:north|south|east|west)\w* of)"
    + _THEN_THE_KEY
)
_PREPOSITION = pattern(rf"\b(?:from|with|to|into|of|for|as){_THEN_THE_KEY}")
_SETS_APART = pattern(
    r"\b(?:contrast|unlike|whereas|while|meanwhile|other|another|also|second|third|next|later|then"
    r"|earlier|previous(?:ly)?|former(?:ly)?|differs?|different|separate|opposite|related|similar"
    r"|confused?|compar\w+|once|some|too|may|only|if|would|remain\w*|rest|behind)\b"
)
_SETS_APART_ABROAD = pattern(rf"(?<![{LETTER}]){any_of(words('sets_apart'))}{WORD_END}")
_JOINED_BEFORE = pattern(rf"(?:\w (?:and|or|und|et|y|e|и)|\w, \w+(?: \w+)?,){_THEN_THE_KEY}")
_JOINED_AFTER = pattern(
    r" (?:and|or) (?:\S+ ){0,2}\w+[.,;!]|, (?:the )?\w+(?: \w+)?(?:,| and| or) "
)
_ENDS_A_CLAUSE = pattern(r"[\"']?(?:[.,;!]| \(|\Z)")
_NEGATES = pattern(r"(?:[\w' ]{0,30})(?:\bnot\b|n't|\bnever\b|\bno\b|\bcannot\b)")
_LIMITS = pattern(r"[\w' ]{0,30}\b(?:only|instead|for|when|if|unless)\b")


def _is_bold(reply: Prose, each: Mention) -> bool:
    return any(start < each.end and each.start < end for start, end in each.sentence.bold)


def _quarters_of_the_question(reply: Prose, each: Mention) -> int:
    return reply.quarters_of_the_question(each.sentence)


def _is_presented(reply: Prose, each: Mention) -> bool:
    return bool(_PRESENTS.search(each.before)) and not _is_beside_something(reply, each)


def _is_another_name(reply: Prose, each: Mention) -> bool:
    """For the same thing, or for a wider or narrower one."""
    is_in_apposition = each.before.endswith(", the ") and each.after in ("", ".")
    return is_in_apposition or bool(_RENAMES.search(each.before))


def _ends_a_clause(reply: Prose, each: Mention) -> bool:
    return bool(_ENDS_A_CLAUSE.match(each.after))


def _is_in_an_aside(reply: Prose, each: Mention) -> bool:
    start, end = each.sentence.main_span
    return not start <= each.start < end


def _is_in_a_list_or_table(reply: Prose, each: Mention) -> bool:
    return not each.sentence.is_prose


def _is_one_of_several(reply: Prose, each: Mention) -> bool:
    is_joined = _JOINED_BEFORE.search(each.before) or _JOINED_AFTER.match(each.after)
    return bool(is_joined) and not asks_for_several(reply.question)


def _is_beside_something(reply: Prose, each: Mention) -> bool:
    word = _BESIDE.search(each.before)
    return word is not None and word[1] not in reply.question


def _follows_a_preposition(reply: Prose, each: Mention) -> bool:
    return bool(_PREPOSITION.search(each.before))


def _is_set_apart(reply: Prose, each: Mention) -> bool:
    return _has_new(_SETS_APART, reply, each) and not _is_another_name(reply, each)


def _is_set_apart_abroad(reply: Prose, each: Mention) -> bool:
    """It weighs more, since the other cues against a mention are English."""
    return _has_new(_SETS_APART_ABROAD, reply, each)


def _has_new(cues: re.Pattern[str], reply: Prose, each: Mention) -> bool:
    found = cues.findall(each.sentence.lower, 0, each.end + 30)
    return any(word not in reply.question for word in found)


def _is_negated(reply: Prose, each: Mention) -> bool:
    return bool(_NEGATES.match(each.after)) and not _NEGATES.search(reply.question)


def _comes_later(reply: Prose, each: Mention) -> bool:
    return each.sentence.text != reply.sentences[0].text


def _follows_a_bold_answer(reply: Prose, each: Mention) -> bool:
    """The first sentence put something else in bold, and nothing here puts the key forward."""
    first = reply.sentences[0]
    if not (first.bold and _comes_later(reply, each)) or _SETS_APART.search(first.lower):
        return False
    return not any(cue(reply, each) for cue in (_is_bold, _is_presented, _is_another_name))


def _has_a_limit(reply: Prose, each: Mention) -> bool:
    return bool(_LIMITS.match(each.after))


MENTION_WEIGHTS: dict[Callable[[Prose, Mention], int], int] = {
    _is_bold: 12,
    _quarters_of_the_question: 4,
    _is_presented: 11,
    _is_another_name: 18,
    _ends_a_clause: 8,
    _is_in_an_aside: -9,
    _is_in_a_list_or_table: -12,
    _is_one_of_several: -15,
    _is_beside_something: -12,
    _follows_a_preposition: -4,
    _is_set_apart: -9,
    _is_set_apart_abroad: -24,
    _is_negated: -7,
    _comes_later: 2,
    _follows_a_bold_answer: -8,
    _has_a_limit: -5,
}
