"""Reads other programs' JSON, in which any part may be missing or of another type."""

import json
import re
from collections.abc import Callable
from typing import Any

from gitbench import limits

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


def parse(text: str) -> Any:
    """The value, or None if `text` is no JSON."""
    try:
        try:
            return json.loads(text)
        except RecursionError:  # A model can nest a tool's arguments without end.
            return json.loads(_with_depths_quoted(text))
    except ValueError:
        return None


def _with_depths_quoted(text: str) -> str:
    """The same JSON, with whatever lies past the limit of depth turned into strings."""
    pieces, depth, start = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            depth += 1
            if depth == limits.JSON_DEPTH:
                pieces.append(text[start : token.start()])
                start = token.start()
        elif token[0] in "]}":
            if depth == limits.JSON_DEPTH:
                pieces.append(json.dumps(text[start : token.end()]))
                start = token.end()
            depth -= 1
    if depth:
        raise ValueError("the brackets do not match")
    return "".join([*pieces, text[start:]])


def at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def string_at(value: Any, *path: str | int) -> str:
    found = at(value, *path)
    return found if isinstance(found, str) else ""


def list_at(value: Any, *path: str | int) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def count_at(value: Any, *path: str | int) -> int | None:
    found = at(value, *path)
    return found if type(found) is int and 0 <= found < 2**32 else None


def of_type(blocks: list[Any], kind: str) -> list[Any]:
    return [block for block in blocks if at(block, "type") == kind]


def joined(blocks: list[Any], kind: str, field: str = "text") -> str:
    """The text of the blocks of one type."""
    return "".join(string_at(block, field) for block in of_type(blocks, kind))


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """The value with `change` applied to every key and string in it."""
    if isinstance(value, dict):
        return {change(key): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
