"""The user's own files."""

import os
from pathlib import Path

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


def write_file(file: Path, data: bytes, *, replace: bool) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb" if replace else "xb") as stream:
            stream.write(data)
    except OSError as error:
        taken = isinstance(error, FileExistsError) and file.is_file()
        remedy = "Name another file, or add --force to replace it" if taken else "Check the path"
        raise UsageError(f"Cannot write {file}: {error.strerror}. {remedy}.") from error
