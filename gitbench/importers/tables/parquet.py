"""Parquet, which needs the `parquet` extra."""

import struct
from contextlib import suppress
from typing import Any

from gitbench import jsonio, limits
from gitbench.errors import UsageError
from gitbench.importers.tables.table import Row, Source, Table, too_large
from gitbench.importers.tables.values import json_value


def read(source: Source) -> list[Table]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise UsageError(
            f"{source.path}: Parquet needs an extra. Run: pip install 'gitbench[parquet]'"
        ) from None
    try:
        with source.path.open("rb") as stream:
            file = parquet.ParquetFile(stream)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            size = sum(group.total_byte_size for group in groups)
            if file.metadata.num_rows > limits.SET_PROBES or size > limits.SET_BYTES:
                raise too_large(source.path)
            table = file.read(use_threads=False)
            records = table.to_pylist()
    except ArrowException as error:
        raise UsageError(f"{source.path}: broken Parquet: {error} Export it again.") from None
    classes = _classes(table.schema)
    narrow = [field for field in table.schema if "float" in str(field.type)]
    for record in records:
        for field in narrow:
            record[field.name] = _as_written(record[field.name], field.type)
        for column, names in classes.items():
            if type(number := record[column]) is int:  # -1 marks a row with no label.
                record[column] = names[number] if 0 <= number < len(names) else None
    places = (f"{source.path}: row {n}" for n in range(1, len(records) + 1))
    return [Table(list(map(Row, places, map(json_value, records))), classes=classes)]


def _classes(schema: Any) -> dict[str, list[str]]:
    """The names of each `ClassLabel` column, which Hugging Face keeps beside the table."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        features = jsonio.loads(schema.metadata[b"huggingface"].decode())["info"]["features"]
        return {
            column: [str(name) for name in feature["names"]]
            for column, feature in features.items()
            if column in schema.names
            and isinstance(feature, dict)
            and feature.get("_type") == "ClassLabel"
        }
    return {}


def _as_written(cell: Any, kind: Any) -> Any:
    """A narrow float as the shortest decimal that gives it: 0.1, and not 0.100000001490116."""
    if isinstance(cell, list) and hasattr(kind, "value_type"):
        return [_as_written(item, kind.value_type) for item in cell]
    if isinstance(cell, dict):
        return {field.name: _as_written(cell[field.name], field.type) for field in kind}
    code = {"float": "f", "halffloat": "e"}.get(str(kind))
    if cell is None or code is None:
        return cell
    for digits in range(1, 10):
        short = float(f"{cell:.{digits}g}")
        with suppress(OverflowError):
            if struct.pack(code, short) == struct.pack(code, cell):
                return short
    return cell
