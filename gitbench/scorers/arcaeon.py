"""Spellings that arcaeon-baseline's probe files may use. Each loads as gitbench's usual one."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from gitbench import jsonio
from gitbench.format.scoring import Text
from gitbench.scorers.base import TextScorer

_KEYS = ("answer", "answerable", "distractors", "points", "tolerance")


def unquoted(value: Any) -> Any:
    """`"40"` is 40."""
    if isinstance(value, str):
        with suppress(ValueError):
            return int(value)
        with suppress(ValueError):
            return jsonio.loads(repr(float(value)))
    return value


def _listed(value: Any) -> Any:
    if not isinstance(value, list):
        return [value] if value else []
    return [item for item in value if item is not None and str(item).strip()]


Distractors = Annotated[list[Text], BeforeValidator(_listed)]


class ArcaeonScorer(TextScorer):
    """One of the three types that both tools have."""

    @model_validator(mode="before")
    @classmethod
    def _without_unused_nulls(cls, fields: Any) -> Any:
        """A file written from a table has every type's keys in every row."""
        if not isinstance(fields, dict) or None not in fields.values():
            return fields
        return {
            key: value for key, value in fields.items() if value is not None or key not in _KEYS
        }
