"""Keeps long texts and files out of memory, once there are many.

They go to a temporary file that has no name, and are read back each time that they are used.
"""

import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import IO, Any, TypeVar

from pydantic import PlainSerializer

from gitbench.format.model import Model

IN_MEMORY = 16 * 1024 * 1024
"""The bytes that each spool leaves in memory. Most runs never need the file."""
SHORTEST = 512

MAY_SPOOL = PlainSerializer(str, return_type=str, when_used="unless-none")
"""Marks a text field of a `SpooledModel`."""


class Spool:
    """One thread adds to it, and any may read. The file goes with the last thing that is in it."""

    def __init__(self) -> None:
        self._in_memory = self._end = 0
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def keep(self, data: bytes) -> "bytes | Spooled":
        """`bytes()` of what this returns is the data."""
        start = None if self._stays_in_memory(data) else self._write(data)
        return data if start is None else Spooled(self, start, len(data))

    def keep_text(self, text: str) -> "str | Spooled":
        """`str()` of what this returns is the text."""
        if self._stays_in_memory(text):
            return text
        data = text.encode(errors="surrogatepass")
        start = self._write(data)
        return text if start is None else Spooled(self, start, len(data))

    def _stays_in_memory(self, value: bytes | str) -> bool:
        if len(value) < SHORTEST:
            return True
        self._in_memory += sys.getsizeof(value)
        return self._in_memory <= IN_MEMORY

    def _write(self, data: bytes) -> int | None:
        """Where it starts. None if the disk has no room, which must not end a run."""
        with self._lock:
            try:
                if self._file is None:
                    self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                    weakref.finalize(self, self._file.close)
                self._file.seek(self._end)
                if self._file.write(data) < len(data):
                    return None
            except OSError:
                return None
            self._end += len(data)
            return self._end - len(data)

    def read(self, start: int, size: int) -> bytes:
        assert self._file is not None
        if sys.platform != "win32":  # Forked processes share the file's position.
            return os.pread(self._file.fileno(), size, start)
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


class Spooled:
    """Stands for what is in the file. It compares, copies and pickles as its text."""

    __slots__ = ("_size", "_spool", "_start")

    def __init__(self, spool: Spool, start: int, size: int) -> None:
        self._spool, self._start, self._size = spool, start, size

    def __bytes__(self) -> bytes:
        return self._spool.read(self._start, self._size)

    def __str__(self) -> str:
        return bytes(self).decode(errors="surrogatepass")

    def __repr__(self) -> str:
        return repr(str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str | Spooled) and other != "" and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


class SpooledFiles(Mapping[str, bytes]):
    """Files by path. Look them up one at a time, and memory follows the largest."""

    def __init__(self) -> None:
        self._spool = Spool()
        self._files: dict[str, bytes | Spooled] = {}

    def add(self, path: str, data: bytes) -> None:
        self._files[path] = self._spool.keep(data)

    def __getitem__(self, path: str) -> bytes:
        return bytes(self._files[path])

    def __contains__(self, path: object) -> bool:
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class _TextField:
    """Reads a field as text, wherever that is."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, model: Model | None, owner: type) -> Any:
        if model is None:  # pydantic would take this for the default of a subclass's field.
            raise AttributeError(self._name)
        value = model.__dict__[self._name]
        return str(value) if type(value) is Spooled else value

    def __set__(self, model: Model, value: object) -> None:
        raise AttributeError(self._name)  # With this method, it comes before `__dict__`.


class SpooledModel(Model):
    """Its fields marked `MAY_SPOOL` always read, dump and compare as text."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        for name, field in cls.model_fields.items():
            if MAY_SPOOL in field.metadata:
                setattr(cls, name, _TextField(name))

    def __iter__(self) -> Any:
        for name, value in super().__iter__():
            yield name, str(value) if type(value) is Spooled else value


S = TypeVar("S", bound=SpooledModel)


def spooled(model: S, spool: Spool, *fields: str) -> S:
    """The same model, with these fields' texts in the spool if they are better off there."""
    values = model.__dict__
    for name in fields:
        if type(values[name]) is str:
            values[name] = spool.keep_text(values[name])
    return model
