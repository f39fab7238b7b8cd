"""Whether a run bore out the predictions made before it. Derived on reading, never stored."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from pydantic import Field

from gitbench.format.differences import TOLERANCE, differences
from gitbench.format.figures import DIMENSION_NAMES, Dimension
from gitbench.format.headline import Headline
from gitbench.format.model import Model
from gitbench.format.probe import ProbeSet
from gitbench.format.statements import Prediction
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.predicted_probes import sealed_digests
from gitbench.persona.probes import digests_by_dimension
from gitbench.persona.runs import Run, run_at, runs_of
from gitbench.text import count

Outcome = Literal["held", "falsified", "untested"]
_FIGURES = ("mfs", *DIMENSION_NAMES)
_HOST = "host"
"""An MCP host's default substrate. A seal has the host's model in its place."""


class Tested(Model):
    """A prediction beside a later run."""

    commit: str
    prediction: Prediction
    outcome: Outcome
    missed: list[str] = Field(description="The figures that falsified it, such as `aa`.")
    reason: str


class Made(NamedTuple):
    entry: Entry
    prediction: Prediction


class _Predictions:
    """One persona's, oldest first."""

    def __init__(self, ledger: Ledger, persona_id: str) -> None:
        entries = [e for e in ledger.index.about(persona_id, "prediction") if not ledger.is_late(e)]
        records = ((entry, ledger.record(entry)) for entry in entries)
        self.made = [Made(e, record) for e, record in records if isinstance(record, Prediction)]
        self.runs: list[Run] | None = None
        self.first_tests: dict[str, list[Entry]] = {}
        """For a prediction, the run that settled it: one on each branch that did."""


_memos: WeakKeyDictionary[Ledger, dict[tuple[str | None, str], _Predictions]] = WeakKeyDictionary()


def _predictions(ledger: Ledger, persona_id: str) -> _Predictions:
    known, key = _memos.setdefault(ledger, {}), (ledger.index.head, persona_id)
    if key not in known:
        known[key] = _Predictions(ledger, persona_id)
    return known[key]


def predictions_about(ledger: Ledger, persona_id: str) -> list[Made]:
    """Oldest first."""
    return _predictions(ledger, persona_id).made


def on_predicted_probes(ledger: Ledger, persona_id: str, probes: ProbeSet) -> dict[str, bool]:
    """For each prediction whose evidence this clone has, whether it is about these probes."""
    predicted = {
        entry.commit: digests
        for entry, prediction in predictions_about(ledger, persona_id)
        if prediction.probes_seal and (digests := sealed_digests(ledger, prediction.probes_seal))
    }
    asked = digests_by_dimension(probes) if predicted else set()
    return {commit: asked.issubset(digests) for commit, digests in predicted.items()}


def tested_by(ledger: Ledger, entry: Entry, headline: Headline) -> list[Tested]:
    """The predictions that this record tests, if it measured a persona."""
    if headline.persona_id is None or not predictions_about(ledger, headline.persona_id):
        return []
    run = run_at(ledger, entry)
    return tested_in(ledger, run) if run else []


def tested_in(ledger: Ledger, run: Run) -> list[Tested]:
    """Those for its substrate that are still open. A benchmark also tests the latest again.

    A comparison does not, or one wrong prediction would fail every later CI job.
    """
    about = [made for made in predictions_about(ledger, run.persona_id) if _applies(made, run)]
    again = about[-1] if about and run.entry.kind == "benchmark" else None
    return [_test(made, run) for made in about if made is again or _is_open(ledger, made, run)]


def _applies(made: Made, run: Run) -> bool:
    prediction = made.prediction
    if prediction.format == 1:  # It was about the benchmarks that have its substrate.
        fits = run.entry.kind == "benchmark" and prediction.substrate == run.substrate
    else:
        fits = prediction.substrate in (run.substrate, run.host_model)
        fits = fits or (run.unnamed_host and prediction.substrate == _HOST)
    return fits and run.entry.follows(made.entry)


