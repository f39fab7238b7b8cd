"""A record as test cases: its verdict, each gate and each flip. Sealed evidence is left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from gitbench.api.view import View
from gitbench.format.figures import Gate
from gitbench.format.probe import Probe
from gitbench.format.results import Result
from gitbench.reports.facts import RecordView
from gitbench.reports.junit_xml import Case, Status, Suite, document
from gitbench.reports.outcomes import heading
from gitbench.reports.record_view import record_view_of
from gitbench.reports.replies import Flips, excerpt, flips_of
from gitbench.verdict.decide import exit_code as exit_code_of
from gitbench.verdict.study import find_tags

_OUTPUT = 2000
_FLIPS = 1000
"""GitLab refuses a file of 30 MB."""


class Timing:
    """The seconds that a model took over each probe."""

    def __init__(self, probes: Iterable[Probe] = (), results: Sequence[Result] = ()) -> None:
        self._probes = list(probes)
        self._tags = find_tags(self._probes)
        self.of_probe: dict[str, float] = defaultdict(float)
        for result in results:
            self.of_probe[result.id] += result.usage.seconds if result.usage else 0.0
        self.total = sum(self.of_probe.values())

    def of_gate(self, name: str) -> float:
        """Over the probes that it rests on."""
        _, colon, tag = name.partition(":")
        if colon:
            probes = self._tags.get(tag, [])
        elif name == "must_pass":
            probes = [probe for probe in self._probes if probe.must_pass]
        else:
            return self.total
        return sum(self.of_probe[probe.id] for probe in probes)


def status_of(exit_code: int) -> Status:
    """Undecided is an error, since every reader counts a skipped case towards a pass."""
    if exit_code == 0:
        return "passed"
    return "failure" if exit_code == 1 else "error"


def junit(view: View) -> str:
    view = view.published()
    return document([record_suite(view, f"gitbench {view.against or view.name}", flips_of(view))])


def record_suite(view: View, name: str, flips: Flips | None) -> Suite:
    signed = view.audited.signed if view.audited else None
    timing = Timing(signed.probes, signed.results) if signed else Timing()
    cases = cases_of(record_view_of(view), view.exit_code, timing, flips)
    return Suite(name, view.record.timestamp, timing.total, cases)


def cases_of(shown: RecordView, exit_code: int, timing: Timing, flips: Flips | None) -> list[Case]:
    status = status_of(exit_code)
    body = [f"{label}: {text}" for label, text in shown.figures + shown.details] + shown.notes
    if flips and flips.total > _FLIPS:
        body.append(f"The worst {_FLIPS:,} of {flips.total:,} flips are listed: {flips.show_all}")
    message = f"{shown.title}. {' '.join(shown.paragraphs)}".rstrip()
    cases = [Case("", "verdict", status, message, body, timing.total)]
    cases += [_gate_case(gate, timing) for gate in shown.gates]
    if flips:
        cases += _flip_cases(flips, shown.verdict == "regressed", timing)
    return cases


def _gate_case(gate: Gate, timing: Timing) -> Case:
    status = status_of(exit_code_of(gate.verdict))
    message = f"{heading(gate.verdict)}. {gate.reason}"
    return Case("gates", gate.name, status, message, gate.probes, timing.of_gate(gate.name))


def _flip_cases(flips: Flips, regressed: bool, timing: Timing) -> Iterator[Case]:
    """A flip alone is no failure: the verdict decides, and then the flips show where."""
    for row in islice(flips.rows, _FLIPS):
        body = [excerpt(row.prompt, _OUTPUT)]
        for name, side in row.sides:
            body.append(f"{name}: {side.score_words} ({excerpt(side.why, _OUTPUT)})")
            body.append(excerpt(side.text, _OUTPUT))
        status: Status
        if row.change == "better":
            status, message = "passed", "It scored higher."
        elif regressed:
            status, message = "failure", "It scored lower."
        else:
            status, message = "skipped", "It scored lower, which alone fails nothing."
        yield Case("flips", row.id, status, message, body, timing.of_probe[row.id])
