"""Lines that say what they hold, such as `Q: ...` and `A: ...`, as the lines of a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from gitbench.importers.tables.grid import Line, header_evidence
from gitbench.importers.tables.table import Source, is_blank

_CAPTION = re.compile(
    r"(?is)(?:\d+[.)] *)?(?P<name>q|question|a|ans|answer) ?\d*(?::|[.)] |\Z)\s*(?P<text>.*)"
)
_TOO_WIDE = "more than one text in a row. Put questions and answers in a column each."
_RUNS_ON = (
    "the next line may be more of this answer. Put the answer on one line, and a blank line after."
)


def _texts(line: Line) -> list[str]:
    return [str(cell) for cell in line.cells if not is_blank(cell)]


def _caption(line: Line) -> re.Match[str] | None:
    """It opens the first cell, or stands in a cell of its own."""
    first, *rest = _texts(line) or [""]
    found = _CAPTION.fullmatch(first)
    if found and not found["text"] and rest:
        return _CAPTION.fullmatch(f"{found['name']}: {rest[0]}")
    return found if found and first != found["name"] else None


def answer_caption(top: Sequence[Line], source: Source) -> str | None:
    """The word before each answer, if the lines are so. Beside `Answer:`, an `A:` is an option."""
    names: list[str] = []
    for line in top:
        if not names and header_evidence(line.cells, source) > 1:
            return None
        if found := _caption(line):
            names.append(found["name"].lower())
    widths = [width for line in top if (width := len(_texts(line)))]
    if max(len(names), widths.count(1)) * 2 <= len(widths):
        return None
    asks = "q" in names or "question" in names
    for name in ("answer", "ans", "a"):
        if name in names and (asks or (name != "a" and len(_texts(top[0])) == 1)):
            return name
    return None


def paired(lines: Iterator[Line], answer: str) -> Iterator[Line]:
    """A header, and a line for each answer. Text that no answer follows gets a line of its own."""
    first = next(lines)
    is_a_header = len(_texts(first)) > 1 and not _caption(first)
    if is_a_header:
        yield first
    yield Line("", ["question", "answer"])
    waiting: list[Line] = []
    for line, following in pairwise(chain([] if is_a_header else [first], lines, [Line("", [])])):
        found, texts = _caption(line), _texts(line)
        name = found["name"].lower() if found else ""
        is_captioned = name == answer or name.startswith("q")
        text = found["text"] if found and is_captioned else " ".join(texts)
        too_wide = len(texts) > 1 + bool(is_captioned and text in texts[1:2])
        line = Line(line.place, [text], line.fault or (_TOO_WIDE if too_wide else ""))
        if name.startswith("q"):
            yield from (each for each in waiting if _texts(each))
            waiting = []
        if name != answer:
            waiting += [line] if waiting or texts else []
            continue
        parts, waiting = [*waiting, line], []
        fault = next((each.fault for each in parts if each.fault), "")
        question = "\n".join(each.cells[0] for each in parts[:-1]).strip()
        runs_on = _texts(following) and not _caption(following)
        yield Line(parts[0].place, [question, text], fault or (_RUNS_ON if runs_on else ""))
    yield from waiting
