"""The number formats and struck-out text of an .xlsx workbook, which its reader does not give."""

import re
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from gitbench import limits

# The formats that a workbook gives by number alone (ECMA-376, part 1, 18.8.30).
_BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    14: "m/d/yyyy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yyyy h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    48: "##0.0E+0",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00"),
}
STRUCK = "struck out"
"""Stands for the format of a cell that is struck out."""
UNSAVED = "no saved value"
"""Stands for the format of a formula that no spreadsheet program has worked out."""
_FORMULA = re.compile(rb"[<:]f[ >/]")
_COLUMN = re.compile("[A-Z]{1,3}")


class CellFormats:
    """Raises KeyError, ValueError or ParseError if a part of the workbook is broken."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        links = list(self._elements("xl/_rels/workbook.xml.rels", "Relationship"))
        parts = {link.attrib["Id"]: _part(link.attrib["Target"]) for link in links}
        self._sheets = {
            sheet.attrib["name"]: parts[value]
            for sheet in self._elements("xl/workbook.xml", "sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        self._styles: dict[str, str] = {}
        for link in links:
            if link.attrib["Type"].endswith("/styles"):
                self._styles = self._read_styles(parts[link.attrib["Id"]])

    def of_sheet(self, name: str) -> Iterator[tuple[int, int, str]]:
        """The row and column, counted from 0, and the format of each cell that has one."""
        if not self._styles and not _FORMULA.search(self._bytes(self._sheets[name])):
            return
        number = 0
        for row in self._elements(self._sheets[name], "row"):
            number, column = int(row.get("r", number + 1)), 0
            for cell in row:
                letters = _COLUMN.match(cell.get("r", ""))
                column = _column_number(letters[0]) if letters else column + 1
                if code := UNSAVED if _is_unsaved(cell) else self._styles.get(cell.get("s", "0")):
                    yield number - 1, column - 1, code
            row.clear()

    def has_comments(self) -> bool:
        return any("comment" in part.lower() for part in self._archive.namelist())

    def struck_texts(self, name: str) -> dict[str, str]:
        """For each text of which a part is struck out, what is left of it."""
        return self._struck_in_shared_texts | self._struck_in(self._sheets[name], "is")

    @cached_property
    def _struck_in_shared_texts(self) -> dict[str, str]:
        return self._struck_in("xl/sharedStrings.xml", "si")

    def _struck_in(self, part: str, tag: str) -> dict[str, str]:
        if part not in self._archive.namelist() or b"strike" not in self._bytes(part):
            return {}
        found = {}
        for text in self._elements(part, tag):
            runs = [(run.findtext("{*}t", ""), _is_struck(run)) for run in text.iterfind("{*}r")]
            if any(is_struck for _, is_struck in runs):
                left = "".join(words for words, is_struck in runs if not is_struck)
                found["".join(words for words, _ in runs)] = left.strip()
        return found

    def _read_styles(self, part: str) -> dict[str, str]:
        codes = dict(_BUILT_IN)
        for own in self._elements(part, "numFmts"):
            codes |= {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in own}
        styles = [style for each in self._elements(part, "cellXfs") for style in each]
        used = (codes.get(int(style.get("numFmtId", 0))) for style in styles)
        found = {str(n): code for n, code in enumerate(used) if code and code != "General"}
        fonts = [font for each in self._elements(part, "fonts") for font in each]
        struck = {str(n) for n, font in enumerate(fonts) if _is_struck(font)}
        return found | {
            str(n): STRUCK for n, style in enumerate(styles) if style.get("fontId") in struck
        }

    def _bytes(self, part: str) -> bytes:
        self._check_size(part)
        return self._archive.read(part)

    def _check_size(self, part: str) -> None:
        if self._archive.getinfo(part).file_size > limits.SET_BYTES * 4:
            raise ValueError(f"{part} is too large")

    def _elements(self, part: str, tag: str) -> Iterator[Element]:
        self._check_size(part)
        with self._archive.open(part) as stream:
            for _, element in iterparse(stream):
                if element.tag.rpartition("}")[2] == tag:
                    yield element


def _is_unsaved(cell: Element) -> bool:
    """A formula whose result is an empty text has the type `str`."""
    return cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str"


def _is_struck(element: Element) -> bool:
    return any(each.get("val") not in ("0", "false") for each in element.iterfind(".//{*}strike"))


def _part(target: str) -> str:
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
