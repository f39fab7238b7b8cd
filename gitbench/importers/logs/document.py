"""A file that may be a log, read once however many formats look at it."""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from gitbench.format.model import first_fault
from gitbench.importers.logs.log import BadLog
from gitbench.limits import MIB

TEXT_BYTES = 1024 * MIB

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SPACE = re.compile(r"\s*")
_decode = json.JSONDecoder().raw_decode


class Shape(BaseModel):
    """The fields of a tool's object that are read. The tool may add others."""

    model_config = ConfigDict(defer_build=True)


S = TypeVar("S", bound=Shape)


def shaped(shape: type[S], value: Any, place: str) -> S:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        raise BadLog(f"{place} is not as its tool writes it ({first_fault(error)})") from None


def values_in(data: bytes, place: str) -> Iterable[Any]:
    """Each JSON value in turn. NaN is allowed: Python's tools write it for a missing score."""
    try:
        text, end = data.decode("utf-8-sig"), 0
        while (start := _after_space(text, end)) < len(text):
            value, end = _decode(text, start)
            if _SURROGATE.search(text, start, end):  # Half a pair cannot be stored or shown.
                value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
            yield value
    except (ValueError, RecursionError) as error:
        reason = "nested too deeply" if isinstance(error, RecursionError) else error
        raise BadLog(f"{place} is broken JSON ({reason}). It may have been cut short") from None


def _after_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def value_in(data: bytes, place: str) -> Any:
    values = list(values_in(data, place))
    if len(values) != 1:
        raise BadLog(f"{place} must hold one JSON value")
    return values[0]


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.fault: BadLog | None = None
        """Why it has no `first`."""

    @cached_property
    def data(self) -> bytes:
        if self.path.stat().st_size > TEXT_BYTES:
            raise BadLog(f"it is over the limit of {TEXT_BYTES // MIB:,} MiB. Split the run")
        return self.path.read_bytes()

    @cached_property
    def first(self) -> dict[str, Any]:
        """The object that a JSON or JSON Lines file starts with, or else an empty one."""
        if self.path.suffix.lower() not in (".json", ".jsonl"):
            return {}
        values = iter(values_in(self.data, "it"))
        try:
            value = next(values, None)
        except BadLog as fault:
            self.fault, value = fault, None
        return value if isinstance(value, dict) else {}

    @cached_property
    def sha256(self) -> str:
        with self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
