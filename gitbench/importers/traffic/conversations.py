"""Finds which conversation each line of traffic continues. Requests do not say."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from gitbench.format.chat import SYSTEM_ROLES, Message, text_of
from gitbench.format.reply import Reply
from gitbench.importers.traffic.messages import as_reply

_DISTINCTIVE = 40
"""A reply of this many characters is not expected in two conversations by chance."""


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def said(reply: Reply) -> str:
    """A reply without what changes when an application sends it back: IDs and spacing."""
    calls = [json.dumps([c.name, c.arguments], sort_keys=True) for c in reply.tool_calls]
    return "\n".join(["".join(reply.text.split()), *calls])


def gist(message: Message) -> str:
    return said(as_reply(message)) if message["role"] == "assistant" else text_of(message)


def links(messages: Sequence[Message], reply: Reply | None) -> list[list[str]]:
    """For each turn of the assistant, the keys by which a later history is known to hold it.

    The first covers all that was said up to there, but for system prompts, which often hold the
    time. The second is the reply alone, for applications that trim or rewrite their history.
    """
    turns = [(m["role"], gist(m)) for m in messages if m["role"] not in SYSTEM_ROLES]
    if reply:
        turns.append(("assistant", said(reply)))
    found, so_far = [], ""
    for role, text in turns:
        so_far = digest(so_far, role, text)
        if role == "assistant":
            found.append([so_far, digest(text)] if len(text) >= _DISTINCTIVE else [so_far])
    return found


class Conversations:
    """Numbers conversations as their lines arrive."""

    def __init__(self) -> None:
        self._count = 0
        self._waiting: dict[str, list[int]] = defaultdict(list)
        """The conversations that a turn ended, and that nothing has continued from there."""
        self._latest: dict[str, int] = {}

    def add(self, turns: list[list[str]], *, branches: bool) -> int:
        """The conversation of a line, given the `links` of its turns.

        With `branches`, two lines may continue one turn, as when a user asks for another reply.
        """
        number = self._continued(turns[:-1], branches)
        if number is None:
            number = self._count = self._count + 1
        for key in turns[-1]:
            self._waiting[key].append(number)
            self._latest[key] = number
        return number

    def _continued(self, earlier: list[list[str]], branches: bool) -> int | None:
        for keys in reversed(earlier):
            for key in keys:
                # Many conversations open with the same words, and each is continued once.
                if self._waiting.get(key):
                    return self._waiting[key].pop()
                if branches and key in self._latest:
                    return self._latest[key]
        return None
