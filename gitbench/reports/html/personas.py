"""A persona's scores by substrate, predicted beside measured."""

from collections.abc import Sequence
from typing import NamedTuple

from gitbench.persona.substrates import SubstrateRow
from gitbench.reports.html.scale import Scale
from gitbench.reports.personas import substrate_notes, substrate_table

_SCALE = Scale(0, 1)
_TONES = {"held": "good", "falsified": "bad"}


class PersonaRow(NamedTuple):
    cells: list[str]
    tone: str
    measured_at: str | None
    predicted_at: str | None


class PersonaCard(NamedTuple):
    persona_id: str
    header: list[str]
    rows: list[PersonaRow]
    notes: list[str]


def persona_card(persona_id: str, rows: Sequence[SubstrateRow]) -> PersonaCard:
    table = substrate_table(rows)
    shown = [_row(row, cells) for row, cells in zip(rows, table.rows, strict=True)]
    return PersonaCard(persona_id, table.header, shown, substrate_notes(rows))


def _row(row: SubstrateRow, cells: list[str]) -> PersonaRow:
    measured = row.measured.mfs if row.measured else None
    return PersonaRow(
        cells=cells,
        tone=_TONES.get(row.outcome or "", "plain"),
        measured_at=None if measured is None else _SCALE.at(max(measured, 0)),
        predicted_at=None if row.predicted is None else _SCALE.at(row.predicted),
    )
