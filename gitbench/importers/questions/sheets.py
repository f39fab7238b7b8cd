"""A file's sheets, lists and nested records, as one table with a row for each question."""

import shlex
from pathlib import Path

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.importers.column_names import SHEET_TAG, bare
from gitbench.importers.questions import promptfoo
from gitbench.importers.questions.answer_sheets import join_answer_sheet
from gitbench.importers.questions.cells import as_text, structured
from gitbench.importers.questions.headings import apply_headings
from gitbench.importers.questions.json_cells import decode_columns
from gitbench.importers.questions.option_rows import join_option_rows
from gitbench.importers.questions.records import flat_rows, lists_in
from gitbench.importers.questions.scripts import split_turns
from gitbench.importers.questions.settings import Settings
from gitbench.importers.tables import Row, Source, Table, read_tables
from gitbench.importers.tables.grid import header_evidence
from gitbench.importers.tables.table import too_large
from gitbench.text import one_line


def read_questions(path: Path, settings: Settings) -> Table:
    source = Source(path, settings.named_columns(), settings.no_header)
    parts = []
    classes: dict[str, list[str]] = {}
    for sheet in read_tables(source):
        classes |= sheet.classes
        if are_probes(sheet.rows):
            parts.append(sheet)
        else:
            lists = lists_in(promptfoo.as_rows(sheet, bool(settings.template)), source.named)
            parts += [promptfoo.as_rows(each, bool(settings.template)) for each in lists]
    parts = [part for part in parts if part.rows or part.faults]
    if not parts:
        raise UsageError(f"{path}: no rows. Put a header first, then one question a row.")
    for part in parts:
        if not are_probes(part.rows):
            decode_columns(part, source.named)
            split_turns(part, source.named)
            part.rows = [flat for row in part.rows for flat in flat_rows(row, source.named)]
    if settings.sheet is None:
        parts = join_answer_sheet(parts, source)
    chosen = _chosen(parts, source, settings.sheet)
    if sum(len(part.rows) for part in chosen) > limits.SET_PROBES:
        raise too_large(source.path)
    for part in chosen:
        join_option_rows(part)
        apply_headings(part, source.named, may_lack_answers=settings.scorer == "calibration")
    table = chosen[0] if len(chosen) == 1 else _joined(chosen)
    names = {part.name for part in chosen}
    others = [part for part in parts if part.name not in names]
    shown = {part.name: _as_passage(part) for part in others if part.name in source.named}
    if shown:
        table.rows = [Row(place, shown | cells) for place, cells in table.rows]
    table.unread = chosen[0].unread + [part.name for part in others if part.name not in shown]
    table.other_sheets = [part.name for part in others if part.header != "keys"]
    table.lookups = [part.name for part in others if part.is_lookup]
    table.classes = classes
    return table


def are_probes(rows: list[Row]) -> bool:
    return bool(rows) and all(isinstance(structured(r.cells.get("scoring")), dict) for r in rows)


def _chosen(parts: list[Table], source: Source, wanted: str | None) -> list[Table]:
    if wanted is not None:
        if found := [part for part in parts if part.name and bare(part.name) == bare(wanted)]:
            return [part for part in found if part.name == found[0].name]
        remedy = f"Give {_sheet_options(parts)}" if parts[0].name else "Leave --sheet out"
        raise UsageError(f"{source.path}: no sheet or list {wanted!r} with rows. {remedy}.")
    columns = [list(part.rows[0].cells) if part.rows else [] for part in parts]
    evidence = [header_evidence(names, source) for names in columns]
    most = max(evidence)
    best = [n for n in range(len(parts)) if evidence[n] == most]
    if len({frozenset(columns[n]) for n in best}) > 1:
        raise UsageError(
            f"{source.path}: several sheets, tables or lists could hold the questions. "
            f"Give {_sheet_options([parts[n] for n in best])}."
        )
    return [parts[n] for n in best]


def _as_passage(sheet: Table) -> str:
    header = [list(sheet.rows[0].cells)] if sheet.header == "row" and sheet.rows else []
    lines = [*header, *(list(cells.values()) for _, cells in sheet.rows)]
    return "\n".join([*sheet.titles, as_text(lines)])


def _sheet_options(parts: list[Table]) -> str:
    names = dict.fromkeys(part.name for part in parts[:20])
    return " or ".join(f"--sheet {one_line(shlex.quote(name))}" for name in names)


def _joined(parts: list[Table]) -> Table:
    """Sheets with the same columns are one set, in which each probe is tagged with its sheet."""
    tags = {p.name: {SHEET_TAG: p.name} for p in parts}
    if len(tags) == 1:  # Tables side by side.
        tags = {parts[0].name: {}}
    return Table(
        [Row(place, cells | tags[p.name]) for p in parts for place, cells in p.rows],
        header=parts[0].header,
        titles=[title for part in parts for title in part.titles],
        footnotes=[note for part in parts for note in part.footnotes],
        headings=[heading for part in parts for heading in part.headings],
        faults=[fault for part in parts for fault in part.faults],
    )
