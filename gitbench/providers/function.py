"""Calls the user's function with what the names of its parameters ask for."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from gitbench.errors import UsageError
from gitbench.format.chat import Message, Tool
from gitbench.providers.transcript import transcript

_Parameter = inspect.Parameter


def awaited(value: object) -> object:
    """The value, or its result if an async function returned it."""
    if not inspect.isawaitable(value):
        return value
    from gitbench.providers.event_loop import result_of  # asyncio is slow to import.

    return result_of(value)


class Function:
    """`messages` and `tools` go to parameters of those names, and `first` to any other first one.

    `first` is "prompt", for the conversation as one string, or "messages".
    """

    def __init__(self, function: Callable[..., object], first: str = "prompt") -> None:
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):  # Some built-in functions have no signature.
            parameters = [_Parameter(first, _Parameter.POSITIONAL_ONLY)]
        self._function = function
        self._wanted: dict[str, _Parameter] = {}
        self._by_place: set[str] = set()
        for place, parameter in enumerate(parameters):
            kind = parameter.kind
            starred = kind in (_Parameter.VAR_POSITIONAL, _Parameter.VAR_KEYWORD)
            role = parameter.name
            if starred or role not in ("messages", "tools"):
                if place == 0 or (role == first and not starred):
                    role = first
                elif starred or parameter.default is not _Parameter.empty:
                    continue
                else:
                    raise UsageError(
                        f"The runner's function needs `{role}`, and gitbench passes only the "
                        "prompt, `messages` and `tools`. Give it a default, or use a partial."
                    )
            self._wanted[role] = parameter
            # A decorator may show its function's names, and yet take the prompt only by place.
            if kind is _Parameter.POSITIONAL_ONLY or (
                place == 0 and role != "tools" and kind is not _Parameter.KEYWORD_ONLY
            ):
                self._by_place.add(role)
        if not self._wanted.keys() & {first, "messages"}:
            raise UsageError(
                "The runner's function has no parameter for the prompt. "
                "Give it one, or one named `messages`."
            )
        self.takes_tools = "tools" in self._wanted

    def __call__(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> object:
        if tools and not self.takes_tools:
            raise cannot_take_tools()
        by_place: list[Any] = []
        by_name: dict[str, Any] = {}
        for role, parameter in self._wanted.items():
            if role == "tools" and not tools and parameter.default is not _Parameter.empty:
                continue
            if role == "prompt":
                value: object = transcript(messages)
            else:
                value = list(tools if role == "tools" else messages)
            if role in self._by_place:
                by_place.append(value)
            else:
                by_name[parameter.name] = value
        return awaited(self._function(*by_place, **by_name))


def cannot_take_tools() -> UsageError:
    return UsageError(
        "This runner cannot offer tools to its model. Use a server, a command that speaks JSON, "
        "or a function or chat method with a parameter named `tools`."
    )
