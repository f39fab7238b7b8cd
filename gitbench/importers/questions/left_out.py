"""Whether the model may need a column that no probe would show it."""

import re
from collections.abc import Sequence
from typing import Any

from gitbench.importers.column_names import (
    CONDITIONS,
    HEADING,
    SHEET_TAG,
    THINGS,
    bare,
    is_hint,
    is_label,
    is_rewording,
    is_title,
    noun,
    role_of,
    words,
)
from gitbench.importers.questions.advice import holds_tests, is_no_reply
from gitbench.importers.questions.bookkeeping import holds_figures, is_bookkeeping, is_of_its_makers
from gitbench.importers.questions.cells import as_text, is_sentence, only_points
from gitbench.importers.questions.columns import Columns, Profile, column_option, quoted
from gitbench.importers.questions.follow_ups import points_outside
from gitbench.importers.questions.scope import (
    depend_on_their_tag,
    holds_places,
    holds_plans_or_roles,
)
from gitbench.importers.questions.surroundings import side_columns
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row

_ROWS_COMPARED = 2_000
_HAVE_NO_USE = ("unknown", "prompt", "aside", "passage", "instruction", "system")
_SUBJECTS = ("name", "title", "subject", "topic", "concept", HEADING)
_PERIOD = re.compile(r"(?:fiscal|financial|reporting|tax)(?:year|quarter|period)|fy|quarter|period")
_NAMES_A_YEAR = re.compile(r"(?i)(?<!\d)(?:19|20)\d\d(?!\d)|\bFY ?'?\d\d")
_KINDS = ("type", "level", "status", "version")
_ASKS_ABOUT_THIS = re.compile(r"\b(?:for|of|about) this (?!year|quarter|month|week)[a-z]+\?\Z")
_SAID = ("answer", "response", "completion", "output", "reply")
_WORDS_OF_ANY_QUESTION = (*_SAID, "question", "problem", "number", "solution", "explanation")
_MOST_LABELS = 5
_MOST_IN_A_SHEET = 12
"""Of columns with no use, in a sheet that a person keeps."""
_HAS_ITS_FACTS = re.compile(r"\d\D+\d|[a-z] [A-Z][a-z]")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b")
_SUPPORTING_FACT = re.compile(r"supportingfacts?|(?:combined)?fact\d?")


def doubt_about(
    table: Profile, columns: Columns, rows: Sequence[Row], have_history: bool
) -> str | None:
    """The doubt, with the option for either answer to it."""
    if not (doubtful := _doubtful(table, columns, rows[:_ROWS_COMPARED], have_history)):
        return None
    # A bare `3` or `used` would tell the model nothing.
    short = [name for name in doubtful if not table.mostly(name, is_sentence) and name != SHEET_TAG]
    with_them = template_option([*doubtful, *columns.text], columns.closing, with_names=short)
    remedy = f"If it does, give {with_them}."
    if columns.text:
        remedy += f" If not, give {template_option(columns.text, columns.closing)}."
    else:
        remedy += f" If not, give --prompt-column {columns.messages}."
    if columns.closing and not columns.options:  # Either short column can be the label.
        remedy += f" If it holds the answers, give {column_option('answer', doubtful[0])}."
    return f"the model may need {quoted(doubtful)}, which no probe would show it. {remedy}"


def _doubtful(
    table: Profile, columns: Columns, rows: Sequence[Row], have_history: bool
) -> list[str]:
    """Any column that is not known to be needless, in the file's order."""
    unknown = [name for name in columns.left_out if role_of(name) in ("unknown", "prompt")]
    if columns.checks:  # In promptfoo, every variable is there for the prompt.
        return unknown
    beside = side_columns(table, columns.left_out)
    unused = [name for name in columns.left_out if name not in beside]
    unused = [name for name in unused if not _is_for_grading(table, columns, name)]
    unknown = [name for name in unknown if name in unused]
    prose = [name for name in unused if is_hint(name) or table.mostly(name, is_sentence)]
    short = [name for name in unused if name not in prose]
    needed = [
        name
        for name in prose
        if (name in unknown or (role_of(name) == "aside" and not is_bookkeeping(table, name)))
        and _adds_words(name, columns, rows[:50])
    ]
    tags = [name for name in columns.tags if name not in columns.named_tags]
    needed += [name for name in short + tags if _may_be_a_fact(table, columns, name, rows[:200])]
    if not (have_history or columns.messages):
        unknown = [name for name in unknown if name in short]
        needed += _referred_to([n for n in unknown if not is_of_its_makers(n)], columns, rows[:200])
        needed += _telling_apart(unknown, columns, rows)
        needed += _to_be_labelled(table, columns)
    return [name for name in table.samples if name in needed]


