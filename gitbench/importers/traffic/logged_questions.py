"""Conversations whose last turns become the answers. They may be customers', so are private."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gitbench import jsonio, limits
from gitbench.importers.probe_file import collect
from gitbench.importers.questions import import_probes
from gitbench.importers.questions.conversations import is_conversation
from gitbench.importers.questions.settings import Settings
from gitbench.importers.questions.sheets import read_questions
from gitbench.importers.traffic import ImportedTraffic
from gitbench.importers.traffic.chat_log import has_answer_key

_SPEAKER = re.compile(rb"""\b(role|from|speaker)["']*\s*:""")
_PRIVATE = (
    "With no answer column this may be a log of customers' text, so the probes are private. "
    'If it is not, remove "private" from them, or give register --public.'
)


def may_be_a_log(path: Path, options: Mapping[str, Any]) -> bool:
    """Whether a text file holds conversations, in any shape, and no answer key."""
    with path.open("rb") as stream:  # Spares other large files from being parsed twice.
        if not _SPEAKER.search(stream.read(limits.PROBE_BYTES)):
            return False
    table = read_questions(path, Settings(**options))
    cells = (cell for row in table.rows for cell in row.cells.values())
    return not has_answer_key(table) and any(map(is_conversation, cells))


def import_private_questions(path: Path, options: Mapping[str, Any]) -> ImportedTraffic:
    imported = import_probes(path, **options)
    lines = (
        (str(path), jsonio.dumps(jsonio.loads(line.decode()) | {"private": True}))
        for line in imported.probes.canonical.splitlines()
    )
    notes = [*imported.notes, "", imported.example, "", *imported.checks, _PRIVATE]
    return ImportedTraffic(collect(lines, str(path)), notes)
