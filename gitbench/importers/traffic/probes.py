"""A turn as a probe."""

from typing import Any

from gitbench.format.chat import Message
from gitbench.format.reply import Reply
from gitbench.importers.traffic.turns import Turn


def probe_fields(turn: Turn, scorer: str | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"id": turn.id, "group": turn.group, "private": True}
    history = list(turn.history)
    if _is_plain(history[0], "system"):
        fields["system"] = history.pop(0)["content"]
    if _is_plain(history[-1], "user"):
        fields["prompt"] = history.pop()["content"]
    if history:
        fields["messages"] = history
    if turn.tools:
        fields["tools"] = turn.tools
    return fields | {"scoring": _scoring(turn.reply, scorer)}


def _is_plain(message: Message, role: str) -> bool:
    text = message["content"]
    is_text = isinstance(text, str) and bool(text.strip())
    return is_text and message["role"] == role and "name" not in message


def _scoring(reply: Reply, scorer: str | None) -> dict[str, Any]:
    calls = [call.model_dump() for call in reply.tool_calls]
    if not calls:
        return {"type": "preference", "reference": reply.text}
    if scorer == "preference":
        return {"type": scorer, "reference": {"text": reply.text, "tool_calls": calls}}
    return {"type": "tool_calls", "calls": calls}
