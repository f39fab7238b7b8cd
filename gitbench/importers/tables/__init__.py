"""Files as rows of named cells. A format is one module, and a line in `FORMATS`."""

from importlib import import_module
from pathlib import Path

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.importers.tables.table import Row, Source, Table, too_large

__all__ = ["FORMATS", "Row", "Source", "Table", "read_tables"]

FORMATS = {
    "delimited": (".csv", ".tsv", ".tab", ".txt"),
    "workbook": (".xlsx", ".xlsm", ".xls"),
    "json_file": (".json", ".jsonl", ".ndjson"),
    "yaml_file": (".yaml", ".yml"),
    "parquet": (".parquet",),
}
"""The extensions of each module, which has `read(source: Source) -> list[Table]`."""


def read_tables(source: Source) -> list[Table]:
    """The file's table, or one for each sheet."""
    path = source.path
    module = import_module(f"{__name__}.{_format_of(path)}")
    try:
        if path.stat().st_size > limits.SET_BYTES:
            raise too_large(source.path)
        tables: list[Table] = module.read(source)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror or error}.") from error
    return tables


def _format_of(path: Path) -> str:
    for name, extensions in FORMATS.items():
        if path.suffix.lower() in extensions:
            return name
    known = ", ".join(extension for each in FORMATS.values() for extension in each)
    raise UsageError(f"{path}: not a kind of file that can be imported. Save it as one of {known}.")
