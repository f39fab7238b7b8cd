"""An earlier registration of much the same probes, in words."""

from gitbench.api.background import Repeated
from gitbench.reports.run_facts import changes_in_words
from gitbench.text import count


def outcomes_in_words(repeated: Repeated) -> str:
    outcomes = [f"{n:,} {verdict}" for verdict, n in repeated.verdicts.items()]
    return ", ".join(outcomes) or "never compared"


def repeat_in_words(repeated: Repeated) -> str:
    changes = []
    if probes := repeated.probes:
        counts = {"removed": probes.removed, "added": probes.added, "edited": probes.edited}
        changes = [f"{count(n, 'probe')} {how}" for how, n in counts.items() if n]
    if repeated.plan:
        changes.append(changes_in_words(repeated.plan))
    words = f"{repeated.name} had most of these probes ({outcomes_in_words(repeated)})."
    if changes:
        return f"{words} Since then: {'; '.join(changes)}."
    return f"{words} The probes and plan are the same." if probes else words
