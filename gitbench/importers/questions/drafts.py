"""Rows as probes: their ids, groups and tags, and what becomes of repeats and faults."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gitbench import jsonio, limits
from gitbench.importers.answer_keys import all_of
from gitbench.importers.column_names import dimension_named, role_of
from gitbench.importers.questions.answers import Answers
from gitbench.importers.questions.cells import as_text, flag, structured
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.history import History
from gitbench.importers.questions.match_types import forbidden_in
from gitbench.importers.questions.prompts import prompt_text, read_conversation
from gitbench.importers.questions.reviews import refuse_withdrawn, status_columns
from gitbench.importers.questions.settings import Settings
from gitbench.importers.questions.template import Template
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank, too_large
from gitbench.text import one_line

_MOST_IN_THE_ONLY_GROUP = 20


@dataclass(slots=True)
class Draft:
    """A probe that is not validated yet."""

    place: str
    fields: dict[str, Any]
    key: Any = None
    """A reply that ought to pass, if the row has one."""
    hashed_id: str = ""
    passage: str = ""
    """A hash, the same for rows that share their passage."""
    conversation: str = ""
    """A hash, the same for the turns of one conversation."""


def draft_rows(
    rows: Sequence[Row],
    columns: Columns,
    answers: Answers,
    settings: Settings,
    conversations: Sequence[Sequence[int]],
) -> tuple[list[Draft], list[str]]:
    """The drafts, and a line for each faulty row."""
    template = Template.from_option(settings.template) if settings.template else None
    drafts, faults, size = [], [], 0
    history, statuses = History(rows, conversations), status_columns(columns)
    for n in history.order():
        place, cells = rows[n]
        try:
            refuse_withdrawn(cells, statuses)
            asked = read_conversation(cells, columns)
            asked.messages = history.before(n) or asked.messages
            shown = cells if template else history.unseen_cells(n, columns.passages)
            asked.prompt = prompt_text(
                shown, columns, template, answers.options.of(n), asked.prompt
            )
            if not asked.prompt and not asked.messages:
                raise ValueError("the prompt is empty. Fill it in or delete the row")
            fields = asked.fields()
            hashed_id = _hash(
                "q", asked.prompt if len(fields) == 1 and asked.prompt else jsonio.dumps(fields)
            )
            fields |= _kept_columns(cells, columns)
            if scoring := _persona_scoring(cells, columns, fields.get("dimension")):
                fields["scoring"], key = scoring, None
            else:
                fields["scoring"], key = answers.scoring(n, asked)
            if (forbidden := forbidden_in(cells, columns)) and forbidden != fields["scoring"]:
                fields["scoring"] = all_of([fields["scoring"], forbidden])
            if history.has_next(n):
                history.add(n, asked, answers.as_reply(n, fields["scoring"], key))
        except ValueError as error:
            faults.append(f"{place}: {one_line(str(error), 400)}.")
            continue
        size += len(asked.prompt) + len(asked.system) + history.size_before(n)
        if size > limits.SET_BYTES:  # Each question repeats its passage, so a small file can be.
            raise too_large(place)
        passage = "\n".join(as_text(cells.get(name)) for name in columns.passages).strip()
        draft = Draft(place, fields, key, hashed_id, passage and _hash("p", passage))
        if opening := history.opening(n) or (columns.turns and [*asked.turns, asked.prompt][0]):
            draft.conversation = _hash("c", opening)
        drafts.append(draft)
    return drafts, faults


def _hash(kind: str, text: str) -> str:
    return f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def _kept_columns(cells: dict[str, Any], columns: Columns) -> dict[str, Any]:
    kept: dict[str, Any] = {}
    if columns.tags:
        kept["tags"] = _tags([cells.get(name) for name in columns.tags])
    if columns.may_be_a_log:
        kept["private"] = True
    for role, name in columns.single.items():
        if is_blank(cell := cells.get(name)):
            continue
        if role == "must_pass" and flag(cell, name):
            kept[role] = True
        elif role == "dimension":
            kept[role] = dimension_named(as_text(cell)) or as_text(cell)
        elif role in ("id", "group"):
            kept[role] = as_text(cell)
    return kept


def _persona_scoring(
    cells: dict[str, Any], columns: Columns, dimension: str | None
) -> dict[str, Any] | None:
    """One sheet holds all of a persona's dimensions, and each is scored in its own way."""
    if dimension != "dr" and "rubric" not in columns.single:
        return None
    answer = as_text(cells.get(columns.answer or ""))
    rubric = as_text(cells.get(columns.single.get("rubric", "")))
    if dimension == "dr" and not columns.checks:
        if rubric or (answer and role_of(columns.answer or "") == "rubric"):
            raise ValueError("a dr row is scored by similarity, and takes no rubric. Clear it")
        return {"type": "similarity", "reference": answer} if answer else {"type": "similarity"}
    if rubric:
        return {"type": "judge", "rubric": rubric} | ({"answer": answer} if answer else {})
    return None


def _tags(cells: list[Any]) -> list[str]:
    tags: list[Any] = []
    for cell in map(structured, cells):
        if not is_blank(cell):
            text = str(cell).lower() if isinstance(cell, bool) else str(cell)
            tags += cell if isinstance(cell, list) else re.split("[,;]", text)
    return sorted({str(tag).strip() for tag in tags} - {""})


def ids_repeat(drafts: Sequence[Draft]) -> bool:
    """Whether different questions have one id, as where each section counts from 1."""
    first: dict[str, str] = {}
    return any(
        first.setdefault(draft.fields["id"], draft.hashed_id) != draft.hashed_id
        for draft in drafts
        if "id" in draft.fields
    )


def without_repeats(drafts: Sequence[Draft], join_checks: bool) -> tuple[list[Draft], list[str]]:
    """One draft for each id, and a fault for each row that contradicts another."""
    kept: dict[str, Draft] = {}
    faults, contested = [], set()
    for draft in drafts:
        name = draft.fields.setdefault("id", draft.hashed_id)
        first = kept.setdefault(name, draft)
        if first is draft:
            continue
        old, new = first.fields, draft.fields
        if first.hashed_id != draft.hashed_id:
            faults.append(f"{draft.place}: id: duplicate id {name!r}, first used at {first.place}.")
        elif old["scoring"] != new["scoring"] and not join_checks:
            faults.append(
                f"{draft.place}: asks the same as {first.place}, with another answer. "
                'Keep one, or list both in one cell as ["first", "second"].'
            )
            contested.add(name)
        else:
            joined = {"tags": sorted({*old.get("tags", ()), *new.get("tags", ())})}
            first.fields = new | old | joined
            if old["scoring"] != new["scoring"]:
                first.fields["scoring"] = all_of([old["scoring"], new["scoring"]])
    faults += [f"{kept.pop(name).place}: a later row contradicts it." for name in sorted(contested)]
    return list(kept.values()), faults


def set_groups(drafts: Sequence[Draft]) -> None:
    _group_by_passage(drafts)
    for draft in drafts:
        if draft.conversation:
            draft.fields.setdefault("group", draft.conversation)


def _group_by_passage(drafts: Sequence[Draft]) -> None:
    """A passage that a whole large set shares is its setting. One group could decide nothing."""
    sharing = Counter(draft.passage for draft in drafts)
    if len(sharing) == 1 and len(drafts) > _MOST_IN_THE_ONLY_GROUP:
        return
    for draft in drafts:
        if draft.passage and sharing[draft.passage] > 1:
            draft.fields.setdefault("group", draft.passage)
