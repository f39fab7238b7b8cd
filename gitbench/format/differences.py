"""Where stored figures differ from those that were worked out again."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from gitbench.format.model import Model

TOLERANCE = 1e-9


class Difference(Model):
    """A stored figure that has another value when it is worked out again."""

    figure: str
    stored: Any
    today: Any


def differences(stored: Any, today: Any, figure: str) -> Iterator[Difference]:
    """Where two values differ by more than platforms round."""
    stored, today = (v.__dict__ if isinstance(v, BaseModel) else v for v in (stored, today))
    if stored == today:
        return
    if isinstance(stored, dict) and isinstance(today, dict):
        for key in stored | today:
            yield from differences(stored.get(key), today.get(key), f"{figure}.{key}")
    elif isinstance(stored, list) and isinstance(today, list):
        if len(stored) != len(today):
            yield Difference(figure=f"number of {figure}", stored=len(stored), today=len(today))
            return
        for index, (was, now) in enumerate(zip(stored, today, strict=True)):
            yield from differences(was, now, f"{figure}.{index}")
    elif not (type(stored) is type(today) is float and abs(stored - today) <= TOLERANCE):
        yield Difference(figure=figure, stored=_brief(stored), today=_brief(today))


def _brief(value: Any) -> Any:
    return "present" if isinstance(value, dict | list) else value
