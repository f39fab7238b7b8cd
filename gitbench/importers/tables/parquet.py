"""Parquet, which needs the `parquet` extra."""

from gitbench import limits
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
            records = file.read(use_threads=False).to_pylist()
    except ArrowException as error:
        raise UsageError(f"{source.path}: broken Parquet: {error} Export it again.") from None
    places = (f"{source.path}: row {n}" for n in range(1, len(records) + 1))
    return [Table(list(map(Row, places, map(json_value, records))))]
