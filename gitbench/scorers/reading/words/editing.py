"""Tasks that ask for a small change to a text, which a loose match would not see."""

import re
from collections.abc import Iterator, Sequence

from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import occurrences

_ASKS_FOR_AN_EDIT = pattern(
    r"\b(?:fix|correct (?:the|this)|rewrite|convert|make (?:it|th)|change|edit|capitali[sz]"
    r"|(?:upper|lower|title) ?case|plural|singular|tense|grammar|spelling|punctuat|proofread)"
)
_LONGEST_TASK = 1000


def texts_to_edit(prompt: str, answers: Sequence[str]) -> Iterator[str]:
    """Each line or quotation of an editing task that is about as long as an answer, and is none."""
    if len(prompt) > _LONGEST_TASK or not _ASKS_FOR_AN_EDIT.search(prompt.lower()):
        return
    wanted = list(map(_bare, answers))
    for text in map(_bare, re.split(r'\n|: |["“”]', prompt)):
        length = len(text.split())
        alike = any(abs(len(each.split()) - length) <= length // 3 for each in wanted)
        if alike and text not in wanted:
            yield text


def makes_edit(seen: str, source: str, answers: Sequence[str]) -> bool:
    """Whether the reply holds an answer word for word. Case counts if nothing else changed."""
    reply = _bare(seen)
    for wanted in map(_bare, answers):
        if wanted.lower() == source.lower():
            if any(occurrences(reply, wanted)):
                return True
        elif any(occurrences(reply.lower(), wanted.lower())):
            return True
    return False


def _bare(text: str) -> str:
    return " ".join(plain(text).split()).rstrip(".")
