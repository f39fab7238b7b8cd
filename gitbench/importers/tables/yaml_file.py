"""YAML. A value stays as it was typed: `No`, `007`, `1.10` and `12:30` are answers here."""

import re
from typing import Any

import yaml

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.importers.tables.json_file import table_of_document
from gitbench.importers.tables.table import Source, Table, too_large

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?P<fraction>\.\d{0,14}[1-9])?")


def read(source: Source) -> list[Table]:
    try:
        documents = _Builder(source).documents()
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise UsageError(f"{source.path}: broken YAML: {cause}. Correct it.") from None
    return [table_of_document(documents[0] if len(documents) == 1 else documents, source)]


class _Builder:
    """Values from the parser's events, with limits on depth and on what aliases expand to."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._events = yaml.parse(source.text(), _Loader)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0

    def documents(self) -> list[Any]:
        found = [self._value(e, 0) for e in self._events if isinstance(e, yaml.NodeEvent)]
        return [document for document in found if document is not None]

    def _value(self, event: Any, depth: int) -> Any:
        line, before = event.start_mark.line + 1, self._size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError(f"line {line}: no anchor is named {event.anchor}")
            value, size = self._anchors[event.anchor]
            self._grow(size)
            return value
        if depth > limits.JSON_DEPTH:
            raise ValueError(f"line {line}: nested more than {limits.JSON_DEPTH} levels deep")
        self._grow(16 + len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else _plain(event.value)
        else:
            value = []
            while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
                value.append(self._value(inner, depth + 1))
            if isinstance(event, yaml.MappingStartEvent):
                value = _mapping(value[::2], value[1::2], line)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > limits.SET_BYTES:
            raise too_large(self._source.path)


def _plain(text: str) -> Any:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number["fraction"] else int(text)
    return _CONSTANTS.get(text, text)


def _mapping(keys: list[Any], values: list[Any], line: int) -> dict[str, Any]:
    if any(isinstance(key, dict | list) for key in keys):
        raise ValueError(f"line {line}: a value that starts with {{{{ needs quotes")
    own = dict(zip(map(str, keys), values, strict=True))
    if len(own) < len(keys):
        raise ValueError(f"line {line}: a key appears twice")
    merged = own.pop("<<", [])
    for defaults in merged if isinstance(merged, list) else [merged]:
        if not isinstance(defaults, dict):
            raise ValueError(f"line {line}: << takes a mapping")
        own = defaults | own
    return own
