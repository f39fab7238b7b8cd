"""A record for a pull-request comment or a job summary. Sealed evidence is left out."""

import re
from itertools import accumulate, islice

from gitbench.api.view import View
from gitbench.reports.facts import Facts, RecordView, Table
from gitbench.reports.record_view import record_view_of, spans
from gitbench.reports.replies import FLIPS, Flips, Row, excerpt, flips_of
from gitbench.text import inert, one_line

_LENGTH = 60_000
"""A GitHub comment holds 65,536 characters. Flips get what the other parts leave of this."""
_FLIPS = 20
_PARAGRAPH = 4000
"""A verdict's caveats come last in its paragraph, which must therefore be whole."""
_PROMPT = 300
_OUTPUT = 600
_ROWS = 30

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#!$]")
# GitHub finds mentions, references, links and emoji after escapes are undone. A time or a
# fingerprint is none of these, and must survive being copied.
_LINKS = re.compile(r"[@#]|(?<!SHA256):(?=/|(?!\d\d:)[\w+\\-]+:)|(?i:www(?=\.)|gh(?=-\d))")


def escaped(text: str, length: int = 1000) -> str:
    """With no markup, link, mention or emoji code left to take effect."""
    return _LINKS.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", one_line(text, length)))


def _note(note: str) -> str:
    pieces = (
        f"<code>{escaped(text)}</code>" if code else escaped(text) for text, code in spans(note)
    )
    return " ".join(filter(None, pieces))


def _block(text: str) -> str:
    text = inert(excerpt(text, _OUTPUT))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _facts(facts: Facts) -> str:
    return "\n".join(f"- **{label}:** {escaped(text, 400)}" for label, text in facts)


def table_of(table: Table) -> str:
    header, rows = table
    cells = [[escaped(cell, 80) for cell in row] for row in (header, *rows[:_ROWS])]
    cells.insert(1, ["---", *["--:"] * (len(header) - 1)])
    rest = f"\n\nAnd {len(rows) - _ROWS:,} more." if len(rows) > _ROWS else ""
    return "\n".join(f"| {' | '.join(row)} |" for row in cells) + rest


def _flip(row: Row) -> str:
    parts = [f"**{escaped(row.id, 80)}**: {escaped(excerpt(row.prompt, _PROMPT))}"]
    for name, side in row.sides:
        parts += [f"{name}: {side.score_words} ({escaped(side.why, 120)})", _block(side.text)]
    return "\n\n".join(parts)


def _flips(flips: Flips, room: int) -> list[str]:
    if not flips.total:
        return []
    parts = list(map(_flip, islice(flips.rows, _FLIPS)))
    parts = parts[: sum(length <= room for length in accumulate(map(len, parts)))]
    if flips.total > len(parts):
        parts.append(f"And {flips.total - len(parts):,} more: `{flips.show_all}`")
    return [f"<details><summary>{FLIPS} ({flips.total:,})</summary>", *parts, "</details>"]


def markdown(view: View) -> str:
    view = view.published()
    return page(record_view_of(view), flips_of(view))


def page(shown: RecordView, flips: Flips) -> str:
    top = [f"## {escaped(shown.title)}"]
    top += [escaped(paragraph, _PARAGRAPH) for paragraph in shown.paragraphs]
    top.append(_facts(shown.figures))
    bottom = [*map(table_of, shown.all_tables), *map(_note, shown.notes)]
    bottom += ["<details><summary>Details</summary>", _facts(shown.details), "</details>"]
    middle = _flips(flips, _LENGTH - sum(map(len, top + bottom)))
    return "\n\n".join(filter(None, top + middle + bottom)) + "\n"
