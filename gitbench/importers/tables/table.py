"""What a file format is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from gitbench import limits
from gitbench.errors import UsageError


@dataclass(frozen=True)
class Source:
    """A file, and what the user has said about its header."""

    path: Path
    named: Sequence[str] = ()
    """Columns that options name, which help to find the header."""
    no_header: bool = False

    def text(self) -> str:
        data = self.path.read_bytes()
        text: str | None
        try:
            # Asked first, the library takes a UTF-8 `€5` for Windows-1252, and garbles it.
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = _as_excel_saves(data)
        if text is None or "\0" in text:
            cause = (
                "likely not UTF-8, UTF-16 or Windows-1252"
                if text is None
                else "holds NUL characters"
            )
            raise UsageError(
                f'{self.path}: {cause}. Save it again as UTF-8 ("CSV UTF-8" in a spreadsheet).'
            )
        return text.replace("\r\n", "\n").replace("\r", "\n")


def _as_excel_saves(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=["utf_16", "cp1252"]).best()
    return None if found is None else str(found)


def too_large(place: Path | str) -> UsageError:
    return UsageError(
        f"{place}: over the limit of {limits.SET_BYTES // limits.MIB} MiB or "
        f"{limits.SET_PROBES:,} rows. Split the file."
    )


class Row(NamedTuple):
    """`place` is the file and line. Cells are JSON values, and in a CSV file always text."""

    place: str
    cells: dict[str, Any]


@dataclass
class Table:
    rows: list[Row]
    name: str = ""
    """The sheet or list, in a file that can hold several."""
    header: Literal["keys", "row", "none"] = "keys"
    """Where the columns' names come from. With none, they are 1, 2, 3 and so on."""
    titles: list[str] = field(default_factory=list)
    """The rows above the header."""
    footnotes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    """The rows that head its sections, which are now a column."""
    unread: list[str] = field(default_factory=list)
    """The names of the file's other sheets, lists and fields."""
    other_sheets: list[str] = field(default_factory=list)
    """Those of `unread` that a template can show."""
    is_lookup: bool = False
    """It stands beside a table of questions, and holds none."""
    lookups: list[str] = field(default_factory=list)
    """The names of such tables beside this one."""
    faults: list[str] = field(default_factory=list)
    """Rows that could not be read, each with its place."""
    classes: dict[str, list[str]] = field(default_factory=dict)
    """For each column of class labels, all the names that the file declares."""

    @property
    def notes(self) -> list[str]:
        return self.titles + self.footnotes


def is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell is None or cell in ([], {})
