"""JSON values: finding the one that a reply gives, and comparing two."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from gitbench import jsonio
from gitbench.format.reply import Reply
from gitbench.scorers.base import why_no_text
from gitbench.scorers.terminal_output import visible
from gitbench.text import clip

_MOST_BLOCKS = 20
_FENCE = re.compile(r"```\w*+[ \t\r]*+(?:\n|\Z)")
_OPENING = re.compile(r"""\{\s*+(?:["'}]|\w++\s*+:)|\[\s*+(?:[\[\]{"\d-]|(?:true|false|null)\b)""")
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')


@dataclass(frozen=True)
class JsonReply(Reply):
    """A JSON value as a reply. Scorers of text read `text`, and scorers of JSON read `value`."""

    value: Any = None

    @classmethod
    def of(cls, value: Any) -> Self:
        return cls(value if isinstance(value, str) else jsonio.dumps(value), value=value)


def json_in(reply: Reply, whole: bool) -> JsonReply | str:
    """The JSON that a reply gives, or why it gives none. It is found without the rule's help."""
    if isinstance(reply, JsonReply):
        return reply
    seen = visible(reply.text)
    if not seen:
        return why_no_text(reply)
    if whole:
        return _parsed(seen) or "the reply as a whole is not valid JSON"
    return _parsed(seen) or _embedded(seen) or "the reply holds no valid JSON"


def _parsed(text: str) -> JsonReply | None:
    try:
        return JsonReply(text, value=jsonio.loads(text))
    except ValueError:
        return None


def _embedded(seen: str) -> JsonReply | None:
    """The last object or array, in a code block if any has one. Failing that, a block's scalar."""
    blocks = [block.strip() for block in _FENCE.split(seen)[1::2][::-1][:_MOST_BLOCKS]]
    parsed = [found for block in blocks if (found := _parsed(block))]
    for found in parsed:
        if isinstance(found.value, dict | list):
            return found
    spans = list(_bracketed(seen))[::-1]
    # A citation such as [1], or a mention of {}, gives way to anything with a key or a string.
    if span := next((span for span in spans if '"' in span), None):
        return _parsed(span)
    return parsed[0] if parsed else _parsed(max(spans, key=len, default=""))


def _bracketed(text: str) -> Iterator[str]:
    """Each outermost stretch that opens as JSON does, so no part of broken JSON stands for it."""
    end = 0
    while opening := _OPENING.search(text, end):
        depth, end = 0, len(text)
        for token in _TOKEN.finditer(text, opening.start()):
            if token[0] in ("{", "["):
                depth += 1
            elif token[0] in ("}", "]"):
                depth -= 1
            if depth == 0:
                end = token.end()
                break
        yield text[opening.start() : end]


def same_json(left: Any, right: Any) -> bool:
    """As JSON values: 1 is 1.0, but neither true nor "1"."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same_json(left[k], right[k]) for k in left)
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(same_json, left, right))
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    if isinstance(left, int | float) and isinstance(right, int | float):
        return Decimal(str(left)) == Decimal(str(right))
    return bool(left == right)


def shown(value: Any) -> str:
    """A value for a reason, with the quotes that tell 1 from "1"."""
    return clip(json.dumps(value, ensure_ascii=False, sort_keys=True), 100)
