"""Messages and tools in OpenAI's chat shape, which is how probes and runners hold them.

They stay the JSON that the user wrote, so that a digest and a request lose none of it.
"""

import json
from collections.abc import Sequence
from typing import Any

Message = dict[str, Any]
Tool = dict[str, Any]

SYSTEM_ROLES = ("system", "developer")
ROLES = (*SYSTEM_ROLES, "user", "assistant", "tool")


def text_of(message: Message) -> str:
    """A message's text, whether its content is a string, a list of parts, or null."""
    content = message.get("content")
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content)
    return content or ""


def arguments_text(call: dict[str, Any]) -> str:
    """The arguments of a call in a history as JSON text, which a probe may give as an object."""
    arguments = call["function"]["arguments"]
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def check_messages(messages: list[Message]) -> list[Message]:
    """Raises ValueError for a history that no provider would take."""
    unanswered: list[str] = []
    for number, message in enumerate(messages, 1):
        try:
            _check_message(message, unanswered)
        except ValueError as error:
            raise ValueError(f"message {number} {error}") from None
    if unanswered:
        raise ValueError(f"the tool call {unanswered[0]!r} has no result. Add a `tool` message")
    return messages


def _check_message(message: Message, unanswered: list[str]) -> None:
    role, content = message.get("role"), message.get("content")
    if role not in ROLES:
        raise ValueError(f"needs a role, one of {', '.join(ROLES)}")
    calls = message.get("tool_calls") or []
    if not (_is_text(content) or (content is None and calls)):
        raise ValueError('needs content: a string, or parts like {"type": "text", "text": "..."}')
    if role == "tool":
        if message.get("tool_call_id") not in unanswered:
            raise ValueError("needs a tool_call_id that names an open call of the turn before")
        unanswered.remove(message["tool_call_id"])
    elif unanswered:
        raise ValueError(f"comes before the result of the tool call {unanswered[0]!r}. Add that")
    if calls:
        if role != "assistant" or not isinstance(calls, list) or not all(map(_is_call, calls)):
            raise ValueError(
                'has tool_calls, which only an assistant has, each as {"id": "1", "type": '
                '"function", "function": {"name": "...", "arguments": "{}"}}'
            )
        unanswered += [call["id"] for call in calls]


def _is_text(content: Any) -> bool:
    if isinstance(content, list):
        return all(isinstance(part, dict) and isinstance(part.get("text"), str) for part in content)
    return isinstance(content, str)


def _names_a_function(entry: Any) -> bool:
    function = entry.get("function") if isinstance(entry, dict) else None
    return isinstance(function, dict) and isinstance(function.get("name"), str)


def _is_call(call: Any) -> bool:
    return (
        _names_a_function(call)
        and isinstance(call.get("id"), str)
        and isinstance(call["function"].get("arguments"), str | dict)
    )


def tool_names(tools: Sequence[Tool]) -> list[str]:
    return [tool["function"]["name"] for tool in tools]


def check_tools(tools: list[Tool]) -> list[Tool]:
    """Raises ValueError unless each is a function with a name of its own."""
    if not all(map(_names_a_function, tools)):
        raise ValueError(
            'each must be {"type": "function", "function": {"name": "...", "parameters": {...}}}'
        )
    if len(set(tool_names(tools))) < len(tools):
        raise ValueError("two tools have one name. Rename or remove one")
    return tools
