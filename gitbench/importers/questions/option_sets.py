"""Every row's options, wherever the file keeps them."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from gitbench.importers.option_keys import options_in
from gitbench.importers.questions.cells import as_text, split
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.option_marks import stars_are_marks, unmarked
from gitbench.importers.questions.options import (
    NO_OPTIONS,
    Options,
    from_columns,
    from_right_and_wrong,
)
from gitbench.importers.questions.positions import readings
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank

_ENOUGH_TO_SHOW_AN_ORDER = 4
_MOST_SHUFFLES = 10


class OptionSets:
    """Rows are known by their index. A faulty one raises ValueError when it is asked for."""

    def __init__(self, rows: Sequence[Row], columns: Columns, keys: list[Any]) -> None:
        self._rows, self._columns = rows, columns
        self._sets = [self._read(row.cells, key) for row, key in zip(rows, keys, strict=True)]
        self.marked: dict[int, str] = {}
        """The letters of the options that a row had ticked or starred."""
        self._remove_marks(keys)
        if not (columns.options or columns.wrong or columns.scorer not in (None, "choice")):
            self._sets = self._in_prompts(keys) or self._sets
        self.shuffled = self._shuffle_if_ordered()

    def has(self, n: int) -> bool:
        return self._sets[n] is not NO_OPTIONS

    def of(self, n: int) -> Options:
        if isinstance(found := self._sets[n], ValueError):
            raise found
        return found

    def readings(self, keys: list[Any]) -> list[dict[str, str]]:
        """What each row's key could name."""
        return [
            readings(key, found)
            if isinstance(found, Options) and found.texts and found.right is None
            else {}
            for found, key in zip(self._sets, keys, strict=True)
        ]

    def _read(self, cells: dict[str, Any], key: Any) -> Options | ValueError:
        columns = self._columns
        try:
            if columns.options:
                found = from_columns(cells, columns.options)
            elif columns.wrong:
                separators = ("|", ";") if len(columns.wrong) == 1 else ()
                lists = (split(cells.get(name), separators) for name in columns.wrong)
                found = from_right_and_wrong(key, [text for each in lists for text in each])
            else:
                return NO_OPTIONS
        except ValueError as error:
            return error
        return found if found.texts else NO_OPTIONS

    def _remove_marks(self, keys: list[Any]) -> None:
        """From the options, and from the key and the prompt where they repeat them."""
        shown = [
            (found.texts or options_in(self._question(n))) if isinstance(found, Options) else []
            for n, found in enumerate(self._sets)
        ]
        stars = stars_are_marks(shown)
        for n, texts in enumerate(shown):
            read = {text: unmarked(text, stars) for text in texts}
            clean = [read[text][0] for text in texts]
            if clean == texts or len(set(clean)) < len(read):  # `int*` beside `int` is no mark.
                continue
            right = [at for at, text in enumerate(texts) if read[text][1]]
            self.marked[n] = "".join(ascii_uppercase[at] for at in right)
            cells = self._rows[n].cells
            for old, new in zip(texts, clean, strict=True):
                keys[n] = new if keys[n] == old else keys[n]
                for name in self._columns.text:
                    if isinstance(cells.get(name), str):
                        cells[name] = cells[name].replace(old, new)
            if self.has(n):
                found = self.of(n)._replace(texts=clean)
                only_marked = is_blank(keys[n]) and len(right) == 1
                self._sets[n] = found._replace(right=right[0]) if only_marked else found

    def _question(self, n: int) -> str:
        return "\n".join(as_text(self._rows[n].cells.get(name)) for name in self._columns.text)

    def _in_prompts(self, keys: list[Any]) -> list[Options | ValueError]:
        """Lettered options in each prompt, where each key is a number that could name one."""
        sets: list[Options | ValueError] = []
        for n, key in enumerate(keys):
            if not str(key).isdigit():
                return []
            found = Options(options_in(self._question(n)), in_prompt=True)
            if not found.texts or not readings(key, found):
                return []
            sets.append(found)
        return sets

    def _shuffle_if_ordered(self) -> bool:
        """Where the right option always comes first, a model that always says A would pass."""
        marked = {
            n: found
            for n, found in enumerate(self._sets)
            if isinstance(found, Options) and found.right is not None
        }
        places = {found.right for found in marked.values()}
        ordered = len(places) == 1 and (
            len(marked) >= _ENOUGH_TO_SHOW_AN_ORDER or bool(self._columns.wrong)
        )
        if not ordered:
            return False
        for attempt in range(_MOST_SHUFFLES):  # A few rows can land in one place by chance.
            shuffled = {n: marked[n].shuffled(self._question(n) + " " * attempt) for n in marked}
            if len({found.right for found in shuffled.values()}) > 1 or len(marked) == 1:
                break
        for n, found in shuffled.items():
            self._sets[n] = found
        return True
