"""The `json_schema` scorer."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from pydantic import Field

from gitbench import jsonio
from gitbench.errors import CallError, ProbeError
from gitbench.format.results import Score
from gitbench.scorers.base import TextScorer
from gitbench.scorers.schema_rules import checked_schema
from gitbench.scorers.schema_run import first_violation
from gitbench.scorers.scores import mark

_FENCED = re.compile(r"```(?:json[c5]?\b)?(.*?)```", re.DOTALL | re.IGNORECASE)


class JsonSchema(TextScorer):
    """The reply is JSON that the schema accepts."""

    version = 1

    type: Literal["json_schema"]
    schema_: dict[str, Any] = Field(alias="schema")

    def problems(self) -> Iterator[str]:
        try:
            for sample in ("null", "0", '""', "[]", "{}"):
                self.grade_text(sample, "")
        except ProbeError as error:
            yield from error.problems
        except CallError as error:
            yield f"scoring.schema: {error}."

    def grade_text(self, seen: str, prompt: str) -> Score:
        schema = checked_schema(self.schema_)
        for text in _candidates(seen):
            with suppress(ValueError):
                value = jsonio.loads(text)
                break
        else:
            return mark(0, None, "the reply holds no valid JSON")
        violation = first_violation(schema, value, len(text))
        return mark(violation is None, text, violation or "the schema accepts it")


def _candidates(seen: str) -> list[str]:
    """The whole reply, its code blocks from last to first, then its outermost brackets."""
    spans = [(seen.find(left), seen.rfind(right) + 1) for left, right in ("{}", "[]")]
    outermost = [seen[start:end] for start, end in sorted(spans) if start >= 0][:1]
    return [seen, *[block.strip() for block in _FENCED.findall(seen)[::-1][:20]], *outermost]
