"""A row such as `1`, which has no answer and sets the scene for its parts `1a` and `1b`."""

import hashlib
import re

from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Columns
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank

_STEM = "the stem of each part"
_LABEL = re.compile(r"(?i)(?:[a-z]{1,8} ?)?\d{1,4}(?:\W{0,2}(?:[a-z]|[ivx]{2,4}|\b\d\d?)){0,3}\W?")
_LETTER = re.compile(r"\(?[a-z][.)]?")


def join_stems(rows: list[Row], columns: Columns) -> list[Row]:
    """The rows less the stems. Each part starts with its stem, and shares a group with the rest."""
    if not columns.text or not any(is_blank(cells.get(columns.answer or "")) for _, cells in rows):
        return rows
    for label in [columns.single.get("id"), *columns.left_out]:
        if columns.answer and label and len(kept := _joined(rows, columns, label)) < len(rows):
            columns.left_out = [name for name in columns.left_out if name != label]
            columns.single.setdefault("group", _STEM)
            return kept
    return rows


def _joined(rows: list[Row], columns: Columns, label: str) -> list[Row]:
    question = columns.text[-1]
    labels = [as_text(cells.get(label)) for _, cells in rows]
    kept: list[Row] = []
    stems: list[tuple[str, str]] = []
    for row, own, following in zip(rows, labels, [*labels[1:], ""], strict=True):
        stems = [stem for stem in stems if _is_part(own, stem[0])]
        text = as_text(row.cells.get(question))
        if is_blank(row.cells.get(columns.answer or "")) and _is_part(following, own):
            stems.append((own, text))
            continue
        if stems and text:
            row.cells[question] = "\n\n".join([*(stem for _, stem in stems), text])
            row.cells[_STEM] = f"s-{hashlib.sha256(stems[0][1].encode()).hexdigest()[:12]}"
        kept.append(row)
    return kept


def _is_part(label: str, stem: str) -> bool:
    """`1a`, `1.2` and `(b)` are parts of `1`, and `12` is not."""
    if not _LABEL.fullmatch(stem):
        return False
    if _LETTER.fullmatch(label):
        return True
    start = stem.rstrip(".)")
    rest = label.removeprefix(start).rstrip(".)")
    return label.startswith(start) and bool(
        _LABEL.fullmatch(label) and rest[:1].strip("0123456789")
    )
