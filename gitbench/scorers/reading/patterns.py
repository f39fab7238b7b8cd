"""Regular expressions that are compiled on first use."""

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
