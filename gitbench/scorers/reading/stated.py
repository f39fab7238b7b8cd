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
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import only_believed
from gitbench.scorers.reading.program_output import program_output
from gitbench.scorers.reading.result_labels import MOST_WORDS, closing_value, json_value

BOXED = "boxed"
TAGGED = "in the answer tag"
FIELD = "in the answer field"
LABELLED = "labelled as the answer"
ANNOUNCED = "announced as the answer"
RESULT = "labelled as the result"

_LONGEST_VALUE = 400

_BOX = pattern(
    r"\\(?:boxed|fbox) ?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){1,400}+\}"
    r"(?:(?:\\\))?[$ ]{0,2}(?:\\?%|[mb]illion))?"
)
_BETWEEN_BOXES = pattern(r"[$\\(), ]{0,8}(or|and|,)[$\\(), ]{0,8}(?:[a-z] ?= ?)?")
_FIELD = pattern(r'answer"\s{0,9}:\s{0,9}')
_UNIT_FIELD = pattern(r'"units?": ?"([^"\\]{1,30})"')
_NOUNS = words("answer")
_LINKS = any_of(words("link"))
_JOINS = pattern(
    rf"(?:[ *]{{0,3}}{any_of(words('final'))}{WORD_END})?"
    r"(?: (?:to|for|in) [^\n:=]{1,120}?| \([^\n()]{1,30}\))??[*_\"']{0,3}"
    rf"(?:\s?(?P<label>[:：=】→]|[-—] |\|(?=[^|\n]++\|\Z))"
    rf"|(?P<heading> *\n)|,? ?(?<![{LETTER}]){_LINKS}{WORD_END})"
)
_CORRECTS = pattern(
    r",? it(?:['’]s| is)|[^\n]{1,150}?\b"
    r"(?:it (?:should|must) be|again, it(?:['’]s| is)|so the \w+ is)"
    r"(?! (?:correct|right|fine|the same))(?=.{1,30}\Z)"
)
_ANOTHER_ANSWER = pattern(
    rf"(?:[{LETTER}]|\b(?:this|that|other|wrong|incorrect|your|no|to) "
    r"|(?:not|n['’]t) (?:give|provide) an? (?:[\w-]+ )?)\Z"
)
_AT_LENGTH = ("long ", "longer ", "detailed ", "full ")
_LEAD = pattern(
    r"(?:[\s:：]|(?<=[\n=-])>|\|-?(?=\n)|[*_]{1,3}(?=[\s:：]|\Z)|\\\[|\$\$|\.{3}|```\w*+){0,40}+"
)
_NO_VALUE = pattern(
    r"(?:not|based|calculated|derived|found|correct|consistent|rounded|given|in the|as follows"
    r"|simple|complex|a bit|usually)\b"
)
_VALUE_ENDS = pattern(
    rf"[。\n]|, '(?=\w+':)| \|\Z|,? (?:because|since|although|whereas)\b|{any_of(words('ends'))}"
)
_QUOTED = pattern(r"'([^']+)'\}?")
_LIST = pattern(r"(?:[ \t]*+(?:[-*•]|\d\d?[.)]) [^\n]*+(?:\n|\Z)){2,50}")
_RETRACTS = pattern(
    r"(?:(?:wait|actually), no(?=[,.:!])|no,? wait(?=[,.:!])|(?<=\d)\?+ no(?=, \W?\d)|"
    r"i meant(?! to\b)|scratch that|on second thoughts?"
    r"|wait, on reflection|actually, (?:look|check|read)ing again,|that was a mistake(?=\. it)"
    r"|(?:wait|actually), that(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))"
    r"|wait, let me [^.\n]{1,30}\.(?=[^*]*\*\*)"
    r"|(?:i was wrong|my mistake)(?=[:,]| [-—]|[.!] it(?:['’]s| is))"
    r"|actually,? it(?:['’]s| is)(?= \W{0,3}\w\W*\Z)|correction\W{0,2}:(?!\W*no))[\s,.:!*—-]*+"
)
_CORRECTS_ITSELF = pattern(r"\b(?:wait|actually|correction)[,:]")
_RETRACTION_CUES = (
    *("wait, no", "wait, that", "actually", "i was wrong", "i meant", "scratch that", "my mistake"),
    *("on second thought", "correction", "wait, let me", "wait, on", "that was a mistake"),
    *("no wait", "no, wait", "?? no,", "? no,"),
)
_LONGEST_CORRECTION = 200
_COULD_STATE = pattern(any_of((*_NOUNS, *_RETRACTION_CUES, "wait", "box", "\n", ": ", "{", "`")))
_SHORT = 150
"""In a shorter reply, one search for every cue is quicker than a search for each."""
_SUPPOSES = pattern(
    r"\b(?:if\b(?! i\b)[^.\n]*\b(?:were|was|had|asked|meant)"
    r"|had (?:the|it|you)|otherwise|note\W+if)\b[^.\n]*\Z"
)


