"""One line of traffic, whichever kind of file it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gitbench.format.reply import Reply


@dataclass(frozen=True)
class Exchange:
    """A captured call, or a logged conversation."""

    place: str
    messages: Sequence[Any] = ()
    tools: Sequence[Any] = ()
    reply: Reply | None = None
    """The captured reply to `messages`. A log has none: its replies are among the messages."""
    fault: str | None = None
    """Why nothing in it can be replayed."""
    conversation: str | None = None
    """The log's own name for the conversation."""
    model: str = ""
    time: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    unused: Sequence[str] = ()
    """The names of its other fields."""
