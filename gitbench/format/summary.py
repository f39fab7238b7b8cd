"""A record in a few words, for commit messages and listings."""

from gitbench.format.codec import Record
from gitbench.format.figures import Effect, Fidelity, Plan
from gitbench.format.headline import Headline
from gitbench.format.measurements import Sealed
from gitbench.format.newer import NewerRecord
from gitbench.format.statements import (
    Appointment,
    Close,
    Genesis,
    Grant,
    Prediction,
    Removal,
    Reveal,
    Stamp,
)
from gitbench.text import count, one_line

SHORT = 10


def figure(value: float | None, form: str = ".3f") -> str:
    return "n/a" if value is None else format(value, form)


def interval(effect: Effect) -> str:
    return f"{effect.mean:+.3f} ({effect.low:+.3f} to {effect.high:+.3f})"


def plan_words(plan: Plan) -> str:
    words = ["no margin" if plan.margin is None else f"margin {plan.margin:g}"]
    words.append(f"alpha {plan.alpha:g}")
    words += [f"margin {x:g} for {one_line(tag, 60)}" for tag, x in plan.tag_margins.items()]
    if plan.max_cost is not None:
        words.append(f"cost at most {plan.max_cost:g} times")
    if plan.repeats > 1:
        words.append(f"{plan.repeats} repeats")
    if plan.sequential:
        words.append("sequential")
    return ", ".join(words)


def mfs_words(fidelity: Fidelity) -> str:
    partial = f" (partial: {'+'.join(fidelity.weights)})" if fidelity.partial else ""
    return f"MFS {figure(fidelity.mfs, '.2f')}{partial}"


def summarise(record: Record, names: dict[str, str] | None = None) -> str:
    """One inert line. `names` gives labels for the commits that the record refers to."""

    def name(commit: str | None) -> str:
        return (names or {}).get(commit or "") or (commit or "")[:SHORT]

    match record:
        case NewerRecord():
            standing = record.public or record
            words = f"Upgrade gitbench to read this {standing.kind}"
            words += f" ({standing.label})" if standing.label else ""
            words += f" against {name(standing.against)}" if standing.against else ""
            words += f": {record.reason}"
        case Genesis():
            words = f"Start a ledger with {count(len(record.owners), 'owner')}"
        case Appointment():
            words = f"Add owner {record.name or 'key ...' + record.key[-12:]}"
        case Grant():
            words = f"Admit writer {record.name or 'key ...' + record.key[-12:]}"
        case Removal():
            words = f"Remove key ...{record.key[-12:]}"
        case Close() | Reveal():
            words = f"{record.kind.capitalize()} {name(record.of)}"
        case Stamp():
            words = f"Timestamp {name(record.of)} at {record.authority}"
        case Prediction():
            words = (
                f"Predict {record.persona_id} on {record.substrate}: "
                f"MFS {record.mfs:g} within {record.within:g}"
            )
        case _:
            headline = record.headline()
            words = _measurement(headline, name(headline.against))
            if isinstance(record, Sealed):
                words += " [sealed]"
    return one_line(words, 400)


def _measurement(headline: Headline, against: str) -> str:
    if headline.kind == "refusal":
        return f"Refuse attempt {headline.attempt} against {against}: the probes changed"
    if headline.effect:
        words = (
            f"Compare {headline.substrate} against {against}, attempt {headline.attempt}: "
            f"{headline.verdict}, {interval(headline.effect)}"
        )
    elif headline.fidelity:
        words = f"Benchmark {headline.persona_id} on {headline.substrate}"
        words += f" as {headline.label}" if headline.label else ""
        words += f": {mfs_words(headline.fidelity)}"
    else:
        words = (
            f"Register {headline.label} on {headline.substrate}: "
            f"mean {figure(headline.mean)} over {count(headline.n or 0, 'probe')}"
        )
    words += f", {headline.n_errors} unanswered" if headline.n_errors else ""
    return words + (f", {headline.n_truncated} cut off" if headline.n_truncated else "")
