"""A workbook that keeps its questions on one sheet, and their answers on another."""

from gitbench.errors import UsageError
from gitbench.importers.column_names import Role, bare, claims_to_be_right, role_of
from gitbench.importers.questions.cells import as_text
from gitbench.importers.tables import Row, Source, Table


def join_answer_sheet(sheets: list[Table], source: Source) -> list[Table]:
    """The sheets, with the answers moved to their questions by a column that both have."""
    named = [sheet for sheet in sheets if sheet.header == "row" and sheet.rows]
    asking = [sheet for sheet in named if _has(sheet, "prompt")]
    keys = [sheet for sheet in named if _has(sheet, "answer")]
    if len(keys) != 1 or not any(map(_holds_right_answers, keys[0].rows[0].cells)):
        return sheets
    (key,) = keys
    asking = [sheet for sheet in asking if sheet is not key]
    if len(asking) != 1 or (_has(key, "prompt") and not _only_numbers_questions(key)):
        return sheets
    (questions,) = asking
    own, theirs = _link(questions, key, source)
    answers = {as_text(cells.get(theirs)): cells for _, cells in key.rows}
    shared = set(map(bare, questions.rows[0].cells))
    added = [name for name in key.rows[0].cells if name != theirs and bare(name) not in shared]
    for n, (place, cells) in enumerate(questions.rows):
        found = answers.get(as_text(cells.get(own)), {})
        questions.rows[n] = Row(place, cells | {name: found.get(name) for name in added})
    questions.faults += key.faults
    return [sheet for sheet in sheets if sheet is not key]


def _has(sheet: Table, role: Role) -> bool:
    return role in map(role_of, sheet.rows[0].cells)


def _holds_right_answers(name: str) -> bool:
    """A sheet of each question's `Output` or `Result` is likely that of an earlier run."""
    return claims_to_be_right(name) or bare(name) in ("answer", "answers", "answerkey", "key")


def _only_numbers_questions(sheet: Table) -> bool:
    """A key's `Question` column often holds 1, 2 and 3."""
    names = [name for name in sheet.rows[0].cells if role_of(name) == "prompt"]
    return all(cell.lstrip("Qq").isdecimal() for name in names for cell in _cells(sheet, name))


def _cells(sheet: Table, name: str) -> list[str]:
    return [as_text(cells.get(name)) for _, cells in sheet.rows]


def _link(questions: Table, key: Table, source: Source) -> tuple[str, str]:
    """A column of each sheet, which tells its rows apart. The key's is its first."""
    theirs = next(iter(key.rows[0].cells))
    numbers = _cells(key, theirs)
    if role_of(theirs) != "answer" and len(set(numbers)) == len(numbers):
        names = list(questions.rows[0].cells)
        for own in [*(name for name in names if bare(name) == bare(theirs)), names[0]]:
            cells = _cells(questions, own)
            if len(set(cells)) == len(cells) and set(numbers) <= set(cells):
                return own, theirs
    raise UsageError(
        f"{source.path}: nothing says which answer in {key.name!r} is for which question in "
        f"{questions.name!r}. Copy the answers to a column beside the questions."
    )
