"""Where a reply states its answer. Every text scorer starts here, and nothing here sees the key.

Cues are found by substring search in the raw reply, so only the part that is read is normalised.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from gitbench.scorers.reading.excerpts import places
from gitbench.scorers.reading.languages import LETTER, WORD_END, any_of, words
from gitbench.scorers.reading.markup import SENTENCE_END, lowered

BOXED = "boxed"
TAGGED = "in the answer tag"
FIELD = "in the answer field"
LABELLED = "labelled as the answer"
ANNOUNCED = "announced as the answer"
CLOSING = "on the closing line"

_LONGEST_VALUE = 400
_MOST_WORDS = 8
"""In a value after "Answer:". A longer sentence starts a reply in prose."""

_BOX = re.compile(
    r"\\(?:boxed|fbox) ?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){1,400}+\}"
    r"(?:[$ ]{0,2}(?:\\?%|[mb]illion))?"
)
_BETWEEN_BOXES = re.compile(r"[$\\(), ]{0,8}(or|and|,)[$\\(), ]{0,8}")
_FIELD = re.compile(r'answer"\s{0,9}:\s{0,9}')
_NOUNS = words("answer")
_LINKS = any_of(words("link"))
_JOINS = re.compile(
    rf"(?:[ *]{{0,3}}{any_of(words('final'))}{WORD_END})?"
    r"(?: (?:to|for|in) [^\n:=]{1,120}?| \([^\n()]{1,30}\))??[*_\"]{0,3}"
    rf"(?:\s?(?P<label>[:：=】]|[-—] )|(?P<heading> *\n)|,? ?(?<![{LETTER}]){_LINKS}{WORD_END})"
)
_CORRECTS = re.compile(r",? it(?:['’]s| is)")
_ANOTHER_ANSWER = re.compile(rf"(?:[{LETTER}]|\b(?:this|that|other|wrong|incorrect|your|no|to) )\Z")
_LEAD = re.compile(r"(?:[\s:：>]|[*_]{1,3}(?=[\s:：]|\Z)|\\\[|\$\$|\.{3}|```\w*+){0,40}+")
_NO_VALUE = re.compile(
    r"(?:not|based|calculated|derived|found|correct|consistent|rounded|given|in the|as follows"
    r"|simple|complex|a bit)\b"
)
_VALUE_ENDS = re.compile(rf"[。\n]|,? (?:because|since|although|whereas)\b|{any_of(words('ends'))}")
_LIST = re.compile(r"(?:[ \t]*+(?:[-*•]|\d\d?[.)]) [^\n]*+(?:\n|\Z)){2,50}")
_LABELLED_LINE = re.compile(
    r"[#*_ ]{0,9}(?:[^\s\d:：*|.,<{\"'()-][^\s\d:：*|.,]{0,19}+ ?){1,3}[*_ ]{0,3}[:：](?!//)"
    r"(?:[*_]{1,3}(?= ))? *|#### "
)
ASIDE = re.compile(rf"\W{{0,6}}{any_of(words('aside'))}{WORD_END}", re.IGNORECASE)
"""Matches the start of a remark that follows an answer."""


class Statement(NamedTuple):
    text: str
    """The reply's own characters, markup included."""
    how: str


def statements(seen: str) -> Iterator[Statement]:
    """Each place where the reply states an answer, the most binding first.

    Numbers, letters and labels come from the first that holds one.
    """
    lower = lowered(seen)
    marked = [mark for find in (_box, _tag, _field) if (mark := find(seen, lower))]
    if marked:
        yield max(marked)[1]
        return
    yield from _announcements(seen, lower)
    if closing := _closing_line(seen):
        yield Statement(closing, CLOSING)


def without_closing_asides(seen: str) -> str:
    """The reply less its last few lines, where those are notes, checks or sources."""
    for _ in range(5):
        start = seen.rfind("\n") + 1
        if not start or not ASIDE.match(seen, start):
            break
        seen = seen[:start].rstrip()
    return seen


