"""A persona across substrates. None of the text is escaped yet."""

from collections.abc import Iterator, Sequence

from gitbench.api.telemetry import Telemetry
from gitbench.format.figures import DIMENSION_NAMES
from gitbench.format.summary import SHORT, figure
from gitbench.persona.substrates import SubstrateRow
from gitbench.reports.dimensions import DRIFT_UNCHECKED, is_drift_unchecked
from gitbench.reports.facts import Facts, Table
from gitbench.text import listed, one_line

_BASIS_NOTE = "Scores compare only within a basis: the same dimensions, weights, probes and judge."


def telemetry_facts(found: Telemetry) -> Facts:
    tokens, last = found.constitution_tokens, found.last
    facts = [
        ("Persona", f"{found.name}, version {found.version}"),
        ("ID", found.persona_id),
        ("Static token cost", f"about {tokens:,} (an estimate)" if tokens else "no constitution"),
        ("Information density", figure(found.information_density, ".2f")),
    ]
    if found.constraint_dimensionality is not None:
        facts.append(("Constraint dimensionality", f"{found.constraint_dimensionality:.2f}"))
    words = "none yet"
    if last and last.measured:
        words = f"{figure(last.measured.mfs, '.2f')} ({last.substrate} @ {last.timestamp[:10]})"
        if last.measured.partial:
            words += ", partial"
    return [*facts, ("Last MFS", words)]


def substrate_table(rows: Sequence[SubstrateRow]) -> Table:
    return Table(
        ["Substrate", "Basis", "Predicted", "Measured", "Outcome", "Date", "Record"],
        [
            [
                f"{row.substrate} (earlier)" if row.measured and not row.latest else row.substrate,
                str(row.basis or ""),
                "" if row.predicted is None else f"{row.predicted:.2f}",
                figure(row.measured.mfs, ".2f") if row.measured else "",
                row.outcome or "",
                row.timestamp[:10],
                row.commit[:SHORT],
            ]
            for row in rows
        ],
    )


def substrate_notes(rows: Sequence[SubstrateRow]) -> list[str]:
    """What the table has no room for: what went wrong in a row, and what each basis is."""
    notes = list(dict.fromkeys(note for row in rows for note in _about_row(row)))
    bases = {row.basis: row for row in sorted(rows, key=lambda row: row.judge is not None)}
    notes += [_about_basis(bases[basis]) for basis in sorted(filter(None, bases))]
    return [*notes, _BASIS_NOTE]


def _about_row(row: SubstrateRow) -> Iterator[str]:
    name = f"{one_line(row.substrate)} in {row.commit[:SHORT]}"
    if row.outcome == "falsified":
        yield f"Falsified by {name}: {row.reason}."
    elif row.outcome == "open" and row.reason:
        yield f"The prediction for {name} is still open: {row.reason}."
    if row.lost and row.latest:
        yield f"The run of {name} lost {listed([DIMENSION_NAMES[each] for each in row.lost])}."
    if row.recorded:
        yield f"The replies of {name} were read from a recording."


def _about_basis(row: SubstrateRow) -> str:
    assert row.measured
    words = f"Basis {row.basis}: {'+'.join(row.measured.weights)}"
    if row.measured.partial:
        words += ", a partial score"
    if row.judge:
        words += f", judged by {one_line(row.judge, 80)}"
    if row.differs:
        words += f". What sets it apart: {', '.join(row.differs)}, as in {row.commit[:SHORT]}"
    return f"{words}. {DRIFT_UNCHECKED}" if is_drift_unchecked(row.measured) else f"{words}."
