"""Searches that are quick to start: regular expressions compiled on first use, and substrings."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compiling every rule takes longer than scoring a thousand short replies, which need few."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))


def holds(text: str, part: str) -> bool:
    """Python finds one character many times sooner than several, and a rare one is often absent."""
    return part[0] in text and part in text
