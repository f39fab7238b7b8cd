"""A persona's static measures, and its record across substrates."""

import re
from typing import Any

from gitbench.api.read_view import read_view
from gitbench.files import StrPath
from gitbench.format.measurements import Benchmark
from gitbench.format.model import Model
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.persona.load import PersonaSource, load_persona
from gitbench.persona.runs import runs_of
from gitbench.persona.substrates import SubstrateRow as SubstrateRow
from gitbench.persona.substrates import substrate_rows as substrate_rows

_INTERACTION = 0.05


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


def telemetry(
    persona: StrPath | PersonaSource, *, repo: Repo = ".", published: bool = False
) -> Telemetry:
    """What a persona costs to carry, and how each substrate has carried it.

    With `published`, a sealed run has only the names that its seal gives.
    """
    ledger = Ledger.open(repo)
    loaded = load_persona(ledger, PersonaSource.of(persona), with_text=False)
    words = re.findall(r"\w+(?:['’]\w+)*", loaded.constitution.lower())
    n = len(loaded.principles)
    rows = substrate_rows(ledger, loaded.id, published=published)
    newest = [run.entry.commit for run in runs_of(ledger, loaded.id)[-1:]]
    return Telemetry(
        persona_id=loaded.id,
        name=loaded.name,
        version=loaded.version,
        constitution_tokens=loaded.tokens or None,
        information_density=len(set(words)) / len(words) if words else None,
        constraint_dimensionality=sum(loaded.principles) + _INTERACTION * n * (n - 1)
        if n
        else None,
        last=next((row for row in rows if row.commit in newest), None),
        substrates=rows,
    )


def export(persona: StrPath | PersonaSource, *, repo: Repo = ".") -> list[dict[str, Any]]:
    """A persona's benchmarks, oldest first, as the lines of a `substrate_ledger.jsonl`."""
    ledger = Ledger.open(repo)
    lines = []
    loaded = load_persona(ledger, PersonaSource.of(persona), with_text=False)
    for run in runs_of(ledger, loaded.id):
        if run.entry.kind != "benchmark":
            continue
        view = read_view(ledger, run.entry, evidence=False)
        headline, record = view.headline, view.record
        assert headline and headline.fidelity
        whole = record if isinstance(record, Benchmark) else None
        lines.append(
            {
                "timestamp": record.timestamp,
                "substrate": headline.substrate,
                "host_model": run.host_model,
                "host_client": run.host_client,
                "harness": whole and whole.harness,
                "persona_id": headline.persona_id,
                "persona_version": headline.persona_version,
                "constitution_tokens": whole and whole.constitution_tokens,
                "constitution_tokens_estimated": whole and whole.constitution_tokens_estimated,
                **headline.fidelity.model_dump(),
                "probe_log": ledger.results_location(run.entry),
                "commit": view.commit,
            }
        )
    return lines
