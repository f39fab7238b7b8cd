"""OpenAI's Chat Completions."""

from collections import defaultdict
from typing import Any

from gitbench.capture.protocols import parts
from gitbench.providers.loose_json import at, joined, list_at, string_at
from gitbench.providers.protocols.base import Json

_FIELDS = ("role", "name", "refusal", "audio", "tool_calls", "function_call", "tool_call_id")


def conversation(request: Json) -> tuple[list[Any], list[Any]]:
    tools = [parts.function_tool(function) for function in list_at(request, "functions")]
    for tool in list_at(request, "tools"):
        function = at(tool, "function")
        tools.append(parts.function_tool(function) if function else parts.only_type(tool))
    return list(map(_message, list_at(request, "messages"))), tools


def _message(message: Any) -> Json:
    fields = {name: message[name] for name in _FIELDS if at(message, name)}
    return fields | {"content": parts.content(at(message, "content"))}


class _Call:
    def __init__(self, identifier: str) -> None:
        self.identifier, self.name = identifier, ""
        self.arguments: list[str] = []

    def add(self, function: Any) -> None:
        name = string_at(function, "name")
        if name != self.name:  # Some servers repeat the name in every piece.
            self.name += name
        self.arguments.append(parts.arguments_text(at(function, "arguments")))


def assemble(events: list[Any]) -> Any:
    body: Json = {}
    texts: dict[str, list[str]] = defaultdict(list)
    pieces, ending = [], None
    for event in events:
        body |= {name: event[name] for name in ("model", "usage", "error") if at(event, name)}
        for choice in list_at(event, "choices"):
            if at(choice, "index"):  # Of several replies, the first is the one recorded.
                continue
            delta = at(choice, "delta")
            text = string_at(delta, "content") or joined(list_at(delta, "content"), "text")
            texts["content"].append(text)
            texts["refusal"].append(string_at(delta, "refusal"))
            pieces += list_at(delta, "tool_calls")
            if function := at(delta, "function_call"):
                pieces.append({"function": function})
            ending = at(choice, "finish_reason") or ending
    message: Json = {name: "".join(each) for name, each in texts.items()}
    message["tool_calls"] = _calls(pieces)
    return body | {"choices": [{"message": message, "finish_reason": ending}]}


def _calls(pieces: list[Any]) -> list[Json]:
    calls: list[_Call] = []
    open_calls: dict[str, _Call] = {}
    for piece in pieces:
        index, identifier = str(at(piece, "index")), string_at(piece, "id")
        call = open_calls.get(index)
        # Some servers give every call the same index, or none. A new ID and name then start one.
        if call is None or (identifier not in ("", call.identifier) and _is_named(piece)):
            call = open_calls[index] = _Call(identifier)
            calls.append(call)
        call.add(at(piece, "function"))
    return [parts.call(c.identifier, c.name, "".join(c.arguments) or "{}") for c in calls]


def _is_named(piece: Any) -> bool:
    return bool(string_at(piece, "function", "name"))
