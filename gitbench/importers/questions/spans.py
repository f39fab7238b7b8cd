"""Whether a list of answers holds alternatives, or parts that a reply must all give."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from gitbench.errors import UsageError
from gitbench.importers.answer_keys import ANSWER_KEYS
from gitbench.importers.column_names import bare, lists_parts, role_of, words
from gitbench.importers.questions.cells import as_text, split, structured
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.units import scale_to_give, scaled
from gitbench.importers.tables import Row
from gitbench.scorers.reading.plurals import asks_for_several
from gitbench.text import one_line

_TYPE_COLUMNS = ("answertype", "type", "questiontype")
_SAYS_ALTERNATIVES = {"accepted", "acceptable", "possible", "valid", "alternative", "references"}
_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)*"
_AND = "(?:,? and |, )"
_MOST_NAMES = 20
_ASKS_FOR_ONE = re.compile(r"(?i)\b(?:name|give|list) (?:an?|one|any)\b|\bone of\b")
_OFFERS_A_CHOICE = re.compile(r"[,:] [^,:]+,? or [^,:]+\?")


class Parts(NamedTuple):
    """Each part is a list of its wordings."""

    parts: list[list[str]]
    is_whole: bool = False
    """They are all of the answer, where keywords are only some of it."""

    def scoring(self) -> dict[str, Any]:
        answers = (each if len(each) > 1 else each[0] for each in self.parts)
        checks: list[dict[str, Any]] = [{"type": "short_answer", "answer": a} for a in answers]
        if self.is_whole and all(re.fullmatch(_NAME, each[0]) for each in self.parts):
            checks.append({"type": "not", "check": {"type": "regex", "pattern": self._too_many()}})
        return {"type": "all", "checks": checks}

    def _too_many(self) -> str:
        """A longer list of names that starts with one of these, or that ends with one."""
        own, more = "|".join(each[0] for each in self.parts), len(self.parts)
        first = f"(?:{own})(?:{_AND}{_NAME}){{{more}}}(?:[.,\\n]| and |$)"
        return f"{first}|(?:: | are | were |^)(?:{_NAME}{_AND}){{{more},}}(?:{own})(?:\\.|$)"

    def with_scale(self, written: str, question: str) -> "Parts":
        """In "4.2 and 3.1 million", one number's scale stands for that of the others."""
        parts = [[*scaled(each, written), *each] for each in self.parts]
        with_scale = [text for each in self.parts for text in scaled(each, written)]
        if with_scale and scale_to_give(written, question):
            parts.append(with_scale)
        return self._replace(parts=parts)

    def right_reply(self) -> str:
        return ", ".join(dict.fromkeys(each[0] for each in self.parts))


def with_parts(
    keys: list[Any], rows: Sequence[Row], columns: Columns, given: str | None
) -> list[Any]:
    """`given` is `--answer-lists`. Raises UsageError where it is needed."""
    as_written = ANSWER_KEYS.get(columns.scorer or "", "answer") != "answer"
    applies = not (as_written or columns.options or columns.scorer == "choice")
    has_lists = any(isinstance(key, list) for key in keys)
    if given == "all" and _only_keeps_aliases_whole(rows, columns):
        return keys
    if given == "all" and (columns.accepted or not (applies and has_lists)):
        raise UsageError(
            '--answer-lists all needs one column of answers such as ["first", "second"], with no '
            "options or aliases. Write them so, or leave it out."
        )
    if given == "any" or not (applies and has_lists):
        return keys
    keys = list(keys)
    is_whole = not lists_parts(columns.answer or "") or "spans" in words(columns.answer or "")
    unmarked = []
    for n, key in enumerate(keys):
        if not isinstance(key, list) or len(key) < 2:
            continue
        cells = rows[n].cells
        marked = given == "all" or _are_spans(cells, columns)
        if marked is None:
            unmarked.append(n)
        if not marked:
            continue
        cell = structured(cells.get(columns.answer or ""))
        if not given and isinstance(cell, dict) and {"spans", "types"} <= cell.keys():
            parts = _agreed([*map(as_text, split(cell["spans"]))], _question(cells, columns))
        else:
            parts = _grouped(key)
        if len(parts) > 1:
            keys[n] = Parts(parts, is_whole=is_whole and len(parts) <= _MOST_NAMES)
    if (doubtful := _first_doubtful(unmarked, keys, rows, columns)) is not None:
        raise UsageError(
            f"{rows[doubtful].place}: the answers {one_line(str(keys[doubtful]), 120)} could be "
            "alternatives, or parts of one answer. Give --answer-lists all if a reply must give "
            "every entry of a list, or --answer-lists any if one is enough."
        )
    return keys


