"""A record for a pull-request comment or a job summary. Sealed evidence is left out."""

import re
from collections.abc import Sequence
from itertools import islice

from gitbench.records.summary import figure
from gitbench.reports.replies import Row, flip_rows
from gitbench.reports.sheet import sheet_of
from gitbench.text import clip, inert, one_line
from gitbench.workflows.views import View

# Sized to stay within the 65,536 characters of a GitHub comment.
_FLIPS = 20
_OUTPUT = 600
_ROWS = 30


def _text(text: str, length: int = 1000) -> str:
    """With no markup, link, mention or emoji code left to take effect."""
    escaped = re.sub(r"[\\`*_\[\]<>|&~#!$]", r"\\\g<0>", one_line(text, length))
    return re.sub(r"@|:(?=[/A-Za-z])|(?i:www)(?=\.)|#", "\\g<0>\u200b", escaped)


def _block(text: str) -> str:
    text = inert(clip(text, _OUTPUT))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    cells = [[_text(cell, 400) for cell in row] for row in (header, *rows[:_ROWS])]
    cells.insert(1, ["---"] * len(header))
    rest = f"\n\nAnd {len(rows) - _ROWS:,} more." if len(rows) > _ROWS else ""
    return "\n".join(f"| {' | '.join(row)} |" for row in cells) + rest


def _flip(row: Row) -> list[str]:
    assert row.before
    parts = [f"**{_text(row.id, 80)}**: {_text(row.prompt, 200)}"]
    for name, side in (("Before", row.before), ("After", row.after)):
        parts += [
            f"{name}: {figure(side.score, '.2g')} ({_text(side.why, 120)})",
            _block(side.text),
        ]
    return parts


def markdown(view: View) -> str:
    view = view.published()
    sheet = sheet_of(view)
    parts = [f"## {_text(sheet.title)}", *map(_text, sheet.lead)]
    parts += [_table(["", ""], sheet.figures)] if sheet.figures else []
    if view.findings and (total := len(view.findings.flips)):
        parts.append(f"<details><summary>Flips, worst first ({total:,})</summary>")
        parts += [part for row in islice(flip_rows(view), _FLIPS) for part in _flip(row)]
        if total > _FLIPS:
            parts.append(f"And {total - _FLIPS:,} more: `gitbench show {view.commit[:10]} --all`")
        parts.append("</details>")
    parts += [_table(*table) for table in sheet.tables]
    parts += [_table(["", ""], sheet.details), *map(_text, sheet.notes)]
    return "\n\n".join(parts) + "\n"
