"""The tables in a sheet: one, several side by side, or one written as `Q:` and `A:` lines."""

from collections.abc import Iterable, Sequence
from itertools import chain, dropwhile, groupby, islice

from gitbench.importers.column_names import role_of
from gitbench.importers.tables.captions import answer_caption, paired
from gitbench.importers.tables.grid import (
    HEADER_WITHIN,
    Line,
    header_evidence,
    is_question,
    table_of,
)
from gitbench.importers.tables.table import Source, Table, is_blank


def tables_of(
    lines: Iterable[Line], source: Source, name: str = "", advice: str = ""
) -> list[Table]:
    rest = dropwhile(lambda line: all(map(is_blank, line.cells)), lines)
    top = list(islice(rest, HEADER_WITHIN * 2))
    if answer := answer_caption(top, Source(source.path)):
        return [table_of(paired(chain(top, rest), answer), Source(source.path), name)]
    if len(_starts(top, source)) < 2:
        return [table_of(chain(top, rest), source, name, advice)]
    top += rest
    starts = _starts(top, source)
    tables: list[Table] = []
    for n, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True)):
        block = _cut(top, start, end and end - 1)
        table = table_of(block, source, name, advice)
        table.is_lookup = not _holds_questions(block, source)
        if tables and _columns(table) != _columns(tables[0]):
            table.name = f"{name} table {n + 1}".lstrip()
        tables.append(table)
    if not name and any(table.name for table in tables):
        for table in tables:
            table.name = table.name or "table 1"
    return tables


def _columns(table: Table) -> list[str]:
    return list(table.rows[0].cells) if table.rows else []


def _cut(lines: Sequence[Line], start: int, end: int | None) -> list[Line]:
    return [line._replace(cells=line.cells[start:end]) for line in lines]


def _starts(lines: Sequence[Line], source: Source) -> list[int]:
    """Each table's first column. An empty column can also be a mere gap within one table."""
    filled = {n for line in lines for n, cell in enumerate(line.cells) if not is_blank(cell)}
    runs = groupby(range(max(filled, default=0) + 1), filled.__contains__)
    spans = [list(run) for is_filled, run in runs if is_filled]
    if len(spans) < 2:
        return [0]
    first, *others = (_cut(lines, span[0], span[-1] + 1) for span in spans)
    if not _holds_questions(first, source):
        return [0]
    return [0] + [
        span[0]
        for span, block in zip(spans[1:], others, strict=True)
        if _holds_questions(block, source) or (len(span) > 1 and _is_lookup(block, first))
    ]


def _holds_questions(block: Sequence[Line], source: Source) -> bool:
    top = [line.cells for line in block[:HEADER_WITHIN] if not all(map(is_blank, line.cells))]
    for cells in top:
        has_prompts = any(role_of(str(cell)) == "prompt" for cell in cells)
        if has_prompts and header_evidence(cells, Source(source.path)) > 1:
            return True
    return bool(top) and all(len(cells) > 1 and is_question(str(cells[0])) for cells in top)


def _is_lookup(block: Sequence[Line], questions: Sequence[Line]) -> bool:
    """Such as a price list. It has no gaps, and its lines are not those of the questions."""
    own, asked = (
        [n for n, line in enumerate(lines) if not all(map(is_blank, line.cells))]
        for lines in (block, questions)
    )
    roles = [role_of(str(cell)) for cell in block[own[0]].cells]
    is_unknown = roles[0] == "unknown" and set(roles) <= {"unknown", "aside"}
    return is_unknown and own[-1] != asked[-1] and 1 < len(own) == own[-1] - own[0] + 1
