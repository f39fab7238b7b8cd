"""What sets a record apart in a list of them."""

from gitbench.api.view import View
from gitbench.format.measurements import Measured
from gitbench.text import count


def badges_of(view: View) -> list[str]:
    """Those that its one-line summary leaves out."""
    record = view.record
    marks = ["late"] * view.late + ["closed"] * view.closed
    if view.kind == "registration" or (view.kind == "benchmark" and view.attempts):
        marks.append(count(view.attempts, "attempt") if view.attempts else "never compared")
    marks += [f"prediction {tested.outcome}" for tested in view.predictions]
    if view.headline and view.headline.abandoned:
        marks.append(f"after {count(view.headline.abandoned, 'abandoned run')}")
    if isinstance(record, Measured):
        marks += [f"resumed, in {len(record.parts)} parts"] * (len(record.parts) > 1)
    if view.audited and view.audited.differences:
        marks.append(f"today's scorers give {view.audited.todays_verdict or 'other scores'}")
    return marks
