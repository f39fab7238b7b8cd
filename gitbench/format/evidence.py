"""A measurement's probes and results, to and from their stored bytes. Readers raise ValueError."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from gitbench import jsonio, limits
from gitbench.format import format_1, parts
from gitbench.format.model import read_known
from gitbench.format.probe import ProbeSet
from gitbench.format.record import CONTROL, PROBES, RESULTS, USAGE
from gitbench.format.results import Result
from gitbench.format.spool import Spool, SpooledFiles, spooled

_USAGE_LINE_BYTES = 4096


def result_line(result: Result) -> bytes:
    return (
        Result.__pydantic_serializer__.to_json(result, exclude_defaults=True, exclude={"usage"})
        + b"\n"
    )


@dataclass(frozen=True)
class Evidence:
    """What a measurement's figures follow from. Results are sorted by id and repeat."""

    probes: ProbeSet
    results: Sequence[Result]
    control: Sequence[Result] = ()

    def files(self, line_of: Callable[[Result], bytes] = result_line) -> Mapping[str, bytes]:
        """`line_of` is for a caller that has encoded the results already."""
        files, probes = SpooledFiles(), self.probes.canonical
        fits = len(probes) <= limits.PART_BYTES
        parts.split(PROBES, [probes] if fits else io.BytesIO(probes), files)
        parts.split(RESULTS, map(line_of, self.results), files)
        parts.split(USAGE, [_encode_usage(self.results)], files)
        if self.control:
            parts.split(CONTROL, map(line_of, self.control), files)
        return files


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
    unknown, spool = None, Spool()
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
        results.append(spooled(result, spool, "output"))
        unknown = unknown or key
    if usages and next(usages, None):
        raise ValueError(f"it must hold one line for each line of {USAGE}")
    return results, unknown


def _next_usage(lines: Iterator[bytes]) -> object:
    line = next(lines, None)
    if line is None:
        raise ValueError(f"it has no line in {USAGE}")
    return jsonio.loads(line.decode())
