"""The two outside models that a scorer can be handed."""

from collections.abc import Callable, Sequence
from typing import Protocol

Judge = Callable[[str], str]
"""Takes a prompt and returns the judging model's raw text."""


class Embedder(Protocol):
    """Turns a text of any length into one vector."""

    @property
    def name(self) -> str:
        """What a record calls this model. Never a path."""

    def embed(self, text: str) -> Sequence[float]:
        """A vector for the whole of `text`."""
