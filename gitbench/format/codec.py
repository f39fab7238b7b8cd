"""Every kind of record, and reading one from its stored bytes."""

import hashlib
from collections.abc import Mapping
from typing import Any, TypeVar, get_args

from gitbench import jsonio
from gitbench.format import format_1
from gitbench.format.headline import Headline
from gitbench.format.measurements import Measurement, Sealed
from gitbench.format.model import read_known
from gitbench.format.newer import NewerRecord
from gitbench.format.record import BaseRecord
from gitbench.format.statements import (
    Appointment,
    Close,
    Genesis,
    Grant,
    Prediction,
    Removal,
    Reveal,
    Stamp,
)
from gitbench.text import listed, one_line
from gitbench.version import FORMAT

Known = (
    Measurement
    | Sealed
    | Genesis
    | Appointment
    | Grant
    | Removal
    | Close
    | Reveal
    | Stamp
    | Prediction
)
KINDS: dict[str, type[Known]] = {
    model.model_fields["kind"].default: model for model in get_args(Known)
}
Record = Known | NewerRecord

R = TypeVar("R", bound=BaseRecord)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def with_files(record: R, files: Mapping[str, bytes]) -> R:
    """The record, naming the hash of each file."""
    hashes = {path: sha256(files[path]) for path in sorted(files)}
    return record.model_copy(update={"files": hashes})


def headline_of(record: Record) -> Headline | None:
    return record.headline() if isinstance(record, Measurement | Sealed) else None


def decode_record(data: bytes, newest_method: int) -> tuple[Record, str | None]:
    """The record, and what this release does not know of it, if anything. Raises ValueError.

    One that only has keys added is read without them, so that its figures can still be checked.
    """
    fields = jsonio.loads(data.decode())
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    for key, kind in (("format", int), ("kind", str), ("timestamp", str)):
        if type(fields.get(key)) is not kind:
            raise ValueError(f"{key}: missing")
    if fields["format"] == 1:
        fields = format_1.record_fields(fields)
    if reason := _why_unreadable(fields, newest_method):
        return read_known(NewerRecord, fields | {"reason": reason})[0], reason
    record, unknown = read_known(KINDS[fields["kind"]], fields)
    return record, unknown and f"it has the key {one_line(unknown, 60)}"


def _why_unreadable(fields: dict[str, Any], newest_method: int) -> str | None:
    public = fields.get("public")
    method = (public if isinstance(public, dict) else fields).get("method")
    if fields["format"] > FORMAT:
        return f"it is in format {one_line(str(fields['format']), 20)}"
    if (features := fields.get("features")) and isinstance(features, list):
        return f"it uses {listed(list(map(str, features)), 3)}"
    if fields["kind"] not in KINDS:
        return f"it is of the kind {one_line(fields['kind'], 60)}"
    if isinstance(method, int) and method > newest_method:
        return f"it names method {one_line(str(method), 20)}"
    return None