def _only_keeps_aliases_whole(rows: Sequence[Row], columns: Columns) -> bool:
    answer = columns.answer or ""
    has_aliases = bool(columns.accepted) or role_of(answer) == "accepted"
    return has_aliases and all(len(split(row.cells.get(answer))) < 2 for row in rows)


def _are_spans(cells: dict[str, Any], columns: Columns) -> bool | None:
    """What the file says of this row's list, if anything."""
    answer = columns.answer or ""
    kinds = [bare(str(cell)) for name, cell in cells.items() if bare(name) in _TYPE_COLUMNS]
    if "multispan" in kinds or "spans" in kinds:
        return True
    cell = structured(cells.get(answer))
    if isinstance(cell, dict) and "spans" in cell:
        # Several numbers or dates are those of several annotators.
        return "span" in as_text(cell.get("types", "span"))
    if lists_parts(answer):
        return True
    entries = cell if isinstance(cell, list) else [cell]
    # An object for each answer is an annotator's, as in SQuAD, or has its own list of aliases.
    if columns.accepted or any(isinstance(entry, dict) for entry in entries):
        return False
    if role_of(answer) == "accepted" or not _SAYS_ALTERNATIVES.isdisjoint(words(answer)):
        return False
    return None


def _grouped(texts: list[str]) -> list[list[str]]:
    """`the Hawks` and `Hawks` are one part."""
    groups: dict[str, list[str]] = {}
    for text in texts:
        plain = re.sub(r"^(?:the|an?) ", "", text.casefold()).rstrip(".")
        groups.setdefault(plain, []).append(text)
    return list(groups.values())


def _agreed(spans: list[str], question: str) -> list[list[str]]:
    """The parts, where one list pools all annotators' spans. With under two, any span is right.

    No annotator gives a span twice, or one inside another, so such spans are different people's.
    """
    groups: list[list[str]] = []
    for span in spans:
        group = next((each for each in groups if _overlap(each[0], span)), None)
        if group:
            group.append(span)
        else:
            groups.append([span])
    repeated = [each for each in groups if len(each) > 1]
    if len(repeated) > 1 and not _overlap(*spans[:2]):  # Else the first annotator gave one span.
        groups = repeated
    elif (repeated or _OFFERS_A_CHOICE.search(question)) and not asks_for_several(question):
        return []
    return [list(dict.fromkeys(each)) for each in groups]


def _overlap(first: str, second: str) -> bool:
    a, b = (set(re.findall(r"\w+", text.casefold())) for text in (first, second))
    return a <= b or b <= a


def _question(cells: dict[str, Any], columns: Columns) -> str:
    asking = [name for name in columns.text if name not in columns.passages]
    return " ".join(as_text(cells.get(name)) for name in asking)[-500:]


def _first_doubtful(
    lists: list[int], keys: list[Any], rows: Sequence[Row], columns: Columns
) -> int | None:
    """A question asks for several things, or most lists name different things in the passage."""
    in_passage = []
    for n in lists:
        texts = [text.casefold() for text in keys[n]]
        if all(texts[0] in other or other in texts[0] for other in texts):
            continue
        cells = rows[n].cells
        question = _question(cells, columns)
        if _ASKS_FOR_ONE.search(question):
            continue
        if asks_for_several(question) or bare(columns.answer or "") == "labels":
            return n
        passage = " ".join(as_text(cells.get(name)) for name in columns.passages).casefold()
        if all(text in passage for text in texts):
            in_passage.append(n)
    return in_passage[0] if len(in_passage) * 2 > len(lists) else None
