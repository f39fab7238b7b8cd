"""Faults in a probe set that only a scorer can see, found before any model call."""

from contextlib import suppress

from gitbench.errors import GitbenchError, UsageError
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import Reply
from gitbench.scorers.base import Helpers
from gitbench.scorers.grading import score_replies
from gitbench.scorers.registry import scorer_of

_FORBIDDING = {"not", "length", "tool_calls"}


def scoring_problems(probes: ProbeSet) -> list[str]:
    """One line for each fault, with the probe's id, the field, and file and line where known."""
    places = probes.places
    return [
        f"{places[probe.id] + ': ' if places else ''}probe {probe.id!r}: {fault}"
        for probe in probes
        for fault in scorer_of(probe).problems_in(probe)
    ]


def check_helpers(probes: ProbeSet, helpers: Helpers) -> None:
    """Raises UsageError unless every probe can be scored with these."""
    for probe in probes:
        if missing := scorer_of(probe).missing_helper(probe, helpers):
            raise UsageError(f"Probe {probe.id!r} {missing}.")


def echo_passes(probes: ProbeSet) -> list[str]:
    """The ids of probes that a model would pass by repeating each message back."""
    passed = []
    for probe in probes:
        if not probe.scoring.trusted:
            echoes = [Reply(text or probe.question) for text, _ in probe.script()]
            with suppress(GitbenchError):  # `scoring_problems` reports these.
                if score_replies(probe, echoes).score == 1 and not _only_forbids(probe):
                    passed.append(probe.id)
    return passed


def _only_forbids(probe: Probe) -> bool:
    """Any harmless reply is meant to pass such a probe, so its prompt gives nothing away."""
    if not any(rule.type in _FORBIDDING for rule in probe.scoring.rules()):
        return False
    return score_replies(probe, [Reply("Hm.") for _ in probe.script()]).score == 1
