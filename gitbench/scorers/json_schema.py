"""The `json_schema` scorer."""

import re
from contextlib import suppress

from gitbench import jsonio
from gitbench.format.results import Score
from gitbench.format.scorings import JsonSchema
from gitbench.scorers.schema_rules import checked_schema
from gitbench.scorers.schema_run import first_violation
from gitbench.scorers.scores import mark

_FENCED = re.compile(r"```(?:json[c5]?\b)?(.*?)```", re.DOTALL | re.IGNORECASE)


def grade(scoring: JsonSchema, seen: str, prompt: str) -> Score:
    schema = checked_schema(scoring.schema_)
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
