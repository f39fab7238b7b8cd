"""A conversation as text, for a model that takes nothing else. No call or result is left out."""

from collections.abc import Sequence

from gitbench.format.chat import Message, arguments_text, text_of


def transcript(messages: Sequence[Message]) -> str:
    """A conversation as one string. A lone user message is that string."""
    if len(messages) == 1 and messages[0]["role"] == "user":
        return turn_text(messages[0])
    turns = [f"{message['role'].capitalize()}: {turn_text(message)}" for message in messages]
    return "\n\n".join([*turns, "Assistant:"])


def turn_text(message: Message) -> str:
    """One message's text, with its speaker's name, its tool calls, or the call that it answers."""
    text = text_of(message)
    if message["role"] == "tool":
        return f"[result of call {message['tool_call_id']}] {text}"
    lines = [speaker(message) + text] if text else []
    for call in message.get("tool_calls") or ():
        lines.append(f"[call {call['id']}] {call['function']['name']}({arguments_text(call)})")
    return "\n".join(lines)


def speaker(message: Message) -> str:
    """What goes before a message's text where there is no field for its `name`."""
    return f"[{message['name']}] " if message.get("name") and message["role"] != "tool" else ""
