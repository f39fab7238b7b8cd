"""The earlier turns of each row that is a part of a conversation."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from gitbench.format.chat import Message
from gitbench.importers.questions.prompts import Asked
from gitbench.importers.tables import Row


class History:
    """Rows are known by their index, and are added in `order()`."""

    def __init__(self, rows: Sequence[Row], conversations: Sequence[Sequence[int]]) -> None:
        self._rows, self._conversations = rows, conversations
        self._previous = {b: a for turns in conversations for a, b in pairwise(turns)}
        self._with_next = set(self._previous.values())
        self._up_to: dict[int, list[Message]] = {}

    def order(self) -> list[int]:
        """The file's order, except that a conversation's turns follow its first."""
        turns = {each[0]: each for each in self._conversations}
        firsts = (n for n in range(len(self._rows)) if n not in self._previous)
        return [n for first in firsts for n in turns.get(first, (first,))]

    def has_next(self, n: int) -> bool:
        return n in self._with_next

    def add(self, n: int, asked: Asked, reply: str) -> None:
        self._up_to[n] = [
            *asked.messages,
            {"role": "user", "content": asked.prompt},
            {"role": "assistant", "content": reply},
        ]

    def before(self, n: int) -> list[Message]:
        if n not in self._previous:
            return []
        if self._previous[n] not in self._up_to:
            raise ValueError("an earlier turn of this conversation is faulty. Correct that one")
        return self._up_to[self._previous[n]]

    def size_before(self, n: int) -> int:
        return sum(len(message["content"]) for message in self.before(n))

    def opening(self, n: int) -> str:
        """The first prompt of the row's conversation, if it is in one."""
        messages = self._up_to.get(n) or self.before(n)
        return str(messages[0]["content"]) if messages else ""

    def unseen_cells(self, n: int, passages: Sequence[str]) -> dict[str, Any]:
        """The row's cells, without a passage that the turn before it had too."""
        cells = self._rows[n].cells
        if n not in self._previous:
            return cells
        earlier = self._rows[self._previous[n]].cells
        return cells | {name: None for name in passages if cells.get(name) == earlier.get(name)}
