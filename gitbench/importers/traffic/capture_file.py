"""The file that `capture` writes: one call a line, in one shape whatever its protocol was."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.format.model import Model
from gitbench.format.reply import Reply
from gitbench.importers.traffic.exchange import Exchange

MARK = b'{"gitbench_capture":'
"""How every line starts. The version follows."""

# Fields of a request with which the provider adds to what the model is given.
_HELD_BY_PROVIDER = (
    "previous_response_id", "conversation", "prompt",
    "mcp_servers", "container", "web_search_options", "data_sources",
)  # fmt: skip


class CapturedCall(Model):
    """One request to a model, and its reply or why there was none."""

    gitbench_capture: Literal[1] = 1
    time: str = Field(description="When the request arrived, in ISO 8601.")
    api: str
    model: str
    settings: dict[str, Any] = Field(description="As this API names them.")
    other_fields: list[str] = Field(description="Names only, since a value may be a credential.")
    messages: list[Any] = Field(description="OpenAI's chat shape. Of other parts, only the type.")
    tools: list[Any]
    reply: Reply | None
    error: str | None = Field(description="Never the server's own words, which can repeat a key.")


def is_capture(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(MARK)) == MARK


def read_capture(path: Path) -> Iterator[Exchange]:
    """Line by line, since a capture can be far larger than the probes taken from it."""
    with path.open("rb") as stream:
        for number in count(1):
            place = f"{path}:{number}"
            line = stream.readline(limits.PROBE_BYTES)
            if not line:
                return
            if len(line) == limits.PROBE_BYTES:
                _skip_rest_of_line(line, stream)
                yield Exchange(place, fault=f"over {limits.PROBE_BYTES // limits.MIB} MiB")
            elif not line.isspace():
                yield _exchange(place, line)


def _skip_rest_of_line(piece: bytes, stream: io.BufferedReader) -> None:
    while piece and not piece.endswith(b"\n"):
        piece = stream.readline(limits.MIB)


def _exchange(place: str, line: bytes) -> Exchange:
    try:
        call = CapturedCall.model_validate_json(line)
    except ValidationError as error:
        version = next((f for f in error.errors() if f["loc"] == ("gitbench_capture",)), None)
        if version:
            raise UsageError(f"{place}: a newer gitbench wrote this. Upgrade gitbench.") from None
        return Exchange(place, fault="the line is broken")
    held = next((name for name in call.other_fields if name in _HELD_BY_PROVIDER), None)
    if held:
        return Exchange(place, fault=f"the request needs the provider's `{held}`", model=call.model)
    if call.reply is None:
        return Exchange(place, fault=f"the call failed: {call.error}", model=call.model)
    return Exchange(
        place,
        call.messages,
        call.tools,
        reply=replace(call.reply, recorded=True),
        model=call.model,
        time=call.time,
        settings={"api": call.api, **call.settings},
        unused=call.other_fields,
    )
