"""What sets a record apart in a list of them."""

from gitbench.api.view import View
from gitbench.format.measurements import Measured
from gitbench.text import count
from gitbench.version import RULES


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
        marks += ["made under other rules"] * (record.rules != RULES)
    if view.audited and view.audited.differences:
        today = view.findings.verdict if view.findings else "other figures"
        marks.append(f"today's rules give {today}")
    return marks
