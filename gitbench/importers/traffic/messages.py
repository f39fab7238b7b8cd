"""An application's messages and tools, with only what a probe can send to any model."""

from collections.abc import Sequence
from typing import Any

from gitbench import jsonio
from gitbench.format.chat import Message, Tool, check_messages, check_tools, text_of
from gitbench.format.reply import Reply, ToolCall
from gitbench.importers.questions.conversations import tools_of
from gitbench.text import one_line


class Unreplayable(ValueError):
    """A probe could not ask what the application asked. The message holds none of its text."""


def plain_message(message: Any, earlier: Sequence[Message]) -> Message:
    """The message without the fields that clients copy back from a response."""
    if not isinstance(message, dict):
        raise Unreplayable("a message is no object")
    if message.get("audio"):
        raise Unreplayable("the conversation holds `audio`")
    content = _content(message.get("content") or message.get("refusal") or "")
    # The older form of a call has no ID, and its result is the next message.
    if message.get("role") == "function":
        return {"role": "tool", "tool_call_id": f"call_{len(earlier) - 1}", "content": content}
    calls = message.get("tool_calls")
    if not calls and message.get("function_call"):
        calls = [{"id": f"call_{len(earlier)}", "function": message["function_call"]}]
    plain = {"role": message.get("role"), "content": content}
    if plain["role"] == "tool":
        plain["tool_call_id"] = message.get("tool_call_id")
    elif message.get("name"):
        plain["name"] = message["name"]
    if calls:
        plain["tool_calls"] = list(map(_call, calls if isinstance(calls, list) else [calls]))
        plain["content"] = content or None
    return plain


def _content(content: Any) -> str | list[dict[str, str]]:
    if isinstance(content, str):
        return content
    texts = [_text(part) for part in (content if isinstance(content, list) else [content])]
    return texts[0] if len(texts) == 1 else [{"type": "text", "text": text} for text in texts]


def _text(part: Any) -> str:
    kind = part.get("type", "text") if isinstance(part, dict) else None
    if kind not in (None, "text", "refusal"):
        raise Unreplayable(f"the conversation holds `{one_line(str(kind), 40)}`")
    if kind is None or not isinstance(text := part.get(kind), str):
        raise Unreplayable("a message's content is no text")
    return text


def _call(call: Any) -> dict[str, Any]:
    function = call.get("function") if isinstance(call, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get("name"), str):
        raise Unreplayable("a tool call is not to a function")
    arguments = function.get("arguments") or {}
    text = arguments if isinstance(arguments, str) else jsonio.dumps(arguments)
    plain = {"name": function["name"], "arguments": text}
    return {"id": call.get("id"), "type": "function", "function": plain}


def plain_tools(tools: Sequence[Any]) -> list[Tool]:
    plain: list[Tool] = []
    for tool in tools:
        kind = tool.get("type", "function") if isinstance(tool, dict) else None
        if kind != "function":
            raise Unreplayable(f"the tool `{one_line(str(kind), 40)}` is no function")
        plain += tools_of([tool])
    try:
        return check_tools(plain)
    except ValueError:
        raise Unreplayable("a tool has no name of its own") from None


def check_history(history: list[Message]) -> None:
    if not history or history[-1]["role"] not in ("user", "tool"):
        raise Unreplayable("the reply follows no turn of a user or a tool")
    try:
        check_messages(history)
    except ValueError:
        raise Unreplayable("a role is unknown, or a tool call and its result do not pair") from None


def as_reply(message: Message) -> Reply:
    """What the assistant said in a plain message."""
    calls = []
    for call in message.get("tool_calls", ()):
        name, text = call["function"]["name"], call["function"]["arguments"]
        try:
            value = jsonio.loads(text)
        except ValueError:
            value = None
        calls.append(ToolCall(name=name, arguments=value if isinstance(value, dict) else text))
    return Reply(text_of(message), tool_calls=tuple(calls), recorded=True)
