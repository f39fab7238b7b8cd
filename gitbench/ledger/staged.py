"""The files that a commit changes, read through the git program with no heavy import."""

import os
import subprocess
from collections.abc import Iterable, Iterator

STAGED = ("diff", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--no-relative")
"""Through git: under `commit -a` or `commit PATH` the index in use is not the usual one."""

_LARGEST = 256 * 1024 * 1024
_TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".yaml", ".yml")
_WORKBOOKS = (".xlsx", ".xlsm", ".ods")


def changes_in(raw_diff: bytes) -> dict[str, tuple[str | None, str | None]]:
    """Each path with its blob before and after, where it has one."""
    fields = os.fsdecode(raw_diff).split("\0")[:-1]
    changes = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old, new, _ = facts[1:].split()
        changes[path] = (_blob(old_mode, old), _blob(new_mode, new))
    return changes


def _blob(mode: str, oid: str) -> str | None:
    return oid if mode.startswith(("100", "120")) else None


def read_blobs(oids: Iterable[str], folder: str | None = None) -> Iterator[bytes]:
    """One at a time. Of one that is larger than any probe set, only its beginning."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["git", "cat-file", "--batch"], stdin=pipe, stdout=pipe, cwd=folder
    ) as git:
        assert git.stdin and git.stdout
        for oid in oids:
            git.stdin.write(f"{oid}\n".encode())
            git.stdin.flush()
            header = git.stdout.readline().split()
            if len(header) != 3:
                raise OSError(f"git cannot read the staged object {oid}")
            size = int(header[2])
            data = git.stdout.read(min(size, _LARGEST))
            for left in range(size - len(data), 0, -_LARGEST):
                git.stdout.read(min(left, _LARGEST))
            git.stdout.read(1)
            yield data


def is_table(path: str) -> bool:
    return path.lower().endswith(_TABLES + _WORKBOOKS)


def text_in(path: str, data: bytes) -> str:
    """What a reader could get out of a file. Nothing, for other binary files than workbooks."""
    if path.lower().endswith(_WORKBOOKS) and data.startswith(b"PK"):
        return _cells(data)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:8000]:  # Git's own test.
        return ""
    return data.decode(errors="replace").removeprefix("\ufeff")


def _cells(workbook: bytes) -> str:
    import html
    import io
    import re
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
            wanted = r"xl/sharedStrings\.xml|xl/worksheets/[^/]*\.xml|content\.xml"
            sheets = [each for each in archive.infolist() if re.fullmatch(wanted, each.filename)]
            if sum(sheet.file_size for sheet in sheets) > _LARGEST:
                return ""
            xml = b"".join(map(archive.read, sheets)).decode(errors="replace")
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        return ""
    return html.unescape(re.sub("<[^<>]*>", " ", xml))
