"""The pieces of OpenAI's chat shape."""

import json
from collections.abc import Iterator
from typing import Any

from gitbench.providers.loose_json import at, list_at, string_at
from gitbench.providers.protocols.base import Json

_TEXTS = ("text", "input_text", "output_text")
_REASONING = ("thinking", "redacted_thinking", "reasoning")


def is_reasoning(part: Any) -> bool:
    """A model's reasoning is signed or encrypted for that model, so no other can be given it."""
    return at(part, "type") in _REASONING


def left_out(turns: list[Any]) -> Iterator[str]:
    """The names of what a request's history holds, and the chat shape has no place for."""
    for turn in turns:
        for part in (turn, *list_at(turn, "content")):
            if is_reasoning(part):
                yield part["type"]
            yield from (name for name in ("is_error", "reasoning_content") if at(part, name))


def content(value: Any) -> Any:
    """Text is kept. Of an image or any other part, only the type is."""
    if not isinstance(value, list):
        return value
    return [_part(part) for part in value if not is_reasoning(part)]


def _part(part: Any) -> Json:
    kind = at(part, "type")
    if kind in _TEXTS or kind == "refusal":
        return {"type": "text", "text": at(part, "text" if kind in _TEXTS else kind)}
    return only_type(part)


def only_type(value: Any) -> Json:
    """What stands for a thing that cannot be replayed. A provider's tool can hold a credential."""
    return {"type": string_at(value, "type") or "unknown"}


def call(identifier: Any, name: Any, arguments: Any) -> Json:
    function = {"name": name, "arguments": arguments_text(arguments)}
    return {"id": identifier, "type": "function", "function": function}


def result(identifier: Any, value: Any) -> Json:
    return {"role": "tool", "tool_call_id": identifier, "content": content(value) or ""}


def function_tool(fields: Any, schema_field: str = "parameters") -> Json:
    function = {name: at(fields, name) for name in ("name", "description", "strict")}
    function["parameters"] = at(fields, schema_field)
    return {"type": "function", "function": {k: v for k, v in function.items() if v is not None}}


def arguments_text(arguments: Any) -> str:
    if arguments is None or isinstance(arguments, str):
        return arguments or ""
    return json.dumps(arguments, ensure_ascii=False)
