"""A column such as `match_type`, which says that some rows' answers are no answers."""

import re
from typing import Any

from gitbench.importers.column_names import bare
from gitbench.importers.questions.cells import LIST_SEPARATORS, as_text, split
from gitbench.importers.questions.columns import Columns, Profile

_COLUMN = re.compile(
    r"(?:match|check|eval|evaluation|grading|scoring|test|)(?:type|method|mode|)"
    r"|assertiontype|comparison|operator|metric|scorer|grader|evaluator"
)
_PATTERN = re.compile(r"regexp?(?:match)?")
_FORBIDS = re.compile(r"(?:must|should|does)?not(?:i?contain|include|equal)s?|excludes?")
_RUBRIC = re.compile(r"(?:llm)?rubric")
_PLAIN = re.compile(r"exact(?:match)?|equals?|i?contains?|includes?")


def match_column(table: Profile) -> list[str]:
    """A `type` of `regex` can also be a question's subject, so it needs `exact` or such too."""
    for name in table.free():
        if _COLUMN.fullmatch(bare(name)):
            kinds = [bare(cell) for cell in table.distinct(name)]
            is_sure = bare(name) not in ("type", "testtype") or any(map(_PLAIN.fullmatch, kinds))
            if any(_FORBIDS.fullmatch(k) or (is_sure and stated_rule(k, "")) for k in kinds):
                return [name]
    return []


def stated_rule(kind: Any, answer: Any) -> dict[str, Any] | None:
    """None for a kind such as `exact`, where the scorer that fits the answer serves."""
    name = bare(as_text(kind))
    if _PATTERN.fullmatch(name):
        return {"type": "regex", "pattern": as_text(answer)}
    if _RUBRIC.fullmatch(name):
        return {"type": "judge", "rubric": as_text(answer)}
    return _without_phrases(answer) if _FORBIDS.fullmatch(name) else None


def forbidden_in(cells: dict[str, Any], columns: Columns) -> dict[str, Any] | None:
    """The rule of a column such as `Must not include`, if the row fills it."""
    cell = cells.get(columns.single.get("forbidden", ""))
    return _without_phrases(cell) if split(cell) else None


def _without_phrases(cell: Any) -> dict[str, Any]:
    phrases = [as_text(each) for each in split(cell, LIST_SEPARATORS)]
    holds = {"type": "contains", "text": phrases, "match": "any", "ignore_case": True}
    return {"type": "not", "check": holds}
