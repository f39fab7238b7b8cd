"""Whether a benchmark bore out the predictions made before it. Derived on reading, never stored."""

from pydantic import Field

from gitbench.format.codec import headline_of
from gitbench.format.differences import TOLERANCE, differences
from gitbench.format.headline import Headline
from gitbench.format.model import Model
from gitbench.format.statements import Prediction
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger


class Tested(Model):
    """A prediction beside a later benchmark."""

    commit: str
    prediction: Prediction
    outcome: str = Field(description="`held`, `falsified`, or `untested`.")
    reason: str


def predictions_about(ledger: Ledger, persona_id: str) -> list[tuple[Entry, Prediction]]:
    """Oldest first."""
    entries = [e for e in ledger.index.about(persona_id, "prediction") if not ledger.is_late(e)]
    return [(e, record) for e in entries if isinstance(record := ledger.record(e), Prediction)]


def judge_prediction(commit: str, prediction: Prediction, headline: Headline) -> Tested:
    def tested(outcome: str, reason: str) -> Tested:
        return Tested(commit=commit, prediction=prediction, outcome=outcome, reason=reason)

    measured = headline.fidelity
    if measured is None or headline.n_errors:
        return tested("untested", "some probes went unanswered")
    stated = [name for name in ("mfs", "aa", "dr", "dmr") if getattr(prediction, name) is not None]
    pinned = prediction.dimensions and set(prediction.dimensions) != set(measured.weights)
    if pinned or any(getattr(measured, name) is None for name in stated):
        return tested("untested", "it is about other dimensions than were run")
    total = sum(prediction.weights.get(name, 0) for name in measured.weights) or 1
    weights = {name: prediction.weights.get(name, 0) / total for name in measured.weights}
    if any(differences(weights, measured.weights, "weights")):
        return tested("untested", "it was made under other weights")
    pairs = {name: (getattr(prediction, name), getattr(measured, name)) for name in stated}
    missed = [n for n, (p, m) in pairs.items() if abs(p - m) > prediction.within + TOLERANCE]
    words = [
        f"{name.upper()} predicted {pairs[name][0]:.2f}, measured {pairs[name][1]:.2f}"
        for name in missed or stated
    ]
    return tested(
        "falsified" if missed else "held", f"{'; '.join(words)} (allowed: {prediction.within:g})"
    )


def tested_by(ledger: Ledger, entry: Entry, headline: Headline) -> list[Tested]:
    """The latest prediction for this substrate, and older ones that no benchmark has tested yet."""
    if headline.kind != "benchmark" or headline.persona_id is None:
        return []
    made = [
        (at, prediction)
        for at, prediction in predictions_about(ledger, headline.persona_id)
        if entry.follows(at) and prediction.substrate == headline.substrate
    ]
    if len(made) > 1:
        for other in ledger.index.about(headline.persona_id, "benchmark"):
            earlier = other != entry and entry.follows(other) and _headline(ledger, other)
            if earlier and earlier.substrate == headline.substrate:
                made[:-1] = [
                    (at, prediction)
                    for at, prediction in made[:-1]
                    if not other.follows(at)
                    or judge_prediction(at.commit, prediction, earlier).outcome == "untested"
                ]
    return [judge_prediction(at.commit, prediction, headline) for at, prediction in made]


def _headline(ledger: Ledger, entry: Entry) -> Headline | None:
    """From the evidence where this clone has it, as a seal may not name the substrate."""
    contents = ledger.checker.reader.whole(entry)
    return headline_of(contents.record if contents else ledger.record(entry))