class Statement(NamedTuple):
    text: str
    """The reply's own characters, markup included."""
    how: str


def statements(seen: str, prompt: str = "") -> Iterator[Statement]:
    """Each place where the reply states an answer, the most binding first.

    Numbers, letters and labels come from the first that holds one.
    """
    lower = lowered(seen)
    if len(seen) < _SHORT and not _COULD_STATE.search(lower):
        return
    if "box" in lower or 'answer"' in lower or "answer>" in lower or "answer]" in lower:
        marked = [mark for find in (_box, _tag, _field) if (mark := find(seen, lower))]
        if marked:
            start, statement = max(marked)
            if corrects := _CORRECTS_ITSELF.search(
                lower, max(start, len(lower) - _LONGEST_CORRECTION)
            ):
                yield from _announcements(seen[corrects.start() :], lower[corrects.start() :])
            if statement.how != BOXED:
                yield from _announcements(statement.text, lowered(statement.text))
            yield statement
            return
    yield from _announcements(seen, lower)
    if output := program_output(seen, prompt):
        yield Statement(output, RESULT)
    elif result := json_value(seen, prompt) or closing_value(seen, prompt):
        yield Statement(_unwrapped(result), RESULT)


def _unwrapped(value: str) -> str:
    """Less single quotes, or the end of a bold that opened before it: `**Answer: A, C**`."""
    bare = value.rstrip()
    if quoted := _QUOTED.fullmatch(bare):
        return quoted[1]
    return bare[:-2] if bare[-2:] in ("**", "__") and bare.count(bare[-2:]) == 1 else value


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
        ("[answer]", "[/answer]"),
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
                text = value if decoded else text.strip('"[]')
                unit = _UNIT_FIELD.search(seen) if text[-1:].isdigit() else None
                return start, Statement(f"{text} {unit[1]}" if unit else text, FIELD)
    return None


def _announcements(seen: str, lower: str) -> Iterator[Statement]:
    for start, noun in sorted(_cues(lower), reverse=True):
        if noun in _RETRACTION_CUES:
            retraction = _RETRACTS.match(lower, start)
            if retraction and (instead := seen[retraction.end() :]):
                yield Statement(instead, ANNOUNCED)
            continue
        join = (_CORRECTS if noun == "wait" else _JOINS).match(lower, start + len(noun))
        if not join or _ANOTHER_ANSWER.search(lower, max(start - 40, 0), start):
            continue
        if lower.endswith(_AT_LENGTH, 0, start) and "short answer" in lower[:start]:
            continue
        supposed = "would" in join[0] and _SUPPOSES.search(lower, max(start - 120, 0), start)
        if supposed or only_believed(lower, start, join.end()):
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
            yield Statement(_unwrapped(value), LABELLED if join.lastgroup else ANNOUNCED)


def _cues(lower: str) -> list[tuple[int, str]]:
    """A retraction counts only near the end. Earlier, it is a step in the working."""
    cues = places(lower, (*_NOUNS, "wait"))
    near_end = max(len(lower) - _LONGEST_CORRECTION, 0)
    for start, cue in places(lower[near_end:], _RETRACTION_CUES):
        cues.append((near_end + start, cue))
    return cues


def _value(seen: str, start: int, labelled: bool) -> str:
    """One sentence or list. Where a label heads prose or working, it is all that follows."""
    if listed := _LIST.match(seen, start):
        return seen[start:] if "=" in listed[0] else listed[0]
    text = seen[start : start + _LONGEST_VALUE]
    # The dot of an option's letter or a list's number ends no sentence.
    is_marker = text[1:2] == "." and (labelled or text[0].isalpha())
    ends = (SENTENCE_END.search(text, 2 if is_marker else 0), _VALUE_ENDS.search(text))
    value = text[: min((end.start() for end in ends if end), default=len(text))].strip()
    prose = len(value.split()) > MOST_WORDS or "=" in value
    return seen[start:] if value.rstrip("*").endswith(":") or (labelled and prose) else value
