"""OpenAI's Responses."""

from typing import Any

from gitbench.capture.protocols import parts
from gitbench.providers.loose_json import at, list_at, of_type
from gitbench.providers.protocols.base import Json

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


def conversation(request: Json) -> tuple[list[Any], list[Any]]:
    messages: list[Json] = []
    if instructions := at(request, "instructions"):
        messages.append({"role": "system", "content": instructions})
    if isinstance(text := at(request, "input"), str):
        messages.append({"role": "user", "content": text})
    for item in list_at(request, "input"):
        if not parts.is_reasoning(item):
            _add(item, messages)
    tools = [
        parts.function_tool(tool) if at(tool, "type") == "function" else parts.only_type(tool)
        for tool in list_at(request, "tools")
    ]
    return messages, tools


def _add(item: Any, messages: list[Json]) -> None:
    kind = at(item, "type")
    if kind == "function_call":
        # One turn is listed as its text, and then each of its calls.
        if at(messages, -1, "role") != "assistant":
            messages.append({"role": "assistant", "content": None})
        call = parts.call(at(item, "call_id"), at(item, "name"), at(item, "arguments"))
        messages[-1].setdefault("tool_calls", []).append(call)
    elif kind == "function_call_output":
        messages.append(parts.result(at(item, "call_id"), at(item, "output")))
    elif at(item, "role"):
        messages.append({"role": item["role"], "content": parts.content(at(item, "content"))})
    else:
        messages.append({"role": "assistant", "content": [{"type": kind or "item_reference"}]})


def assemble(events: list[Any]) -> Any:
    if errors := of_type(events, "error"):
        return {"error": at(errors[0], "error") or errors[0]}
    last = next((event for event in events if at(event, "type") in _LAST_EVENTS), None)
    if not isinstance(body := at(last, "response"), dict):
        return {"output": []}
    items = [at(event, "item") for event in of_type(events, "response.output_item.done")]
    return body | {"output": list_at(body, "output") or items}