def _is_open(ledger: Ledger, made: Made, at: Run) -> bool:
    known = _predictions(ledger, at.persona_id)
    if known.runs is None:
        known.runs = runs_of(ledger, at.persona_id)
    if made.entry.commit not in known.first_tests:
        known.first_tests[made.entry.commit] = _first_tests(made, known.runs)
    settled = known.first_tests[made.entry.commit]
    return not any(other.commit != at.entry.commit and at.entry.follows(other) for other in settled)


def _first_tests(made: Made, runs: Sequence[Run]) -> list[Entry]:
    found: list[Entry] = []
    for run in runs:
        is_first = _applies(made, run) and not any(map(run.entry.follows, found))
        if is_first and _test(made, run).outcome != "untested":
            found.append(run.entry)
    return found


def _test(made: Made, run: Run) -> Tested:
    prediction = made.prediction
    pairs = {name: (getattr(prediction, name), getattr(run.fidelity, name)) for name in _FIGURES}
    pairs = {name: pair for name, pair in pairs.items() if None not in pair}
    missed = [name for name, (p, m) in pairs.items() if abs(p - m) > prediction.within + TOLERANCE]

    def words(names: Sequence[str]) -> str:
        each = [
            f"{n.upper()} predicted {pairs[n][0]:.2f}, measured {pairs[n][1]:.2f}" for n in names
        ]
        return f"{'; '.join(each)} (allowed: {prediction.within:g})"

    outcome: Outcome
    if why := _why_untested(made, run):
        outcome, reason = "untested", why
        if so_far := [name for name in missed if name != "mfs"]:
            reason += f". So far, {words(so_far)}"
    elif missed:
        outcome, reason = "falsified", words(missed)
    elif why := _why_unconfirmed(made, run):
        outcome, reason = "untested", why
    else:
        outcome, reason = "held", words(list(pairs))
    return Tested(
        commit=made.entry.commit,
        prediction=prediction,
        outcome=outcome,
        missed=missed if outcome == "falsified" else [],
        reason=reason,
    )


def _why_unconfirmed(made: Made, run: Run) -> str | None:
    """Such a run can still falsify it."""
    if run.recorded:
        return "the replies were recorded, so they may have been known"
    if made.prediction.format == 1 or made.entry.commit in run.on_predicted_probes:
        return None
    if made.prediction.probes_seal is None:
        return "it names no probes, so easy ones may have been chosen"
    return (
        "the run's clone could not tell whether its probes are those predicted. "
        "`gitbench pull --sealed REMOTE` fetches the evidence"
    )


def _why_untested(made: Made, run: Run) -> str | None:
    prediction = made.prediction
    if run.unanswered:
        return "some probes went unanswered"
    ran = run.fidelity.weights
    needed = set(prediction.dimensions or ran)  # In format 1, naming none lets any run test it.
    differing = needed ^ ran.keys()
    if prediction.format > 1:  # A dimension with no weight is no part of the score.
        differing = {name for name in differing if prediction.weights.get(name)}
    stated = {name for name in DIMENSION_NAMES if getattr(prediction, name) is not None}
    if differing or stated - ran.keys():
        return f"it is about {_joined(needed | stated)}, and the run had {_joined(set(ran))}"
    same_probes = run.on_predicted_probes.get(made.entry.commit)
    if not same_probes and (counts := prediction.probe_counts):
        if run.other_probes:
            return "it is about the persona's own probes, and the run had others"
        if (own := sum(counts.get(name, 0) for name in ran)) != run.n_probes:
            return f"the persona then had {count(own, 'probe')}, and the run had {run.n_probes:,}"
    if same_probes is False:
        return "the run's probes are not those that it was made about"
    total = sum(prediction.weights.get(name, 0) for name in ran) or 1
    weights = {name: prediction.weights.get(name, 0) / total for name in ran}
    return "it was made under other weights" if any(differences(weights, ran, "")) else None


def _joined(dimensions: set[Dimension]) -> str:
    return "+".join(name for name in DIMENSION_NAMES if name in dimensions)
