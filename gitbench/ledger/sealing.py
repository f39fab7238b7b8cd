"""What is sealed, and what may be revealed. No other module decides either."""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from gitbench.credentials import find_credentials, looks_like_a_key
from gitbench.errors import UsageError
from gitbench.format.codec import headline_of
from gitbench.format.evidence import Evidence
from gitbench.format.headline import BASELINES, SealReason
from gitbench.format.measurements import Comparison
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result, Score
from gitbench.ledger import constitutions, exposure
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealed_probes import SealedProbes, lines_of
from gitbench.ledger.unpushed import pushed_test
from gitbench.notes import Notify, sealed_if
from gitbench.passwords import holds
from gitbench.scorers.terminal_output import on_screen
from gitbench.text import count, listed, one_line

Reasons = tuple[SealReason, ...]
"""Why a record is sealed. With none, it is open."""


def of_baseline(
    ledger: Ledger,
    probes: ProbeSet,
    options: Mapping[str, Any],
    secrets: Collection[str],
    notify: Notify,
    *,
    persona: bool = False,
) -> Reasons:
    """Why a new registration or benchmark is sealed, as far as that is known before it runs."""
    public = bool(options.get("public"))
    if public and options.get("sealed"):
        raise UsageError("--sealed and --public contradict each other. Give one.")
    asked = options.get("sealed") or (persona and not public)
    found: dict[SealReason, str] = {}
    if not public:
        if marked := sum(is_private(probe.model_extra or {}) for probe in probes):
            found["private"] = (
                f'This is sealed, as it has {count(marked, "probe")} marked "private". '
                "--public would publish them."
            )
        if where := _credential_in_probes(probes, secrets):
            found["probe_credential"] = (
                f"This is sealed, as {where}. If that is made up, --public would publish it."
            )
    if not asked:
        found |= _sealed_elsewhere(ledger, probes, doubt=not public)
        for why in found.values():
            notify(sealed_if(True, why))
    else:
        for warning in exposure.already_open(ledger, probes):
            notify(warning)
    return ("asked", *found) if asked else tuple(found)


def of_attempt(ledger: Ledger, baseline: Entry, probes: ProbeSet, changed: bool) -> Reasons:
    """A refusal names today's `probes` by their ids and digest, which may be secret."""
    if ledger.is_secret(baseline):
        return ("baseline",)
    if not changed:
        return ()
    private = any(is_private(probe.model_extra or {}) for probe in probes)
    return ("private",) if private else tuple(_sealed_elsewhere(ledger, probes, doubt=True))


def is_private(probe: Mapping[str, Any]) -> bool:
    """In doubt it is: a spreadsheet turns `true` into text."""
    return str(probe.get("private")).lower() in ("true", "yes", "1")


def are_secret(ledger: Ledger | None, probes: ProbeSet) -> bool:
    """Whether any of these probes is private, or is sealed as far as this clone can see."""
    if any(is_private(probe.model_extra or {}) for probe in probes):
        return True
    if ledger is None or not ledger.index.sealed():
        return False
    sealed = SealedProbes(ledger, pushed_test(ledger))
    return any(sealed.held_in(lines_of(probes.canonical)))


def _credential_in_probes(probes: ProbeSet, secrets: Collection[str]) -> str | None:
    keys = list(filter(looks_like_a_key, secrets))
    for probe, line in zip(probes, io.BytesIO(probes.canonical), strict=True):
        if kind := next(_credentials(line.decode(), keys), ("", ""))[0]:
            return f"probe {one_line(probe.id, 60)!r} holds {kind}"
    return None


def _sealed_elsewhere(ledger: Ledger, probes: ProbeSet, *, doubt: bool) -> dict[SealReason, str]:
    """With `doubt`, also those that may be, going by seals that this clone cannot open."""
    sealed = SealedProbes(ledger)
    if not sealed.keepers:
        return {}
    ours = lines_of(probes.canonical)
    for keeper, n in sealed.held_in(ours):
        return {
            "sealed_probes": f"{keeper.entry.name} keeps {n:,} of these probes sealed, so this is "
            "sealed too. Reveal that to publish them."
        }
    of_persona = any(probe.dimension for probe in probes)
    if doubt and (unseen := [entry.name for entry in sealed.unseen(ours, of_persona)]):
        return {
            "unseen_seal": f"This is sealed, as it may hold probes of {listed(unseen, 3)}, whose "
            "sealed evidence this clone lacks. Run `gitbench pull --sealed REMOTE` first or, if "
            "these probes are no secret, give --public."
        }
    return {}


