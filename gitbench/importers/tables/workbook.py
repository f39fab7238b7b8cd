"""Excel workbooks."""

from collections.abc import Iterator
from contextlib import nullcontext
from datetime import date
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.importers.tables.cell_formats import STRUCK, UNSAVED, CellFormats
from gitbench.importers.tables.grid import Line
from gitbench.importers.tables.layouts import tables_of
from gitbench.importers.tables.shown import Rounded, as_shown
from gitbench.importers.tables.table import Source, Table, too_large
from gitbench.importers.tables.values import json_value


def read(source: Source) -> list[Table]:
    try:
        with (
            source.path.open("rb") as stream,
            CalamineWorkbook.from_filelike(stream) as book,
            ZipFile(source.path) if is_zipfile(source.path) else nullcontext() as archive,
        ):
            # An .xls file can have an archive inside it, for its theme.
            is_xlsx = archive and "xl/workbook.xml" in archive.namelist()
            formats = CellFormats(archive) if archive and is_xlsx else None
            tables = [
                table
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
                for table in tables_of(
                    _lines(book, sheet.name, source, formats), source, sheet.name
                )
            ]
            for table in tables if formats and formats.has_comments() else ():
                table.unread.append("the comments on cells")
            return tables
    except (CalamineError, BadZipFile, ParseError, KeyError, ValueError) as error:
        raise UsageError(
            f"{source.path}: not a workbook that can be read: {error}. "
            "Save it again with no password, or as CSV."
        ) from None


def _lines(
    book: CalamineWorkbook, name: str, source: Source, formats: CellFormats | None
) -> Iterator[Line]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if sheet.height * sheet.width > limits.SET_BYTES // 8:
        raise too_large(source.path)
    grid = sheet.to_python()
    top, left = sheet.start or (0, 0)
    faults = {}
    if formats:
        for row, column, code in formats.of_sheet(name):
            if code == UNSAVED:
                faults[row + 1] = "a formula has no value. Open the file in Excel, and save it."
            elif 0 <= row - top < len(grid) and 0 <= column - left < len(grid[0]):
                cell = grid[row - top][column - left]
                if code != STRUCK:
                    grid[row - top][column - left] = as_shown(cell, code)
                elif cell != "":
                    faults[row + 1] = "a cell is struck out. Delete it, or clear its format."
        if left_over := formats.struck_texts(name):
            grid = [[left_over.get(str(cell), cell) for cell in cells] for cells in grid]
    elif any(_depends_on_format(cell) for cells in grid for cell in cells):
        raise UsageError(
            f"{source.path}: import cannot read an .xls file's number formats, so it cannot tell "
            "0.2 from 20%, or a day from a month. Save it as .xlsx."
        )
    # A cell that is merged down a column, as a passage often is, belongs to each of its rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for cells in grid[first - top + 1 : last - top + 1]:
                if any(cell != "" for cell in cells):
                    cells[column - left] = grid[first - top][column - left]
    for number, cells in enumerate(grid, top + 1):
        place = f"{source.path}: {sheet.name}:{number}"
        values = [cell if isinstance(cell, Rounded) else json_value(cell) for cell in cells]
        yield Line(place, values, faults.get(number, ""))


def _depends_on_format(cell: Any) -> bool:
    return isinstance(cell, date) or (isinstance(cell, float) and not cell.is_integer())
