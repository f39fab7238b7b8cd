"""The bytes of a request and its response, as a line of the capture file."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import urllib3

from gitbench import limits
from gitbench.capture.protocols import READERS
from gitbench.capture.protocols.parts import left_out
from gitbench.format.reply import Reply
from gitbench.format.run_info import CAP_NAMES
from gitbench.http_client import Response
from gitbench.importers.traffic.capture_file import CapturedCall
from gitbench.passwords import password_named
from gitbench.providers.faults import Fault
from gitbench.providers.loose_json import list_at, map_strings, parse, string_at
from gitbench.providers.protocols import PROTOCOLS
from gitbench.providers.response import read_reply
from gitbench.providers.secrets import Masker, names_a_secret, valid_unicode

KEPT_BYTES = limits.PROBE_BYTES
"""The most of a request or a response that is recorded. A longer one is only passed on."""
TOO_LONG = f"it is over the limit of {KEPT_BYTES // limits.MIB} MiB"

# Any other field is recorded by name only: gateways take keys and users' IDs in the body.
_SETTINGS = {
    *CAP_NAMES, "temperature", "top_p", "top_k", "min_p", "seed", "stop", "stop_sequences",
    "frequency_penalty", "presence_penalty", "repetition_penalty", "logit_bias",
    "tool_choice", "function_call", "parallel_tool_calls", "response_format", "text", "verbosity",
    "reasoning", "reasoning_effort", "thinking", "output_config",
}  # fmt: skip
_OF_DELIVERY = ("model", "stream", "stream_options", "store")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")  # `splitlines` also breaks at U+2028, inside a string.


class NotRecorded(Exception):
    """Its message says why, and holds nothing from the call."""


@dataclass
class RawCall:
    """A call to a model as it passed through. Nothing is parsed until it is over."""

    api: str
    """Empty for a request that is not recorded."""
    time: float
    query_secrets: list[str] = field(repr=False)
    request_headers: urllib3.HTTPHeaderDict = field(repr=False)
    request: bytes = field(repr=False)
    status: int = 0
    response_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    response: bytearray = field(default_factory=bytearray, repr=False)
    seconds: float = 0.0
    broken: str | None = None
    """Why the response did not pass through to its end."""


def line_of(raw: RawCall) -> bytes:
    request = parse(_decoded(raw.request, raw.request_headers))
    if not isinstance(request, dict):
        raise NotRecorded("the request is no JSON object")
    reader = READERS[raw.api]
    messages, tools = reader.conversation(request)
    given = {name: value for name, value in request.items() if value is not None}
    others = given.keys() - {*_SETTINGS, *_OF_DELIVERY, *reader.fields}
    reply, error = _outcome(raw)
    call = CapturedCall(
        time=datetime.fromtimestamp(raw.time, UTC).isoformat(timespec="milliseconds"),
        api=raw.api,
        model=string_at(request, "model"),
        settings={name: value for name, value in given.items() if name in _SETTINGS},
        other_fields=sorted(others.union(left_out(list_at(request, reader.fields[0])))),
        messages=messages,
        tools=tools,
        reply=reply and replace(reply, seconds=round(raw.seconds, 4)),
        error=error,
    )
    mask = _masker(frozenset(_credentials(raw, request)))
    fields = dict(call) | {"reply": call.reply and _plain(call.reply)}
    masked = {k: map_strings(v, lambda text: mask(valid_unicode(text))) for k, v in fields.items()}
    text = json.dumps(masked, separators=(",", ":"), allow_nan=False)
    return text.encode() + b"\n"


def _plain(reply: Reply) -> dict[str, Any]:
    return vars(reply) | {"tool_calls": [call.model_dump() for call in reply.tool_calls]}


_masker = lru_cache(maxsize=16)(Masker)


def _credentials(raw: RawCall, request: dict[str, Any]) -> Iterator[str]:
    yield from raw.query_secrets
    for name, value in [*raw.request_headers.items(), *request.items()]:
        if isinstance(value, str) and (names_a_secret(name) or name.lower() == "cookie"):
            yield from password_named(name, value)
            yield from (value, *value.split(), *re.split(r"[\s;,=]+", value))


def _outcome(raw: RawCall) -> tuple[Reply | None, str | None]:
    """The reply, or why there is none."""
    if not raw.status:
        return None, raw.broken
    text = _decoded(bytes(raw.response), raw.response_headers)
    # A client may hang up as soon as it has read the last event, so the events decide.
    needs_ending = False
    if raw.status == 200 and not text.lstrip().startswith("{") and (data := _event_data(text)):
        needs_ending = "[DONE]" not in data
        events = [event for event in map(parse, data) if event is not None]
        if not raw.broken and len(events) < len(data) - data.count("[DONE]"):
            return None, "an event of the stream is no JSON"
        text = json.dumps(READERS[raw.api].assemble(events))
    try:
        response = Response(raw.status, {}, text.encode())
        return read_reply(response, PROTOCOLS[raw.api], needs_ending), None
    except Fault as fault:
        return None, raw.broken or str(fault)


def _event_data(text: str) -> list[str]:
    """The data of each server-sent event."""
    events, lines = [], []
    for line in [*_LINE_BREAK.split(text), ""]:
        if line.startswith("data:"):
            lines.append(line[5:].removeprefix(" "))
        elif not line and lines:
            events.append("\n".join(lines))
            lines = []
    return [event for event in events if event.strip()]


def _decoded(body: bytes, headers: Mapping[str, str]) -> str:
    if encoding := headers.get("content-encoding"):
        packed = urllib3.HTTPResponse(
            io.BytesIO(body), {"content-encoding": encoding}, preload_content=False
        )
        try:
            body = packed.read(KEPT_BYTES + 1)
        except urllib3.exceptions.DecodeError:
            raise NotRecorded("a compressed body is damaged") from None
    if len(body) > KEPT_BYTES:
        raise NotRecorded(TOO_LONG)
    return body.decode("utf-8-sig", errors="replace")
