"""JSON with one meaning: a strict reader and a canonical writer."""

import json
import math
import re
from decimal import Decimal
from typing import Any

from gitbench import limits

_TOO_DEEP = f"nested more than {limits.JSON_DEPTH} levels deep, which is the limit"
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} appears twice")
            seen.add(key)
    return found


def _number(text: str) -> float | int:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(f"{text[:40]} is not a finite number")
    if not value.is_integer():
        return value
    # Past this a float stands for many whole numbers, and the shortest is the one meant.
    return int(value) if abs(value) < 2**53 else int(Decimal(repr(value)))


_decode = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_number, parse_constant=_number
).decode
_encode = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False
).encode


def _check_depth(value: Any) -> None:
    level: list[Any] = [[value]]
    for _ in range(limits.JSON_DEPTH + 1):
        level = [
            child
            for each in level
            for child in (each.values() if type(each) is dict else each)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise ValueError(_TOO_DEEP)


def loads(text: str) -> Any:
    """Parse JSON, reading `40.0` as `40`.

    Raises ValueError for bad syntax, repeated keys, NaN, half a surrogate pair, or deep nesting.
    """
    try:
        value = _decode(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if text.count("[") + text.count("{") > limits.JSON_DEPTH:
        _check_depth(value)
    if _SURROGATE.search(text):
        try:
            _encode(value).encode()
        except UnicodeEncodeError:
            raise ValueError("a \\u escape is half of a surrogate pair") from None
    return value


def dumps(value: Any) -> str:
    """One line with sorted keys and no spaces."""
    return _encode(value)
