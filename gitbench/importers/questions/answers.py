"""Each row's options and `scoring`. Whole columns are read first, since they explain each cell."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.answer_keys import AnswerKeys
from gitbench.importers.questions import assertions, options
from gitbench.importers.questions.cells import as_text, flag, split
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.conversations import expected_calls
from gitbench.importers.questions.keys import Structure, keys_of
from gitbench.importers.questions.options import NO_OPTIONS, Options
from gitbench.importers.questions.positions import Positions, base_shown, readings
from gitbench.importers.questions.prompts import Asked
from gitbench.importers.questions.settings import Settings
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank

_ENOUGH_TO_SHOW_AN_ORDER = 8


class Answers:
    """Rows are known by their index. A faulty one raises ValueError when it is asked for."""

    def __init__(self, rows: Sequence[Row], columns: Columns, settings: Settings) -> None:
        self._rows, self._columns, self._settings = rows, columns, settings
        self.keys: list[Any] = [None] * len(rows)
        if columns.answer:
            self.keys = keys_of(rows, columns.answer, columns.accepted)
        if columns.scorer in ("regex", "json_schema") or columns.tools:
            self._keep_structures()
        self._options = [self._read_options(n) for n in range(len(rows))]
        self.shuffled = self._shuffle_if_ordered()
        self.positions = self._positions()
        open_keys = [key for n, key in enumerate(self.keys) if self._options[n] is NO_OPTIONS]
        self._plain = AnswerKeys(
            [key for key in open_keys if not isinstance(key, Structure)],
            columns.scorer,
            settings.tolerance,
            settings.decimal,
        )
        self._some_answered = not all(map(is_blank, self.keys))

    def _keep_structures(self) -> None:
        """A schema, a pattern or a tool call is not a list of accepted answers."""
        for n, row in enumerate(self._rows):
            cell = row.cells.get(self._columns.answer or "")
            if self._columns.scorer:
                self.keys[n] = cell
            elif (calls := expected_calls(cell)) or cell in ([], "[]"):
                self.keys[n] = Structure(type="tool_calls", calls=calls)

    def _read_options(self, n: int) -> Options | ValueError:
        cells, columns = self._rows[n].cells, self._columns
        try:
            if columns.options:
                found = options.from_columns(cells, columns.options)
            else:
                lists = (
                    split(cells.get(name), ("|", ";") if len(columns.wrong) == 1 else ())
                    for name in columns.wrong
                )
                found = options.from_right_and_wrong(
                    self.keys[n], [w for each in lists for w in each]
                )
        except ValueError as error:
            return error
        return found if found.texts else NO_OPTIONS

    def _shuffle_if_ordered(self) -> bool:
        """Where the right option always comes first, a model that always says A would pass."""
        if set(self._columns.options) & set(self._columns.text) and len(self._columns.options) > 1:
            return False
        marked = [o.right for o in self._options if isinstance(o, Options) and o.right is not None]
        ordered = len(marked) >= _ENOUGH_TO_SHOW_AN_ORDER and len(set(marked)) == 1
        if not (ordered or (marked and self._columns.wrong)):
            return False
        for n, found in enumerate(self._options):
            if isinstance(found, Options) and found.right is not None:
                cells = self._rows[n].cells
                question = "".join(as_text(cells.get(name)) for name in self._columns.text)
                self._options[n] = found.shuffled(question)
        return True

    def _positions(self) -> Positions:
        """Where the answer column is in doubt, another, such as an index, may not be."""
        columns, given = self._columns, self._settings.answer_as
        if given and not columns.options:
            raise UsageError("--answer-as needs options, and there are none. Give --option-column.")
        refusal = None
        for name in [columns.answer or "", *columns.other_answers]:
            keys = self.keys if refusal is None else keys_of(self._rows, name, ())
            rows = [self._readings(n, key) for n, key in enumerate(keys)]
            positions = Positions(rows, given, base_shown(name, columns.options))
            n = next((n for n, row in enumerate(rows) if positions.undecided(row)), None)
            if n is None and (refusal is None or positions.readings):
                self.keys, columns.answer = keys, name or None
                return positions
            if n is not None and refusal is None:
                refusal = positions.refusal(self._rows[n].place, keys[n], self.options(n))
        assert refusal is not None
        raise refusal

    def _readings(self, n: int, key: Any) -> dict[str, int]:
        found = self._options[n]
        named = isinstance(found, Options) and found.texts and found.right is None
        return readings(key, self.options(n)) if named else {}

    def options(self, n: int) -> Options:
        if isinstance(found := self._options[n], ValueError):
            raise found
        return found

    def scoring(self, n: int, asked: Asked) -> dict[str, Any]:
        cells, key, listed = self._rows[n].cells, self.keys[n], self.options(n)
        if self._columns.checks:
            lists = (split(cells.get(name), ()) for name in self._columns.checks)
            return assertions.scoring_of([check for each in lists for check in each])
        if self._is_unanswerable(n):
            return {"type": "calibration", "answerable": False}
        if asked.reply and is_blank(key):
            if calls := expected_calls(asked.reply.get("tool_calls")):
                return {"type": "tool_calls", "calls": calls}
            key = self.keys[n] = asked.reply["content"]
        if isinstance(key, Structure):
            return dict(key) if "type" in key else {"type": "json_schema", "schema": dict(key)}
        if listed.texts and (listed.right is not None or not is_blank(key)):
            if self._columns.scorer in (None, "choice"):
                letter = ascii_uppercase[self._right(n)]
                self.keys[n] = letter
                return {"type": "choice", "answer": letter, "choices": listed.texts}
            if listed.right is not None or "from" in "".join(self.positions.readings):
                key = self.keys[n] = listed.texts[self._right(n)]
        if isinstance(key, str) and key in (tool["function"].get("name") for tool in asked.tools):
            return {"type": "tool_calls", "calls": [{"name": key}]}
        return self._with_tolerance(self._plain.scoring(key, asked.prompt, listed.texts), cells)

    def _right(self, n: int) -> int:
        if (marked := self.options(n).right) is not None:
            return marked
        return self.positions.position(self._readings(n, self.keys[n]), self.keys[n])

    def _is_unanswerable(self, n: int) -> bool:
        """A column says so, or a passage's list of answers is empty where others are not."""
        single, cells = self._columns.single, self._rows[n].cells
        if (name := single.get("unanswerable")) and flag(cells.get(name), name):
            return True
        if (name := single.get("answerable")) and flag(cells.get(name), name) is False:
            return True
        return self.keys[n] == [] and bool(self._columns.passages) and self._some_answered

    def _with_tolerance(self, scoring: dict[str, Any], cells: dict[str, Any]) -> dict[str, Any]:
        cell = cells.get(self._columns.single.get("tolerance", ""))
        if is_blank(cell) or scoring["type"] != "numeric_tolerance":
            return scoring
        if self._settings.tolerance is not None:
            return scoring
        try:
            return scoring | {"tolerance": float(str(cell).replace(",", "."))}
        except ValueError:
            raise ValueError(f"the tolerance {cell!r} is no number. Correct it") from None
