"""A record's probes, compressed for the script. The first few are also kept for the markup."""

import base64
import json
import zlib
from dataclasses import dataclass
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.measurements import Comparison
from gitbench.reports.html.probe_rows import ProbeRow, Rows
from gitbench.reports.replies import FLIPS, REPLIES, show_all

LEAD_ROOM = 24_000_000
"""Compressed bytes for the record at the top of the page."""
STANDING_ROOM = 8_000_000
"""Shared by each other model's newest attempt against each baseline, newest first."""
EARLIER_ROOM = 4_000_000
"""Shared by all the attempts before those."""

_MOST_COMPRESSION = 8
"""Text that shrinks further is charged at this ratio, since a browser holds all of it."""
_FIRST_OF_LEAD = 5
_FIRST = 2
_READING = 100
"""Each probe that is read is charged this much, so that the room bounds the time as well."""
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


@dataclass
class Room:
    """What a part of the page may still take. It bounds the page, and the memory to make it."""

    left: int


class Evidence(NamedTuple):
    heading: str
    n_flips: int
    n_unanswered: int
    n_unchanged: int
    with_unchanged: bool
    first: list[ProbeRow]
    """Shown without the script."""
    kept: int
    left_out: int
    """Rows that the page has no room for. No row is ever cut."""
    data: str
    """The rows as JSON Lines, in zlib's format, in base 64."""
    show_all_command: str


def evidence_of(view: View, room: Room, is_lead: bool) -> Evidence | None:
    """The lead has every probe. Another record has its flips and its unanswered probes."""
    if view.audited is None:
        return _left_out(view, view.record) if isinstance(view.record, Comparison) else None
    rows = Rows(view, with_unchanged=is_lead)
    packer, packed, first = zlib.compressobj(), bytearray(), list[ProbeRow]()
    kept = size = spent = 0
    for row in rows:
        if spent >= room.left:
            break
        line = _JSON.encode(row).encode() + b"\n"
        packed += packer.compress(line)
        kept, size = kept + 1, size + len(line)
        if len(first) < (_FIRST_OF_LEAD if is_lead else _FIRST) and row["change"] != "unchanged":
            first.append(row)
            room.left -= len(line)
        spent = max(len(packed), size // _MOST_COMPRESSION)
    packed += packer.flush()
    room.left -= max(spent, len(packed), _READING * len(view.audited.signed.results))
    return Evidence(
        heading=FLIPS if view.findings else REPLIES,
        n_flips=rows.n_flips,
        n_unanswered=rows.n_unanswered,
        n_unchanged=rows.n_unchanged,
        with_unchanged=is_lead,
        first=first,
        kept=kept,
        left_out=len(rows) - kept,
        data=base64.b64encode(packed).decode() if kept else "",
        show_all_command=show_all(view),
    )


def _left_out(view: View, record: Comparison) -> Evidence:
    """Of a comparison whose evidence was not read."""
    n_flips = record.n_worse + record.n_better
    return Evidence(
        heading=FLIPS,
        n_flips=n_flips,
        n_unanswered=record.n_unanswered,
        n_unchanged=0,
        with_unchanged=False,
        first=[],
        kept=0,
        left_out=record.n_run,
        data="",
        show_all_command=show_all(view),
    )