def _is_for_grading(table: Profile, columns: Columns, name: str) -> bool:
    """Tests, the question or its answer in other words, or a data set's reasons for the answer."""
    if bare(name) in (f"{bare(each)}toks" for each in [*columns.text, columns.answer or ""]):
        return True
    if columns.may_lack_answers and is_no_reply(table, name):
        return True
    if _is_a_data_set(table, columns) and _SUPPORTING_FACT.fullmatch(bare(name)):
        return bool(columns.options or columns.passages)
    return is_rewording(name) or ("test" in bare(name) and holds_tests(table, name))


def _is_a_data_set(table: Profile, columns: Columns) -> bool:
    """A program wrote it, and its rows hold their own options, passage, conversation or facts."""
    is_whole = any((columns.options, columns.wrong, columns.passages, columns.messages))
    is_whole = is_whole or any(table.mostly(name, _stands_alone) for name in columns.text)
    return is_whole and (table.header == "keys" or len(columns.left_out) > _MOST_IN_A_SHEET)


def _stands_alone(question: Any) -> bool:
    """It has its own figures or a name, and is not about whoever asks."""
    text = as_text(question)
    return bool(_HAS_ITS_FACTS.search(text)) and not _FIRST_PERSON.search(text)


def _may_be_a_fact(table: Profile, columns: Columns, name: str, rows: Sequence[Row]) -> bool:
    if _names_a_setting(name) or _scopes_its_question(table, columns, name, rows):
        lacking = _lacking(name, columns, rows)
        return sum(lacking) * 4 > len(lacking)
    if name in columns.tags:
        return False
    could_be = role_of(name) in _HAVE_NO_USE or bare(name) in ("target", "class")
    if not could_be or len(table.distinct(name)) < 2 or table.mostly(name, only_points):
        return False
    if _is_spoken_of(table, columns, name):
        return any(_lacking(name, columns, rows))
    if is_bookkeeping(table, name, columns.answer):
        return False
    if columns.closing and not columns.options:  # It may say which part of a text to label.
        return True
    if _is_a_data_set(table, columns) or _dates_an_exam(table, columns, name):
        return False
    if _describes_passages(name, columns, rows) and not holds_figures(table, name):
        return False
    return any(_lacking(name, columns, rows))


def _is_spoken_of(table: Profile, columns: Columns, name: str) -> bool:
    """`Order` is a mere id, and `Date` a day of editing, unless the questions depend on them."""
    if len(word := noun(name)) < 4 or word in _WORDS_OF_ANY_QUESTION:
        return False
    if any(table.mentions(asking, word) for asking in columns.asking):
        return True
    if bare(name) not in ("date", "name", "score") or not (columns.asking and columns.answer):
        return False
    order = list(table.samples)
    return order.index(columns.asking[-1]) < order.index(name) < order.index(columns.answer)


def _names_a_setting(name: str) -> bool:
    """Such a column can be needed even where it is the same in every row."""
    is_a_thing = bare(name).removesuffix("name") in THINGS
    return is_a_thing or bare(name).removesuffix("s") in CONDITIONS or _is_a_period(name)


def _is_a_period(name: str) -> bool:
    return bool(_PERIOD.fullmatch(bare(name)))


def _scopes_its_question(table: Profile, columns: Columns, name: str, rows: Sequence[Row]) -> bool:
    """A `Level` of Free or Pro is the customer's, and a `Topic` of Texas says whose law applies."""
    if name in columns.tags:
        if columns.options or columns.passages or columns.messages or columns.closing:
            return False
        if holds_plans_or_roles(table, name) or holds_places(table, name):
            return True
        return depend_on_their_tag(name, columns, rows)
    return noun(name) in _KINDS and holds_plans_or_roles(table, name)


def _dates_an_exam(table: Profile, columns: Columns, name: str) -> bool:
    """As `Year` does beside options, or beside questions that have their own figures."""
    if bare(name) != "year":
        return False
    return bool(columns.options) or any(
        table.mostly(asking, lambda cell: bool(re.search(r"\b\d", as_text(cell))))
        for asking in columns.asking
    )


