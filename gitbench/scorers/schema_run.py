"""Validating against someone else's schema, in a number of steps linear in the reply."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from jsonschema import ValidationError, validators
from referencing import Registry

from gitbench import jsonio
from gitbench.errors import CallError
from gitbench.scorers.regex import search
from gitbench.scorers.schema_rules import Schema, checked_schema

_STEPS = 100_000
_STEPS_PER_CHARACTER = 4
_DEPTH = 120

_Errors = Iterator[ValidationError]
# Validators are shared between replies and threads, so the budget is kept apart from them.
_RUN: ContextVar["_Run"] = ContextVar("run")


def first_violation(schema_text: str, value: Any, length: int) -> str | None:
    """Why the schema rejects a value written in `length` characters, if it does.

    Raises ProbeError for a faulty schema, and CallError if finding out takes too many steps.
    """
    schema, validator = _prepared(schema_text)
    token = _RUN.set(_Run(schema, _STEPS + _STEPS_PER_CHARACTER * length))
    try:
        error = next(validator.iter_errors(value), None)
    finally:
        _RUN.reset(token)
    return None if error is None else f"{error.json_path}: {error.message}"


@lru_cache(maxsize=1024)
def _prepared(schema_text: str) -> tuple[Schema, Any]:
    schema = checked_schema(schema_text)
    return schema, _metered_class(schema.draft)(schema.contents, registry=Registry())


@cache
def _metered_class(draft: Any) -> Any:
    keywords = draft.VALIDATORS | {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
        "uniqueItems": _unique_items,
        "multipleOf": _multiple_of,
    }
    extend: Callable[..., Any] = validators.extend
    return extend(draft, {name: _metered(rule) for name, rule in keywords.items()})


def _metered(rule: Callable[..., Any]) -> Callable[..., list[ValidationError]]:
    return lambda *arguments: _RUN.get().apply(rule, *arguments)


class _Run:
    """Counts steps, not seconds, so that every machine reaches the same result."""

    def __init__(self, schema: Schema, steps: int) -> None:
        self._patterns = schema.patterns
        self._steps = steps
        self._depth = 0
        self._sizes: dict[int, tuple[int, Any]] = {}

    def apply(
        self, rule: Callable[..., Any], validator: Any, setting: Any, value: Any, schema: Any
    ) -> list[ValidationError]:
        self._spend(1 + (self._size(schema) + self._size(value)) // 256 + _width(setting, value))
        self._depth += 1
        errors = list(islice(rule(validator, setting, value, schema) or (), 1))
        self._depth -= 1
        return errors

    def matches(self, pattern: str, text: str) -> bool:
        program = self._patterns[pattern]
        self._spend(1 + program.programsize * len(text) // 1024)
        return search(program, text) is not None

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0 or self._depth > _DEPTH:
            raise CallError("the schema loops or takes too many steps; simplify its $ref and anyOf")

    def _size(self, value: Any) -> int:
        """Roughly the length of a value's text, which a rule may compare or quote."""
        if not isinstance(value, dict | list):
            return 8 + len(value if isinstance(value, str) else str(value))
        if id(value) not in self._sizes:
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            self._sizes[id(value)] = 8 + sum(map(self._size, parts)), value
        return self._sizes[id(value)][0]


def _width(setting: Any, value: Any) -> int:
    """A rule can loop over either of these without calling another rule."""
    return sum(len(part) for part in (setting, value) if isinstance(part, dict | list)) // 4


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> _Errors:
    if isinstance(value, str) and not _RUN.get().matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, rules: Any, value: Any, schema: Any) -> _Errors:
    for key in value if isinstance(value, dict) else ():
        for pattern, rule in rules.items():
            if _RUN.get().matches(pattern, key):
                yield from validator.descend(value[key], rule, path=key)


def _additional_properties(validator: Any, rule: Any, value: Any, schema: Any) -> _Errors:
    for key in value if isinstance(value, dict) else ():
        if key in schema.get("properties", ()):
            continue
        if any(_RUN.get().matches(each, key) for each in schema.get("patternProperties", ())):
            continue
        if rule is False:
            yield ValidationError(f"the property {key!r} is not allowed")
        yield from validator.descend(value[key], rule, path=key)


def _unique_items(validator: Any, wanted: bool, value: Any, schema: Any) -> _Errors:
    """jsonschema's own compares every pair of objects."""
    if wanted and isinstance(value, list) and len(set(map(jsonio.dumps, value))) < len(value):
        yield ValidationError("an item is repeated")


def _multiple_of(validator: Any, step: float, value: Any, schema: Any) -> _Errors:
    """In decimal, where 0.07 is a multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(repr(value)) % Fraction(repr(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")
