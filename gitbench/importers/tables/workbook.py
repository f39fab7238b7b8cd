"""Excel workbooks."""

from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.importers.tables.grid import Line, table_of
from gitbench.importers.tables.table import Source, Table, too_large
from gitbench.importers.tables.values import json_value


def read(source: Source) -> list[Table]:
    try:
        with source.path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            return [
                table_of(_lines(book, sheet.name, source), source, sheet.name)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except CalamineError as error:
        raise UsageError(
            f"{source.path}: not a workbook that can be read: {error}. "
            "Save it again with no password, or as CSV."
        ) from None


def _lines(book: CalamineWorkbook, name: str, source: Source) -> Iterator[Line]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if sheet.height * sheet.width > limits.SET_BYTES // 8:
        raise too_large(source.path)
    grid = sheet.to_python()
    top, left = sheet.start or (0, 0)
    # A cell that is merged down a column, as a passage often is, belongs to each of its rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for cells in grid[first - top + 1 : last - top + 1]:
                if any(cell != "" for cell in cells):
                    cells[column - left] = grid[first - top][column - left]
    for number, cells in enumerate(grid, top + 1):
        yield Line(f"{source.path}: {sheet.name}:{number}", [json_value(cell) for cell in cells])
