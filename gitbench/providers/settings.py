"""Checks the parameters and headers that a user gives for a server."""

import json
import re
from collections.abc import Mapping
from typing import Any

from gitbench import jsonio
from gitbench.errors import UsageError
from gitbench.format.run_info import CAP_NAMES
from gitbench.providers.protocols.base import Protocol

_HEADER_NAME = r"[\w!#$%&'*+.^`|~-]+"
_OWN_HEADERS = ("content-length", "transfer-encoding", "accept-encoding")


def checked_parameters(
    sampling: dict[str, Any], extra: Mapping[str, Any], protocol: Protocol
) -> dict[str, Any]:
    """The fields of a request that the user set, by name or in `extra`."""
    given = {name: value for name, value in sampling.items() if value is not None}
    for name, value in given.items():
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise UsageError(f"{name} is {value!r}. Give a number.")
        if name in protocol.lacks:
            raise UsageError(f"This API has no {name}. Leave it out.")
    try:
        fields: dict[str, Any] = jsonio.loads(json.dumps({**extra, **given}))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"The parameters must map names to JSON values: {error}.") from None
    if clash := sorted(extra.keys() & {"model", "stream", *protocol.own_fields, *given}):
        raise UsageError(f"The parameter {clash[0]!r} is set already. Leave it out.")
    if len(caps := sorted(fields.keys() & CAP_NAMES)) > 1:
        raise UsageError(f"{caps[0]} and {caps[1]} both limit a reply's length. Give one.")
    if not isinstance(fields.get("tools", []), list):
        raise UsageError("The parameter 'tools' is no list. Give a list, or put tools in probes.")
    return fields


def checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Headers by their names in lower case. No message repeats a value, or what may be one."""
    if not isinstance(headers, Mapping):
        raise UsageError('The headers must map names to values: {"X-Team": "support"}.')
    checked: dict[str, str] = {}
    for name, value in headers.items():
        if not isinstance(name, str) or not re.fullmatch(_HEADER_NAME, name, re.ASCII):
            raise UsageError("A header's name is not one word, such as X-Team. Correct it.")
        if not isinstance(value, str) or not re.fullmatch(r"[ -~]+", value.strip()):
            raise UsageError(f"The header {name} needs one line of ASCII text as its value.")
        if name.lower() in (*checked, *_OWN_HEADERS):
            raise UsageError(f"The header {name} is set already. Leave it out.")
        checked[name.lower()] = value.strip()
    return checked