def _describes_passages(name: str, columns: Columns, rows: Sequence[Row]) -> bool:
    """It has one value for each of several passages, as the name of their source does."""
    pairs = {
        (as_text([*map(cells.get, columns.passages)]), as_text(cells.get(name)))
        for _, cells in rows
    }
    return 1 < len(pairs) == len({passage for passage, _ in pairs})


def _lacking(name: str, columns: Columns, rows: Sequence[Row]) -> list[bool]:
    """For each filled cell, whether it says what neither its prompt nor its answer does."""
    lacking = []
    for _, cells in rows:
        if not (cell := as_text(cells.get(name))):
            continue
        prompt = as_text([*map(cells.get, columns.text)])
        own, said = _words([cell]), _words([prompt])
        if _is_a_period(name) and "quarter" not in bare(name) and _NAMES_A_YEAR.search(prompt):
            is_said = True
        elif _names_a_setting(name):  # A question says Acme for Acme Corp, but not kg for 20 kg.
            is_said = not said.isdisjoint({word for word in own if len(word) > 2} or own)
        else:
            is_said = bool(own) and own <= said
        lacking.append(not is_said and cell != as_text(cells.get(columns.answer or "")))
    return lacking


def _to_be_labelled(table: Profile, columns: Columns) -> list[str]:
    """Where the answers are labels, a title or a model's reply may be what they are for."""
    if not columns.answer or columns.options:
        return []
    has_both = columns.classes and columns.asking
    titles = [name for name in columns.left_out if is_title(bare(name)) and has_both]
    labels = set(table.distinct(columns.answer))
    are_labels = is_label(columns.answer) and (columns.closing or 1 < len(labels) <= _MOST_LABELS)
    said = [name for name in columns.left_out if bare(name) in _SAID and are_labels]
    return titles + [name for name in said if not labels.issuperset(table.distinct(name))]


def _referred_to(unknown: list[str], columns: Columns, rows: Sequence[Row]) -> list[str]:
    """Many questions speak of `it`, or of `the country` beside a column of that name."""
    if columns.passages or len(columns.text) != 1:
        return []
    questions = [as_text(cells.get(columns.text[0])) for _, cells in rows]
    subjects = [name for name in columns.left_out + columns.tags if bare(name) in _SUBJECTS]
    pointing = [points_outside(each) or bool(_ASKS_ABOUT_THIS.search(each)) for each in questions]
    found = []
    for name in unknown + subjects:
        thing = re.escape(" ".join(words(name)).removesuffix(" name") or name)
        mention = re.compile(rf"(?i)\b(?:the|this|that) {thing}\b(?! of)")
        lacking = sum(
            (points or bool(mention.search(question)))
            and as_text(cells.get(name)).casefold() not in question.casefold()
            for question, points, (_, cells) in zip(questions, pointing, rows, strict=True)
        )
        if lacking * 4 >= len(rows):
            found.append(name)
    return found


def _adds_words(name: str, columns: Columns, rows: Sequence[Row]) -> bool:
    """Files often hold the prompt again: a part of it, or all of it with the options."""
    filled = [cells for _, cells in rows if cells.get(name)]
    for cells in filled:
        own = _words([cells[name]])
        shown = _words([cells.get(each) for each in [*columns.text, *columns.options]])
        if len(own - shown) * 10 > len(own):
            return True
    return not filled


def _words(cells: list[Any]) -> set[str]:
    return set(re.findall(r"\w\w+|\d", as_text(cells).casefold()))


def _telling_apart(unknown: list[str], columns: Columns, rows: Sequence[Row]) -> list[str]:
    """The columns that differ where rows ask the same and have different answers."""
    others = columns.left_out + columns.tags + columns.units
    if not columns.answer or not others:
        return []
    shown = [*columns.text, *columns.options, *columns.wrong, columns.system or ""]
    firsts: dict[str, dict[str, Any]] = {}
    conflicts = []
    for _, cells in rows:
        first = firsts.setdefault(str([cells.get(name) for name in shown]), cells)
        if first.get(columns.answer) != cells.get(columns.answer):
            conflicts.append((first, cells))
    differing = [name for name in others if any(a.get(name) != b.get(name) for a, b in conflicts)]
    # A few contradictions are slips, and a column of notes or dates differs in any two rows.
    many = len(conflicts) * 5 > len(rows)
    kinds = [name for name in differing if name in unknown or noun(name) in _KINDS]
    return kinds or (differing if many else [])
