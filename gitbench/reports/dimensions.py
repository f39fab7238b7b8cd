"""What a report says of a persona's run: its dimensions, and the predictions that it tested."""

from collections.abc import Iterator

from gitbench.api.view import View
from gitbench.format.figures import DIMENSION_NAMES, Fidelity
from gitbench.format.measurements import Comparison, Sealed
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
_DRIFT_NOT_RUN = "Drift was not run, so whether the model disowns the persona was not checked."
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
    elif before := _before(view):
        shown.figures.append(("Dimensions", dimension_changes(view)))
        shown.tables = [_changes_table(before, fidelity)]
        shown.notes.append(_TWO_CHANGES)
    if isinstance(view.record, Sealed) and view.kind == "comparison":
        shown.lead += [f"{DIMENSION_NAMES[name]} is lost." for name in lost_dimensions(fidelity)]
    if "dr" not in fidelity.weights:
        shown.notes.append(_DRIFT_NOT_RUN)
    for tested in view.predictions:
        shown.figures.append(("Prediction", f"{tested.outcome}: {tested.reason}"))
    if any(tested.outcome == "falsified" for tested in view.predictions):
        shown.tone = FAIL.tone
        shown.lead.insert(0, "This run falsified a prediction, so it fails whatever it scored.")
    if is_drift_unchecked(fidelity):
        shown.lead.append(DRIFT_UNCHECKED)


def _before(view: View) -> Fidelity | None:
    if isinstance(view.record, Comparison) and view.record.persona:
        return view.record.persona.before
    return view.fidelity_before


def dimension_changes(view: View) -> str:
    """Each dimension on both sides, in one line. Empty unless it compares a persona."""
    before, after = _before(view), view.headline.fidelity if view.headline else None
    if not (before and after):
        return ""
    each = [
        f"{name.upper()} {points(getattr(before, name))} -> {points(getattr(after, name))}"
        for name in DIMENSION_NAMES
        if name in after.weights
    ]
    return f"{', '.join(each)} points"


def _add_benchmark(shown: RecordView, view: View, fidelity: Fidelity) -> None:
    shown.tables, shown.gates = [_scores_table(fidelity)], view.gates
    if lost := [gate.reason for gate in view.gates if gate.verdict not in PASSES]:
        shown.tone = UNDECIDED.tone
        shown.lead += lost
        shown.lead.append(
            "This is not a pass. To see whether the model, an answer or the judge is at fault, "
            f"read the replies: `gitbench show {view.commit[:SHORT]}`."
        )
    if view.headline and view.headline.other_probes:
        shown.notes.append("It ran on other probes than those in the persona's folder.")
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
