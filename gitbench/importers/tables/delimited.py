"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.importers.tables.captions import answer_caption
from gitbench.importers.tables.grid import HEADER_WITHIN, Line, header_evidence
from gitbench.importers.tables.layouts import tables_of
from gitbench.importers.tables.table import Source, Table

_DELIMITERS = "\t,;|"


def read(source: Source) -> list[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.PROBE_BYTES))
    lines = [line + "\n" for line in source.text().split("\n")]
    if _is_prose(lines, source):
        return tables_of(_whole_lines(lines, source), source)
    if lines[0].startswith("sep=") and lines[0][4] in _DELIMITERS:  # Excel's own hint.
        delimiter, lines[0] = lines[0][4], "\n"
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(lines, each, source))
    advice = f"Put double quotes around a cell that holds {delimiter!r}."
    return tables_of(_records(lines, delimiter, str(source.path)), source, advice=advice)


def _whole_lines(lines: list[str], source: Source) -> Iterator[Line]:
    return (Line(f"{source.path}:{n}", [line.strip()]) for n, line in enumerate(lines, 1))


def _is_prose(lines: list[str], source: Source) -> bool:
    """In a text file of `Q:` and `A:` lines, commas and quotes are only punctuation."""
    top = [line for line in lines[: HEADER_WITHIN * 2] if line.strip()]
    if source.path.suffix.lower() != ".txt" or any("\t" in line.strip() for line in top):
        return False
    return answer_caption(list(_whole_lines(top, source)), Source(source.path)) is not None


def _fit(lines: list[str], delimiter: str, source: Source) -> tuple[int, int, bool, int]:
    """How well a delimiter splits the first lines: into a header, and into equal numbers."""
    split = []
    with suppress(UsageError):  # Under the wrong delimiter, quotes do not pair up.
        for _, cells, _ in islice(_records(lines, delimiter, ""), HEADER_WITHIN * 2):
            if sum(map(bool, cells)) > 1:
                split.append(cells)
    if not split:
        return 0, 0, False, 0
    width, agreeing = Counter(map(len, split)).most_common(1)[0]
    evidence = max(header_evidence(cells, source) for cells in split)
    return evidence if evidence > 1 else 0, agreeing, delimiter == "\t", width


def _records(lines: list[str], delimiter: str, name: str) -> Iterator[Line]:
    at = 0
    while at < len(lines):
        start = at
        rest = (lines[n] for n in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Line(f"{name}:{at + 1}", [cell.strip() for cell in cells])
                at = start + reader.line_num
        except csv.Error as error:
            if (plain := _unquoted(lines[at], delimiter)) is None:
                # Nothing says where this row ends, so the rows after it cannot be trusted.
                raise UsageError(
                    f"{name}:{at + 1}: broken quoting: {error}. "
                    'Quote the cell, and write " as "" in it.'
                ) from None
            yield Line(f"{name}:{at + 1}", plain)
            at += 1


def _unquoted(line: str, delimiter: str) -> list[str] | None:
    """The cells of a line that was written with no quoting, as `"Hamlet" is by whom?` can be."""
    cells = [cell.strip() for cell in line.split(delimiter)]
    if len(cells) > 1 and (delimiter == "\t" or all(cell.count('"') % 2 == 0 for cell in cells)):
        return cells
    return None
