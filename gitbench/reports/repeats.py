"""An earlier registration of much the same probes, in words."""

from collections.abc import Sequence

from gitbench.api.background import Repeated
from gitbench.format.settings import Change
from gitbench.reports.facts import Facts
from gitbench.reports.outcomes import named
from gitbench.reports.points import margin_words
from gitbench.reports.run_facts import changes_in_words
from gitbench.text import count
from gitbench.verdict.decide import PASSES

_NAMED = 3


def had_a_failure(repeated: Repeated) -> bool:
    return any(verdict not in PASSES for verdict in repeated.verdicts)


def _first_and_rest(repeated: Sequence[Repeated]) -> tuple[list[Repeated], list[str]]:
    """A few to name, those with a failure first, and a count of any others."""
    ranked = sorted(repeated, key=lambda each: not had_a_failure(each))
    rest = ranked[_NAMED:]
    counted = (
        f"{len(rest):,} more, {sum(map(had_a_failure, rest)):,} with an attempt that did not pass"
    )
    return ranked[:_NAMED], [counted] if rest else []


def repeat_facts(repeated: Sequence[Repeated]) -> Facts:
    first, rest = _first_and_rest(repeated)
    return [("Earlier", words) for words in [*map(_repeat_in_words, first), *rest]]


def repeat_badges(repeated: Sequence[Repeated]) -> list[str]:
    first, rest = _first_and_rest(repeated)
    named_ones = [f"{each.name}: {_outcomes_in_words(each)}" for each in first]
    return [f"repeats {words}" for words in named_ones + rest]


def _outcomes_in_words(repeated: Repeated) -> str:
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


def _repeat_in_words(repeated: Repeated) -> str:
    changes = []
    if probes := repeated.probes:
        counts = {"removed": probes.removed, "added": probes.added, "edited": probes.edited}
        changes = [f"{count(n, 'probe')} {how}" for how, n in counts.items() if n]
    if repeated.plan:
        changes.append(changes_in_words(_in_points(repeated.plan)))
    words = f"{repeated.name} had most of these probes: {_outcomes_in_words(repeated)}."
    if changes:
        return f"{words} Since then: {'; '.join(changes)}."
    return f"{words} The probes and plan are the same." if probes else words
