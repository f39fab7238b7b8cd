"""The members of a zip file, which may be a bomb."""

import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gitbench.importers.logs.log import BadLog
from gitbench.limits import MIB

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

__all__ = ["Archive", "opened", "zipfile"]

MEMBER_BYTES = 128 * MIB
INFLATION = 1_000
"""How many times its own size a file may unpack to, beyond `MEMBER_BYTES`."""

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_STEP = 4096
"""A member may understate its size, and zipfile inflates all that one read takes in."""


class Archive:
    def __init__(self, file: zipfile.ZipFile, size: int) -> None:
        self._file = file
        self.members = {member.filename: member for member in file.infolist()}
        """Of two with one name, the later."""
        sizes = [member.file_size for member in self.members.values()]
        if sum(sizes) > MEMBER_BYTES + INFLATION * size:
            raise BadLog(f"it unpacks to over {INFLATION:,} times its size, which is the limit")

    def read(self, name: str) -> bytes:
        member = self.members[name]
        if member.file_size > MEMBER_BYTES:
            raise BadLog(f"{name} is over the limit of {MEMBER_BYTES // MIB} MiB")
        if member.compress_type not in _METHODS or member.flag_bits & 1:
            raise BadLog(f"{name} is encrypted, or packed by neither deflate nor zstd")
        with self._file.open(member) as stream:
            return b"".join(iter(lambda: stream.read(_STEP), b""))


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    damage = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, NotImplementedError, ValueError)
    try:
        with zipfile.ZipFile(path) as file:
            yield Archive(file, path.stat().st_size)
    except damage as error:
        raise BadLog(f"it is a damaged zip file ({error}). Copy it again") from None
