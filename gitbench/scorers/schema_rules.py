"""Which JSON Schemas a probe may use: valid, self-contained, and matched by RE2."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import jsonschema
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from gitbench.errors import ProbeError
from gitbench.scorers.regex import compiled
from gitbench.text import one_line

MOST_VALUES = 5_000
_MOST_INSTRUCTIONS = 500_000
_DRAFTS = {
    "json-schema.org/draft/2020-12/schema": jsonschema.Draft202012Validator,
    "json-schema.org/draft/2019-09/schema": jsonschema.Draft201909Validator,
    "json-schema.org/draft-07/schema": jsonschema.Draft7Validator,
    "json-schema.org/draft-06/schema": jsonschema.Draft6Validator,
}
# Each would let jsonschema work outside the budget, or with Python's backtracking `re`.
_REFUSED = {
    "unevaluatedProperties": "Use additionalProperties",
    "unevaluatedItems": "Use items",
    "$dynamicRef": "Use $ref",
    "$recursiveRef": "Use $ref",
    "$schema": "Keep it at the top only",
    "$id": "Keep it at the top only",
}


class Schema(NamedTuple):
    """A schema that passed every check, with its draft's validator and its compiled patterns."""

    contents: dict[str, Any]
    draft: Any
    patterns: dict[str, Any]


def checked_schema(text: str) -> Schema:
    """Raises ProbeError if this JSON is a schema that is invalid, or unsafe to run."""
    root = json.loads(text)
    if sum(1 for _ in _values(root)) > MOST_VALUES:
        raise _fault(f"over the limit of {MOST_VALUES:,} JSON values. Shorten it")
    name = str(root.pop("$schema", next(iter(_DRAFTS))))
    root.pop("$id", None)
    draft = _DRAFTS.get(name.split("://")[-1].rstrip("#"))
    if draft is None:
        raise _fault(f"$schema {name!r} is not supported. Use draft 6, 7, 2019-09 or 2020-12")
    patterns: dict[str, Any] = {}
    size = 0
    for node in _subschemas(root, draft):
        own = [node["pattern"]] if "pattern" in node else []
        for pattern in {*own, *node.get("patternProperties", ())} - patterns.keys():
            patterns[pattern] = compiled(pattern, "scoring.schema")
            size += patterns[pattern].programsize
            if size > _MOST_INSTRUCTIONS:
                raise _fault("its patterns are too large together. Simplify them")
    return Schema(root, draft, patterns)


def _subschemas(root: dict[str, Any], draft: Any) -> Iterator[dict[str, Any]]:
    """Every object that validation can reach as a schema, each found valid first."""
    specification = specification_with(draft.META_SCHEMA["$id"])
    resolver = Registry().with_resource("", specification.create_resource(root)).resolver()
    seen: set[int] = set()
    targets: list[Any] = [root]
    while targets:
        pending = [targets.pop()]
        if id(pending[0]) not in seen:
            _check_valid(pending[0], draft)
        while pending:
            node = pending.pop()
            if not isinstance(node, dict) or id(node) in seen:
                continue
            seen.add(id(node))
            for keyword in sorted(_REFUSED.keys() & node.keys()):
                raise _fault(f"{keyword} is not supported here. {_REFUSED[keyword]}")
            if "$ref" in node:
                targets.append(_target(node["$ref"], resolver))
            pending += specification.subresources_of(node)
            pending += node.get("dependencies", {}).values()
            yield node


def _check_valid(schema: Any, draft: Any) -> None:
    try:
        draft.check_schema(schema, format_checker=None)
    except jsonschema.SchemaError as error:
        raise _fault(f"not a valid schema at {error.json_path}: {error.message}") from None
    except RecursionError:
        raise _fault("nested too deeply. Flatten it") from None


def _target(reference: str, resolver: Any) -> Any:
    if reference != "#" and not reference.startswith("#/"):
        raise _fault(
            f"$ref {reference!r} is never fetched. Copy it into $defs and use #/$defs/NAME"
        )
    try:
        return resolver.lookup(reference).contents
    except (Unresolvable, ValueError, TypeError, AttributeError):
        raise _fault(f"$ref {reference!r} points at nothing. Correct it") from None


def _values(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        yield (value := pending.pop())
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


def _fault(reason: str) -> ProbeError:
    return ProbeError([f"scoring.schema: {one_line(reason, 400)}."])
