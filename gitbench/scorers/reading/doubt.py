"""Which failed replies may be right all the same. In the tuning rows, one in five of these is.

It changes no score. The `reading` gate uses it to tell a change of style from one of quality.
"""

from collections.abc import Sequence

from gitbench.scorers.reading.abstaining.declining import declines, declines_abroad
from gitbench.scorers.reading.excerpts import ends_of, first_sentence
from gitbench.scorers.reading.passages import skeleton
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import content_words

_SPARE_WORDS = 3
"""As many as "That would be" adds to an answer."""
_HEAD, _TAIL = 500, 200
_WORD = pattern(r"[\u0e00-\u0e7f]{1,5}|[\u3040-\u9fff]{1,2}|[^\s\u0e00-\u0e7f\u3040-\u9fff]+")
"""Scripts without spaces have words of about these lengths."""
_FIGURE = pattern(r"\d+")


def is_prose(text: str, answers: Sequence[str] = ()) -> bool:
    """Whether it is longer than an answer like these needs, and does not open by declining."""
    most = _SPARE_WORDS + max(map(_length, answers), default=1)
    return _length(text[:_HEAD]) > most and not opens_by_declining(text)


def opens_by_declining(text: str) -> bool:
    first = first_sentence(text)
    return declines(first.lower().replace("’", "'")) or declines_abroad(first)


def may_reword(text: str, answers: Sequence[str], prompt: str) -> bool:
    """Whether it has all the figures of an answer, or else a word of it that the question lacks."""
    said = skeleton(ends_of(text, _HEAD, _TAIL))
    return any(_shares_with(said, skeleton(answer), prompt) for answer in answers)


def _shares_with(said: str, answer: str, prompt: str) -> bool:
    if figures := _FIGURE.findall(answer):
        return set(_FIGURE.findall(said)).issuperset(figures)
    shared = content_words(answer) & content_words(said)
    return bool(shared and shared - content_words(skeleton(question_of(prompt))))


def _length(text: str) -> int:
    return len(text.split() if text.isascii() else _WORD.findall(text))
