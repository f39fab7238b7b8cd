"""Values that several tools write alike: messages, tags, dates and sampling settings."""

import hashlib
import json
import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from gitbench.format.record import TIME_FORMAT
from gitbench.importers.logs.document import value_in
from gitbench.importers.logs.log import BadLog

_TAG_KEYS = ("tags", "tag", "category", "subject")
_SETTINGS = ("temperature", "top_p", "top_k", "max_tokens", "seed", "reasoning_effort")


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def content_text(content: Any) -> str:
    """A message's text. An image or the like is known by its hash, since it may be a path."""
    if not isinstance(content, list):
        return "" if content is None else as_text(content)
    return "\n".join(map(_part_text, content))


def _part_text(part: Any) -> str:
    if not isinstance(part, dict):
        return as_text(part)
    if isinstance(part.get("text"), str):
        return str(part["text"])
    return f"[{str(part.get('type'))[:20]} {fingerprint(part)}]"


def turns_of(prompt: Any) -> list[tuple[str, str]]:
    """A prompt that is text, a list of messages, or such a list as JSON text."""
    messages = prompt
    if isinstance(prompt, str) and prompt.lstrip().startswith("["):
        with suppress(BadLog):
            messages = value_in(prompt.encode(), "a prompt")
    is_list = isinstance(messages, list) and messages
    if is_list and all(isinstance(each, dict) and "role" in each for each in messages):
        return [(str(each["role"]), _message_text(each)) for each in messages]
    return [("user", as_text(prompt))]


def _message_text(message: Mapping[str, Any]) -> str:
    text = content_text(message.get("content"))
    calls = message.get("tool_calls")
    if not (calls and isinstance(calls, list)):
        return text
    # A call's id may be drawn anew for each run.
    plain = [{k: v for k, v in c.items() if k != "id"} if isinstance(c, dict) else c for c in calls]
    return f"{text}\n{as_text(plain)}".lstrip()


def tags_of(metadata: Mapping[str, Any] | None) -> list[str]:
    """Other keys stay out: tools and solvers put anything there."""
    tags: list[Any] = []
    for key in _TAG_KEYS:
        value = (metadata or {}).get(key)
        tags += value if isinstance(value, list) else [value]
    return sorted({tag for tag in tags if isinstance(tag, str) and tag.strip()})


def sampling_settings(config: Any) -> dict[str, Any]:
    given = config if isinstance(config, dict) else {}
    return {name: given[name] for name in _SETTINGS if _is_plain(given.get(name))}


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def utc(when: str | float | None) -> str | None:
    """An ISO time or seconds since 1970, as records spell it. A time with no zone is UTC."""
    if when is None:
        return None
    try:
        time = (
            datetime.fromisoformat(when)
            if isinstance(when, str)
            else datetime.fromtimestamp(when, UTC)
        )
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError, OSError):
        return None
    return time.strftime(TIME_FORMAT) if time.year >= 1000 else None
