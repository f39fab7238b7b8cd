"""How each tag did, worst first."""

from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.figures import Findings
from gitbench.format.measurements import Comparison
from gitbench.format.probe import Probe
from gitbench.reports import points
from gitbench.reports.breakdown import breakdown_of
from gitbench.reports.html.intervals import Axis, Bar, axis_for, bar_of, with_margin
from gitbench.reports.outcomes import UNDECIDED, Outcome, of_verdict
from gitbench.reports.unit_scores import runs_of
from gitbench.text import inert
from gitbench.verdict.study import find_tags

FIRST = 5
"""Beside the verdict. The others are folded away."""
_MOST = 200


class TagRow(NamedTuple):
    name: str
    n: int
    change: str
    span: str = "not judged"
    gate: Outcome | None = None
    axis: Axis | None = None
    bar: Bar | None = None


class TagTable(NamedTuple):
    rows: list[TagRow]
    total: int


def tags_of(probe: Probe) -> list[str]:
    """A persona's dimension counts as a tag, as it does in a verdict."""
    return sorted(map(inert, find_tags([probe])))


def tag_table(view: View, whole: bool) -> TagTable | None:
    """Of a comparison. Unless `whole`, only the worst few."""
    found = view.findings or (view.record if isinstance(view.record, Comparison) else None)
    if found is None:
        return None
    rows = _tested(found) if found.gates else _untested(view)
    total = found.n_tags or len(rows)
    return TagTable(rows[: _MOST if whole else FIRST], total) if rows else None


def _tested(found: Findings) -> list[TagRow]:
    axis = axis_for([tag.effect for tag in found.tags], None)
    gates = {gate.name: of_verdict(gate.verdict) for gate in found.gates}
    rows = []
    for tag in found.tags:
        gate, own = gates.get(f"tag:{tag.name}"), of_verdict(tag.verdict)
        # Most small tags are undecided, which is no warning unless the plan depends on one.
        tone = "plain" if own is UNDECIDED and not gate else (gate or own).tone
        change, span = points.change(tag.effect.mean), points.span(tag.effect)
        drawn = with_margin(axis, tag.margin), bar_of(tag.effect, axis, tone)
        rows.append(TagRow(inert(tag.name), tag.n, change, span, gate, *drawn))
    return rows


def _untested(view: View) -> list[TagRow]:
    """The first method of analysis gave tags no intervals."""
    moves = breakdown_of(runs_of(view)).by_tag
    return [TagRow(inert(tag), move.n, points.change(move.change)) for tag, move in moves.items()]
