"""`predict`: sign what a later benchmark will score."""

import os
from collections import Counter

from gitbench import verdict
from gitbench.api.preflight import signer_for
from gitbench.api.read_view import view_of
from gitbench.api.stamp import stamp_if_configured
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.figures import DIMENSION_NAMES, Dimension
from gitbench.format.probe import ProbeSet
from gitbench.format.statements import Prediction
from gitbench.format.user_values import from_user
from gitbench.importers.probe_file import ProbeSource
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.ledger.paths import locate
from gitbench.ledger.predicted_probes import seal_digests
from gitbench.notes import Notes, Notify, sealed_errors
from gitbench.persona.load import Persona, PersonaSource, load_persona
from gitbench.persona.probes import Dimensions, digests_by_dimension, parse_dimensions
from gitbench.run.setup import substrate_name


def predict(
    persona: StrPath | PersonaSource,
    *,
    substrate: str,
    mfs: float,
    aa: float | None = None,
    dr: float | None = None,
    dmr: float | None = None,
    within: float = 0.1,
    probes: Dimensions = None,
    persona_probes: ProbeSource | None = None,
    repo: Repo = ".",
    key: StrPath | None = None,
    notify: Notify | None = None,
) -> View:
    """Sign what this persona will score on `substrate`, over `probes` or else every dimension."""
    ledger, notes = Ledger.open(repo), Notes(notify)
    loaded = load_persona(ledger, PersonaSource.of(persona), with_text=False)
    chosen = parse_dimensions(probes)
    dimensions = chosen or list(DIMENSION_NAMES)
    with sealed_errors(True):
        sets = _probe_sets(ledger, loaded, persona_probes, dimensions)
    own = sets[0] if sets and persona_probes is None else None
    record = from_user(
        Prediction,
        persona_id=loaded.id,
        substrate=substrate_name(substrate),
        mfs=mfs,
        aa=aa,
        dr=dr,
        dmr=dmr,
        within=within,
        weights=verdict.normalise_weights(loaded.weights, DIMENSION_NAMES),
        dimensions=dimensions,
        probe_counts=dict(Counter(probe.dimension for probe in own)) if own else None,
    )
    if all(value is None or within >= max(value, 1 - value) for value in (mfs, aa, dr, dmr)):
        raise UsageError("No score could falsify that prediction. Give a smaller --within.")
    for name in DIMENSION_NAMES:
        if getattr(record, name) is not None and name not in dimensions:
            raise UsageError(f"--{name} is about a dimension that --probes leaves out. Drop one.")
    verdict.normalise_weights(loaded.weights, dimensions)  # Refuses dimensions with no weight.
    if chosen is None and loaded.weights["dr"]:
        notes(
            "This predicts the whole score, so only a run with --probes all tests it. "
            "To predict a run without drift, give --probes aa,dmr."
        )
    signer = signer_for(ledger, key, notes)
    ledger.start(signer)
    if digests := {digest for each in sets for digest in digests_by_dimension(each)}:
        record = record.model_copy(update={"probes_seal": seal_digests(ledger, signer, digests)})
    else:
        notes(
            "The persona has no probes of its own, so a run can falsify this prediction but not "
            "confirm it. Name them with --persona-probes."
        )
    view = view_of(ledger, *ledger.append(signer, record), notes=notes)
    stamp_if_configured(ledger, signer, notes)
    return view


def _probe_sets(
    ledger: Ledger, persona: Persona, source: ProbeSource | None, dimensions: list[Dimension]
) -> list[ProbeSet]:
    """As a run would ask them, without a judge and with one. Empty if there are none to name."""
    asked = list(DIMENSION_NAMES)
    if isinstance(source, str | os.PathLike):
        source = locate(ledger.store, source)
    elif source is not None:
        source = list(source)  # It is read twice.
    elif not persona.has_probes:
        if dimensions != ["dr"]:
            return []
        asked = dimensions
    return [persona.probes(source, asked, strict=False, judged=judged) for judged in (False, True)]
