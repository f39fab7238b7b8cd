"""What a verified ledger claims: each verdict, with all that is needed to weigh it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import Literal

from gitbench.api.signers import SignerInfo
from gitbench.format.codec import Record, headline_of
from gitbench.format.figures import Effect
from gitbench.format.headline import ATTEMPTS, Headline
from gitbench.format.measurements import Comparison, Measured
from gitbench.format.model import Model
from gitbench.format.origin import Origin
from gitbench.format.settings import Change, changed_settings
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.persona.predictions import Tested, tested_by
from gitbench.verdict.sentence import unproven_fall


class Side(Model):
    """The model in one run, by its signer's word."""

    substrate: str | None
    """What the signer calls it."""
    model: str | None
    """The model, command or function that was asked. Null while sealed."""
    served_model: str | None
    """What the server called it."""
    origin: Origin | None
    """Of its recorded replies, if any."""
    served_models: dict[str, int]
    """The replies under each name that it gave."""


class Registered(Model):
    """A baseline, and how every attempt against it came out."""

    commit: str
    label: str | None
    closed: bool
    outcomes: dict[str, int]


class Claim(Side):
    """One comparison or refusal. All its text is untrusted."""

    commit: str
    verdict: str
    """As signed; or `refused`; or `unread`, where a newer gitbench wrote it."""
    effect: Effect | None
    n: int | None
    n_errors: int
    """Probes that went unanswered."""
    n_truncated: int
    cautions: list[str]
    """Of a pass: each tag that fell far, on too few probes to fail it."""
    margin: float | None
    tag_margins: dict[str, float]
    max_cost: float | None
    alpha: float | None
    """As registered. Candidates share it."""
    candidates: int
    changed: dict[str, Change | None]
    """Settings that differ from the registration's. Their values are null while sealed."""
    attempt: int
    attempts: int
    against: Registered
    before: Side
    registered_at: str
    same_on_both_sides: Literal["file", "replies"] | None
    """Where every recorded reply is the baseline's, so a run may have been compared with itself."""
    predates_registration: bool
    """Its recorded replies are dated before the rule that judges them."""
    earlier: list[Registered]
    """Earlier baselines that share most of the registration's probes."""
    signer: str
    signer_name: str | None
    """As an owner gave it; else the name on the key's newest commit."""
    self_named: bool
    sealed: bool
    recomputed: bool
    """Its figures were worked out again, and were not taken on trust."""
    predictions: list[Tested]
    """Those that it tested, if it measured a persona."""
    unconfirmed: bool
    """Today's scorers do not support this pass, whether or not its registration is closed."""
    late: bool
    """It, or its registration, is a late record."""


def claims_of(
    ledger: Ledger,
    keys: Sequence[SignerInfo],
    unconfirmed: Collection[str],
    on_trust: Collection[str],
) -> list[Claim]:
    """Newest first. Nothing that is still sealed is in them, even where this clone could tell."""
    index, signers, on_trust = ledger.index, {info.key: info for info in keys}, set(on_trust)
    attempts = index.of_kind(*ATTEMPTS)
    read = cache(lambda commit: _published(ledger, index[commit]))
    signed_at = cache(lambda commit: ledger.record(index[commit]).timestamp)
    outcomes: dict[str | None, Counter[str]] = defaultdict(Counter)
    for entry in attempts:
        outcomes[entry.target][_outcome(read(entry.commit)[0])] += 1

    def registered(commit: str) -> Registered:
        label, closed = index[commit].label, ledger.is_closed(index[commit])
        return Registered(commit=commit, label=label, closed=closed, outcomes={**outcomes[commit]})

    def claim(entry: Entry) -> Claim:
        baseline, signer = index[entry.target or ""], signers[entry.signer]
        headline, side, changed, cautions = read(entry.commit)
        first, before, _, _ = read(baseline.commit)
        plan, origin = first.plan if first else None, side.origin
        return Claim(
            **dict(side),
            commit=entry.commit,
            verdict=_outcome(headline),
            effect=headline.effect if headline else None,
            n=headline.n if headline else None,
            n_errors=(headline and headline.n_errors) or 0,
            n_truncated=(headline and headline.n_truncated) or 0,
            cautions=cautions,
            margin=plan.margin if plan else None,
            tag_margins=plan.tag_margins if plan else {},
            max_cost=plan.max_cost if plan else None,
            alpha=plan.alpha if plan else None,
            candidates=headline.candidates if headline else 1,
            changed=changed,
            attempt=ledger.attempt_number(entry),
            attempts=ledger.attempts(baseline),
            against=registered(baseline.commit),
            before=before,
            registered_at=signed_at(baseline.commit),
            same_on_both_sides=origin.same_as(before.origin) if origin else None,
            predates_registration=bool(origin and origin.predates(signed_at(baseline.commit))),
            earlier=list(map(registered, first.earlier if first else ())),
            signer=signer.fingerprint,
            signer_name=signer.name or signer.author,
            self_named=signer.name is None and signer.author is not None,
            sealed=ledger.is_secret(entry),
            recomputed=headline is not None and entry.commit not in on_trust,
            predictions=tested_by(ledger, entry, headline) if headline else [],
            unconfirmed=entry.commit in unconfirmed,
            late=ledger.is_late(entry) or ledger.is_late(baseline),
        )

    return list(map(claim, reversed(attempts)))


def _outcome(headline: Headline | None) -> str:
    return "unread" if headline is None else headline.verdict or "refused"


def _published(
    ledger: Ledger, entry: Entry
) -> tuple[Headline | None, Side, dict[str, Change | None], list[str]]:
    record: Record | None = None
    if entry.commit not in ledger.checker.newer:
        record = ledger.record(entry) if ledger.is_secret(entry) else ledger.whole(entry).record
    headline = headline_of(record) if record else None
    side = Side(
        substrate=headline.substrate if headline else None,
        model=record.runner.name if isinstance(record, Measured) else None,
        served_model=record.served_model if isinstance(record, Measured) else None,
        served_models=record.served_models if isinstance(record, Measured) else {},
        origin=headline.origin if headline else None,
    )
    changed: dict[str, Change | None] = dict.fromkeys(headline.changed if headline else ())
    if isinstance(record, Comparison):
        baseline = ledger.whole(ledger.index[record.against]).record
        assert isinstance(baseline, Measured)
        changed |= changed_settings(baseline.runner, record.runner)  # Format 1 does not store them.
    return headline, side, changed, unproven_fall(record) if isinstance(record, Comparison) else []
