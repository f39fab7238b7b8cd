"""A ledger's claims in a bounded number of lines. Whatever is left out is still counted."""

from collections import Counter
from collections.abc import Mapping, Sequence

from gitbench import jsonio
from gitbench.api.claims import Claim, Registered, Side
from gitbench.format.settings import Change
from gitbench.format.summary import SHORT
from gitbench.reports.benchmark_claims import falsifications
from gitbench.reports.origins import origin_marks
from gitbench.reports.outcomes import heading
from gitbench.reports.points import confidence_words, effect_words, margin_words
from gitbench.reports.signers import signer_name
from gitbench.text import count, listed, one_line
from gitbench.verdict.decide import PASSES

_NEWEST = 10
_FAILURES = 10


def claim_lines(claims: Sequence[Claim]) -> list[str]:
    """The newest, then the newest failures among the rest, so that passes cannot bury them."""
    older = claims[_NEWEST:]
    failures = [claim for claim in older if not _is_a_pass(claim)]
    failures.sort(key=lambda claim: claim.verdict != "regressed")
    picked = {claim.commit for claim in failures[:_FAILURES]}
    shown = [*claims[:_NEWEST], *(claim for claim in older if claim.commit in picked)]
    lines = list(map(_words, shown))
    if rest := Counter(claim.verdict for claim in older if claim.commit not in picked):
        lines.append(f"{rest.total():,} more, listed by --json: {_tally(rest)}.")
    return lines


def _is_a_pass(claim: Claim) -> bool:
    return claim.verdict in PASSES and not (claim.unconfirmed or falsifications(claim.predictions))


def _tally(outcomes: Mapping[str, int]) -> str:
    return ", ".join(f"{n:,} {outcome}" for outcome, n in sorted(outcomes.items()))


def _name(baseline: Registered) -> str:
    return one_line(baseline.label or baseline.commit[:SHORT], 60)


def _model(side: Side) -> str:
    others = []
    if side.model and side.model != side.substrate:
        others.append(f"asked as {one_line(side.model, 80)}")
    if len(side.served_models) > 1:
        mix = [f"{one_line(name, 60)} x{n:,}" for name, n in side.served_models.items()]
        others.append(f"served as {listed(mix, 3)}")
    elif side.served_model:
        others.append(f"served as {one_line(side.served_model, 80)}")
    name = one_line(side.substrate or "an unread model", 80)
    return f"{name} ({', '.join(others)})" if others else name


def _setting(name: str, change: Change | None) -> str:
    if change is None:
        return one_line(name, 40)
    before, after = ("unset" if v is None else one_line(jsonio.dumps(v), 30) for _, v in change)
    return f"{one_line(name, 40)} {before} -> {after}"


def _plan(claim: Claim) -> str:
    words = ["no margin" if claim.margin is None else f"margin {margin_words(claim.margin)}"]
    words.append(confidence_words(claim.alpha or 0))
    if claim.candidates > 1:
        words[-1] += f" shared by {claim.candidates} candidates"
    if claim.tag_margins:
        words.append(count(len(claim.tag_margins), "tag margin"))
    if claim.max_cost:
        words.append(f"cost at most {claim.max_cost:g} times")
    return ", ".join(words)


def _words(claim: Claim) -> str:
    start, against = f"{claim.commit[:SHORT]} {heading(claim.verdict)}:", _name(claim.against)
    if claim.effect:
        words = [
            f"{start} {_model(claim)} against {against}, on {_model(claim.before)}.",
            f"Change {effect_words(claim.effect)} over {count(claim.n or 0, 'probe')};",
            f"{_plan(claim)}.",
        ]
    elif claim.verdict == "refused":
        words = [f"{start} the probes of {against} had changed."]
    else:
        words = [f"{start} a newer gitbench compared against {against}."]
    if claim.n_errors:
        words.append(f"{count(claim.n_errors, 'probe')} went unanswered.")
    if claim.n_truncated:
        words.append(f"A token limit cut off {count(claim.n_truncated, 'reply', 'replies')}.")
    words += [one_line(caution, 300) for caution in claim.cautions]
    words += falsifications(claim.predictions)
    if claim.changed:
        changes = [_setting(name, change) for name, change in claim.changed.items()]
        more = f"; and {len(changes) - 6:,} more" if len(changes) > 6 else ""
        words.append(f"Changed: {'; '.join(changes[:6])}{more}.")
    if claim.effect:
        marks = origin_marks(claim.origin, claim.before.origin, claim.registered_at, None)
        words += [f"{mark[0].upper()}{mark[1:]}." for mark in marks]
    others = f" ({_tally(claim.against.outcomes)})" if claim.attempts > 1 else ""
    words.append(f"Attempt {claim.attempt:,} of {claim.attempts:,}{others}.")
    if claim.against.closed:
        words.append("That registration is closed.")
    if claim.earlier:
        outcomes = sum((Counter(each.outcomes) for each in claim.earlier), Counter[str]())
        names = listed(list(map(_name, claim.earlier)), 3)
        tried = _tally(outcomes) or "never compared"
        words.append(f"Most of its probes were registered before, as {names} ({tried}).")
    name = signer_name(None if claim.self_named else claim.signer_name, claim.signer_name)
    words.append(f"Signed by {name or claim.signer}.")
    if claim.effect and not claim.recomputed:
        words.append("Sealed, so taken on trust.")
    if claim.unconfirmed:
        words.append("Today's scorers do not support this pass.")
    if claim.late:
        words.append("It rests on a late record.")
    return " ".join(words)
