"""Reading and writing git objects while `git gc` may be moving or deleting them."""

import hashlib
import os
import struct
import time
import zlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

import pygit2
from pygit2.enums import ObjectType

from gitbench.format.probe import object_id

T = TypeVar("T")
Object = tuple[ObjectType, bytes]

ERRORS = (pygit2.GitError, OSError, ValueError, KeyError)
"""What pygit2 raises. KeyError means that something was not found."""


class Objects:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.reopen()

    def reopen(self) -> None:
        """Drop what libgit2 has cached, which includes objects and packs that are gone."""
        self._odb = pygit2.Odb(str(self._folder))

    def _retried(self, action: Callable[[], T], tries: int) -> T:
        """gc replaces packs, and removes temporary files and folders that it finds empty."""
        for attempt in range(tries - 1):
            try:
                return action()
            except ERRORS:
                time.sleep(0.005 * attempt)
                self.reopen()
        return action()

    def header(self, oid: str) -> tuple[ObjectType, int]:
        return self._retried(lambda: self._odb.read_header(oid), 2)

    def read(self, oid: str) -> bytes:
        return self._retried(lambda: self._odb.read(oid)[1], 2)

    def has(self, oid: str) -> bool:
        try:
            return bool(self.header(oid))
        except ERRORS:
            return False

    def write(self, kind: ObjectType, data: bytes) -> str:
        if kind == ObjectType.BLOB and (oid := self._freshened(data)):
            return oid
        return str(self._retried(lambda: self._odb.write(kind, data), 10))

    def _freshened(self, blob: bytes) -> str | None:
        """The ID of a loose blob that is there already. pygit2 compresses it before it looks."""
        oid = object_id(b"blob", blob).hex()
        try:
            os.utime(self._folder / oid[:2] / oid[2:])  # As git does, so that gc spares it.
        except OSError:
            return None
        return oid


def pack_of(objects: Collection[Callable[[], Object]]) -> bytes:
    """The objects that these make, as a version 2 pack, without deltas."""
    pack = bytearray(struct.pack(">4sII", b"PACK", 2, len(objects)))
    for make in objects:
        kind, data = make()
        byte, rest = kind << 4 | len(data) & 0x0F, len(data) >> 4
        while rest:
            pack.append(byte | 0x80)
            byte, rest = rest & 0x7F, rest >> 7
        pack.append(byte)
        pack += zlib.compress(data, 1)
    return bytes(pack + hashlib.sha1(pack).digest())
