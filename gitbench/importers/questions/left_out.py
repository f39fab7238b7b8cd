"""Whether the model may need a column that no probe would show it."""

import re
from collections.abc import Sequence
from typing import Any

from gitbench.importers.column_names import (
    CONDITIONS,
    HEADING,
    THINGS,
    bare,
    is_hint,
    is_label,
    is_title,
    noun,
    role_of,
    words,
)
from gitbench.importers.questions.advice import holds_tests, is_id, is_no_reply
from gitbench.importers.questions.cells import as_text, is_sentence
from gitbench.importers.questions.columns import Columns, Profile, column_option, quoted
from gitbench.importers.questions.follow_ups import points_outside
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row

_ROWS_COMPARED = 2_000
_SUBJECTS = ("name", "title", "subject", "topic", "concept", HEADING)
_PERIOD = re.compile(r"(?:fiscal|financial|reporting|tax)(?:year|quarter|period)|fy|quarter|period")
_NAMES_A_PERIOD = re.compile(r"(?i)(?<!\d)(?:19|20)\d\d(?!\d)|\bFY ?'?\d\d")
_ABOUT_THE_ROW = re.compile(
    r"lang|locale|genre|annotat|grade|^year$|priority|points|marks|weight|confidence|model|dataset"
    r"|team|department|area|module|feature|review|verif|check|approv|tested|passfail|ref$|reference|^\d+$"
    r"|^(?:no|nr|num|number|row|index|unnamed\d*|#)$"
)
_ABOUT_WHO_ASKS = re.compile("(?:employee|customer|account|user|member)(?:type|level|status|grade)")
_PLAN_OR_ROLE = re.compile(
    "free|trial|basic|starter|plus|pro|premium|team|business|enterprise|bronze|silver|gold"
    "|platinum|fulltime|parttime|contractor|intern|employee|manager|admin|editor|viewer|member|guest"
)
_KINDS = ("type", "level", "status", "version")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b")
_ASKS_ABOUT_THIS = re.compile(r"\b(?:for|of|about) this (?!year|quarter|month|week)[a-z]+\?\Z")
_SAID = ("answer", "response", "completion", "output", "reply")
_NAME_OR_NUMBER = re.compile(r"(?<=\s)[A-Z]\w*|\d+")
_MOST_LABELS = 5


def doubt_about(
    table: Profile, columns: Columns, rows: Sequence[Row], have_history: bool
) -> str | None:
    """The doubt, with the option for either answer to it."""
    if not (doubtful := _doubtful(table, columns, rows[:_ROWS_COMPARED], have_history)):
        return None
    # A bare `3` or `used` would tell the model nothing.
    short = [name for name in doubtful if not table.mostly(name, is_sentence)]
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
    """They hold sentences or hints, or the questions are incomplete without them."""
    unknown = [name for name in columns.left_out if role_of(name) in ("unknown", "prompt")]
    if columns.checks:  # In promptfoo, every variable is there for the prompt.
        return unknown
    if columns.may_lack_answers:
        unknown = [name for name in unknown if not is_no_reply(table, name)]
    unknown = [n for n in unknown if not ("test" in bare(n) and holds_tests(table, n))]
    prose = [name for name in unknown if is_hint(name) or table.mostly(name, is_sentence)]
    prose = [name for name in prose if _adds_words(name, columns, rows[:50])]
    short = [name for name in unknown if name not in prose]
    if have_history or columns.messages:
        return prose
    needed = [
        *_referred_to(short, columns, rows[:200]),
        *_telling_apart(short, columns, rows),
        *_unnamed_things(table, columns, rows[:200]),
        *_facts_of_the_case(table, short, columns),
    ]
    needed = needed or _facts_to_label(table, short, columns, rows[:200])
    return list(dict.fromkeys(prose + needed))


