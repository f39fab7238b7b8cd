"""An earlier registration of much the same probes, in words."""

from gitbench.api.background import Repeated
from gitbench.format.settings import Change
from gitbench.reports.outcomes import named
from gitbench.reports.points import margin_words
from gitbench.reports.run_facts import changes_in_words
from gitbench.text import count
from gitbench.verdict.decide import PASSES


def had_a_failure(repeated: Repeated) -> bool:
    return any(verdict not in PASSES for verdict in repeated.verdicts)


def outcomes_in_words(repeated: Repeated) -> str:
    outcomes = [f"{n:,} {named(verdict)}" for verdict, n in repeated.verdicts.items()]
    words = ", ".join(outcomes) or "never compared"
    if repeated.unchecked:
        return f"{words} ({count(repeated.unchecked, 'pass', 'passes')} unchecked)"
    return words


def _in_points(changes: dict[str, Change]) -> dict[str, Change]:
    plan = dict(changes)
    if moved := plan.get("margin"):
        plan["margin"] = Change(before=margin_words(moved.before), after=margin_words(moved.after))
    if moved := plan.get("tag_margins"):
        old, new = (
            {tag: margin_words(margin) for tag, margin in side.items()}
            for side in (moved.before, moved.after)
        )
        plan["tag_margins"] = Change(before=old, after=new)
    return plan


def repeat_in_words(repeated: Repeated) -> str:
    changes = []
    if probes := repeated.probes:
        counts = {"removed": probes.removed, "added": probes.added, "edited": probes.edited}
        changes = [f"{count(n, 'probe')} {how}" for how, n in counts.items() if n]
    if repeated.plan:
        changes.append(changes_in_words(_in_points(repeated.plan)))
    words = f"{repeated.name} had most of these probes: {outcomes_in_words(repeated)}."
    if changes:
        return f"{words} Since then: {'; '.join(changes)}."
    return f"{words} The probes and plan are the same." if probes else words
