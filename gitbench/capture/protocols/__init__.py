"""Reads each API's requests and streams. `providers` reads its responses."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gitbench.capture.protocols import anthropic, chat, responses
from gitbench.providers.protocols import PROTOCOLS
from gitbench.providers.protocols.base import Json


class Reader(NamedTuple):
    conversation: Callable[[Json], tuple[list[Any], list[Any]]]
    """A request's messages and tools in OpenAI's chat shape."""
    fields: tuple[str, ...]
    """The fields that those come from. The first holds the turns."""
    assemble: Callable[[list[Any]], Any]
    """A stream's events as the body that the server would have sent without streaming."""


READERS = {
    "chat": Reader(chat.conversation, ("messages", "tools", "functions"), chat.assemble),
    "responses": Reader(
        responses.conversation, ("input", "instructions", "tools"), responses.assemble
    ),
    "anthropic": Reader(
        anthropic.conversation, ("messages", "system", "tools"), anthropic.assemble
    ),
}


def api_of(path: str) -> str | None:
    """The API whose route a POST to this path is."""
    if "/threads/" in path:  # OpenAI's Assistants have a route `/messages` too.
        return None
    path = path.rstrip("/")
    return next((api for api in READERS if path.endswith(PROTOCOLS[api].route)), None)
