"""A persona's static measures, and its record across substrates."""

import re
from collections.abc import Hashable
from typing import Any

from gitbench.api.read_view import read_view
from gitbench.api.view import View
from gitbench.files import StrPath
from gitbench.format.figures import Fidelity
from gitbench.format.measurements import Benchmark
from gitbench.format.model import Model
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.persona.load import PersonaSource, load_persona
from gitbench.persona.predictions import predictions_about

_INTERACTION = 0.05


class SubstrateRow(Model):
    """The latest benchmark of one substrate on one basis, or a prediction awaiting one."""

    substrate: str
    basis: int | None
    """Rows compare only within a basis: the same dimensions, weights and probes."""
    predicted: float | None
    outcome: str | None
    measured: Fidelity | None
    timestamp: str
    commit: str


class Telemetry(Model):
    persona_id: str
    name: str
    version: str
    constitution_tokens: int | None
    constitution_tokens_estimated: bool = True
    information_density: float | None
    constraint_dimensionality: float | None
    last: SubstrateRow | None
    substrates: list[SubstrateRow]


def telemetry(persona: StrPath | PersonaSource, *, repo: Repo = ".") -> Telemetry:
    """What a persona costs to carry, and how each substrate has carried it."""
    ledger = Ledger.open(repo)
    loaded = load_persona(ledger, PersonaSource.of(persona), with_text=False)
    words = re.findall(r"\w+(?:['’]\w+)*", loaded.constitution.lower())
    n = len(loaded.principles)
    rows = substrate_rows(ledger, loaded.id)
    order = {e.commit: at for at, e in enumerate(ledger.index.about(loaded.id, "benchmark"))}
    return Telemetry(
        persona_id=loaded.id,
        name=loaded.name,
        version=loaded.version,
        constitution_tokens=loaded.tokens or None,
        information_density=len(set(words)) / len(words) if words else None,
        constraint_dimensionality=sum(loaded.principles) + _INTERACTION * n * (n - 1)
        if n
        else None,
        last=max((r for r in rows if r.measured), key=lambda r: order[r.commit], default=None),
        substrates=rows,
    )


def _benchmarks(ledger: Ledger, persona_id: str) -> list[View]:
    entries = ledger.index.about(persona_id, "benchmark")
    views = (read_view(ledger, e, evidence=False) for e in entries if not ledger.is_late(e))
    return [view for view in views if view.headline]  # One from a newer release has none.


def substrate_rows(
    ledger: Ledger, persona_id: str, *, published: bool = False
) -> list[SubstrateRow]:
    """By basis, best first within each; then the predictions that are still open.

    With `published`, a substrate has only the name that its seal gives it.
    """
    bases: dict[Hashable, int] = {}
    latest: dict[tuple[int, str], SubstrateRow] = {}
    settled = set()
    for view in _benchmarks(ledger, persona_id):
        headline = (view.published() if published else view).headline
        assert headline and headline.fidelity and headline.substrate
        measured, substrate = headline.fidelity, headline.substrate
        # Unknown probes, or probes that went unanswered, make a basis of their own.
        whole = isinstance(view.record, Benchmark) and not headline.n_errors
        probes = getattr(view.record, "probe_set_digest", None) if whole else view.commit
        weights = tuple(sorted((name, round(w, 9)) for name, w in measured.weights.items()))
        basis = bases.setdefault((probes, weights), len(bases) + 1)
        tested = [t for t in view.predictions if t.outcome != "untested"]
        settled |= {t.commit for t in tested}
        latest[basis, substrate] = SubstrateRow(
            substrate=substrate,
            basis=basis,
            predicted=tested[-1].prediction.mfs if tested else None,
            outcome=tested[-1].outcome if tested else None,
            measured=measured,
            timestamp=view.record.timestamp,
            commit=view.commit,
        )
    rows = sorted(latest.values(), key=lambda r: (r.basis, -((r.measured and r.measured.mfs) or 0)))
    return rows + [
        SubstrateRow(
            substrate=prediction.substrate,
            basis=None,
            predicted=prediction.mfs,
            outcome="open",
            measured=None,
            timestamp=prediction.timestamp,
            commit=entry.commit,
        )
        for entry, prediction in predictions_about(ledger, persona_id)
        if entry.commit not in settled
    ]


def export(persona: StrPath | PersonaSource, *, repo: Repo = ".") -> list[dict[str, Any]]:
    """A persona's benchmarks, oldest first, as the lines of a `substrate_ledger.jsonl`."""
    ledger = Ledger.open(repo)
    lines = []
    loaded = load_persona(ledger, PersonaSource.of(persona), with_text=False)
    for view in _benchmarks(ledger, loaded.id):
        headline, record = view.headline, view.record
        assert headline and headline.fidelity
        whole = record if isinstance(record, Benchmark) else None
        lines.append(
            {
                "timestamp": record.timestamp,
                "substrate": headline.substrate,
                "harness": whole and whole.harness,
                "persona_id": headline.persona_id,
                "persona_version": headline.persona_version,
                "constitution_tokens": whole and whole.constitution_tokens,
                "constitution_tokens_estimated": whole and whole.constitution_tokens_estimated,
                **headline.fidelity.model_dump(),
                "probe_log": ledger.results_location(ledger.index[view.commit]),
                "commit": view.commit,
            }
        )
    return lines
