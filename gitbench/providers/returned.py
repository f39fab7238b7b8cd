"""Reads what the user's own function or JSON command returned as a reply."""

import operator
import re
from collections.abc import Mapping
from typing import Any

from gitbench.format.reply import Reply, ToolCall
from gitbench.providers.endings import ended
from gitbench.providers.faults import FINAL, Fault
from gitbench.providers.loose_json import at
from gitbench.providers.tool_calls import tool_call

_REMEDY = (
    'Return a string, a Reply, or an object like {"text": "...", "tool_calls": [{"name": "...", '
    '"arguments": {}}], "usage": {"input_tokens": 1, "output_tokens": 1}}.'
)
_OTHER_NAMES = {
    "content": "text",
    "output": "text",
    "model": "served_model",
    "finish_reason": "ending",
    "prompt_tokens": "input_tokens",
    "completion_tokens": "output_tokens",
}
_KEYS = {*Reply.__dataclass_fields__, "usage", "refusal", "role"}


def as_reply(returned: object) -> Reply:
    """A Reply whose every field has its type, from a string, a Reply or a dict."""
    if isinstance(returned, str):
        return Reply(returned)
    fields = vars(returned) if isinstance(returned, Reply) else _fields(returned)
    text, calls = fields.get("text"), fields.get("tool_calls") or ()
    if not isinstance(calls, list | tuple):
        raise _unusable(f"{type(calls).__name__} as tool_calls, not a list")
    if not isinstance(text, str | None):
        raise _unusable(f"{type(text).__name__}, not a string")
    served, ending = fields.get("served_model"), fields.get("ending")
    reply = Reply(
        "" if text is None else text,
        served_model=str(served) if served else None,
        input_tokens=_tokens(fields.get("input_tokens")),
        output_tokens=_tokens(fields.get("output_tokens")),
        truncated=bool(fields.get("truncated")),
        refused=bool(fields.get("refused")),
        tool_calls=tuple(map(_call, calls)),
        ending=str(ending) if ending else None,
        recorded=bool(fields.get("recorded")),
    )
    reply = ended(reply)
    if text is None and not (calls or reply.truncated or reply.refused):
        raise _unusable("neither text nor a tool call")
    return reply


def _unusable(what: str, detail: str = "") -> Fault:
    return Fault(FINAL, f"the runner returned {what}", detail, remedy=_REMEDY)


def _plain(value: Any) -> Any:
    """The vendors' SDKs give pydantic models."""
    return value.model_dump() if hasattr(value, "model_dump") else value


def _renamed(fields: Mapping[str, Any]) -> dict[str, Any]:
    renamed = {_OTHER_NAMES.get(k, k): v for k, v in fields.items() if v is not None}
    if len(renamed) < sum(value is not None for value in fields.values()):
        raise _unusable("one field under two names", ", ".join(map(str, fields)))
    return renamed


def _fields(returned: object) -> dict[str, Any]:
    given = _plain(returned)
    if not isinstance(given, Mapping):
        raise _unusable(f"{type(returned).__name__}, not a string")
    fields = _renamed(given)
    _refuse_unknown(fields, _KEYS, "a reply")
    usage = _plain(fields.get("usage", {}))
    if not isinstance(usage, Mapping):
        raise _unusable(f"{type(usage).__name__} as usage, not an object")
    counts = {k: v for k, v in _renamed(usage).items() if k in ("input_tokens", "output_tokens")}
    if usage and not counts:
        raise _unusable("usage without input_tokens or output_tokens")
    if refusal := fields.get("refusal"):
        fields |= {"text": fields.get("text") or refusal, "refused": True}
    return counts | fields


def _refuse_unknown(fields: Mapping[str, Any], known: set[str], what: str) -> None:
    for key, value in fields.items():
        if key not in known and value not in (None, "", [], {}):
            name = f" `{key}`" if re.fullmatch(r"[A-Za-z_]{1,30}", str(key)) else ""
            raise _unusable(f"{what} with the unknown key{name}", str(key))


def _call(given: object) -> ToolCall:
    if isinstance(given, ToolCall):
        return tool_call(given.name, given.arguments)
    call = _plain(given)
    function = at(call, "function") or call
    if isinstance(function, Mapping) and function.get("arguments") is None:
        # Arguments under another name must not read as a call that has none.
        _refuse_unknown(function, {"name", "id", "type"}, "a tool call")
    return tool_call(at(function, "name"), at(function, "arguments"))


def _tokens(value: Any) -> int | None:
    if value is None:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not hasattr(value, "__index__") or not 0 <= value < 2**32:
        raise _unusable("a count of tokens that is no whole number from 0 up")
    return operator.index(value)
