"""promptfoo's assertions as `scoring` objects. One that has no equal here is an error."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gitbench import jsonio
from gitbench.importers.answer_keys import all_of
from gitbench.importers.questions.cells import as_text, structured
from gitbench.importers.tables.table import is_blank

Scoring = dict[str, Any]

# `json_schema` finds JSON inside prose, which `is-json` does not allow.
_NOTHING_BUT_JSON = r'(?s)\A(\{.*\}|\[.*\]|".*"|-?\d[\d.eE+-]*|true|false|null)\z'
_SHORTHAND = re.compile(r"((?:not-)?[a-z][a-z0-9-]*)(?:\(([\d.]+)\))?(?::(.*))?", re.DOTALL)
_ITEM = re.compile(r'\s*(?:"((?:[^"\\]|\\.|"")*+)"\s*(?=,|\Z)|([^,]+))')
_NO_EQUAL = """answer-relevance bleu classifier contains-html contains-sql contains-xml
    context-faithfulness context-recall context-relevance conversation-relevance cost eval file
    finish-reason fn gleu guardrails human is-html is-refusal is-sql is-valid-function-call
    is-valid-openai-function-call is-valid-openai-tools-call is-xml javascript latency levenshtein
    max-score meteor moderation perplexity perplexity-score pi python rouge-n rouge-l rouge-s ruby
    search-rubric select-best similar skill-used tool-call-f1 trace-error-spans trace-span-count
    trace-span-duration trajectory webhook"""


def _contains(**fixed: Any) -> Callable[[Any], Scoring]:
    def scoring(value: Any) -> Scoring:
        if "match" in fixed and isinstance(value, str):
            found = _ITEM.findall(value)
            value = [re.sub(r'["\\]"', '"', quoted) or plain.strip() for quoted, plain in found]
        text = [_text(each) for each in value] if isinstance(value, list) else _text(value)
        return {"type": "contains", "text": text, **fixed}

    return scoring


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def _equals(value: Any) -> Scoring:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            value = jsonio.loads(value)
    if isinstance(value, dict | list):
        return _is_json({"const": value})
    return _contains(where="whole")(value)


def _contains_json(value: Any) -> Scoring:
    return {"type": "json_schema", "schema": {} if is_blank(value) else structured(value)}


def _is_json(value: Any) -> Scoring:
    return all_of([{"type": "regex", "pattern": _NOTHING_BUT_JSON}, _contains_json(value)])


def _word_count(value: Any) -> Scoring:
    limits = structured(value)
    if not isinstance(limits, dict):
        limits = dict.fromkeys(("min", "max"), int(limits) if str(limits).isdigit() else limits)
    return {"type": "length", **{f"{name}_words": limit for name, limit in limits.items()}}


def _rubric(value: Any) -> Scoring:
    return {"type": "judge", "rubric": as_text(value)}


def _fact(value: Any) -> Scoring:
    return {"type": "judge", "answer": as_text(value)}


_MAPPED: dict[str, Callable[[Any], Scoring]] = {
    "equals": _equals,
    "contains": _contains(),
    "contains-any": _contains(match="any"),
    "contains-all": _contains(match="all"),
    "icontains": _contains(ignore_case=True),
    "icontains-any": _contains(match="any", ignore_case=True),
    "icontains-all": _contains(match="all", ignore_case=True),
    "starts-with": _contains(where="start"),
    "regex": lambda value: {"type": "regex", "pattern": _text(value)},
    "is-json": _is_json,
    "contains-json": _contains_json,
    "word-count": _word_count,
    "llm-rubric": _rubric,
    "grade": _rubric,
    "g-eval": _rubric,
    "model-graded-closedqa": _rubric,
    "factuality": _fact,
    "model-graded-factuality": _fact,
}
_KNOWN = {*_MAPPED, *_NO_EQUAL.split()}


def is_shorthand(cell: Any) -> bool:
    """Whether a cell is written as `icontains: lima` is. `grade: A` could be an answer."""
    name, colon, _ = str(cell).partition(":")
    return bool(colon) and name != "grade" and name.removeprefix("not-") in _MAPPED


def scoring_of(assertions: Any) -> Scoring:
    """Raises ValueError unless the scoring passes the replies that promptfoo would."""
    listed = assertions if isinstance(assertions, list) else [assertions]
    if not (checks := [_check(each) for each in listed if not is_blank(each)]):
        raise ValueError("the test has no assertion, so it could not fail. Add one")
    return all_of(checks)


def _check(assertion: Any) -> Scoring:
    if not isinstance(assertion, dict):
        assertion = _from_shorthand(_text(assertion))
    name, value = str(assertion.get("type")), assertion.get("value")
    kind = name.removeprefix("not-")
    if kind not in _MAPPED and kind != "assert-set":
        raise ValueError(
            f"no scorer does what the assertion {name!r} does. Remove it, or write this probe "
            "with a `custom` scorer"
        )
    for setting in ("transform", "contextTransform", "rubricPrompt"):
        if assertion.get(setting):
            raise ValueError(f"a probe cannot hold the {setting} of {name!r}. Remove it")
    if assertion.get("weight") == 0 or assertion.get("threshold") not in (None, 1):
        raise ValueError(f"{name!r} passes or fails here. Remove its threshold or weight of 0")
    if isinstance(value, str) and value.startswith(("file://", "package:")):
        raise ValueError(f"import opens no other file, such as {value!r}. Paste its text in")
    check = scoring_of(assertion.get("assert")) if kind == "assert-set" else _MAPPED[kind](value)
    return check if kind == name else {"type": "not", "check": check}


def _from_shorthand(text: str) -> dict[str, Any]:
    """`icontains: lima`. A text that starts with no assertion's name must be the whole reply."""
    found = _SHORTHAND.fullmatch(text)
    kind = found[1].removeprefix("not-") if found else ""
    # Alone, `human` or `cost` is an answer. Before a colon, `icontain-any` is a slip.
    if found and found[3] is None and not kind.startswith(("is-", "contains-")):
        found = None
    if not found or not (kind in _KNOWN or re.match("i?contain|is-|model-graded", kind)):
        return {"type": "equals", "value": text}
    return {"type": found[1], "threshold": found[2], "value": (found[3] or "").strip()}
