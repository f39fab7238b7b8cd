"""Remarks for the user. The library prints nothing, so it hands them to its caller."""

from collections.abc import Callable

Notify = Callable[[str], None]


class Notes(list[str]):
    """Remarks for the user, passed on at once and kept for the result."""

    def __init__(self, notify: Notify | None = None) -> None:
        super().__init__()
        self._notify = notify

    def __call__(self, note: str) -> None:
        self.append(note)
        if self._notify:
            self._notify(note)
