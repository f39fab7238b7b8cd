"""A measurement's probes and results, to and from their stored bytes. Readers raise ValueError."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gitbench import jsonio, limits
from gitbench.format import format_1, parts
from gitbench.format.model import read_known
from gitbench.format.probe import ProbeSet
from gitbench.format.record import CONTROL, PROBES, RESULTS, USAGE
from gitbench.format.results import Result

_USAGE_LINE_BYTES = 4096


@dataclass(frozen=True)
class Evidence:
    """What a measurement's figures follow from. Results are sorted by id and repeat."""

    probes: ProbeSet
    results: Sequence[Result]
    control: Sequence[Result] = ()

    def files(self) -> dict[str, bytes]:
        files = {PROBES: self.probes.canonical}
        if len(files[PROBES]) > limits.PART_BYTES:
            files = parts.split(PROBES, io.BytesIO(files[PROBES]))
        files |= parts.split(RESULTS, _result_lines(self.results))
        files |= parts.split(USAGE, [_encode_usage(self.results)])
        if self.control:
            files |= parts.split(CONTROL, _result_lines(self.control))
        return files


def _result_lines(results: Iterable[Result]) -> Iterator[bytes]:
    for result in results:
        yield result.model_dump_json(exclude_defaults=True, exclude={"usage"}).encode() + b"\n"


def _encode_usage(results: Iterable[Result]) -> bytes:
    """Compressed, so that `git diff` passes over it: every line differs in every run."""
    lines = [r.usage.model_dump_json(exclude_none=True) if r.usage else "null" for r in results]
    return gzip.compress("\n".join([*lines, ""]).encode(), compresslevel=1, mtime=0)


def _usage_lines(data: bytes) -> Iterator[bytes]:
    """One at a time, so that a bomb is never inflated."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            yield from iter(lambda: stream.readline(_USAGE_LINE_BYTES), b"")
    except (OSError, EOFError, zlib.error):
        raise ValueError(f"{USAGE} is not gzip") from None


def decode_results(
    stored: Iterable[bytes], usage: bytes | None, format: int
) -> tuple[list[Result], str | None]:
    """The results in these parts, and the first key among them that this release does not know."""
    results: list[Result] = []
    unknown = None
    usages = _usage_lines(usage) if usage is not None else None
    for number, line in enumerate(parts.lines_of(stored), 1):
        if number > limits.RUN_REPLIES:
            raise ValueError(f"over the limit of {limits.RUN_REPLIES:,} lines")
        try:
            fields = jsonio.loads(line.decode())
            if format == 1:
                fields = format_1.result_fields(fields)
            if usages and isinstance(fields, dict):
                fields["usage"] = _next_usage(usages)
            result, key = read_known(Result, fields)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        results.append(result)
        unknown = unknown or key
    if usages and next(usages, None):
        raise ValueError(f"it must hold one line for each line of {USAGE}")
    return results, unknown


def _next_usage(lines: Iterator[bytes]) -> object:
    line = next(lines, None)
    if line is None:
        raise ValueError(f"it has no line in {USAGE}")
    return jsonio.loads(line.decode())
