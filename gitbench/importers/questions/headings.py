"""A sheet's rows that hold no question: the headings of its sections, and footers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gitbench.importers.column_names import HEADING, bare, role_of
from gitbench.importers.questions.cells import as_text, is_prose, is_request, is_sentence
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row, Table
from gitbench.text import one_line

_MOST_WORDS = 5
_SAMPLE = 200
_CAPTION = re.compile(
    r"(?i)(?:(?:section|part|chapter|round)(?: \w{1,4})?|category|topic|source|notes?|author"
    r"|version|(?:prepared|created|reviewed) by|last updated):?"
)
_FOOTNOTE = re.compile(r"\* ?\w[^?*]*")


class _Lone(NamedTuple):
    """The only text of a row."""

    column: str
    text: str


def apply_headings(table: Table, named: Sequence[str], may_lack_answers: bool) -> None:
    """Moves each heading to a `heading` cell of the rows below it, or else makes it a fault.

    `named` are the columns that options name. To name `heading` is to say that there are some.
    """
    if table.header == "keys" or not table.rows or HEADING in map(bare, table.rows[0].cells):
        return
    _take_footnotes(table)
    column, asking = _question_column(table.rows[:_SAMPLE])
    lone = {n: each for n, row in enumerate(table.rows) if (each := _lone(row, column, asking))}
    if may_lack_answers:
        lone = {n: each for n, each in lone.items() if not _is_unanswerable(each, column, asking)}
    if not lone or len(lone) == len(table.rows):
        return
    # Among single words, a word with no answer looks just like a heading.
    titles = {n for n in lone if _is_title(lone[n].text) and (asking or lone[n].column != column)}
    found = titles | {n for n in lone if lone[n].text.endswith(":")}
    said = HEADING in map(bare, named)
    # What stands above the first question may be an instruction or a passage that the model needs.
    if said or (0 in lone and 0 not in titles):
        found = set(lone)
    above = table.titles[-1] if table.titles and found and 0 not in lone else ""
    only_names = found == titles and not any(is_request(lone[n].text) for n in found)
    certain = said or (only_names and (0 in found or bool(above)))

    last = max(set(range(len(table.rows))) - found)
    rows, heading = [], above if certain else ""
    for n, (place, cells) in enumerate(table.rows):
        if n not in found:
            rows.append(Row(place, cells | {HEADING: heading} if heading else cells))
        elif n > last:
            table.faults.append(f"{place}: a footer. Delete it, or if it asks, end it with '?'.")
        elif certain:
            heading = f"{heading}; {lone[n].text}" if n - 1 in found else lone[n].text
            table.headings.append(lone[n].text)
        else:
            table.faults.append(f"{place}: {_doubt(lone[n].text, column)}")
    table.rows = rows


def _take_footnotes(table: Table) -> None:
    while len(table.rows) > 1 and len(table.rows[0].cells) > 1:
        text, *others = _texts(table.rows[-1]).values() or [""]
        if others or not _FOOTNOTE.fullmatch(text):
            break
        table.footnotes.insert(0, text)
        table.rows.pop()


def _question_column(rows: list[Row]) -> tuple[str, bool]:
    """The likeliest one, and whether it holds whole questions."""
    full = [row.cells for row in rows if len(set(_texts(row).values())) > 1]
    names = list(rows[0].cells)
    candidates = [name for name in names if role_of(name) == "prompt"] or names
    counts = {name: sum(_is_question(cells.get(name)) for cells in full) for name in candidates}
    column = max(counts, key=counts.__getitem__)
    captions = sum(bool(_CAPTION.fullmatch(as_text(cells.get(column)))) for cells in full)
    return column, counts[column] * 2 > len(full) - captions


def _texts(row: Row) -> dict[str, str]:
    return {name: text for name, cell in row.cells.items() if (text := as_text(cell))}


def _lone(row: Row, column: str, asking: bool) -> _Lone | None:
    """Among whole questions, a heading can also fill each cell, or follow a word such as `Part`."""
    if as_text(row.cells.get(column)).endswith(("?", "？")) or not (texts := _texts(row)):
        return None
    name, text = next(iter(texts.items()))
    if role_of(name) == "answer":
        return None
    if len(texts) == 1 or (asking and len(set(texts.values())) == 1 and _is_title(text)):
        return _Lone(name, text)
    if asking and name == column and len(texts) == 2 and _CAPTION.fullmatch(text):
        return _Lone(name, " ".join(texts.values()))
    return None


def _is_unanswerable(lone: _Lone, column: str, asking: bool) -> bool:
    """With `--scorer calibration`, only a mere name among whole questions is in doubt."""
    name = _is_title(lone.text) and not is_request(lone.text) and not lone.text.endswith(":")
    return lone.column == column and not (asking and name)


def _is_question(cell: object) -> bool:
    return is_sentence(cell) or as_text(cell).endswith(("?", "？"))


def _is_title(text: str) -> bool:
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    short = not is_prose(" ".join(words), _MOST_WORDS + 1)
    return bool(words) and short and not text.endswith((".", "。", "!"))


def _doubt(text: str, column: str) -> str:
    return (
        f"the answer is empty, and {one_line(text, 60)!r} may be a heading. Give "
        f"{template_option([HEADING, column])} to show headings to the model, or --tag-column "
        f"{HEADING} to tag the rows with them. If it asks, end it with '?'."
    )
