"""Reading probe files, with every fault named by file, line and field."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError

from gitbench import jsonio, limits
from gitbench.errors import ProbeError
from gitbench.format import format_1
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.probe_faults import explain
from gitbench.format.spool import Spool, spooled
from gitbench.importers import starters
from gitbench.scorers import parse_scoring
from gitbench.version import FORMAT

ProbeSource = str | os.PathLike[str] | Iterable[Probe | Mapping[str, Any]]

_MOST_PROBLEMS = 10_000


def load_probes(source: ProbeSource = "probes", *, format: int = FORMAT) -> ProbeSet:
    """Load a `.jsonl` file, the `*.jsonl` files of a folder, or probes already in memory.

    A folder's starter probes are left out where it holds any of the user's own.
    `format` is the ledger format whose meaning the keys have. Raises ProbeError with every
    problem found.
    """
    if isinstance(source, ProbeSet):
        return source
    if isinstance(source, str | os.PathLike):
        probes = collect(_folder_lines(Path(source), format), os.fspath(source), format)
        probes.path = os.path.abspath(source)
        return probes
    return collect(_memory_lines(source), "the given probes", format)


def parse_probes(files: Mapping[str, bytes], format: int = FORMAT) -> ProbeSet:
    """Load probe files that are not on disk, given by name."""
    skipped = starters.left_out(list(files), files.__getitem__, format)
    kept = (name for name in files if name not in skipped)
    lines = (line for name in kept for line in _lines(name, io.BytesIO(files[name])))
    return collect(lines, ", ".join(files), format)


def is_probe_file(name: str) -> bool:
    """Whether a folder's file of this name is part of the folder's set."""
    return name.lower().endswith(".jsonl") and not name.startswith(".")


def probe_files(path: Path) -> list[Path]:
    """The files that make up the set at `path`."""
    if not path.exists():
        raise ProbeError(
            [f"{path}: no such file or folder. `gitbench init` writes starter probes."]
        )
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if is_probe_file(file.name) and file.is_file())


def starters_left_out(files: Iterable[Path], format: int = FORMAT) -> list[Path]:
    names = list(map(str, files))
    return list(map(Path, starters.left_out(names, lambda name: Path(name).read_bytes(), format)))


def _folder_lines(path: Path, format: int) -> Iterator[tuple[str, str]]:
    try:
        files = probe_files(path)
        if sum(file.stat().st_size for file in files) > limits.SET_BYTES:
            raise _too_large(str(path), "set", limits.SET_BYTES)
        skipped = starters_left_out(files, format)
        for file in (file for file in files if file not in skipped):
            if file.suffix.lower() in (".csv", ".tsv", ".xlsx"):
                raise ProbeError([f"{file}: not JSON Lines. Convert it: `gitbench probes import`."])
            with file.open("rb") as stream:
                yield from _lines(str(file), stream)
    except OSError as error:
        raise ProbeError([f"{error.filename}: cannot be read: {error.strerror}."]) from error


def _lines(name: str, stream: IO[bytes]) -> Iterator[tuple[str, str]]:
    text = io.TextIOWrapper(stream, encoding="utf-8-sig")
    try:
        for number, line in enumerate(iter(lambda: text.readline(limits.PROBE_BYTES + 1), ""), 1):
            if not line.isspace():
                yield f"{name}:{number}", line
    except UnicodeDecodeError:
        raise ProbeError([f"{name}: not UTF-8 text. Save it again as UTF-8."]) from None


def _memory_lines(probes: Iterable[Probe | Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    for number, probe in enumerate(probes, 1):
        try:
            line = probe.canonical() if isinstance(probe, Probe) else json.dumps(dict(probe))
        except (TypeError, ValueError, RecursionError) as error:
            raise ProbeError([f"probe {number}: not a JSON object: {error}."]) from error
        yield f"probe {number}", line


def collect(lines: Iterable[tuple[str, str]], source: str, format: int = FORMAT) -> ProbeSet:
    """Load lines of JSON, each given with the place that its faults should name."""
    probes: list[Probe] = []
    places: dict[str, str] = {}
    problems: list[str] = []
    size, spool = 0, Spool()
    read = format_1.read_probe if format == 1 else Probe.model_validate
    for place, line in lines:
        size += len(line)
        if len(line) > limits.PROBE_BYTES:
            raise _too_large(place, "probe", limits.PROBE_BYTES)
        if size > limits.SET_BYTES:
            raise _too_large(source, "set", limits.SET_BYTES)
        if len(probes) == limits.SET_PROBES:
            raise ProbeError(
                [f"{source}: over the limit of {limits.SET_PROBES:,} probes. Split it."]
            )
        if len(problems) >= _MOST_PROBLEMS:
            break
        try:
            probe = read(jsonio.loads(line), context=parse_scoring)
        except ValidationError as error:
            problems += [f"{place}: {fault}" for fault in explain(error)]
        except json.JSONDecodeError as error:
            problems.append(
                f"{place}: broken JSON at column {error.pos + 1}: {error.msg}. Write one object "
                "a line, or convert the file with `gitbench probes import`."
            )
        except ValueError as error:
            problems.append(f"{place}: broken JSON: {error}.")
        else:
            if probe.id in places:
                problems.append(
                    f"{place}: id: duplicate id {probe.id!r}, first used at {places[probe.id]}. "
                    "Give each probe its own."
                )
            places.setdefault(probe.id, place)
            probes.append(spooled(probe, spool, "prompt"))
    if not probes and not problems:
        problems.append(f"{source}: the set is empty. Add a .jsonl file with one probe a line.")
    if problems:
        raise ProbeError(problems)
    return ProbeSet(probes, places)


def _too_large(place: str, what: str, limit: int) -> ProbeError:
    return ProbeError([f"{place}: over the limit of {limit // limits.MIB} MiB a {what}. Split it."])


def of_any_format(read: Callable[[int], ProbeSet]) -> ProbeSet:
    """A set that is only to be compared with another, so that format 1's metadata is no fault."""
    try:
        return read(FORMAT)
    except ProbeError:
        with suppress(ProbeError):
            return read(1)
        raise
