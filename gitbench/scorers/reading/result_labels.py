"""Whether a `Word: value` line or a JSON field gives the answer, or only remarks on it."""

import json
import re

from gitbench.scorers.reading.languages import LETTER, WORD_END, any_of, words
from gitbench.scorers.reading.markup import DIGIT
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

MOST_WORDS = 8
"""In a value after a label. A longer sentence starts a reply in prose."""

ASIDE = pattern(rf"\W{{0,6}}{any_of(words('aside'))}{WORD_END}", re.IGNORECASE)
"""Matches the start of a remark that follows an answer."""

COURTESY = pattern(
    r"^\W*(?:\w+ly|h+m+|(?:ha)+|[aou]h|um|well|hi|hello|hey|ok(?:ay)?|sure|thanks?|good|great|nice"
    r"|that's|interesting|why|answer)\b|^\W*$|:$"
)
"""Matches a few words in lower case that open a reply and say nothing."""

_LABELLED_LINE = pattern(
    r"[#*_ ]{0,9}(?P<label>(?:[^\s\d:：*|.,<{\"'()-][^\s\d:：*|.,]{0,19}+ ?){1,3})"
    r"[*_ ]{0,3}[:：](?!//)(?:[*_]{1,3}(?= ))? *|#### "
)
_NAMES_A_RESULT = pattern(rf"(?<![{LETTER}]){any_of(words('result') + words('answer'))}s?\Z")
_NOT_ITS_OWN = pattern(r"\b(?:wrong|incorrect|other|alternative|previous|your|next)\b")
_ASSERTS = pattern(
    rf"(?<![{LETTER}])(?:{any_of(words('link'))}|was|are|were|has|have|the|it|in|by|s?he|they)"
    rf"{WORD_END}|\*\*"
)
_WORKING = ("steps", "thought", "thoughts", "thinking", "analysis", "evidence")
_BARE_ANSWER = pattern(r"[^\s=]{1,20}(?: [^\s\d=]{1,20}){0,2} *")


def without_closing_asides(seen: str) -> str:
    """The reply less its last few lines, where those are notes, checks or sources."""
    for _ in range(5):
        start = seen.rfind("\n") + 1
        if not start or not ASIDE.match(seen, start):
            break
        seen = seen[:start].rstrip()
    return seen


def closing_value(seen: str, prompt: str) -> str | None:
    """The value of a last line such as `Sentiment: positive`, unless it ends a list of such."""
    before, _, line = without_closing_asides(seen).rpartition("\n")
    label = _LABELLED_LINE.match(line)
    if not label or _LABELLED_LINE.match(before, before.rfind("\n") + 1):
        return None
    if line.startswith("* ") and before.startswith("* ", before.rfind("\n") + 1):
        return None
    value = line[label.end() :]
    if len(value.split(maxsplit=MOST_WORDS)) > MOST_WORDS:
        return None
    if not label["label"]:
        return value
    name = label["label"].lower().strip("_ ")
    if name == "a" or names_the_result(name, prompt):
        return value
    # Any other label may be "answer" in a language that is not known.
    return None if not before or _may_have_answered(before) else value


def json_fields(seen: str) -> dict[str, object]:
    """Those of a reply that is a JSON object, with their names as words in lower case."""
    body = seen.strip("`").removeprefix("json").lstrip() if seen.startswith("```") else seen
    if not body.startswith("{"):
        return {}
    try:
        return {name.lower().replace("_", " "): value for name, value in json.loads(body).items()}
    except (ValueError, RecursionError):
        return {}


def json_value(seen: str, prompt: str) -> str | None:
    """In a reply that is a JSON object, the only field that is no remark, or names the result."""
    fields = json_fields(seen)
    values = {name: _written(fields[name]) for name in fields if not _is_a_remark(name)}
    if len(values) > 1:
        # A figure that is called the total may be only a step.
        values = {
            name: value
            for name, value in values.items()
            if names_the_result(name, prompt) and not DIGIT.search(value)
        }
    return values.popitem()[1] if len(values) == 1 else None


def _is_a_remark(name: str) -> bool:
    return name in _WORKING or bool(ASIDE.match(name.removesuffix("s")))


def _written(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).strip("[]")


def names_the_result(name: str, prompt: str) -> bool:
    """Whether a label is a word such as "verdict", or the prompt shows it or asks for it."""
    if _NAMES_A_RESULT.search(name):
        return not _NOT_ITS_OWN.search(name)
    asks = rf"\b(?:what|which|many)(?:'s| is| was| are| were)?(?: the| its)? {re.escape(name)}\b"
    return f"{name}:" in prompt.lower() or bool(re.search(asks, question_of(prompt).lower()))


def _may_have_answered(before: str) -> bool:
    """Whether a reply opens with a bare answer, or with a sentence in a language that is known."""
    opening = before[:300].partition("\n")[0].lower()
    return bool(_BARE_ANSWER.fullmatch(opening) or _ASSERTS.search(opening))