def _facts_of_the_case(table: Profile, unknown: list[str], columns: Columns) -> list[str]:
    """In a sheet, they stand between question and answer, or say who asks "What is my limit?"."""
    order = list(table.samples)
    if table.header != "row" or columns.options or not (columns.answer and columns.text):
        return []
    questions = table.samples[columns.text[-1]]
    personal = sum(bool(_FIRST_PERSON.search(as_text(question))) for question in questions)
    if personal * 3 < len(questions):
        order = order[max(map(order.index, columns.text)) + 1 : order.index(columns.answer)]
    return _facts(table, [name for name in order if name in unknown], columns)


def _facts(table: Profile, unknown: list[str], columns: Columns) -> list[str]:
    """Those that vary and are not about the row, as an id is unless the questions speak of it."""
    return [
        name
        for name in unknown
        if len(table.distinct(name)) > 1
        and not _ABOUT_THE_ROW.search(bare(name))
        and (not is_id(table, name) or any(table.mentions(n, noun(name)) for n in columns.text))
    ]


def _says_who_asks(table: Profile, name: str) -> bool:
    """By a name such as `Customer type`, or by values such as Free and Pro under any name."""
    values = table.distinct(name)
    if _ABOUT_WHO_ASKS.fullmatch(bare(name)):
        return len(values) > 1
    if role_of(name) != "unknown" and noun(name) not in _KINDS:
        return False
    known = sum(bool(_PLAN_OR_ROLE.fullmatch(bare(value[:20]))) for value in values)
    return known > 1 and known * 2 > len(values) and not _ABOUT_THE_ROW.search(bare(name))


def _unnamed_things(table: Profile, columns: Columns, rows: Sequence[Row]) -> list[str]:
    """A column such as `product` or `fiscal_year`, where most prompts do not say which."""
    things = [name for name in columns.left_out if bare(name).removesuffix("name") in THINGS]
    givens = [name for name in columns.left_out if bare(name).removesuffix("s") in CONDITIONS]
    # With no thing to date, a plain `year` is likely that of an exam.
    periods = [
        name
        for name in columns.left_out
        if _PERIOD.fullmatch(bare(name)) or (things and bare(name) == "year")
    ]
    askers = [name for name in columns.left_out if _says_who_asks(table, name)]
    found = []
    for name in things + askers + givens + periods:
        lacking = 0
        for _, cells in rows:
            prompt, cell = as_text([*map(cells.get, columns.text)]), as_text(cells.get(name))
            own = _words([cell])
            telling = {word for word in own if len(word) > 2} or own  # Not the kg of "20 kg".
            named = not telling.isdisjoint(_words([prompt]))
            dated = (
                name in periods and "quarter" not in bare(name) and _NAMES_A_PERIOD.search(prompt)
            )
            lacking += bool(cell) and not (named or dated)
        if lacking * 2 > len(rows):
            found.append(name)
    return found


def _facts_to_label(
    table: Profile, unknown: list[str], columns: Columns, rows: Sequence[Row]
) -> list[str]:
    """Where the key is one of a few labels, the other columns may be what is to be labelled.

    That is likely if the rows ask nothing, or all ask the same of different names or numbers.
    """
    labels = table.distinct(columns.answer) if columns.answer else []
    if columns.options or not (columns.closing or 1 < len(labels) <= _MOST_LABELS):
        return []
    facts = _facts(table, unknown, columns)
    titles = [name for name in columns.left_out if is_title(bare(name)) and columns.classes]
    if titles and columns.asking:
        return titles
    if columns.closing and not columns.asking:
        subjects = [name for name in columns.left_out if bare(name) == "target"]
        return facts + subjects
    said = [
        name
        for name in columns.left_out
        if bare(name) in _SAID and not set(table.distinct(name)) <= set(labels)
    ]
    if said and is_label(columns.answer or ""):
        return said
    forms = {_NAME_OR_NUMBER.sub("", as_text([*map(cells.get, columns.text)])) for _, cells in rows}
    return facts if len(forms) * 3 <= len(rows) and len(labels) * 2 <= len(rows) else []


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
