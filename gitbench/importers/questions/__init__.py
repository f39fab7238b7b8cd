"""A file of questions and answers, as a probe set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gitbench.errors import UsageError
from gitbench.format.probe import ProbeSet
from gitbench.importers.questions import notes
from gitbench.importers.questions.answers import Answers
from gitbench.importers.questions.cells_above import fill_from_above
from gitbench.importers.questions.class_labels import name_classes
from gitbench.importers.questions.columns import Profile
from gitbench.importers.questions.drafts import (
    Draft,
    draft_rows,
    ids_repeat,
    set_groups,
    without_repeats,
)
from gitbench.importers.questions.follow_ups import find_conversations
from gitbench.importers.questions.instructions import (
    add_instruction,
    doubt_about_bare_items,
    missing_instruction,
)
from gitbench.importers.questions.key_doubts import doubt_about_key
from gitbench.importers.questions.left_out import doubt_about
from gitbench.importers.questions.reviews import apply_corrections, apply_limits
from gitbench.importers.questions.roles import choose_columns
from gitbench.importers.questions.row_notes import doubt_about_notes
from gitbench.importers.questions.self_check import check_set
from gitbench.importers.questions.settings import Settings
from gitbench.importers.questions.sheets import are_probes, read_questions
from gitbench.importers.questions.stems import join_stems
from gitbench.importers.questions.surroundings import doubt_about_surroundings
from gitbench.importers.questions.validation import as_probe, refusal, validate
from gitbench.text import count


@dataclass(frozen=True)
class Imported:
    probes: ProbeSet
    notes: list[str]
    """One line for each choice that was made on the user's behalf."""
    example: str
    """The first row's probe, as the model will see it."""
    checks: list[str]
    """How the set scored replies that ought to pass and to fail."""


def import_probes(source: Path, **options: Any) -> Imported:
    """Read any file of `tables.FORMATS`. The options are the fields of `Settings`.

    Raises UsageError, with the option that settles it, where the probes could be wrong.
    """
    settings = Settings(**options)
    drafts, faults, lines = _draft_file(source, settings)
    probes, faults = validate(drafts, faults, str(source), settings.skip_faulty)
    lines += notes.about_set(probes)
    if faults:
        lines += [f"Skipped {count(len(faults), 'faulty row')}:", *faults[:10]]
    keys = {str(draft.fields.get("id")): draft.key for draft in drafts}
    first = next((probes.by_id[name] for name in keys if name in probes.by_id), probes[0])
    # A scorer or tolerance that the user gave is the user's to keep, so it only gets a warning.
    checks = check_set(probes, keys, may_refuse=not settings.scorer and settings.tolerance is None)
    return Imported(probes, lines, notes.example(first), checks)


def _draft_file(source: Path, settings: Settings) -> tuple[list[Draft], list[str], list[str]]:
    """The drafts, a line for each faulty row, and a line for each choice."""
    table = read_questions(source, settings)
    if not table.rows or (table.faults and not settings.skip_faulty):
        raise refusal(table.faults, sound=len(table.rows))
    lines = notes.about_file(table)
    if are_probes(table.rows) and not settings.answer and not settings.scorer:
        lines.append("The rows are probes already, and no option changes them.")
        return [as_probe(row) for row in table.rows], table.faults, lines

    profile = Profile(str(source), table)
    columns = choose_columns(profile, settings)
    fill_from_above(profile, columns, table.rows)
    if not settings.answer:
        apply_corrections(columns, table.rows)
    if not (settings.scorer or settings.tolerance is not None):
        apply_limits(columns, table.rows)
    table.rows = join_stems(table.rows, columns)
    name_classes(table, profile, columns, settings)
    as_written = settings.template or table.header == "none"
    if not as_written:
        add_instruction(profile, columns, table.rows)
    if not settings.answer and (doubt := doubt_about_key(profile, columns, table.rows)):
        raise UsageError(f"{source}: {doubt}")
    conversations = find_conversations(table.rows, columns, settings.history)
    doubt = None
    if not settings.template:
        doubt = doubt_about_bare_items(table, profile, columns)
        doubt = doubt or doubt_about(profile, columns, table.rows, have_history=bool(conversations))
        doubt = doubt or doubt_about_surroundings(table, profile, columns)
        doubt = doubt or doubt_about_notes(columns, table.rows)
    if doubt and not settings.prompt:
        raise UsageError(f"{source}: {doubt}")
    answers = Answers(table.rows, columns, settings)
    drafts, faults = draft_rows(table.rows, columns, answers, settings, conversations)
    if not settings.id and ids_repeat(drafts):
        columns.left_out.append(columns.single.pop("id"))
        for draft in drafts:
            draft.fields.pop("id", None)
    distinct, contradictions = without_repeats(drafts, join_checks=bool(columns.checks))
    set_groups(distinct)

    lines += notes.about_columns(profile, columns, answers)
    if conversations:
        lines.append(
            f"History: {count(len(conversations), 'conversation')}, in which each question gets "
            "the earlier turns. To ask each alone, give --no-history."
        )
    if repeats := len(drafts) - len(distinct) - len(contradictions):
        lines.append(f"Dropped: {count(repeats, 'repeated row')}")
    if not (doubt or as_written):
        doubt = missing_instruction(profile, columns)
    if doubt:
        lines.append(f"Warning: {doubt}")
    return distinct, table.faults + faults + contradictions, lines