def of_replies(
    ledger: Ledger,
    evidence: Evidence,
    suspects: Sequence[Result],
    system: str | None,
    secrets: Collection[str],
    notify: Notify,
    *,
    persona: bool,
) -> Reasons:
    """Why a finished run is sealed for good.

    `suspects` are its results that `may_hold_credential`, and `secrets` are its known ones
    that do not stand in the probes.
    A persona's `system` prompt is its constitution.
    """
    reasons: list[SealReason] = []
    if persona:
        if system and constitutions.is_recited(system, evidence):
            notify("A reply recites the constitution, so this record is sealed for good.")
            reasons.append("constitution")
    elif any(
        constitutions.is_quoted(text, evidence)
        for text in constitutions.still_sealed(ledger, system)
    ):
        notify("A reply quotes a sealed persona's constitution, so this record is sealed for good.")
        reasons.append("constitution")
    if where := _credential_in_results(Evidence(evidence.probes, suspects), secrets):
        why = f"{where}, so this record is sealed for good. If it is real, replace it."
        notify(sealed_if(True, why))
        reasons.append("credential")
    return tuple(reasons)


def may_hold_credential(result: Result, secrets: Collection[str]) -> bool:
    """The slow part of `of_replies`, which a run does as each result arrives."""
    return any(_credentials(_text_of(result), secrets))


def _credential_in_results(evidence: Evidence, secrets: Collection[str]) -> str | None:
    """One that stands in the probes was weighed with them, before the run."""
    in_probes: set[str] = set()
    for result in (*evidence.results, *evidence.control):
        for kind, value in _credentials(_text_of(result), secrets):
            first_line = value.partition("\n")[0]
            if value in secrets or (
                value not in in_probes and first_line.encode() not in evidence.probes.canonical
            ):
                return f"The result of probe {one_line(result.id, 60)!r} holds {kind}"
            in_probes.add(value)
    return None


def _text_of(result: Result) -> str:
    texts = [result.output, *result.earlier, *map(str, result.tool_calls), result.error]
    scores: list[Result | Score] = [result, result.rescored] if result.rescored else [result]
    for score in scores:
        texts += [score.reason, score.extracted, *(check.reason for check in score.checks)]
    text = "\n\n".join(filter(None, texts))
    return f"{text}\n\n{on_screen(text)}" if "\x1b" in text else text


def _credentials(text: str, secrets: Collection[str]) -> Iterator[tuple[str, str]]:
    yield from find_credentials(text)
    yield from (("a secret of this run", secret) for secret in secrets if holds(text, secret))


def is_hidden_pass(ledger: Ledger, entry: Entry) -> bool:
    """Whether a sealed record is a pass against a baseline that was public, and is not closed.

    Anyone could have checked such a pass, so sealing it must not be a quiet way to forge one.
    """
    headline = headline_of(ledger.record(entry))
    if headline is None or headline.verdict not in ("held", "improved"):
        return False
    baseline = ledger.index[entry.target or ""]
    revealed = any(map(entry.follows, ledger.index.about(baseline.commit, "reveal")))
    return (baseline.seal is None or revealed) and not ledger.is_closed(baseline)


def why_never_revealed(ledger: Ledger, entry: Entry) -> str | None:
    """The results are searched again, since an older release may have sealed them."""
    contents = ledger.whole(entry)
    record = contents.record
    persona = record.persona if isinstance(record, Comparison) else record
    if getattr(persona, "constitution_recited", False):
        return "a reply recites the persona's constitution"
    if "constitution" in getattr(record, "sealed_because", ()):
        return "a reply quotes a sealed persona's constitution"
    if "credential" in getattr(record, "sealed_because", ()):
        return "a result holds a credential"
    if entry.kind != "refusal":
        reader = ledger.checker.reader
        if _credential_in_results(reader.evidence(contents, reader.probes(contents))[0], ()):
            return "a result holds a credential"
    return None


def doubts_about_revealing(ledger: Ledger, entries: Sequence[Entry], notify: Notify) -> list[str]:
    """What the user must know, and accept, before these records are revealed together."""
    doubts, sealed = [], SealedProbes(ledger)
    for entry in entries:
        contents = ledger.whole(entry)
        reasons = set(getattr(contents.record, "sealed_because", ()))
        if entry.kind == "refusal" and reasons - {"baseline"}:
            doubts.append(f"{entry.name} names probes that may be secret.")
        if entry.kind not in BASELINES:
            continue
        if where := _credential_in_probes(ledger.checker.reader.probes(contents), ()):
            doubts.append(f"In {entry.name}, {where}.")
        elif "probe_credential" in reasons:
            doubts.append(f"A probe of {entry.name} holds a secret of its run.")
        for keeper, n in sealed.held_in(sealed.lines(entry)):
            if keeper.entry.commit != entry.commit:
                shared = f"{keeper.entry.name} keeps {n:,} of the same probes sealed."
                if set(keeper.reasons) <= {"sealed_probes", "unseen_seal", "credential"}:
                    notify(f"{shared} Its own evidence stays sealed.")
                else:
                    doubts.append(shared)
        if unseen := [keeper.entry.name for keeper in sealed.keepers if keeper.record is None]:
            lacking = f"This clone cannot see whether {listed(unseen, 3)} sealed the same probes."
            if "unseen_seal" in reasons:
                doubts.append(lacking)
            else:
                notify(lacking)
    return doubts
