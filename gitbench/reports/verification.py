"""What a verification did and did not establish, in words."""

from collections import Counter
from typing import NamedTuple

from gitbench.api.verify import Verification
from gitbench.ledger.verify.audit import moved_scores
from gitbench.reports.benchmark_claims import benchmark_lines
from gitbench.reports.claims import claim_lines
from gitbench.reports.signers import signer_name
from gitbench.text import count, listed

_DIFFERENCES = 10
_KEYS = 20


class Account(NamedTuple):
    """None of the text is escaped yet."""

    outcome: str
    scope: str
    tone: str
    sections: list[tuple[str, list[str]]]

    @property
    def title(self) -> str:
        return f"{self.outcome.upper()}: {self.scope}"


def account_of(found: Verification, *, published: bool = False) -> Account:
    """A `published` account is for other people, so it leaves out what this verifier remembers."""
    if found.problems:
        problems = [("Problems", list(map(str, found.problems)))]
        return Account("does not verify", count(len(found.problems), "problem"), "bad", problems)
    if found.head is None:
        return Account("no ledger", "there is nothing to verify", "plain", [])
    scope = f"{count(found.commits, 'commit')}, head {found.head}"
    shown, unshown = _established(found, published)
    sections = [("Established", shown), ("Not established", unshown)]
    if found.benchmarks:
        sections.insert(0, ("Its benchmarks, newest first", benchmark_lines(found.benchmarks)))
    if found.claims:
        sections.insert(0, ("What it claims, newest first", claim_lines(found.claims)))
    if found.differences:
        sections.insert(0, ("Made with older scorers; signed -> today", _differences(found)))
    if found.hidden_passes:
        passes = listed([commit[:10] for commit in found.hidden_passes])
        remedy = (
            f"The pass of {passes} is sealed though its registration is public, so it is taken "
            "on trust. Check it with `gitbench pull --sealed REMOTE`; this is reported until the "
            "registration is closed."
        )
        sections.insert(0, ("Sealed passes", [remedy]))
    if found.newer:
        sections.insert(0, ("From a newer gitbench; upgrade to check", _newer(found)))
        return Account("not confirmed", scope, "unsure", sections)
    if found.unconfirmed:
        passes = listed([commit[:10] for commit in found.unconfirmed])
        remedy = (
            f"Today's scorers do not support the pass of {passes}. Compare again to learn where "
            "the model stands; this is reported until the registration is closed."
        )
        sections.insert(0, ("Not confirmed", [remedy]))
    if found.unconfirmed or found.hidden_passes:
        return Account("verdict not confirmed", scope, "unsure", sections)
    return Account("verified", scope, "good", sections)


def _established(found: Verification, published: bool) -> tuple[list[str], list[str]]:
    remembered = found.seen_before and not published
    shown = [f"Every commit is signed by a key admitted to ledger {(found.genesis or '')[:10]}."]
    for signer in found.keys[:_KEYS]:
        if commits := found.signers.get(signer.fingerprint):
            who = ", ".join(filter(None, [signer.role, signer_name(signer.name, signer.author)]))
            shown.append(f"{signer.fingerprint} ({who}) signed {commits:,}.")
    if len(found.keys) > _KEYS:
        shown.append(f"{len(found.keys) - _KEYS:,} more keys are listed by --json.")
    unshown = []
    if found.vouched:
        shown.append("The owner who started it is the one vouched for by --signer.")
    elif published:
        unshown.append("Who the owner is. Vouch with --signer.")
    elif remembered:
        unshown.append("Who the owner is: the key is the same as last time. Vouch with --signer.")
    else:
        unshown.append(
            "Who the owner is: this key is seen for the first time. Vouch with --signer."
        )
    if found.owner not in found.owners:
        unshown.append(
            "That its first owner, who has been removed, shows you no fork from before that. "
            "Check with --head."
            if not (remembered or found.head_given)
            else "Anything that its first owner signs now: that key has been removed."
        )
    if remembered:
        shown.append("It holds everything that it held when you last verified it.")
    if found.head_given:
        shown.append("It holds the head that you gave.")
    if not (remembered or found.head_given):
        unshown.append("That its newest records were not dropped. Check with --head.")
    if found.late:
        late = listed([commit[:10] for commit in found.late])
        unshown.append(f"That these late records predate the removal that overrules them: {late}.")
    if found.quick:
        unshown.append("Any record's contents, scores or times: --quick does not read them.")
        return shown, unshown
    recomputed = f"{count(found.scores_recomputed, 'score')} recomputed from the raw outputs"
    shown.append(recomputed + ("." if found.newer else ", and every figure from the scores."))
    if found.scores_trusted:
        scores = count(found.scores_trusted, "score")
        unshown.append(f"{scores} from a judge, an embedder, a function or a log: taken on trust.")
    if found.sealed:
        records = count(len(found.sealed), "sealed record")
        unshown.append(f"The figures of {records}: taken on trust.")
    trusted = [witness for witness in found.witnesses if witness.trusted]
    for witness in trusted[-5:]:
        shown.append(f"A witness saw {witness.commit[:10]} and all before it by {witness.time}.")
    dropped = Counter(w.dropped_root for w in found.witnesses if w.dropped_root)
    for root, stamps in dropped.most_common(5):
        unshown.append(
            f"{count(stamps, 'timestamp')} under a root that certifi has dropped. By the signer's "
            f"word it was public then: {root.name}, SHA-256 {root.sha256}. If you still trust "
            "that certificate, give it with --tsa-root."
        )
    if unknown := len(found.witnesses) - len(trusted) - dropped.total():
        unshown.append(f"{count(unknown, 'timestamp')} from an unknown root: see --tsa-root.")
    if unwitnessed := found.commits - found.witnessed:
        dates = count(unwitnessed, "commit")
        unshown.append(f"The time of {dates}: no witness, only the signer's word.")
    unshown.append("Which model gave the outputs, or that nothing was tried in private first.")
    return shown, unshown


def _differences(found: Verification) -> list[str]:
    lines = []
    for commit, moved in found.differences.items():
        lines.append(f"{commit[:10]}: {count(moved_scores(moved), 'score')} moved")
        lines += [
            f"{commit[:10]} {d.figure}: {d.stored} -> {d.today}" for d in moved[:_DIFFERENCES]
        ]
        if len(moved) > _DIFFERENCES:
            lines.append(f"{commit[:10]}: {len(moved) - _DIFFERENCES:,} more, listed by --json")
    return lines


def _newer(found: Verification) -> list[str]:
    lines = [f"{commit[:10]}: {reason}." for commit, reason in found.newer.items()]
    if len(lines) > _DIFFERENCES:
        lines[_DIFFERENCES:] = [f"{len(lines) - _DIFFERENCES:,} more, listed by --json."]
    return [*lines, "Their signatures, chain and hashes were checked, and their claims were not."]
