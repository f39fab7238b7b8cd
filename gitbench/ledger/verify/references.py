"""Whether a record fits with its ancestors: keys, labels, what it refers to, its attempt number."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from gitbench.format.codec import Record, headline_of
from gitbench.format.headline import ATTEMPTS, BASELINES, Headline
from gitbench.format.measurements import Registration, Sealed
from gitbench.format.newer import NewerRecord, Standing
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
from gitbench.ledger import authority, sshsig
from gitbench.ledger.contents import Reader
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import NEWER, Entry, Index
from gitbench.verdict import METHODS


class References:
    """Raises Fault for a record that does not fit, unless it can still be counted."""

    def __init__(self, reader: Reader, index: Index, report: Callable[[str, Fault], None]) -> None:
        self.reader, self.index, self.report = reader, index, report
        self._headline = lru_cache(maxsize=64)(self._read_headline)

    def describe(self, entry: Entry, record: Record) -> Entry:
        """The entry with its record's facts, once they fit with its ancestors'."""
        target = None
        match record:
            case NewerRecord():
                standing = record.public or record
                if standing.kind not in (ATTEMPTS if standing.against else BASELINES):
                    return entry._replace(kind=NEWER)
                return self._describe_measurement(entry, record, standing)
            case Genesis():
                self._check_genesis(entry, record)
            case Appointment() | Grant() | Removal():
                self._check_admission(entry, record)
                target = record.key
            case Close() | Reveal() | Stamp():
                self._check_notice(entry, record)
                target = record.of
            case Prediction():
                target = record.persona_id
            case _:
                return self._describe_measurement(entry, record, record.headline())
        return entry._replace(kind=record.kind, target=target)

    def _check_genesis(self, entry: Entry, record: Genesis) -> None:
        if entry.signer not in record.owners:
            raise Fault(3, "the genesis record is not signed by an owner that it names")
        if any(map(sshsig.is_weak, record.owners)):
            raise Fault(3, "an owner's key has small order, so anyone can sign for it")
        self.index.founders = record.owners

    def is_by_owner(self, entry: Entry) -> bool:
        """With no valid genesis, that is the problem to report."""
        return not self.index.founders or authority.is_owner(self.index, entry.signer, entry)

    def _check_admission(self, entry: Entry, record: Appointment | Grant | Removal) -> None:
        if not self.is_by_owner(entry):
            raise Fault(3, f"every {record.kind} must be signed by an owner")
        if authority.is_owner(self.index, record.key, entry):
            if not isinstance(record, Removal) or record.format == 1:
                raise Fault(3, "that key is an owner's")
            if len(authority.owners(self.index, entry)) == 1:
                raise Fault(3, "that key is the last owner's")
        if sshsig.is_weak(record.key):
            raise Fault(3, "the key has small order, so anyone can sign for it")
        if authority.is_removed(self.index, record.key, entry):
            raise Fault(4, "that key was removed, and a removal is final")

    def _referent(self, entry: Entry, commit: str, kinds: Sequence[str] = ()) -> Entry:
        other = self.index.get(commit)
        if other is None or not entry.follows(other):
            raise Fault(5, f"it refers to {commit[:10]}, which is not among its ancestors")
        if kinds and other.kind not in kinds:
            raise Fault(5, f"it refers to {commit[:10]}, which is no valid {kinds[0]}")
        return other

    def _is_secret(self, other: Entry, at: Entry) -> bool:
        reveals = self.index.about(other.commit, "reveal") if other.seal else ()
        return bool(other.seal) and not any(map(at.follows, reveals))

    def _check_notice(self, entry: Entry, record: Close | Reveal | Stamp) -> None:
        other = self._referent(entry, record.of, BASELINES if isinstance(record, Close) else ())
        if isinstance(record, Reveal):
            if other.seal is None:
                raise Fault(5, f"it reveals {other.commit[:10]}, which is not sealed")
            if other.kind in ATTEMPTS and self._is_secret(self.index[other.target or ""], entry):
                raise Fault(5, "it reveals a comparison whose registration is still sealed")

    def _read_headline(self, baseline: str) -> Headline | None:
        return headline_of(self.reader.public(self.index[baseline]).record)

    def _describe_measurement(
        self, entry: Entry, record: Record, headline: Headline | Standing
    ) -> Entry:
        index = self.index
        seal = record.seal if isinstance(record, Sealed | NewerRecord) else None
        entry = entry._replace(kind=headline.kind, seal=seal)
        if isinstance(headline, Headline):
            _check_method(record, headline)
        if headline.against is None:
            if headline.label and any(map(entry.follows, index.labelled(headline.label))):
                raise Fault(5, f"the label {headline.label!r} is already used by an ancestor")
            for commit in headline.earlier if isinstance(headline, Headline) else ():
                self._referent(entry, commit, BASELINES)
            if isinstance(record, Registration):
                entry = entry._replace(path=record.probes_path, digest=record.probe_set_digest)
            persona = headline.persona_id if isinstance(headline, Headline) else None
            return entry._replace(label=headline.label, target=persona)
        baseline = self._referent(entry, headline.against, BASELINES)
        if authority.is_late(index, baseline, entry):
            raise Fault(4, "its registration is a removed key's late record, which is no baseline")
        if seal is None and self._is_secret(baseline, entry):
            raise Fault(5, "it is not sealed, though its registration is")
        if isinstance(headline, Headline):
            outcome = headline.verdict or "refused"
            entry = entry._replace(outcome=outcome, abandoned=headline.abandoned)
            _check_rule(headline, self._headline(baseline.commit))
            if seal:
                _check_sealed_attempt(headline, baseline)
        earlier, own = index.attempts(baseline.commit, entry), 1 + headline.abandoned
        if headline.attempt != sum(earlier) + own:
            message = f"it calls itself attempt {headline.attempt}, but is {sum(earlier) + own}"
            self.report(entry.commit, Fault(6, message))
        return entry._replace(target=baseline.commit, attempts=earlier[entry.lane] + own)


def _check_method(record: Record, headline: Headline) -> None:
    """Method 1 has no gates, so it would pass over a plan's limits and must-pass probes."""
    is_left_out = headline.method is None and headline.plan is not None and record.format > 1
    if headline.method == 1 or is_left_out:
        raise Fault(6, "it names method 1, which only format 1 has")


def _check_rule(attempt: Headline, registered: Headline | None) -> None:
    if attempt.plan is None or registered is None:
        return
    if attempt.plan != registered.plan:
        raise Fault(6, "the comparison's plan is not its registration's")
    if (attempt.method or 1) < (registered.method or 1):  # An older one lacks gates.
        raise Fault(6, "it names an older method than its registration does")


def _check_sealed_attempt(headline: Headline, baseline: Entry) -> None:
    """What can be checked of it without its evidence."""
    if baseline.seal is None and baseline.kind == "registration":
        # A comparison has its registration's probes, and a refusal has no replies.
        of_probes = {"private", "sealed_probes", "unseen_seal"}
        possible = {"credential"} if headline.kind == "comparison" else of_probes
        if possible.isdisjoint(headline.sealed_because):
            raise Fault(5, "it is sealed with no reason, though its registration never was")
    check_verdict(headline)


def check_verdict(headline: Headline) -> None:
    if headline.effect and not METHODS[headline.method or 1].fits(headline):
        raise Fault(6, "its verdict does not follow from its own interval")
