"""Records and results, to and from their stored bytes. Readers raise ValueError."""

import hashlib
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, get_args

from pydantic import ValidationError

from gitbench import jsonio, limits
from gitbench.format.measurements import Headline, Measurement, Sealed
from gitbench.format.model import first_fault
from gitbench.format.probe import ProbeSet
from gitbench.format.record import CONTROL, PROBES, RESULTS, BaseRecord
from gitbench.format.results import Result
from gitbench.format.statements import Close, Genesis, Grant, Prediction, Removal, Reveal, Stamp
from gitbench.version import FORMAT

Record = Measurement | Sealed | Genesis | Grant | Removal | Close | Reveal | Stamp | Prediction
KINDS: dict[str, type[Record]] = {
    model.model_fields["kind"].default: model for model in get_args(Record)
}

R = TypeVar("R", bound=BaseRecord)


@dataclass(frozen=True)
class Evidence:
    """What a measurement's figures follow from."""

    probes: ProbeSet
    results: Sequence[Result]
    control: Sequence[Result] = ()

    def files(self) -> dict[str, bytes]:
        files = {PROBES: self.probes.canonical, RESULTS: encode_results(self.results)}
        return files | ({CONTROL: encode_results(self.control)} if self.control else {})


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def with_files(record: R, files: Mapping[str, bytes]) -> R:
    """The record, naming the hash of each file."""
    hashes = {path: sha256(data) for path, data in sorted(files.items())}
    return record.model_copy(update={"files": hashes})


def headline_of(record: Record) -> Headline | None:
    return record.headline() if isinstance(record, Measurement | Sealed) else None


def decode_record(data: bytes) -> Record:
    fields = jsonio.loads(data.decode())
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    if fields.get("format") != FORMAT:
        raise ValueError(f"not format {FORMAT}; if a newer gitbench wrote it, upgrade")
    kind = fields.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError("its kind is unknown")
    if "timestamp" not in fields:
        raise ValueError("timestamp: missing")
    try:
        return KINDS[kind].model_validate(fields)
    except ValidationError as error:
        raise ValueError(first_fault(error)) from None


def encode_results(results: Iterable[Result]) -> bytes:
    ordered = sorted(results, key=lambda result: (result.id, result.repeat))
    return "".join([r.model_dump_json(exclude_defaults=True) + "\n" for r in ordered]).encode()


def decode_results(data: bytes) -> list[Result]:
    if data.count(b"\n") > limits.RUN_REPLIES:
        raise ValueError(f"over the limit of {limits.RUN_REPLIES:,} lines")
    results: list[Result] = []
    try:
        for line in io.BytesIO(data):
            results.append(Result.model_validate(jsonio.loads(line.decode())))
    except ValueError as error:
        reason = first_fault(error) if isinstance(error, ValidationError) else error
        raise ValueError(f"line {len(results) + 1}: {reason}") from None
    return results
