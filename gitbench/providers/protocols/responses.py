"""OpenAI's Responses."""

from collections.abc import Iterator, Sequence
from typing import Any

from gitbench.format.chat import Message, Tool, arguments_text, text_of
from gitbench.format.reply import Reply, ToolCall
from gitbench.providers.endpoint import Endpoint
from gitbench.providers.loose_json import at, count_at, joined, list_at, of_type, string_at
from gitbench.providers.protocols.base import NO_PARAMETERS, Json, Protocol
from gitbench.providers.tool_calls import tool_call
from gitbench.providers.transcript import speaker


class Responses(Protocol):
    route = "/responses"
    answer_name = "answer of the Responses API"
    own_fields = ("input", "instructions", "store", "background")
    lacks = ("seed",)

    def cap_name(self, server: Endpoint) -> str:
        return "max_output_tokens"

    def request(self, messages: Sequence[Message]) -> Json:
        body: Json = {"store": False}  # Else the provider keeps every probe, sealed ones too.
        if len(messages) > 1 and messages[0]["role"] == "system":
            body["instructions"] = speaker(messages[0]) + text_of(messages[0])
            messages = messages[1:]
        return body | {"input": [item for message in messages for item in _items(message)]}

    def tool(self, tool: Tool) -> Json:
        # Here a tool is strict unless it says otherwise, and in the chat shape it is not.
        return {
            "type": "function",
            "parameters": NO_PARAMETERS,
            "strict": False,
            **tool["function"],
        }

    def reply(self, body: Any) -> Reply | None:
        if not isinstance(output := at(body, "output"), list):
            return None
        messages = [list_at(item, "content") for item in of_type(output, "message")]
        text = "\n\n".join(filter(None, (joined(parts, "output_text") for parts in messages)))
        refusal = "".join(joined(parts, "refusal", "refusal") for parts in messages)
        # Besides functions: `custom_tool_call`, `mcp_call`, `web_search_call` and their like.
        calls = [item for item in output if string_at(item, "type").endswith("_call")]
        ending = string_at(body, "incomplete_details", "reason") or at(body, "status")
        return Reply(
            text or refusal,
            served_model=string_at(body, "model") or None,
            input_tokens=count_at(body, "usage", "input_tokens"),
            output_tokens=count_at(body, "usage", "output_tokens"),
            refused=bool(refusal),
            tool_calls=tuple(map(_call, calls)),
            ending=str(ending) if ending else None,
        )


def _call(item: Any) -> ToolCall:
    if item["type"] == "function_call":
        return tool_call(at(item, "name"), at(item, "arguments"))
    name = string_at(item, "name") or item["type"].removesuffix("_call")
    free_text = {"input": item["input"]} if "input" in item else {}
    return tool_call(name, at(item, "arguments") or free_text)


def _items(message: Message) -> Iterator[Json]:
    text, calls = text_of(message), message.get("tool_calls") or ()
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": text}
    elif text or not calls:
        yield {"role": message["role"], "content": speaker(message) + text}
    for call in calls:
        yield {
            "type": "function_call",
            "call_id": call["id"],
            "name": call["function"]["name"],
            "arguments": arguments_text(call),
        }
