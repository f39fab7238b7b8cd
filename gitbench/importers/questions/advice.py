"""Refusals where the columns leave a probe in doubt, each with the option that settles it."""

import re
from collections.abc import Sequence
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.column_names import bare, role_of
from gitbench.importers.questions.cells import as_text, is_prose, split, structured
from gitbench.importers.questions.columns import Columns, Profile, column_option
from gitbench.importers.questions.options import Options, are_marked
from gitbench.importers.questions.positions import readings
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row
from gitbench.text import listed

_MOST_LABELS = 30
_LABEL_COLUMNS = ("label", "goldlabel", "labeltext", "labelname", "class", "sentiment", "intent")
_ASKS = re.compile(r"[?？]|___|\[MASK]|= *$")


def names_options(table: Profile, answer: str, columns: Sequence[str]) -> bool:
    """Whether the answers are letters of these columns, or texts in them. Numbers can be data."""

    def names_one(key: Any) -> bool:
        texts = [as_text(key) if key in table.samples[name] else "" for name in columns]
        return not {"letter", "text"}.isdisjoint(readings(key, Options(texts)))

    return table.mostly(answer, names_one)


def lists_options(table: Profile, name: str, answers: Sequence[str]) -> bool:
    """Whether a column such as `answers` holds lists, from which another column picks one."""
    if table.mostly(name, are_marked):
        return True
    if not table.mostly(name, lambda cell: isinstance(structured(cell), list) and len(cell) > 1):
        return False
    texts = [as_text(each) for each in split(table.samples[name][0])]
    picks = [table.samples[other][0] for other in answers if other != name]
    marked = any("correct" in bare(other) for other in answers) and "correct" not in bare(name)
    return any(
        found and (marked or "text" not in found)
        for found in (readings(pick, Options(texts)) for pick in picks)
    )


def closing_question(table: Profile, columns: Columns) -> str:
    """Rows of texts and labels ask nothing. This line asks for a label, if labels are words."""
    answer = columns.answer or ""
    asks = any(table.mostly(name, _asks) for name in columns.text)
    if not (answer or columns.checks) or (asks and bare(answer) not in _LABEL_COLUMNS):
        return ""
    labels = table.distinct(answer) if answer else []
    repeat = bool(labels) and len(labels) * 2 <= len(table.samples[answer])
    if (
        1 < len(labels) <= _MOST_LABELS
        and (repeat or bare(answer) in _LABEL_COLUMNS)
        and all(len(label) <= 40 and label[0].isalpha() for label in labels)
    ):
        return f"Answer with one of: {', '.join(labels)}."
    what = f"Its answers are {listed(labels, 5)}. " if 0 < len(labels) <= _MOST_LABELS else ""
    raise UsageError(
        f"{table.source}: the rows hold {_quoted(columns.text)} but no question. {what}Say what "
        f"to do, as in {template_option(columns.text, 'YOUR QUESTION')}. If they need no more, "
        f"give {template_option(columns.text)}."
    )


def _asks(cell: Any) -> bool:
    return bool(_ASKS.search(as_text(cell)))


def require_parts(table: Profile, columns: Columns, numbered: bool) -> None:
    """Raises UsageError unless there is something to ask, and something to judge a reply by."""
    asks = columns.text or columns.messages
    judges = columns.answer or columns.checks or columns.messages or len(columns.options) == 1
    if asks and judges:
        if columns.answer in columns.text:
            raise UsageError(
                f"{table.source}: {columns.answer!r} is both the answer and part of the prompt. "
                "Name another column for one of them."
            )
        return
    free = sorted(table.free(), key=lambda name: role_of(name) == "aside")
    if columns.checks and free:
        raise table.missing("prompt column", f"Give the prompt, as in {template_option(free)}.")
    guesses = []
    if not asks and free:
        first = max(free, key=lambda name: table.mostly(name, lambda cell: is_prose(cell, 3)))
        guesses.append(column_option("prompt", first))
        free.remove(first)
    if not judges and free:
        plain = [name for name in free if role_of(name) != "aside"] or free
        guesses.append(column_option("answer", plain[-1]))
    role = "answer" if asks else "prompt"
    remedy = f"Name one with --{role}-column" + (f", as in {' '.join(guesses)}" if guesses else "")
    if numbered:
        remedy = f"There is no header, so the columns are numbered. {remedy}"
        if len(free) > 2:
            remedy += ", and each option with --option-column"
    elif all(role_of(name) == "unknown" for name in table.samples):
        remedy += ". If the first row is a question, give --no-header"
    raise table.missing(f"{role} column", remedy + ".")


def doubtful_columns(table: Profile, columns: Columns, rows: Sequence[Row]) -> list[str]:
    """The columns left out that the model may need.

    They hold sentences, or they are all that tells apart rows with different answers.
    """
    unknown = [name for name in columns.left_out if role_of(name) in ("unknown", "prompt")]
    if columns.checks:  # In promptfoo, every variable is there for the prompt.
        return unknown
    prose = [name for name in unknown if table.mostly(name, lambda cell: is_prose(cell, 6))]
    prose = [name for name in prose if not _within_prompt(name, columns, rows)]
    if prose or not _answers_conflict(columns, rows):
        return prose
    varied = [name for name in columns.left_out if len(table.distinct(name)) > 1]
    return [name for name in varied if name in unknown] or varied


def _within_prompt(name: str, columns: Columns, rows: Sequence[Row]) -> bool:
    """A column that repeats part of the prompt, or all of it with the options, adds nothing."""
    for _, cells in rows[:50]:
        text = as_text(cells.get(name))
        parts = [as_text(cells.get(each)) for each in columns.text]
        if not any(text in part for part in parts) and not (columns.options and parts[-1] in text):
            return False
    return bool(columns.text)


def _answers_conflict(columns: Columns, rows: Sequence[Row]) -> bool:
    if not columns.answer or columns.messages or not columns.left_out:
        return False
    shown = [*columns.text, *columns.options, *columns.wrong, columns.system or ""]
    first: dict[str, Any] = {}
    conflicts = 0
    for _, cells in rows[:2000]:
        answer = cells.get(columns.answer)
        conflicts += first.setdefault(str([cells.get(n) for n in shown]), answer) != answer
    return conflicts * 5 > len(rows[:2000])


def doubt(columns: Columns, doubtful: list[str]) -> str:
    needed = template_option([*doubtful, *columns.text])
    remedy = f"If it does, give {needed}."
    if columns.text:
        remedy += f" If not, give {template_option(columns.text)}."
    return f"the model may need {_quoted(doubtful)}, which no probe would show it. {remedy}"


def _quoted(names: Sequence[str]) -> str:
    return listed([repr(name) for name in names], 10)
