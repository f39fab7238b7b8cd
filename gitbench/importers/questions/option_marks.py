"""The ticks and stars with which an author marks the right option, which no model may see."""

import re
from collections.abc import Sequence

_TICK = r"[✓✔✅☑]\ufe0f?|(?:[(\[]|(?:<-+|←) ?)(?:correct(?: answer)?|right answer|answer)[)\]]?"
_CROSS = r"[✗✘❌]|[(\[](?:incorrect|wrong)[)\]]"
_STAR = r"\*{1,3}|\[x]|\((?:right|true)\)|[-–] correct"
_ANY_MARK = re.compile(f"(?i){_TICK}|{_CROSS}|{_STAR}")
_MARKED = {
    mark: re.compile(rf"(?is)(?:{mark}) ?(.*?[^\s*])(?: ?(?:{mark}))?|(.*?[^\s*]) ?(?:{mark})")
    for mark in (_TICK, _CROSS, _STAR)
}


def unmarked(text: str, stars: bool) -> tuple[str, bool]:
    """The text without its mark, and whether the mark says that it is right."""
    if not _ANY_MARK.search(text):
        return text, False
    for mark in (_TICK, _CROSS, _STAR) if stars else (_TICK, _CROSS):
        if found := _MARKED[mark].fullmatch(text):
            return found[1] or found[2], mark != _CROSS
    return text, False


def stars_are_marks(sets: Sequence[list[str]]) -> bool:
    """`A*` and `char*` are names. So a star is a mark only if most questions have one mark."""
    counts = [sum(map(_shows_a_mark, texts)) for texts in sets if texts]
    return counts.count(1) * 2 > len(counts)


def _shows_a_mark(text: str) -> bool:
    return unmarked(text, stars=True)[1] and not re.fullmatch(r"[A-Za-z]\*", text)
