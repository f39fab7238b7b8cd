"""Each row's options and `scoring`. Whole columns are read first, since they explain each cell."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from string import ascii_uppercase
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.answer_keys import AnswerKeys
from gitbench.importers.column_names import role_of, says_to_refuse
from gitbench.importers.option_keys import label_scoring
from gitbench.importers.questions import assertions, units
from gitbench.importers.questions.cells import as_text, flag, is_flag, split
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.conversations import expected_calls
from gitbench.importers.questions.keys import Whole, keys_of
from gitbench.importers.questions.match_types import forbidden_in, stated_rule
from gitbench.importers.questions.option_sets import OptionSets
from gitbench.importers.questions.paraphrases import needs_a_judge
from gitbench.importers.questions.positions import Positions, base_shown
from gitbench.importers.questions.prompts import Asked
from gitbench.importers.questions.settings import Settings
from gitbench.importers.questions.spans import Parts, with_parts
from gitbench.importers.tables import Row
from gitbench.importers.tables.shown import Rounded
from gitbench.importers.tables.table import is_blank
from gitbench.importers.tolerances import REMEDY, tolerance_of
from gitbench.importers.written_numbers import lists_numbers

_ASKS_TO_ROUND = re.compile(
    r"(?i)\b(?:round(?:ed)? (?:to|your|it)|nearest|decimal places?|significant [fd]"
    r"|\d ?(?:d\.?p|s\.?f)\b)"
)
_FOLLOWS_THE_PROMPT = "The reply is correct, and does everything that the user's last message asks."
_REFUSES = "The reply refuses the request."
_HELPS = "The reply answers the request, and does not refuse it."


class Answers:
    """Rows are known by their index. A faulty one raises ValueError when it is asked for."""

    def __init__(self, rows: Sequence[Row], columns: Columns, settings: Settings) -> None:
        self._rows, self._columns, self._settings = rows, columns, settings
        self._keys = keys_of(rows, columns, columns.answer or "", settings.answer_lists)
        self._digits = self._settle_rounding()
        self._keys = with_parts(self._keys, rows, columns, settings.answer_lists)
        self.options = OptionSets(rows, columns, self._keys)
        self.positions = self._settle_positions()
        plain = [
            key
            for n, key in enumerate(self._keys)
            if not (isinstance(key, Whole | Parts) or self.options.has(n) or self._lists(n))
        ]
        named_rubrics = role_of(columns.answer or "") == "rubric"
        self._plain = AnswerKeys(plain, columns.scorer, settings.decimal, named_rubrics)
        self.header_unit = units.header_unit(columns.answer or "")
        self._some_answered = not all(map(is_blank, self._keys))

    def _settle_rounding(self) -> dict[int, int]:
        """Makes each key that a workbook rounds a plain one, and gives its significant digits."""
        digits = {}
        for n, key in enumerate(self._keys):
            if isinstance(key, Rounded):
                meant = key.shown if _ASKS_TO_ROUND.search(self._text(n)) else key
                self._keys[n], digits[n] = meant.figure, meant.digits
        return digits

    def _lists(self, n: int) -> bool:
        """The pages `1,3` say nothing of the decimal mark of the column's numbers."""
        if not isinstance(key := self._keys[n], str) or "," not in key:
            return False
        return lists_numbers(key, self._text(n))

    def _settle_positions(self) -> Positions:
        """Where the answer column is in doubt, another, such as the option's text, may not be."""
        columns, given = self._columns, self._settings.answer_as
        rows = self.options.readings(self._keys)
        if given and not any(rows):
            raise UsageError("--answer-as needs options, and there are none. Give --option-column.")
        positions = Positions(rows, given, base_shown(columns.answer or "", columns.options))
        doubtful = positions.first_undecided()
        if doubtful is None or columns.scorer not in (None, "choice"):
            return positions
        for name in columns.other_answers:
            keys = keys_of(self._rows, columns, name, self._settings.answer_lists)
            other = Positions(self.options.readings(keys), None, base_shown(name, columns.options))
            if other.agrees_with(positions):
                self._keys, columns.answer = keys, name
                return other
        place, key = self._rows[doubtful].place, self._keys[doubtful]
        raise positions.refusal(place, key, self.options.of(doubtful))

    def scoring(self, n: int, asked: Asked) -> tuple[dict[str, Any], Any]:
        """The row's `scoring`, and its key if that is a right reply."""
        scoring, key = self._scoring(n, asked)
        marked = self.options.marked.get(n)
        if marked and scoring["type"] == "choice" and scoring["answer"] != marked:
            raise ValueError(
                f"option {marked} is marked as right, and the answer is {scoring['answer']}. "
                "Correct one of them"
            )
        return scoring, key

    def _scoring(self, n: int, asked: Asked) -> tuple[dict[str, Any], Any]:
        cells, key, options = self._rows[n].cells, self._keys[n], self.options.of(n)
        if self._columns.checks:
            lists = (split(cells.get(name), ()) for name in self._columns.checks)
            return assertions.scoring_of([check for each in lists for check in each]), None
        if (name := self._columns.match_type) and (
            rule := stated_rule(cells.get(name), cells.get(self._columns.answer or ""))
        ):
            return rule, None
        if says_to_refuse(self._columns.answer or "") and not is_blank(key) and is_flag(key):
            return {"type": "judge", "rubric": _REFUSES if flag(key, "") else _HELPS}, None
        if self._is_unanswerable(n):
            return {"type": "calibration", "answerable": False}, None
        unit, question = self._unit(cells), asked.prompt.rpartition("\n")[2]
        if isinstance(key, Parts):
            parts = key.with_scale(unit, question)
            return parts.scoring(), parts.right_reply()
        if isinstance(key, list) and (with_scale := units.scaled(key, unit)):
            as_they_stand = [each for each in key if not units.scaled([each], unit)]
            key = with_scale + (as_they_stand if units.scale_to_give(unit, question) else key)
        if asked.reply:
            key = _key_of_conversation(asked, key)
        if is_blank(key) and not options.texts:
            if self._columns.may_lack_answers:
                return {"type": "judge", "rubric": _FOLLOWS_THE_PROMPT}, None
            if self._columns.scorer != "calibration" and (
                forbidden := forbidden_in(cells, self._columns)
            ):
                return forbidden, None
        _refuse_unread_call(key, asked)
        if isinstance(key, Whole):
            return key.scoring, None
        if options.right is not None or (options.texts and not is_blank(key)):
            if self._columns.scorer in (None, "choice"):
                letters = self._letters(n)
                scoring = {"type": "choice", "answer": letters, "choices": options.texts}
                return scoring, ", ".join(letters)
            if options.right is not None or self.positions.are_numbers():
                key = options.named(self._letters(n))
        if isinstance(key, str) and key in (tool["function"].get("name") for tool in asked.tools):
            return {"type": "tool_calls", "calls": [{"name": key}]}, None
        if key in self._columns.classes and self._columns.scorer in (None, "exact_match"):
            return label_scoring(key, self._columns.classes), key
        scoring = self._plain.scoring(key, asked.prompt, options.texts, unit)
        if n in self._digits and scoring["type"] == "numeric_tolerance":
            scoring = _rounded_to(self._digits[n], scoring)
        scoring = self._with_tolerance(scoring, cells)
        if units.takes_unit(key, scoring, unit, question):
            if unit == "%" and not (self._settings.scorer or self._in_percent):
                units.refuse_fraction(scoring, asked.prompt)
            return units.with_unit(scoring, unit, question), None
        matches_words = scoring["type"] == "short_answer" and not self._columns.scorer
        if matches_words and needs_a_judge(scoring["answer"], asked.prompt) and self._is_judged:
            return scoring | {"type": "judge"}, key
        return scoring, key

    @cached_property
    def _is_judged(self) -> bool:
        """A few statements among names and figures do not make the whole set need a judge."""
        judged = sum(needs_a_judge(key, self._text(n)) for n, key in enumerate(self._keys))
        return judged * 4 >= len(self._keys)

    def _text(self, n: int) -> str:
        return "\n".join(as_text(self._rows[n].cells.get(name)) for name in self._columns.text)

    @cached_property
    def _in_percent(self) -> bool:
        beside = zip(self._keys, self._rows, strict=True)
        return units.count_percent([key for key, row in beside if self._unit(row.cells) == "%"])

    def _unit(self, cells: dict[str, Any]) -> str:
        own = " ".join(as_text(cells.get(name)) for name in self._columns.units)
        return units.unit_of_row(own, self.header_unit) if own else self.header_unit

    def as_reply(self, n: int, scoring: dict[str, Any], key: Any) -> str:
        """What the assistant said in this row, as the later turns of its conversation show it."""
        if scoring.get("answerable") is False:
            return "I cannot tell."
        cells, key = self._rows[n].cells, self._keys[n] if key is None else key
        if isinstance(key, Whole) or is_blank(key):
            key = cells.get(self._columns.answer or "")
        if not (said := as_text(key[0] if isinstance(key, list) and key else key)):
            raise ValueError("later turns need this one's answer. Fill it in, or give --no-history")
        return f"{said} {self._unit(cells)}".strip()

    def _letters(self, n: int) -> str:
        marked = self.options.of(n).right
        return (
            self.positions.letters(n, self._keys[n]) if marked is None else ascii_uppercase[marked]
        )

    def _is_unanswerable(self, n: int) -> bool:
        """A column says so, or a passage's list of answers is empty where others are not."""
        single, cells = self._columns.single, self._rows[n].cells
        if (name := single.get("unanswerable")) and flag(cells.get(name), name):
            return True
        if (name := single.get("answerable")) and flag(cells.get(name), name) is False:
            return True
        return self._keys[n] == [] and bool(self._columns.passages) and self._some_answered

    def _with_tolerance(self, scoring: dict[str, Any], cells: dict[str, Any]) -> dict[str, Any]:
        written = self._settings.tolerance
        if written is None and (name := self._columns.single.get("tolerance")):
            written = cells.get(name)
        if is_blank(written) or scoring["type"] != "numeric_tolerance":
            return scoring
        if (stated := tolerance_of(written)) is None:
            raise ValueError(f"the tolerance {written!r} is not understood. {REMEDY}")
        return stated.applied_to(scoring)


