"""The parts of a long reply or prompt that are worth reading."""

from collections.abc import Iterable
from itertools import groupby

from gitbench.scorers.reading.markup import SENTENCE_END
from gitbench.scorers.reading.patterns import holds, pattern

_LONGEST_SENTENCE = 300
_MOST_PLACES = 8
_WORD = pattern(r"[^\s,;.:?]+")
_WORD_OR_STOP = pattern(r"[^\s,;.:?]+|(?<=[a-z]{2})[.?]\s")
_ROUGH_END = pattern(r"\n|\. |。")


def rearranges(answer: str, prompt: str) -> bool:
    """Whether an answer is a run of the prompt's words in another order, as in sorting."""
    wanted = _WORD.findall(answer)
    if len(wanted) < 3 or answer in prompt or not all(word in prompt for word in wanted):
        return False
    known = set(wanted)
    runs = groupby(_WORD_OR_STOP.findall(prompt), key=lambda word: word in known)
    return any(inside and set(run) == known for inside, run in runs)


def ends_of(seen: str, head: int, tail: int, more: Iterable[tuple[int, int]] = ()) -> str:
    """About `head` characters, any `more` spans and about `tail` characters, in whole sentences."""
    if len(seen) <= head + tail:
        return seen
    spans = [(0, sentence_at(seen, head)[1]), (sentence_at(seen, len(seen) - tail)[0], len(seen))]
    parts, done = [], 0
    for start, end in sorted([*spans, *more]):
        if end > done:
            parts.append(("\n" if start > done else "") + seen[max(start, done) : end])
            done = end
    return "".join(parts)


def first_sentence(text: str) -> str:
    end = SENTENCE_END.search(text, 0, _LONGEST_SENTENCE)
    return (text[: end.end()] if end else text[:_LONGEST_SENTENCE]).rstrip()


def sentence_at(text: str, position: int, reach: int = 300) -> tuple[int, int]:
    """The span of the sentence around a position, found roughly but quickly."""
    floor, ceiling = max(position - reach, 0), min(position + reach, len(text))
    before = text[floor:position]
    mark = max(before.rfind("\n"), before.rfind(". "), before.rfind("。"))
    start = floor + mark + 1 if mark >= 0 else 0
    if not start and floor:
        start = text.find(" ", floor, position) + 1 or floor
    if end := _ROUGH_END.search(text, position, ceiling):
        return start, end.end()
    space = text.rfind(" ", position, ceiling)
    return start, space if space >= 0 and ceiling < len(text) else ceiling


def places(lower: str, cues: Iterable[str]) -> list[tuple[int, str]]:
    """Where each cue stands: its last few places, so that the work is bounded."""
    found = []
    for cue in cues:
        if holds(lower, cue):
            end = len(lower)
            for _ in range(_MOST_PLACES):
                if (end := lower.rfind(cue, 0, end)) < 0:
                    break
                found.append((end, cue))
    return found
