"""Results cut to a size that an agent's context can take."""

import json
from itertools import islice
from typing import Any

from gitbench.text import clip

RESULT_CHARACTERS = 50_000
_MOST_KEYS = 60
# The most items of a list and characters of a string, tried in turn.
_CUTS = ((50, 2000), (20, 1000), (10, 300), (3, 100), (0, 100))


def bounded(result: dict[str, Any]) -> dict[str, Any]:
    """`omitted` counts the items cut from each list or table. A cut string ends in `...`."""
    for items, characters in _CUTS:
        omitted: dict[str, int] = {}
        cut: dict[str, Any] = _cut(result, "", items, characters, omitted)
        cut |= {"omitted": omitted} if omitted else {}
        if len(json.dumps(cut, ensure_ascii=False)) <= RESULT_CHARACTERS:
            return cut
    plain = {key: value for key, value in cut.items() if not isinstance(value, dict | list)}
    return plain | {"omitted": {key: len(result[key]) for key in result if key not in plain}}


def _cut(value: Any, path: str, items: int, characters: int, omitted: dict[str, int]) -> Any:
    if isinstance(value, str):
        return clip(value, characters)
    if not isinstance(value, dict | list):
        return value
    most = _MOST_KEYS if isinstance(value, dict) else items
    if not path:  # These are the result's own fields, and no table of a user's names.
        most = len(value)
    if len(value) > most:
        omitted[path] = omitted.get(path, 0) + len(value) - most
    if isinstance(value, list):
        return [_cut(item, path, items, characters, omitted) for item in value[:most]]
    return {
        key: _cut(item, f"{path}.{key}" if path else key, items, characters, omitted)
        for key, item in islice(value.items(), most)
    }
