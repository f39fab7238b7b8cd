"""Anthropic's Messages."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, ClassVar

from gitbench.format.chat import SYSTEM_ROLES, Message, Tool, arguments_text, text_of
from gitbench.format.reply import Reply
from gitbench.providers.endpoint import Endpoint
from gitbench.providers.faults import FINAL, Fault
from gitbench.providers.loose_json import at, count_at, joined, list_at, of_type, parse, string_at
from gitbench.providers.protocols.base import NO_PARAMETERS, Json, Protocol
from gitbench.providers.tool_calls import tool_call
from gitbench.providers.transcript import speaker

DEFAULT_CAP = 4096
"""The API requires a cap, and every model accepts this one."""
_CACHED = ("cache_read_input_tokens", "cache_creation_input_tokens")


class AnthropicMessages(Protocol):
    route = "/messages"
    answer_name = "message of Anthropic's API"
    own_fields = ("messages", "system")
    lacks = ("seed",)
    headers: ClassVar[dict[str, str]] = {"anthropic-version": "2023-06-01"}

    def path(self, base: str) -> str:
        # Anthropic's own SDK takes a base without the version.
        return super().path(base if re.search(r"/(v\d\w*|messages)$", base) else f"{base}/v1")

    def key_header(self, server: Endpoint, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def cap_name(self, server: Endpoint) -> str:
        return "max_tokens"

    def request(self, messages: Sequence[Message]) -> Json:
        leading = list(takewhile(lambda message: message["role"] in SYSTEM_ROLES, messages))
        body: Json = {"max_tokens": DEFAULT_CAP, "messages": _turns(messages[len(leading) :])}
        if leading:
            body["system"] = "\n\n".join(speaker(m) + text_of(m) for m in leading)
        return body

    def tool(self, tool: Tool) -> Json:
        fields = {name: value for name, value in tool["function"].items() if value is not None}
        schema = fields.pop("parameters", None) or NO_PARAMETERS
        return fields | {"input_schema": {"type": "object", **schema}}

    def reply(self, body: Any) -> Reply | None:
        blocks, ending = list_at(body, "content"), at(body, "stop_reason")
        if not blocks and not ending:  # Ollama sends null for no blocks.
            return None
        tokens = count_at(body, "usage", "input_tokens")
        if tokens is not None:
            tokens += sum(count_at(body, "usage", name) or 0 for name in _CACHED)
        calls = of_type(blocks, "tool_use")
        return Reply(
            joined(blocks, "text") or string_at(body, "stop_details", "explanation"),
            served_model=string_at(body, "model") or None,
            input_tokens=tokens,
            output_tokens=count_at(body, "usage", "output_tokens"),
            tool_calls=tuple(tool_call(at(call, "name"), at(call, "input")) for call in calls),
            ending=str(ending) if ending else None,
        )


def _turns(messages: Sequence[Message]) -> list[Json]:
    turns: list[Json] = []
    ids: dict[str, str] = {}
    for number, message in enumerate(messages):
        role, text = message["role"], speaker(message) + text_of(message)
        if role == "tool":
            result = {"type": "tool_result", "tool_use_id": ids[message["tool_call_id"]]}
            if messages[number - 1]["role"] != "tool":  # One turn holds the results of one turn.
                turns.append({"role": "user", "content": []})
            turns[-1]["content"].append(result | {"content": text})
        elif calls := message.get("tool_calls"):
            blocks: list[Json] = [{"type": "text", "text": text}] if text.strip() else []
            for place, call in enumerate(calls):
                # The API wants each ID plain, and used once in the whole conversation.
                usable = call["id"] not in ids and re.fullmatch(r"[A-Za-z0-9_-]+", call["id"])
                ids[call["id"]] = call["id"] if usable else f"gitbench_{number}_{place}"
                blocks.append(_tool_use(call, ids[call["id"]]))
            turns.append({"role": role, "content": blocks})
        else:
            turns.append({"role": "system" if role in SYSTEM_ROLES else role, "content": text})
    return turns


def _tool_use(call: Json, identifier: str) -> Json:
    arguments = parse(arguments_text(call))
    if not isinstance(arguments, dict):
        raise Fault(
            FINAL,
            "the history has a tool call whose arguments are no JSON object",
            remedy="Anthropic's API cannot be sent that. Correct the probe's `messages`.",
        )
    name = call["function"]["name"]
    return {"type": "tool_use", "id": identifier, "name": name, "input": arguments}
