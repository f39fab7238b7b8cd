"""The line that tells the model what to do, where the rows themselves do not."""

import re
from collections.abc import Sequence

from gitbench.errors import UsageError
from gitbench.importers.column_names import asked_for, bare, is_label, noun, role_of, words
from gitbench.importers.option_keys import MOST_LABELS, could_be_a_label, offer_of
from gitbench.importers.questions.cells import as_text, asks, is_request, sets_a_task
from gitbench.importers.questions.columns import Columns, Profile, quoted
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row, Table
from gitbench.text import listed

_MOST_REPEATED_LABELS = 200
_NEED_NOT_ASK = {"input", "utterance", "goal", "query"}
_RELATIONS = {"cause", "effect", "result"}
_CLAIMS = ("claim", "statement", "hypothesis")
_VERDICTS = {"yes", "no", "maybe", "true", "false"}
_BARE_ITEM = re.compile(r"(?:-?\d[\d.,]*%?|[A-Za-zÀ-ÿ'-]+)(?: [A-Za-zÀ-ÿ'-]+)?")
_BLANK = re.compile(r"(?<![^\W_])_+(?![^\W_])|\[MASK]|@placeholder")


def add_instruction(table: Profile, columns: Columns, rows: Sequence[Row]) -> None:
    """Sets `columns.closing`. Raises UsageError where only the user can say what the task is."""
    if not columns.text or columns.messages or columns.classes:
        return
    if columns.options:
        _ask_for_an_option(table, columns)
        return
    only_material = not columns.asking or (
        bool(columns.passages) and [bare(name) for name in columns.asking] == ["input"]
    )
    labels = _labels_to_offer(table, columns, rows, only_material)
    question = _question_in(columns.answer or "", labels)
    if labels and (question or not only_material or not _need_a_question(table, columns, labels)):
        columns.closing = f"{question} {offer_of(labels)}".lstrip()
        if not _VERDICTS.issuperset(map(str.casefold, labels)):
            columns.classes = labels
    elif only_material and (columns.answer or columns.checks) and not _rows_ask(table, columns):
        answers = table.distinct(columns.answer) if columns.answer else []
        what = f"Its answers are {listed(answers, 5)}. " if 0 < len(answers) <= MOST_LABELS else ""
        shown = [*columns.text, *table.hints()]
        facts = [f"{{{name}}}" for name in table.free("unknown") if name not in shown]
        more = f" It may also show {listed(facts, 5)}." if facts else ""
        raise UsageError(
            f"{table.source}: the rows hold {quoted(columns.text)} but no question. {what}Say what "
            f"to do, as in {template_option(shown, 'YOUR QUESTION')}.{more} If they need no more, "
            f"give {template_option(shown)}."
        )


def doubt_about_bare_items(table: Table, profile: Profile, columns: Columns) -> str | None:
    """Where rows hold only `go` or `2 m`, a title or a tag is all that can say what to do."""
    if not _are_bare_items(profile, columns):
        return None
    tags = [name for name in columns.tags if name not in columns.named_tags]
    if not (table.titles or tags):
        return None
    shown = template_option([*tags, *columns.text], first=r"\n".join(table.titles))
    return (
        f"the rows ask nothing, so the model may need {quoted([*table.titles, *tags])}. If it "
        f"does, give {shown}. If not, give {template_option(columns.text, 'YOUR QUESTION')}."
    )


def _are_bare_items(table: Profile, columns: Columns) -> bool:
    if _is_told(columns) or len(columns.text) != 1:
        return False
    return table.mostly(columns.text[0], lambda cell: bool(_BARE_ITEM.fullmatch(as_text(cell))))


def _is_told(columns: Columns) -> bool:
    parts = (columns.closing, columns.options, columns.messages, columns.system, columns.tools)
    return any(parts)


def missing_instruction(table: Profile, columns: Columns) -> str | None:
    """A warning, since `input,expected` files are often meant to run under a system prompt."""
    if _is_told(columns) or _rows_ask(table, columns):
        return None
    in_words = all(table.mostly(name, _has_words) for name in columns.text)
    if not _are_bare_items(table, columns) and (_named_as_questions(columns) or not in_words):
        return None
    return (
        "the prompts do not say what to do. Run with a --system prompt that does, or give "
        f"{template_option(columns.text, 'YOUR QUESTION')}."
    )


def _need_a_question(table: Profile, columns: Columns, labels: list[str]) -> bool:
    """A claim can be true or false, but no model can say yes or no to a bare text."""
    verdicts = set(map(str.casefold, labels))
    is_a_claim = len(columns.text) == 1 and "true" in verdicts
    if columns.system or is_a_claim or any(bare(name) in _CLAIMS for name in columns.text):
        return False
    return verdicts <= _VERDICTS and not _rows_ask(table, columns)


