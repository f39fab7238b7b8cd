"""A long reply mostly has its answer in bold in a sentence, not in a heading, list or table."""

from gitbench.scorers.reading.excerpts import ends_of, sentence_at
from gitbench.scorers.reading.markup import Reading
from gitbench.scorers.reading.patterns import pattern

NOT_PROSE = pattern(r"[ \t]*(?:[-*•+] |\d\d?[.)] |[|#>]|```|\*\*[^*\n]{1,80}\*\*:?[ \t]*(?:\n|\Z))")
"""Matches the start of a list's item, a table's row, a heading or a quotation."""

_ONLY_REPORTS = pattern(
    r"(?i)\?|\b(?:if|whether|myth|misconception|(?<!i )(?:believ|think|say|claim)\w* that)\b"
)
_MOST_SENTENCES = 6
_MOST_LINES = 200


def ends_and_emphasis(seen: str, head: int, tail: int) -> str:
    """A reply's ends, and between them each sentence of prose that has a phrase in bold."""
    if len(seen) <= head + tail:
        return seen
    return ends_of(seen, head, tail, emphasised(seen))


def emphasised(seen: str) -> list[tuple[int, int]]:
    """The spans of the first few such sentences."""
    spans: list[tuple[int, int]] = []
    position = 0
    for _ in range(_MOST_LINES):
        bold = seen.find("**", position)
        if bold < 0 or len(spans) == _MOST_SENTENCES:
            break
        if NOT_PROSE.match(seen, seen.rfind("\n", 0, bold) + 1):
            position = seen.find("\n", bold) + 1 or len(seen)
        else:
            closes = max(seen.find("**", bold + 2, bold + 300), bold)
            position = max(sentence_at(seen, closes)[1], closes + 2)
            spans.append((sentence_at(seen, bold)[0], position))
    return spans


def bold_in_prose(reply: Reading) -> list[tuple[int, int]]:
    """The bold spans that stand in a sentence which asserts something."""
    text, spans = reply.text, []
    for start, end in reply.bold:
        line = text.rfind("\n", 0, start) + 1
        is_a_heading = start == line and text[end : end + 1] in ("\n", ":") and len(reply.bold) > 1
        if not (is_a_heading or NOT_PROSE.match(text, line)):
            opens, closes = sentence_at(text, start)
            if not _ONLY_REPORTS.search(text, opens, closes):
                spans.append((start, end))
    return spans
