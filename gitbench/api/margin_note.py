"""What a margin means where a tie scores half."""

from gitbench.format.figures import Plan
from gitbench.format.probe import ProbeSet
from gitbench.notes import Notify


def explain_preference_margin(probes: ProbeSet, plan: Plan, notify: Notify) -> None:
    if plan.margin and any(probe.scoring.type == "preference" for probe in probes):
        notify(
            f"Under `preference` a loss is half the scale, so a margin of {plan.margin:g} lets "
            f"a net {min(200 * plan.margin, 100):g}% of turns get worse; --margin 0.025 means 5%."
        )
