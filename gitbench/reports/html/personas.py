"""A persona's scores by substrate, predicted beside measured."""

from collections.abc import Sequence

from gitbench.api.telemetry import SubstrateRow
from gitbench.reports.html import parts
from gitbench.reports.html.markup import Content, Html, el
from gitbench.reports.html.scale import Scale
from gitbench.reports.personas import BASIS_NOTE, substrate_table

_SCALE = Scale(0, 1)
_TONES = {"held": "good", "falsified": "bad"}


def _gauge(row: SubstrateRow) -> Html:
    drawn = [el("rect.track", y=4, width="100%", height=6, rx=3)]
    if row.measured and row.measured.mfs is not None:
        width = _SCALE.at(max(row.measured.mfs, 0))
        drawn.append(el("rect.measured", y=4, width=width, height=6, rx=3))
    if row.predicted is not None:
        x = _SCALE.at(row.predicted)
        drawn.append(el("line.predicted", x1=x, x2=x, y2="100%"))
    return el("svg.gauge", drawn, aria_hidden="true")


def persona_card(persona_id: str, rows: Sequence[SubstrateRow]) -> Html:
    header, texts = substrate_table(rows)
    body = []
    for row, text in zip(rows, texts, strict=True):
        cells: list[Content] = [[text[0], _gauge(row)], *text[1:]]
        if row.outcome:
            tone = _TONES.get(row.outcome, "plain")
            cells[header.index("Outcome")] = parts.badge(row.outcome, tone)
        body.append(cells)
    return el(
        "article.card",
        el("h3", persona_id),
        parts.table(header, body, "listing"),
        parts.note(f"A bar is the measured MFS from 0 to 1, a tick the predicted. {BASIS_NOTE}"),
    )
