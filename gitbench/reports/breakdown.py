"""A run's score, or a comparison's change, by tag and by scorer."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from gitbench.format.figures import Findings
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.reports import points
from gitbench.reports.facts import Table
from gitbench.reports.outcomes import of_verdict
from gitbench.reports.unit_scores import Runs, paired_scores, unit_scores
from gitbench.verdict.study import find_tags


class Move(NamedTuple):
    """The mean scores of some probes, from 0 to 1."""

    n: int
    before: float
    after: float

    @property
    def change(self) -> float:
        return self.after - self.before

    def words(self, judged_change: float) -> str:
        """Empty if the verdict counted other probes, since a second drop would only confuse."""
        is_same = abs(self.change - judged_change) < 1e-6
        return points.moved(self.before, self.after) if is_same else ""


class Breakdown(NamedTuple):
    """Over the probes that were answered on both sides. Worst first."""

    whole: Move | None
    by_tag: dict[str, Move]
    by_scorer: dict[str, Move]


def breakdown_of(runs: Runs | None) -> Breakdown:
    if runs is None:
        return Breakdown(None, {}, {})
    before, after = paired_scores(runs)
    answered = [runs.probes.by_id[name] for name in after]

    def move(probes: Sequence[Probe]) -> Move:
        return Move(len(probes), _mean(before, probes), _mean(after, probes))

    def worst_first(groups: Mapping[str, Sequence[Probe]]) -> dict[str, Move]:
        moves = {name: move(probes) for name, probes in groups.items()}
        return dict(sorted(moves.items(), key=lambda item: (item[1].change, item[0])))

    whole = move(answered) if answered else None
    return Breakdown(whole, worst_first(find_tags(answered)), worst_first(_by_scorer(answered)))


def tag_table(found: Findings, moves: Mapping[str, Move]) -> Table | None:
    if not found.gates:  # The first method of analysis gave tags no intervals.
        return untested_table("Tag", moves) if moves else None
    gates = {gate.name: of_verdict(gate.verdict).word for gate in found.gates}
    rows = [
        [
            tag.name,
            f"{tag.n:,}",
            moves[tag.name].words(tag.effect.mean) if tag.name in moves else "",
            points.change(tag.effect.mean),
            points.span(tag.effect),
            gates.get(f"tag:{tag.name}", ""),
        ]
        for tag in found.tags
    ]
    title = "Tag, worst first"
    if found.n_tags and found.n_tags > len(rows):
        title = f"Tag, {len(rows):,} of {found.n_tags:,}"
    header = [title, "Probes", "Points", "Change", "Interval", "Gate"]
    return _without_empty_columns(header, rows) if rows else None


def untested_table(subject: str, moves: Mapping[str, Move]) -> Table:
    rows = [
        [name, f"{move.n:,}", points.moved(move.before, move.after), points.change(move.change)]
        for name, move in moves.items()
    ]
    return Table([f"{subject} (not judged)", "Probes", "Points", "Change"], rows)


def baseline_tables(probes: ProbeSet, results: Sequence[Result]) -> list[Table]:
    scores = unit_scores(probes, results)
    answered = [probes.by_id[name] for name in scores]

    def table(subject: str, groups: Mapping[str, Sequence[Probe]]) -> Table:
        means = sorted((_mean(scores, each), name, len(each)) for name, each in groups.items())
        rows = [[name, f"{n:,}", points.points(mean)] for mean, name, n in means]
        return Table([f"{subject}, lowest first", "Probes", "Points"], rows)

    tables = []
    if tags := find_tags(answered):
        tables.append(table("Tag", tags))
    if len(scorers := _by_scorer(answered)) > 1:
        tables.append(table("Scorer", scorers))
    return tables


def _mean(scores: Mapping[str, float], probes: Sequence[Probe]) -> float:
    return fmean([scores[probe.id] for probe in probes])


def _by_scorer(probes: Iterable[Probe]) -> dict[str, list[Probe]]:
    grouped = defaultdict(list)
    for probe in probes:
        grouped[probe.scoring.type].append(probe)
    return grouped


def _without_empty_columns(header: list[str], rows: list[list[str]]) -> Table:
    used = [at for at in range(len(header)) if at == 0 or any(row[at] for row in rows)]
    return Table([header[at] for at in used], [[row[at] for at in used] for row in rows])
