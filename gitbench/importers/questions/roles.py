"""Giving each column its use. What the user names comes first, then the usual names."""

import re

from gitbench.importers.column_names import (
    HEADING,
    Role,
    bare,
    dimension_named,
    is_title,
    role_of,
    steps,
    words,
)
from gitbench.importers.questions import advice
from gitbench.importers.questions.answer_columns import choose_answers
from gitbench.importers.questions.cells import (
    as_text,
    asks,
    is_prose,
    is_request,
    is_sentence,
    only_points,
    structured,
)
from gitbench.importers.questions.columns import Columns, Profile
from gitbench.importers.questions.conversations import are_exchanges, are_tools, is_conversation
from gitbench.importers.questions.follow_ups import points_outside
from gitbench.importers.questions.match_types import match_column
from gitbench.importers.questions.prompts import AROUND
from gitbench.importers.questions.scripts import are_turns
from gitbench.importers.questions.settings import Settings
from gitbench.importers.questions.template import Template
from gitbench.importers.questions.units import unit_columns

_SINGLE: tuple[Role, ...] = (
    *("id", "group", "must_pass", "dimension", "tolerance", "answerable", "unanswerable"),
    "forbidden",
)
_READ_TOGETHER = ("prompt", "question", "problem", "input")
_ALWAYS_SHOWN = ("instruction", "context", "passage", "input")
_HOLDERS_OF_INPUT = ("input", "inputs", "vars")
_FILES = frozenset({"file", "files", "filename", "attachment", "attachments"})
_REFERENCES = (["reference"], ["gold"], ["golden"], ["expected"], ["ground"])
_TESTS = re.compile(r"(?i)(?:to )?(?:verify|check|ensure|test|validate|confirm|make sure) ")
_MOST_CLASSES = 20
_MEDIA = re.compile(r"(?i)^data:|^https?:|\.(?:png|jpe?g|gif|webp|svg|wav|mp[34])$|\d+ bytes\)")


def choose_columns(table: Profile, settings: Settings) -> Columns:
    columns = _named(table, settings)
    if table.header == "none":
        _by_position(table, columns)
    else:
        if not (settings.answer and columns.text):
            advice.require_one_pair(table)
        choose_answers(table, columns)
        _conversation(table, columns)
        if not settings.template:
            _text(table, columns, given=bool(settings.prompt))
        columns.tags = columns.tags or table.take(table.ranked("tag"))
        for role in _SINGLE:
            if role not in columns.single and (found := table.take_first(table.ranked(role))):
                columns.single[role] = found
        if _is_a_personas(table, columns) and (rubric := table.take_first(table.ranked("rubric"))):
            columns.single["rubric"] = rubric
        if columns.answer and not columns.options:
            columns.units = table.take(unit_columns(table, columns.answer))
            columns.match_type = None if columns.scorer else table.take_first(match_column(table))
    if table.made_headings and HEADING not in columns.tags + columns.text:
        columns.tags += table.take([HEADING])
    table.take(AROUND)
    columns.left_out = table.free()
    columns.files = [name for name in columns.left_out if not _FILES.isdisjoint(words(name))]
    advice.require_parts(table, columns)
    return columns


def _is_a_personas(table: Profile, columns: Columns) -> bool:
    """Such a sheet has rubrics for its axioms beside the answers to its facts."""
    name = columns.single.get("dimension")
    return name is not None and table.mostly(name, lambda cell: bool(dimension_named(str(cell))))


def _named(table: Profile, settings: Settings) -> Columns:
    columns = Columns(scorer=settings.scorer)
    if settings.prompt:
        columns.text = [table.named(settings.prompt, "--prompt-column")]
    if settings.answer:
        columns.answer = table.named(settings.answer, "--answer-column")
    if settings.id:
        columns.single["id"] = table.named(settings.id, "--id-column")
    if settings.group:
        columns.single["group"] = table.named(settings.group, "--group-column")
    columns.tags = [table.named(name, "--tag-column") for name in settings.tags]
    columns.named_tags = list(columns.tags)
    columns.options = [table.named(name, "--option-column") for name in settings.options]
    if settings.template:
        names = Template.from_option(settings.template).names
        columns.in_template = {name: table.named(name, "--prompt-template") for name in names}
        columns.text = list(columns.in_template.values())
        shared = [name for name in columns.text if role_of(name) in ("passage", "unknown")]
        columns.passages = [name for name in shared if table.mostly(name, _is_passage)]
    return columns


def _is_passage(cell: object) -> bool:
    return is_prose(cell, 4)


def _by_position(table: Profile, columns: Columns) -> None:
    """With no header: perhaps a passage, then a question, any options, and the answer."""
    free = [name for name in table.free() if name != HEADING]
    if len(free) > 2 and table.mostly(free[0], lambda cell: str(cell).isdigit()):
        numbers = [int(cell) for cell in table.samples[free[0]] if str(cell).isdecimal()]
        count_rows = numbers == sorted(set(numbers)) or max(numbers) > _MOST_CLASSES
        if count_rows or any(table.mostly(name, is_request) for name in free[1:]):
            free = free[1:]
        elif not columns.text:
            raise advice.labels_or_numbers(table, free)
    is_bare_pair = len(free) == 2 and not (columns.text or columns.answer)
    if is_bare_pair and advice.labels_its_text(table, *free):
        raise advice.labels_first(table, *free)
    if not columns.text and free:
        has_passage = len(free) > 2 and table.mostly(free[1], asks)
        columns.text = table.take(free[: 2 if has_passage else 1])
        columns.passages, free = columns.text[:-1], free[len(columns.text) :]
    answer = columns.answer or (free.pop() if free else None)
    by_number = len(free) > 2  # After two other columns, a small number can be the answer itself.
    could_be_options = len(free) > 1 and not columns.options
    if answer and could_be_options and advice.names_options(table, answer, free, by_number):
        columns.options, free = table.take(free), []
    if answer and not free:
        columns.answer = table.take_first([answer])


