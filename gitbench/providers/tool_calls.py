"""A model's tool call in a form that can be stored, whatever it wrote as arguments."""

import json
from collections.abc import Callable
from typing import Any

from gitbench import jsonio, limits
from gitbench.format.reply import ToolCall
from gitbench.providers.faults import UNUSABLE, Fault
from gitbench.providers.loose_json import map_strings
from gitbench.providers.secrets import valid_unicode

ARGUMENT_DEPTH = limits.JSON_DEPTH // 2
"""The rest is room for the records and reports that hold a call."""


def tool_call(name: object, arguments: object) -> ToolCall:
    """`arguments` are JSON text or a value. Unless they are a JSON object, they stay text."""
    if not isinstance(name, str):
        remedy = 'A call is {"name": "...", "arguments": {...}}, or has OpenAI\'s shape.'
        raise Fault(UNUSABLE, "a tool call has no name", remedy=remedy)
    text = valid_unicode(_as_text(arguments))
    try:
        value = jsonio.loads(text)
    except ValueError:
        value = None
    usable = isinstance(value, dict) and _fits(value, ARGUMENT_DEPTH)
    return ToolCall(name=valid_unicode(name), arguments=value if usable else text)


def with_strings(call: ToolCall, change: Callable[[str], str]) -> ToolCall:
    """The call with `change` applied to its name, and to every key and string in its arguments."""
    return ToolCall(name=change(call.name), arguments=map_strings(call.arguments, change))


def _as_text(arguments: object) -> str:
    if isinstance(arguments, str):
        return arguments
    try:
        return json.dumps({} if arguments is None else arguments, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        return f"(not JSON: {error})"


def _fits(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_fits(item, depth - 1) for item in items)