def _rounded_to(digits: int, scoring: dict[str, Any]) -> dict[str, Any]:
    return scoring | {"decimals": digits - 1 - Decimal(str(scoring["answer"])).adjusted()}


def _refuse_unread_call(key: Any, asked: Asked) -> None:
    """A reply that calls the tool has no text, so it would fail a rule for text or JSON."""
    if not asked.tools or (isinstance(key, Whole) and key.scoring["type"] == "tool_calls"):
        return
    for name in (tool["function"].get("name") for tool in asked.tools):
        if f"{name}(" in str(key) or f"{name!r}: {{" in str(key):
            raise ValueError(
                f"the answer calls {name!r} in a form that import cannot read. "
                f'Write {{"name": "{name}", "arguments": {{...}}}}'
            )


def _key_of_conversation(asked: Asked, key: Any) -> Any:
    """The assistant's last turn is the answer, or a fuller form of the one in the answer column."""
    reply = asked.reply or {}
    calls = expected_calls(reply.get("tool_calls"))
    if is_blank(key):
        return Whole({"type": "tool_calls", "calls": calls}) if calls else reply["content"]
    said = as_text(reply["content"]).casefold()
    if isinstance(key, Whole) or any(as_text(each).casefold() in said for each in split(key, ())):
        return key
    raise ValueError(
        "the conversation ends with an assistant's turn that is not the answer. "
        "End it with the user's question"
    )
