"""Keeps long texts and files out of memory, once there are many.

They go to a temporary file that has no name, and are read back each time that they are used.
"""

import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import IO, Any, TypeVar

from pydantic import PlainSerializer

from gitbench import limits
from gitbench.format.model import Model

IN_MEMORY = 32 * limits.MIB
"""A spool uses its file only past this many bytes, which most runs never reach."""
SHORTEST = 512

MAY_SPOOL = PlainSerializer(str, return_type=str, when_used="unless-none")
"""Marks a text field of a `SpooledModel`."""


class Spool:
    """One thread adds to it, and any may read. The file goes with the last thing that is in it."""

    def __init__(self) -> None:
        self._kept = self._end = 0
        self._waiting: list[tuple[dict[Any, Any], object]] = []
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def keep(self, values: dict[Any, Any], key: object) -> None:
        """From now on this value may be `Spooled`, so read it with `str()` or `bytes()`."""
        value = values[key]
        if type(value) not in (str, bytes) or len(value) < SHORTEST:
            return
        self._waiting.append((values, key))
        self._kept += sys.getsizeof(value)
        while self._kept > IN_MEMORY and self._waiting:
            self._move(*self._waiting.pop())

    def _move(self, values: dict[Any, Any], key: object) -> None:
        value = values[key]
        data = value.encode(errors="surrogatepass") if type(value) is str else value
        if (start := self._write(data)) is not None:
            values[key] = Spooled(self, start, len(data))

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
        self._files[path] = data
        self._spool.keep(self._files, path)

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
    """The same model, made small for being held among many: these fields go to the spool."""
    for name in fields:
        spool.keep(model.__dict__, name)
    # The set of its given fields is a third of a result's size. A frozen model never changes it.
    given = _shared(frozenset(model.model_fields_set))
    object.__setattr__(model, "__pydantic_fields_set__", given)
    return model


@lru_cache(maxsize=64)
def _shared(names: frozenset[str]) -> set[str]:
    return set(names)
