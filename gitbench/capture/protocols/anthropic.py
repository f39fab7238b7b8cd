"""Anthropic's Messages."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from gitbench.capture.protocols import parts
from gitbench.providers.loose_json import at, count_at, list_at, of_type, string_at
from gitbench.providers.protocols.base import Json


def conversation(request: Json) -> tuple[list[Any], list[Any]]:
    messages: list[Json] = []
    if system := at(request, "system"):
        messages.append({"role": "system", "content": parts.content(system)})
    for turn in list_at(request, "messages"):
        messages += _messages(turn)
    return messages, list(map(_tool, list_at(request, "tools")))


def _tool(tool: Any) -> Json:
    if at(tool, "type") in (None, "custom"):
        return parts.function_tool(tool, "input_schema")
    return parts.only_type(tool)


def _messages(turn: Any) -> Iterator[Json]:
    role, blocks = at(turn, "role"), at(turn, "content")
    if not isinstance(blocks, list):
        yield {"role": role, "content": blocks}
        return
    for block in of_type(blocks, "tool_result"):
        yield parts.result(at(block, "tool_use_id"), at(block, "content"))
    rest = parts.content([b for b in blocks if at(b, "type") not in ("tool_use", "tool_result")])
    uses = of_type(blocks, "tool_use")
    if calls := [parts.call(at(use, "id"), at(use, "name"), at(use, "input")) for use in uses]:
        yield {"role": role, "content": rest or None, "tool_calls": calls}
    elif rest:
        yield {"role": role, "content": rest}


def assemble(events: list[Any]) -> Any:
    body: Json = {}
    usage: Json = {}
    blocks: dict[int | None, Json] = {}
    deltas: dict[int | None, list[Any]] = defaultdict(list)
    for event in events:
        match at(event, "type"):
            case "error":
                return {"error": at(event, "error") or event}
            case "message_start":
                body |= _given(event, "message")
                usage |= _given(event, "message", "usage")
            case "message_delta":
                body |= _given(event, "delta")
                usage |= _given(event, "usage")
            case "content_block_start":
                blocks[count_at(event, "index")] = _given(event, "content_block")
            case "content_block_delta":
                deltas[count_at(event, "index")].append(at(event, "delta"))
    for index, block in blocks.items():
        block["text"] = "".join(string_at(piece, "text") for piece in [block, *deltas[index]])
        if arguments := "".join(string_at(piece, "partial_json") for piece in deltas[index]):
            block["input"] = arguments
    return body | {"usage": usage, "content": list(blocks.values())}


def _given(event: Any, *path: str) -> Json:
    fields = at(event, *path)
    return {k: v for k, v in fields.items() if v is not None} if isinstance(fields, dict) else {}
