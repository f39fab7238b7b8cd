"""The answer to "What does this print?", which a reply sets off as code."""

from gitbench.scorers.reading.excerpts import first_sentence
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

_ASKS = pattern(r"(?i)\bwhat\b.*\b(?:print(?:s|ed)?|outputs?|returns?|displayed)\b")
_SHOWS = r"(?i)(?<!would )\b(?:prints?|outputs?|returns?|result)(?: is| will be)?"
_IN_A_BLOCK = pattern(rf"{_SHOWS}\**:\**\s*```\w*\n([^`]{{1,200}}?)\s*```")
_IN_A_SPAN = pattern(rf"{_SHOWS}:? \**(`[^`\n]{{1,80}}`)\**(?:[.,\n]|\Z)")


def program_output(seen: str, prompt: str) -> str | None:
    """Where the reply shows only one. A span counts only in the first sentence."""
    if "`" not in seen or not _ASKS.search(question_of(prompt)):
        return None
    if blocks := _IN_A_BLOCK.findall(seen):
        return blocks[0] if len(blocks) == 1 else None
    spans = _IN_A_SPAN.findall(seen)
    return spans[0] if len(spans) == 1 and spans[0] in first_sentence(seen) else None