def _box(seen: str, lower: str) -> tuple[int, Statement] | None:
    last = _box_before(seen, len(seen))
    if not last:
        return None
    other = _box_before(seen, last.start())
    both = other and _BETWEEN_BOXES.fullmatch(seen, other.end(), last.start())
    text = f"{other[0]} {both[1]} {last[0]}".replace(" , ", ", ") if other and both else last[0]
    return last.start(), Statement(text, BOXED)


def _box_before(seen: str, end: int) -> re.Match[str] | None:
    start = max(seen.rfind("\\boxed", 0, end), seen.rfind("\\fbox", 0, end))
    return _BOX.match(seen, start) if start >= 0 else None


def _tag(seen: str, lower: str) -> tuple[int, Statement] | None:
    for opening, closing in (
        ("<answer>", "</answer>"),
        ("<final_answer>", "</final_answer>"),
        ("<|begin_of_box|>", "<|end_of_box|>"),
    ):
        start = lower.rfind(opening)
        if start >= 0 and seen[start - 1 : start] != "`":
            end = lower.find(closing, start)
            text = seen[start + len(opening) : end if end >= 0 else None].strip()
            if text:
                return start, Statement(text, TAGGED)
    return None


def _field(seen: str, lower: str) -> tuple[int, Statement] | None:
    for name in ('"final_answer"', '"finalanswer"', '"answer"'):
        start = lower.rfind(name)
        if start >= 0 and (field := _FIELD.match(lower, start + len(name) - len('answer"'))):
            with suppress(ValueError, RecursionError):
                value, length = json.JSONDecoder().raw_decode(seen[field.end() :])
                text = seen[field.end() : field.end() + length]
                # A backslash that a model did not double is LaTeX, and no escape.
                decoded = isinstance(value, str) and value.replace("\n", "").isprintable()
                return start, Statement(value if decoded else text.strip('"[]'), FIELD)
    return None


def _announcements(seen: str, lower: str) -> Iterator[Statement]:
    for start, noun in sorted(places(lower, (*_NOUNS, "wait")), reverse=True):
        join = (_CORRECTS if noun == "wait" else _JOINS).match(lower, start + len(noun))
        if not join or _ANOTHER_ANSWER.search(lower, max(start - 10, 0), start):
            continue
        lead = _LEAD.match(seen, join.end())
        begins = lead.end() if lead else join.end()
        if join.lastgroup and "\n" in seen[join.start() : begins]:
            before = seen[seen.rfind("\n", 0, start) + 1 : start]
            if len(before.split(maxsplit=4)) > (3 if join["heading"] else 4):
                continue  # A sentence that happens to end with the word, and no heading.
        if not join.lastgroup and _NO_VALUE.match(lower, begins):
            continue
        if value := _value(seen, begins, labelled=bool(join.lastgroup)):
            yield Statement(value, LABELLED if join.lastgroup else ANNOUNCED)


def _value(seen: str, start: int, labelled: bool) -> str:
    """One sentence or list. Where a label heads prose or working, it is all that follows."""
    if listed := _LIST.match(seen, start):
        return seen[start:] if "=" in listed[0] else listed[0]
    text = seen[start : start + _LONGEST_VALUE]
    # The dot of an option's letter or a list's number ends no sentence.
    ends = (SENTENCE_END.search(text, 2 if text[1:2] == "." else 0), _VALUE_ENDS.search(text))
    value = text[: min((end.start() for end in ends if end), default=len(text))].strip()
    prose = len(value.split()) > _MOST_WORDS or "=" in value
    return seen[start:] if value.rstrip("*").endswith(":") or (labelled and prose) else value


def _closing_line(seen: str) -> str | None:
    """The value of a last line such as `Sentiment: positive`, unless it ends a list of such."""
    before, _, line = without_closing_asides(seen).rpartition("\n")
    label = _LABELLED_LINE.match(line)
    if not label or not before or _LABELLED_LINE.match(before, before.rfind("\n") + 1):
        return None
    value = line[label.end() :]
    return value if len(value.split(maxsplit=_MOST_WORDS)) <= _MOST_WORDS else None
