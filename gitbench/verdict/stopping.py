"""Which probes a run asks, and when it ends."""

from collections.abc import Sequence

from gitbench.format.probe import Probe
from gitbench.format.results import Result
from gitbench.verdict.gates import GATES
from gitbench.verdict.looks import ordered_ids
from gitbench.verdict.pairs import pair_up
from gitbench.verdict.study import Study
from gitbench.verdict.trial import Trial


class StoppingRule:
    """Every probe is asked while some gate needs them all; then only those that a gate wants.

    A live run and its analysis both count through this class, so they stop at the same probe.
    """

    def __init__(self, trial: Trial) -> None:
        probes = trial.probes
        self.order = list(probes)
        if trial.plan.sequential:
            ids = ordered_ids(probes.by_id, f"{trial.registration}:{trial.order}")
            self.order = [probes.by_id[name] for name in ids]
        self.study = Study(trial)
        self.gates = [rule for kind in GATES for rule in kind.for_study(self.study)]
        self._listening = self.gates
        self._asking_all = True
        self._position = 0

    @property
    def done(self) -> bool:
        return self._position == len(self.order)

    @property
    def next_probe(self) -> Probe:
        return self.order[self._position]

    def wants(self, probe: Probe) -> bool:
        """Whether the probe would count if it came next. Once False for a probe, it stays so."""
        if self.done:
            return False
        return self._asking_all or any(gate.wants(probe) for gate in self._listening)

    def add(self, probe: Probe, before: Sequence[Result], after: Sequence[Result]) -> None:
        """Count every repeat of the next probe in `order` that is wanted."""
        assert probe.id == self.next_probe.id, "probes count in order"
        pair = pair_up(probe, self.study.groups[probe.id], before, after)
        self.study.pairs[probe.id] = pair
        if self._asking_all:
            self.study.sample.append(pair)
        for gate in self._listening:
            gate.add(pair)
        self._position += 1
        if self.study.plan.sequential:
            self._skip_what_is_not_wanted()

    def _skip_what_is_not_wanted(self) -> None:
        if any(gate.failed for gate in self._listening):
            self._listening = [gate for gate in self.gates if gate.always_asks]
        if self._asking_all and not any(gate.needs_all for gate in self._listening):
            self._asking_all = False
            for gate in self._listening:
                gate.narrow()
        while not (self.done or self.wants(self.next_probe)):
            self._position += 1
