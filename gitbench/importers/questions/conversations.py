"""Message lists, tools and tool calls, from the usual shapes into OpenAI's chat shape."""

from collections.abc import Iterator
from typing import Any

from gitbench import jsonio
from gitbench.format.chat import ROLES, Message, Tool, check_tools
from gitbench.importers.questions.cells import as_text, structured

_SPEAKER_FIELDS = ("role", "from", "speaker")
_CONTENT_FIELDS = ("content", "value", "text", "parts")
_ARGUMENT_FIELDS = ("arguments", "args", "parameters", "input")
_ROLES = {
    **dict.fromkeys(("human", "customer", "prompter"), "user"),
    **dict.fromkeys(("gpt", "ai", "bot", "model", "agent"), "assistant"),
}


def _first(record: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((record[name] for name in names if record.get(name) is not None), None)


def _items(cell: Any) -> list[Any]:
    items = _listed(structured(cell))
    return items[0] if len(items) == 1 and isinstance(items[0], list) else items


def is_conversation(cell: Any) -> bool:
    first = next(iter(_items(cell)), None)
    if not isinstance(first, dict) or _first(first, _SPEAKER_FIELDS) is None:
        return False
    return first.get("role") in ROLES or not first.keys().isdisjoint(_CONTENT_FIELDS)


def are_exchanges(cell: Any) -> bool:
    """A history written as `[[question, reply], ...]`."""
    pairs = structured(cell)
    return isinstance(pairs, list) and all(
        isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in pairs
    )


def messages_of(cell: Any) -> list[Message]:
    if are_exchanges(cell):
        turns = (
            turn
            for pair in structured(cell)
            for turn in zip(("user", "assistant"), pair, strict=True)
        )
        return [{"role": role, "content": text} for role, text in turns]
    messages: list[Message] = []
    for item in _items(cell):
        if not isinstance(item, dict):
            raise ValueError('a message is no object. Write {"role": "user", "content": "..."}')
        for message in _messages(item):
            # The Responses API lists parallel calls one by one.
            if item.get("type") == "function_call" and messages and "tool_calls" in messages[-1]:
                messages[-1]["tool_calls"] += message["tool_calls"]
            else:
                messages.append(message)
    return messages


def _messages(item: dict[str, Any]) -> Iterator[Message]:
    if item.get("type") == "function_call":
        yield {"role": "assistant", "content": None, "tool_calls": [_call(item)]}
        return
    if item.get("type") == "function_call_output":
        yield _result(item.get("call_id"), item.get("output"))
        return
    role = str(_first(item, _SPEAKER_FIELDS)).casefold()
    content = _first(item, _CONTENT_FIELDS)
    if role == "tool":
        yield _result(item.get("tool_call_id"), content)
        return
    calls = [_call(call) for call in _listed(item.get("tool_calls") or item.get("function_call"))]
    texts = []
    for part in _listed(content):
        kind = part.get("type") if isinstance(part, dict) else "text"
        if kind == "tool_use":
            calls.append(_call(part))
        elif kind == "tool_result":
            yield _result(part.get("tool_use_id"), part.get("content"))
        elif kind not in ("thinking", "redacted_thinking"):
            texts.append(_text(part))
    message: Message = {"role": _ROLES.get(role, role), "content": "\n".join(texts) or None}
    if item.get("name"):
        message["name"] = item["name"]
    if calls:
        message["tool_calls"] = calls
    if texts or calls or not content:
        yield message


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(part: Any) -> str:
    if isinstance(part, dict) and not isinstance(part.get("text"), str):
        kind = part.get("type") or next(iter(part), "")
        raise ValueError(f"a message holds {kind!r}, and probes hold only text. Remove the row")
    return part["text"] if isinstance(part, dict) else str(part)


def _result(call_id: Any, content: Any) -> Message:
    text = jsonio.dumps(content) if isinstance(content, dict) else text_of_parts(content)
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def text_of_parts(content: Any) -> str:
    """A system prompt or a tool's result, which can be a list of text blocks."""
    if isinstance(content, dict) and "parts" in content:
        content = content["parts"]
    parts = _listed(content)
    return "\n".join(as_text(p.get("text", p) if isinstance(p, dict) else p) for p in parts)


def _call(call: Any) -> dict[str, Any]:
    if (found := _name_and_arguments(call)) is None:
        raise ValueError("a tool call has no name. Add it")
    name, arguments = found
    text = arguments if isinstance(arguments, str) else jsonio.dumps(arguments or {})
    return {
        "id": call.get("call_id") or call.get("id"),
        "type": "function",
        "function": {"name": name, "arguments": text},
    }


def _name_and_arguments(call: Any) -> tuple[str, Any] | None:
    if not isinstance(call, dict):
        return None
    function = call["function"] if isinstance(call.get("function"), dict) else call
    name = _first(function, ("name", "tool", "tool_name"))
    return (name, _first(function, _ARGUMENT_FIELDS)) if isinstance(name, str) else None


def expected_calls(cell: Any) -> list[dict[str, Any]] | None:
    """The `calls` of a `tool_calls` scorer, if the cell is a call or a list of them."""
    calls = []
    for found in map(_name_and_arguments, _listed(structured(cell))):
        if found is None:
            return None
        name, arguments = found
        calls.append({"name": name})
        if arguments is not None:
            calls[-1]["arguments"] = structured(arguments)
    return calls


def are_tools(cell: Any) -> bool:
    return all(isinstance(structured(tool), dict) for tool in _listed(structured(cell)))


def tools_of(cell: Any) -> list[Tool]:
    tools = []
    for tool in map(structured, _listed(structured(cell))):
        if not isinstance(tool, dict):
            raise ValueError('a tool is no object. Write {"name": "...", "parameters": {...}}')
        if declared := _first(tool, ("functionDeclarations", "function_declarations")):
            tools += tools_of(declared)
        elif "function" in tool:
            tools.append({"type": "function", "function": tool["function"]})
        else:
            function = {k: v for k, v in tool.items() if k in ("name", "description", "strict")}
            if isinstance(schema := _first(tool, ("parameters", "input_schema")), dict):
                if schema and all(isinstance(value, dict) for value in schema.values()):
                    schema = {"type": "object", "properties": schema.get("properties", schema)}
                function["parameters"] = schema
            tools.append({"type": "function", "function": function})
    return check_tools(tools)
