"""What a report says of a persona's run: its dimensions, and the predictions that it tested."""

from collections.abc import Iterator

from gitbench.api.view import View
from gitbench.format.figures import DIMENSION_NAMES, Fidelity
from gitbench.format.measurements import Comparison
from gitbench.format.summary import SHORT, figure
from gitbench.reports.facts import RecordView, Table
from gitbench.reports.outcomes import FAIL, UNDECIDED
from gitbench.reports.points import change, points
from gitbench.verdict.decide import PASSES
from gitbench.verdict.gates.dimension import lost_dimensions

DRIFT_UNCHECKED = (
    "Whether a drift reply disowns the persona was not checked, since no judge was asked. Such a "
    "reply can score as well as a faithful one, so benchmark with a judge."
)
_TWO_CHANGES = (
    "MFS weighs the dimensions, while the verdict weighs every probe the same, so their changes "
    "can differ. An MFS of 1 is 100 points."
)


def add_persona_findings(shown: RecordView, view: View) -> None:
    """For a benchmark, or a comparison against one."""
    fidelity = view.headline.fidelity if view.headline else None
    if fidelity is None:
        return
    if view.kind == "benchmark":
        _add_benchmark(shown, view, fidelity)
    elif isinstance(view.record, Comparison) and (persona := view.record.persona):
        shown.tables = [_changes_table(persona.before, persona.after)]
        shown.notes.append(_TWO_CHANGES)
    else:
        shown.tables.append(_scores_table(fidelity))
        shown.lead += [f"{DIMENSION_NAMES[name]} is lost." for name in lost_dimensions(fidelity)]
    for tested in view.predictions:
        shown.figures.append(("Prediction", f"{tested.outcome}: {tested.reason}"))
    if any(tested.outcome == "falsified" for tested in view.predictions):
        shown.tone = FAIL.tone
        shown.lead.insert(0, "This run falsified a prediction, so it fails whatever it scored.")
    if is_drift_unchecked(fidelity):
        shown.lead.append(DRIFT_UNCHECKED)


def _add_benchmark(shown: RecordView, view: View, fidelity: Fidelity) -> None:
    shown.tables, shown.gates = [_scores_table(fidelity)], view.gates
    if lost := [gate.reason for gate in view.gates if gate.verdict not in PASSES]:
        shown.tone = UNDECIDED.tone
        shown.lead += lost
        shown.lead.append(
            "This is not a pass. To see whether the model, an answer or the judge is at fault, "
            f"read the replies: `gitbench show {view.commit[:SHORT]}`."
        )
    if fidelity.partial:
        shown.notes.append("A partial score compares only with one of the same dimensions.")


def is_drift_unchecked(fidelity: Fidelity) -> bool:
    return "dr" in fidelity.weights and not fidelity.dr_judged


def _rows(fidelity: Fidelity) -> Iterator[tuple[str, str, str]]:
    """Each figure's name, title and weight."""
    for name, title in DIMENSION_NAMES.items():
        weight = fidelity.weights.get(name)
        yield name, f"{title} ({name.upper()})", "" if weight is None else f"{weight:.2f}"
    yield "mfs", "MFS (partial)" if fidelity.partial else "MFS", ""


def _scores_table(fidelity: Fidelity) -> Table:
    rows = []
    for name, title, weight in _rows(fidelity):
        was_run = weight or name == "mfs"
        rows.append(
            [title, weight, figure(getattr(fidelity, name), ".2f") if was_run else "not run"]
        )
    return Table(["Dimension", "Weight", "Score"], rows)


def _changes_table(before: Fidelity, after: Fidelity) -> Table:
    rows = []
    for name, title, weight in _rows(after):
        old, new = getattr(before, name), getattr(after, name)
        moved = "n/a" if old is None or new is None else change(new - old)
        if weight or name == "mfs":
            rows.append([title, weight, points(old), points(new), moved])
    return Table(["Dimension, in points", "Weight", "Before", "After", "Change"], rows)