def _conversation(table: Profile, columns: Columns) -> None:
    named = [name for name in columns.text if not columns.in_template]
    candidates = [*named, *table.ranked("messages"), *table.ranked("prompt")]
    spoken = [name for name in candidates if any(map(is_conversation, table.samples[name]))]
    spoken += [name for name in table.free("messages") if table.mostly(name, are_exchanges)]
    columns.messages = table.take_first(spoken)
    columns.text = [name for name in columns.text if name != columns.messages]
    scripts = [name for name in table.samples if role_of(name) == "turns"]
    scripts = [n for n in scripts if n not in table.taken and all(map(are_turns, table.samples[n]))]
    columns.turns = table.take_first(scripts)
    columns.tools = table.take_first(
        [n for n in table.ranked("tools") if table.mostly(n, are_tools)]
    )
    # A `system` column of single words names the systems that the rows are about.
    systems = [n for n in table.ranked("system") if bare(n) != "system" or _has_phrases(table, n)]
    columns.system = table.take_first(systems)
    if not columns.in_template:
        columns.media = table.take([n for n in table.free("media") if table.mostly(n, _is_media)])


def _is_media(cell: object) -> bool:
    return not isinstance(structured(cell), str) or bool(_MEDIA.search(as_text(cell)))


def _has_phrases(table: Profile, name: str) -> bool:
    return any(is_prose(cell, 2) and not only_points(cell) for cell in table.samples[name])


def _text(table: Profile, columns: Columns, given: bool) -> None:
    """The prompt is the instructions, then what there is to read, then the question."""
    asked = columns.text or ([] if given else table.take(table.ranked("prompt")[:1]))
    beside = _READ_TOGETHER[-1:] if given else _READ_TOGETHER
    asked += table.take([n for key in beside for n in table.free("prompt") if bare(n) == key])
    asked.sort(key=lambda name: bare(name) == "input")
    # Such a column of single words holds the names of documents or tasks, and not their text.
    shown = [
        name
        for name in table.free("instruction", "passage", "messages", "tools")
        if bare(name) in _ALWAYS_SHOWN or _has_phrases(table, name)
    ]
    if asked:
        shown = [name for name in shown if not _names_the_test(table, name)]
    # Beside what was retrieved, the passage that ought to have been gives the answer away.
    if any(words(name)[:1] in (["retrieved"], ["retrieval"]) for name in shown):
        shown = [name for name in shown if words(name)[:1] not in _REFERENCES]
    titles = [name for name in table.free() if _is_own_title(table, name, asked, shown)]
    shown += [name for name in titles if not _gives_away(table, name, asked, columns.answer)]
    instructions = table.take([name for name in shown if role_of(name) == "instruction"])
    inputs = [name for name in table.free() if _is_input(name)]
    passages = table.take([name for name in table.free() if name in shown or name in inputs])
    columns.passages = [name for name in passages if name in shown]
    columns.text, columns.asking = [*instructions, *passages, *asked], [*instructions, *asked]
    columns.labelled = [
        name for name in passages if len(passages) > 1 or name not in shown or is_title(bare(name))
    ]


def _names_the_test(table: Profile, name: str) -> bool:
    """A `Test scenario` of "Off topic" would tell the model what is expected of it."""
    if bare(name) != "testscenario":
        return False
    return table.mostly(name, lambda cell: not is_sentence(cell) or bool(_TESTS.match(str(cell))))


def _gives_away(table: Profile, name: str, asked: list[str], answer: str | None) -> bool:
    """As the subject "Wire fee is $25" does, beside a question that stands alone."""
    if not (answer and asked and table.mostly(asked[0], asks)):
        return False
    if table.mostly(asked[0], lambda cell: points_outside(as_text(cell))):
        return False
    pairs = list(zip(table.samples[name], table.samples[answer], strict=False))
    holding = sum(as_text(key).casefold() in as_text(cell).casefold() for cell, key in pairs)
    return holding * 2 > len(pairs) and len(table.distinct(asked[0])) * 2 > len(pairs)


def _is_own_title(table: Profile, name: str, asked: list[str], shown: list[str]) -> bool:
    """The `subject` of an email, or a `question_title`. An article's `title` is only a source."""
    if not is_title(name):
        return False
    if asked and role_of(words(name)[0]) == "prompt":
        return True
    # A `subject` such as `High school biology` repeats.
    variety = len(table.distinct(name)) / len(table.samples[name])
    if asked:
        are_phrases = table.mostly(name, lambda cell: is_prose(cell, 2))
        return words(name)[-1] == "subject" and are_phrases and variety > 0.8
    only_text = bool(shown) and "instruction" not in map(role_of, shown)
    return only_text and variety > 0.5 and (bare(name) != "subject" or _has_phrases(table, name))


def _is_input(name: str) -> bool:
    """A field such as `inputs.days`, the column that it is flattened to, or `target_language`."""
    *outer, _ = steps(name)
    if outer:
        return bare(outer[0]) in _HOLDERS_OF_INPUT and role_of(name) != "id"
    first, *rest = words(name) or [""]
    if first in ("target", "to", "output") and rest in (["language"], ["lang"]):
        return True
    return first in _HOLDERS_OF_INPUT and role_of(name) == "unknown" and rest != ["tokens"]
