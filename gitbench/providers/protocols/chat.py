"""OpenAI's Chat Completions, which most servers speak."""

from collections.abc import Sequence
from typing import Any

from gitbench.format.chat import Message, Tool, arguments_text
from gitbench.format.reply import Reply
from gitbench.providers.endpoint import Endpoint
from gitbench.providers.loose_json import at, count_at, joined, list_at, string_at
from gitbench.providers.protocols.base import Json, Protocol, is_azure
from gitbench.providers.secrets import is_openai
from gitbench.providers.tool_calls import tool_call


class ChatCompletions(Protocol):
    route = "/chat/completions"
    answer_name = "chat completion"
    own_fields = ("messages",)

    def cap_name(self, server: Endpoint) -> str:
        # OpenAI's reasoning models refuse the older name, the only one that many servers know.
        newer = is_openai(server.origin) or (is_azure(server) and "/openai/v1" in server.path)
        return "max_completion_tokens" if newer else "max_tokens"

    def request(self, messages: Sequence[Message]) -> Json:
        return {"messages": [_message(message) for message in messages]}

    def tool(self, tool: Tool) -> Json:
        return {"type": "function", **tool}

    def reply(self, body: Any) -> Reply | None:
        choice = at(body, "choices", 0)
        message, ending = at(choice, "message"), at(choice, "finish_reason")
        if not isinstance(message, dict) and not ending:
            return None
        functions = [at(call, "function") for call in list_at(message, "tool_calls")]
        if not functions and at(message, "function_call"):
            functions = [message["function_call"]]
        refusal = string_at(message, "refusal")
        return Reply(
            string_at(message, "content") or joined(list_at(message, "content"), "text") or refusal,
            served_model=string_at(body, "model") or None,
            input_tokens=count_at(body, "usage", "prompt_tokens"),
            output_tokens=_output_tokens(body),
            refused=bool(refusal),
            tool_calls=tuple(tool_call(at(f, "name"), at(f, "arguments")) for f in functions),
            ending=str(ending) if ending else None,
        )


def _message(message: Message) -> Json:
    """The message as it was written, with what a probe may leave out and the API may not."""
    sent = dict(message)
    if isinstance(message.get("content"), list):
        sent["content"] = [{"type": "text", **part} for part in message["content"]]
    if calls := sent.pop("tool_calls", None):
        sent["tool_calls"] = [_call(call) for call in calls]
    return sent


def _call(call: Json) -> Json:
    function = {**call["function"], "arguments": arguments_text(call)}
    return {"type": "function", **call, "function": function}


def _output_tokens(body: Any) -> int | None:
    """Some servers leave reasoning out of `completion_tokens`, and bill it in the total."""
    names = ("prompt_tokens", "completion_tokens", "total_tokens")
    sent, received, total = (count_at(body, "usage", name) for name in names)
    if sent is None or received is None or total is None:
        return received
    return max(received, total - sent)
