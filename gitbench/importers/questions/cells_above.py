"""A sheet's cells that stand for the one above: a ditto mark, or the rest of a merged passage."""

import re
from collections.abc import Iterator, Sequence

from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Columns, Profile
from gitbench.importers.tables import Row

_DITTO = re.compile(r"(?i)\(?(?:(?:same as|as|see) above|ditto)\.?\)?|[〃↑]|同上")
_THE_PASSAGE = re.compile(r"(?i)\bth(?:e|is) (?:passage|paragraph|story|text|author|\w+ above)\b")
_NAME = re.compile(r"(?<=\w )[A-Z]\w{2,}")
_ROWS_COMPARED = 200


def fill_from_above(table: Profile, columns: Columns, rows: Sequence[Row]) -> None:
    """A passage that is merged down a column is saved to CSV in its first row alone."""
    if table.header == "keys":
        return
    for name in filter(None, [*columns.passages, columns.answer]):
        is_passage = name in columns.passages
        merged = is_passage and _gaps_need_it(name, columns, rows[:_ROWS_COMPARED])
        above = None
        for _, cells in rows:
            text = as_text(cells.get(name))
            repeats = _DITTO.fullmatch(text) or (is_passage and text == '"')
            if above is not None and (repeats or (merged and not text)):
                cells[name] = above
                table.filled[name] += not text
                if name not in columns.from_above:
                    columns.from_above.append(name)
            elif text:
                above = cells[name]


def _gaps_need_it(name: str, columns: Columns, rows: Sequence[Row]) -> bool:
    """Whether half the rows with no passage are about the last one above them."""
    about = list(_gaps_about(name, columns, rows))
    return bool(about) and sum(about) * 2 >= len(about)


def _gaps_about(name: str, columns: Columns, rows: Sequence[Row]) -> Iterator[bool]:
    passage = ""
    for _, cells in rows:
        if text := as_text(cells.get(name)):
            passage = text.casefold()
        elif passage:
            question = as_text([cells.get(each) for each in columns.text])
            answer = as_text(cells.get(columns.answer or ""))
            clues = [
                *_NAME.findall(question),
                *([answer] if len(answer) > 3 or answer.isdigit() else []),
            ]
            yield bool(_THE_PASSAGE.search(question)) or any(
                re.search(rf"(?<!\w){re.escape(clue.casefold())}(?!\w)", passage) for clue in clues
            )
