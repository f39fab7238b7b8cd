"""Makes each result ready to commit as it arrives, so that little is left after the last."""

from collections.abc import Collection, Mapping

from gitbench.format.evidence import Evidence, result_line
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.format.spool import Spool, Spooled, spooled
from gitbench.ledger import sealing


class Gathered:
    """A run's results, each encoded and searched for credentials."""

    def __init__(self, probes: ProbeSet, secrets: Collection[str]) -> None:
        self._probes, self._secrets = probes, secrets
        self._results: list[Result] = []
        self._control: list[Result] = []
        self._spool = Spool()
        self._lines: dict[int, bytes | Spooled] = {}
        self.suspects: list[Result] = []
        """Those that hold something like a credential. No other can seal the record for one."""

    def add(self, result: Result, *, control: bool) -> None:
        if sealing.may_hold_credential(result, self._secrets):
            self.suspects.append(result)
        self._lines[id(result)] = result_line(result)
        self._spool.keep(self._lines, id(result))
        results = self._control if control else self._results
        results.append(spooled(result, self._spool, "output"))

    def evidence(self) -> Evidence:
        for results in (self._results, self._control, self.suspects):
            results.sort(key=lambda result: (result.id, result.repeat))
        return Evidence(self._probes, self._results, self._control)

    def files(self) -> Mapping[str, bytes]:
        return self.evidence().files(lambda result: bytes(self._lines[id(result)]))
