"""The `must_pass` gate: no such probe went from passing to failing."""

from collections.abc import Sequence
from typing import Self

from gitbench.format.figures import Gate, Verdict
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.scores import PASS_MARKS
from gitbench.verdict.study import Study
from gitbench.verdict.wording import count, listed

STORED_PROBES = 100
_NO_FULL_MARKS = ("similarity", "preference")
"""A good reply seldom scores 1 under these, so only falling below a half is failing."""


class MustPassGate(GateRule):
    always_asks = True

    @classmethod
    def for_study(cls, study: Study) -> Sequence[Self]:
        return [cls(study)] if any(probe.must_pass for probe in study.trial.probes) else []

    def wants(self, probe: Probe) -> bool:
        return probe.must_pass

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        probes = [probe for probe in self.study.trial.probes if probe.must_pass]
        broken, unknown, n_idle = [], [], 0
        for probe in probes:
            pair = self.study.pairs.get(probe.id)
            before, after = (pair.before, pair.after) if pair else ((), ())
            lowest = probe.scoring.lowest
            if _fell(probe, _scores(before, lowest), _scores(after, 1.0)):
                broken.append(probe.id)
            elif _fell(probe, _scores(before, 1.0), _scores(after, lowest)):
                unknown.append(probe.id)
            elif not passes(probe, before):
                n_idle += 1

        verdict: Verdict
        if broken:
            verdict = "regressed"
            reason = f"{_some(broken)} passed before and failed now: {listed(broken)}."
        elif unknown:
            verdict = "inconclusive"
            reason = f"{_some(unknown)} went unanswered, and may have failed: {listed(unknown)}."
        else:
            verdict = "held"
            idle = f", but {n_idle:,} did not pass before" if n_idle else ""
            reason = f"Of {_some(probes)}, none went from passing to failing{idle}."
        named = (broken or unknown)[:STORED_PROBES]
        return Outcome(
            [Gate(name="must_pass", verdict=verdict, reason=reason, n=len(probes), probes=named)]
        )


def passes(probe: Probe, results: Sequence[Result]) -> bool:
    """Some repeat passed, so that the probe has a pass to lose."""
    return max(_scores(results, probe.scoring.lowest)) >= min(PASS_MARKS)


def count_failed(probes: ProbeSet, results: Sequence[Result]) -> int:
    """The must-pass probes of one run that failed on some repeat."""
    failed = {r.id for r in results if r.score is not None and r.score < min(PASS_MARKS)}
    return sum(probe.must_pass and probe.id in failed for probe in probes)


def _fell(probe: Probe, before: Sequence[float], after: Sequence[float]) -> bool:
    """Every repeat passed and now one fails; or one passed and now every repeat fails."""
    marks = (min(PASS_MARKS),) if probe.scoring.type in _NO_FULL_MARKS else PASS_MARKS
    return any(
        min(before) >= mark > min(after) or max(before) >= mark > max(after) for mark in marks
    )


def _scores(results: Sequence[Result], if_missing: float) -> list[float]:
    return [if_missing if r.score is None else r.score for r in results] or [if_missing]


def _some(probes: Sequence[object]) -> str:
    return count(len(probes), "must-pass probe")
