"""A persona across substrates. None of the text is escaped yet."""

from collections.abc import Sequence

from gitbench.api.telemetry import SubstrateRow, Telemetry
from gitbench.format.summary import figure
from gitbench.reports.facts import Facts, Table

BASIS_NOTE = "Scores compare only within a basis: the same dimensions, weights and probes."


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
        words += ", partial" * last.measured.partial
    return [*facts, ("Last MFS", words)]


def substrate_table(rows: Sequence[SubstrateRow]) -> Table:
    return Table(
        ["Substrate", "Basis", "Predicted", "Measured", "Outcome", "Date"],
        [
            [
                row.substrate,
                f"{row.basis}: {'+'.join(row.measured.weights)}" if row.measured else "",
                "" if row.predicted is None else f"{row.predicted:.2f}",
                figure(row.measured.mfs, ".2f") if row.measured else "",
                row.outcome or "",
                row.timestamp[:10],
            ]
            for row in rows
        ],
    )
