"""Whether a record's results are well formed, and their scores follow from their replies."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from gitbench import scorers
from gitbench.format.differences import Difference, differences
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result, Score
from gitbench.ledger.faults import Fault

DOUBT = "unsure"


def check_lines(asked: Sequence[Probe], repeats: int, results: Sequence[Result]) -> None:
    by_id = {probe.id: probe for probe in asked}
    lines = {(r.id, r.repeat) for r in results if r.id in by_id and r.repeat < repeats}
    if not len(lines) == len(results) == len(asked) * repeats:
        raise Fault(
            6,
            f"the results must hold one line for each probe and repeat, {len(asked) * repeats} "
            f"in all, but {len(lines)} of their {len(results)} lines are such",
        )
    if any((a.id, a.repeat) > (b.id, b.repeat) for a, b in pairwise(results)):
        raise Fault(6, "the results are not sorted by id and repeat")
    for result in results:
        probe = by_id[result.id]
        has_turns = result.output is not None and (probe.turns or result.earlier)
        if has_turns and len(result.earlier) != len(probe.script()) - 1:
            raise Fault(6, f"the result of {result.id} lacks a reply for each turn")
        for score in (result.score, result.rescored.score if result.rescored else None):
            if score is not None and not probe.scoring.lowest <= score <= 1:
                raise Fault(6, f"the score of {result.id} is outside its scorer's range")


class ScorerVersions:
    """How the versions that a record names stand to this release's."""

    def __init__(self, probes: ProbeSet, named: Mapping[str, int]) -> None:
        today = scorers.versions(probes)
        if missing := today.keys() - named.keys():
            raise Fault(6, f"it names no version of the scorer {min(missing)}")
        self._probes = probes.by_id
        self.other = {name for name, version in today.items() if named[name] != version}

    def is_todays(self, probe_id: str) -> bool:
        """Whether the record claims to have scored this probe as this release does."""
        rules = self._probes[probe_id].scoring.rules()
        return not self.other or self.other.isdisjoint(rule.type for rule in rules)


def score_changes(was: Result | Score, now: Result | Score, of: str) -> Iterator[Difference]:
    """What differs in two scores of one reply, leaving their prose aside."""
    yield from differences(was.score, now.score, f"score of {of}")
    yield from differences(was.outcome, now.outcome, f"outcome of {of}")
    if was.checks or now.checks:
        old, new = ([[check.name, check.score] for check in side.checks] for side in (was, now))
        yield from differences(old, new, f"checks of {of}")
    yield from differences(was.unsure, now.unsure, f"{DOUBT} of {of}")


def compare_scores(
    stored: Sequence[Result], today: Sequence[Result], versions: ScorerVersions, side: str = ""
) -> tuple[list[Result], list[Difference]]:
    """The results as signed, and each score that another version of its scorer explains.

    A reason is its signer's prose, so a score that has not moved gets today's.
    """
    signed, moved = [], []
    for was, now in zip(stored, today, strict=True):
        changes = [] if was is now else list(score_changes(was, now, was.id + side))
        if changes and versions.is_todays(was.id):
            first = changes[0]
            found = f"stored {first.figure} is {first.stored}, not {first.today}"
            raise Fault(6, f"a score does not follow from its reply: {found}")
        signed.append(was if changes else now)
        moved += changes[:1]
    return signed, moved
