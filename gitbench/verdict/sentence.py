"""A verdict in words, for someone who must act on it."""

from collections.abc import Mapping, Sequence

from gitbench.format.figures import Effect, Findings, Gate, GateKind, Plan, Verdict
from gitbench.verdict.decide import PASSES, decide, deciding_gate
from gitbench.verdict.wording import confidence, count, effect_sentence, listed, points, quoted

USUAL_ALPHA = 0.05
_STRIKING = 0.3
_HAVE_A_REMEDY = frozenset({"floor", "judge", "reading"})
_OUTCOMES = {"regressed": "fails", "inconclusive": "is undecided"}
_KINDS: dict[GateKind, str] = {
    "floor": "The floor gate",
    "judge": "The judge's gate",
    "reading": "The reading gate",
    "must_pass": "The must-pass gate",
    "dimension": "A dimension's gate",
    "cost": "The cost gate",
    "tag": "A tag's gate",
}


def findings_sentence(found: Findings, plan: Plan) -> str:
    """`verdict_sentence`, with all that a comparison's evidence adds to its headline."""
    sentence = verdict_sentence(
        found.verdict,
        found.effect,
        plan,
        found.n_run,
        found.n_unanswered,
        n_answered=found.aggregate_delta.n,
        gates=found.gates,
        n_groups=found.n_groups,
        unchecked_tags=found.unchecked_tags,
        n_unchecked_tags=found.n_unchecked_tags,
    )
    return " ".join([sentence, *unproven_fall(found)])


def unproven_fall(found: Findings) -> list[str]:
    """A tag can collapse on too few probes to fail its gate, and a reader should still hear."""
    fallen = [tag for tag in found.tags if tag.effect.mean <= -max(_STRIKING, 2 * tag.margin)]
    if found.verdict not in PASSES or not fallen:
        return []
    tag = min(fallen, key=lambda each: each.effect.mean)
    return [
        f"The tag {quoted(tag.name)} fell by {points(tag.effect.mean)} on {count(tag.n, 'probe')}, "
        "too few to fail the whole on. Read its flips before you rely on this pass."
    ]


def verdict_sentence(
    verdict: Verdict,
    effect: Effect,
    plan: Plan,
    n_run: int,
    n_unanswered: int,
    *,
    n_answered: int | None = None,
    gates: Sequence[Gate] = (),
    unmet_gates: Mapping[GateKind, Verdict] | None = None,
    n_groups: int | None = None,
    unchecked_tags: Sequence[str] = (),
    n_unchecked_tags: int | None = None,
) -> str:
    """What was seen, what decided the verdict, and what to do about it."""
    margin = plan.margin or 0.0
    of_mean = decide((effect.low, effect.high), margin)
    n = gates[0].n or 0 if gates else n_run
    if not n_unanswered:
        n_answered = n
    elif n != n_run:  # The unanswered ones may be among those asked only for another gate.
        n_answered = None
    sentences = [effect_sentence("The mean score", effect, margin, n, n_answered, plan.alpha)]
    if gates:
        sentences += _other_gates(gates)
        sentences += [g.reason for g in gates if g.name == "reading" and g.reason not in sentences]
    elif kinds := unmet_kinds(unmet_gates or {}):
        sentences += kinds
    elif verdict != of_mean:
        sentences.append(f"Another gate {_OUTCOMES.get(verdict, 'decides it')}.")
    if n_groups:
        sentences.append(f"The probes form {count(n_groups, 'independent group')}.")

    missing = f"{count(n_unanswered, 'probe')} went unanswered"
    if n_unanswered and verdict == "inconclusive":
        sentences.append(f"{missing}, and this allows for any score there. Get the answers.")
    elif n_unanswered:
        sentences.append(f"{missing}, and the verdict stands whatever the missing scores are.")
    elif verdict == of_mean == "inconclusive" and _HAVE_A_REMEDY.isdisjoint(g.name for g in gates):
        more = "more probes that differ from each other" if n_groups else "more probes"
        sentences.append(f"To settle it, register {more}{'' if margin else ', or a margin'}.")

    if verdict == "held" and plan.sequential and effect.mean > 0:
        sentences.append("It may even be better: a sequential run stops once the margin is met.")
    if unchecked_tags and verdict in PASSES:
        total = n_unchecked_tags or len(unchecked_tags)
        names = listed(unchecked_tags, total, most=20)
        sentences.append(f"The early stop left {count(total, 'tag')} unchecked: {names}.")
    if plan.alpha > USUAL_ALPHA:
        sentences.append(
            f"The plan's alpha is {plan.alpha:g}, so this is weaker evidence than the usual "
            f"{confidence(USUAL_ALPHA)}."
        )
    return " ".join(sentences)


def unmet_kinds(unmet: Mapping[GateKind, Verdict]) -> list[str]:
    """What a seal says of the gates besides the mean's, failures first."""
    return [
        f"{subject} {words}."
        for outcome, words in _OUTCOMES.items()
        for kind, subject in _KINDS.items()
        if unmet.get(kind) == outcome
    ]


def _other_gates(gates: Sequence[Gate]) -> list[str]:
    """The gates besides the mean's that have the verdict's outcome, if it is no pass."""
    worst = deciding_gate(gates)
    others = [gate for gate in gates[1:] if gate.verdict == worst.verdict]
    if worst.verdict in PASSES or not others:
        return []
    first, rest = others[0], [gate.name for gate in others[1:]]
    name, outcome = listed([first.name]), _OUTCOMES[worst.verdict]
    if worst is first:
        sentences = [f"But the gate {name} {outcome}.", first.reason]
    else:
        sentences = [f"The gate {name} {outcome} too.", first.reason]
    if rest:
        state = "failing" if worst.verdict == "regressed" else "undecided"
        sentences.append(f"Also {state}: {listed(rest)}.")
    return sentences