def _question_in(header: str, labels: list[str]) -> str:
    """A yes under `is_spam`, or High under `Expected priority`, means nothing without it."""
    is_unknown = role_of(header) == "unknown"
    if is_unknown and header.endswith("?"):
        return header
    if _VERDICTS.issuperset(map(str.casefold, labels)):
        return f"{' '.join(words(header)).capitalize()}?" if is_unknown else ""
    return f"Which {asked_for(header)}?" if asked_for(header) else ""


def _has_words(cell: object) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", as_text(cell)))


def _rows_ask(table: Profile, columns: Columns) -> bool:
    """A text to read can open like a request, so there only a question or a task counts."""
    if any(role_of(name) == "instruction" for name in columns.text):
        return True
    return any(
        table.mostly(name, is_request if name in columns.asking else asks)
        or table.mostly(name, sets_a_task)
        for name in columns.text
    )


def _named_as_questions(columns: Columns) -> bool:
    """Under `question`, "Bile is made in" is the whole of what its writer meant to ask."""
    return any(
        role_of(name) == "instruction"
        or (role_of(name) == "prompt" and noun(name) not in _NEED_NOT_ASK)
        for name in columns.asking
    )


def _ask_for_an_option(table: Profile, columns: Columns) -> None:
    for name in columns.asking + columns.left_out:
        if len(columns.text) > (name in columns.text) and _names_relations(table, name):
            columns.closing = f"Which option is the most likely {{{name}}}?"
            for names in (columns.text, columns.asking, columns.left_out):
                names[:] = [each for each in names if each != name]
            return
    if columns.system or _named_as_questions(columns):
        return
    if any(table.mostly(name, _has_blank) for name in columns.text):
        columns.closing = "Which option fills the blank?"
    elif not {"ending", "endings", "continuations"}.isdisjoint(words(columns.options[0])):
        columns.closing = "Which option is the most likely continuation?"
    elif [bare(name) for name in columns.asking] == ["goal"]:
        columns.closing = "Which option best achieves this goal?"
    elif not _rows_ask(table, columns):
        columns.closing = "Which option fits best?"


def _names_relations(table: Profile, name: str) -> bool:
    values = table.distinct(name)
    return bool(values) and _RELATIONS.issuperset(map(str.casefold, values))


def _has_blank(cell: object) -> bool:
    return bool(_BLANK.search(text := as_text(cell))) and "?" not in text


def _says_to_classify(cell: object) -> bool:
    return bool(re.match(r"(?i)(?:classify|categori[sz]e|label) ", as_text(cell)))


def _only_the_header_asks(table: Profile, columns: Columns, answer: str) -> bool:
    """As `Expected priority` does, unless the rows speak of priority or some are answered yes."""
    if not asked_for(answer) or "yes" in map(str.casefold, table.distinct(answer)):
        return False
    return not any(table.mentions(name, noun(answer)) for name in columns.asking)


def _labels_to_offer(
    table: Profile, columns: Columns, rows: Sequence[Row], only_material: bool
) -> list[str]:
    """The classes, if the answers are classes that the prompts do not name."""
    answer = columns.answer or ""
    if not answer or columns.wrong:
        return []
    are_labels = is_label(answer) or _only_the_header_asks(table, columns, answer)
    to_classify = any(table.mostly(name, _says_to_classify) for name in columns.asking)
    # A model that is not offered "maybe" never says it.
    has_maybe = {"yes", "maybe"} <= set(map(str.casefold, table.distinct(answer))) <= _VERDICTS
    if not (are_labels or to_classify or has_maybe) and _rows_ask(table, columns):
        return []
    # Files are often sorted by label, so the first rows do not show them all.
    cells = [text for row in rows if (text := as_text(row.cells.get(answer)))]
    labels = sorted({text.casefold(): text for text in reversed(cells)}.values())
    repeat = len(labels) * 2 <= len(cells)
    if not 1 < len(labels) <= (_MOST_REPEATED_LABELS if repeat else MOST_LABELS):
        return []
    if not all(map(could_be_a_label, labels)):
        return []
    if only_material:
        return labels if repeat or is_label(answer) else []
    if not are_labels and "prompt" in map(noun, columns.asking):  # It is sent as it was written.
        return []
    if columns.system or columns.tools or any("\n" in each or len(each) < 2 for each in labels):
        return []
    verdicts = set(map(str.casefold, labels))
    if verdicts <= _VERDICTS - {"maybe"} and _rows_ask(table, columns):
        return []

    def names_labels(cell: object) -> bool:
        text = as_text(cell).casefold()
        return sum(bool(re.search(rf"\b{re.escape(n.casefold())}\b", text)) for n in labels) > 1

    if any(table.mostly(name, names_labels) for name in columns.text):
        return []
    if _named_as_questions(columns) and not (are_labels or to_classify):
        # A quiz can have one answer twice, and a list of its answers would give them away.
        repeat = len(labels) * 5 <= len(cells) or verdicts <= _VERDICTS
    # Under `label`, a few different names can be the plain answers to a few questions.
    return labels if repeat or noun(answer) in ("intent", "sentiment") else []
