"""The user's own files."""

import os
from pathlib import Path
from typing import IO

from gitbench import limits
from gitbench.errors import UsageError

StrPath = str | os.PathLike[str]


def read_text(file: Path, limit: int) -> str:
    try:
        with file.open(encoding="utf-8-sig") as stream:
            text = stream.read(limit + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None
    if len(text) > limit:
        raise UsageError(f"{file} is over the limit of {limit // limits.MIB} MiB. Shorten it.")
    return text


def open_private(file: Path, mode: str) -> IO[bytes]:
    """Open a file that only its owner may read, whether or not it exists yet."""

    def opener(path: str, flags: int) -> int:
        if "x" not in mode and file.is_file() and file.stat().st_mode & 0o077:
            file.chmod(0o600)
        return os.open(path, flags, 0o600)

    return open(file, mode, opener=opener)


def write_file(file: Path, data: bytes, *, replace: bool, private: bool = False) -> None:
    mode = "wb" if replace else "xb"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with open_private(file, mode) if private else file.open(mode) as stream:
            stream.write(data)
    except OSError as error:
        taken = isinstance(error, FileExistsError) and file.is_file()
        remedy = "Name another file, or add --force to replace it" if taken else "Check the path"
        raise UsageError(f"Cannot write {file}: {error.strerror}. {remedy}.") from error
