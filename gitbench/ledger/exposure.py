"""Probes that one record seals and another holds in the open."""

from collections.abc import Iterator, Sequence

from gitbench.format.headline import BASELINES
from gitbench.format.probe import ProbeSet
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealed_probes import SealedProbes, lines_of
from gitbench.ledger.unpushed import DROP, pushed_test
from gitbench.text import listed


def already_open(ledger: Ledger, probes: ProbeSet) -> Iterator[str]:
    """What someone who seals these probes must know about earlier records of them."""
    opened = [entry for entry in ledger.index.of_kind(*BASELINES) if not ledger.is_secret(entry)]
    if not opened:
        return
    sealed, is_pushed = SealedProbes(ledger), pushed_test(ledger)
    ours = [(line.question, line.rule) for line in lines_of(probes.canonical)]
    for pushed in (True, False):
        shared, names = set(), []
        for entry in opened:
            if is_pushed(entry) == pushed:
                theirs = {(line.question, line.rule) for line in sealed.lines(entry)}
                if common := theirs.intersection(ours):
                    shared |= common
                    names.append(entry.name)
        if names:
            n = sum(probe in shared for probe in ours)
            where = f"{n:,} of these probes are already open in {listed(names, 3)}"
            yield (
                f"{where}, which was pushed. A seal does not make them secret again."
                if pushed
                else f"{where}, which is not pushed yet, so `push` will refuse. To keep them "
                f"secret, run `{DROP}` and register again."
            )


def in_push(ledger: Ledger, outgoing: Sequence[Entry], theirs: str | None) -> Iterator[str]:
    """How these records would publish probes that are sealed, or that may be."""
    sealed = SealedProbes(ledger, pushed_test(ledger, theirs))
    for entry in outgoing:
        baseline = ledger.index[entry.target or ""] if entry.kind == "reveal" else entry
        if baseline.kind not in BASELINES or entry.seal or not sealed.keepers:
            continue
        ours = sealed.lines(baseline)
        for keeper, n in sealed.held_in(ours):
            # `reveal` has asked about the seals that it knew of.
            if entry.kind != "reveal" or not entry.follows(keeper.entry):
                yield f"{baseline.name} holds {n:,} of those that {keeper.entry.name} seals."
        of_persona = baseline.kind == "benchmark"
        unseen = [seal.name for seal in sealed.unseen(ours, of_persona) if not entry.follows(seal)]
        if unseen:
            yield (
                f"{baseline.name} may hold those of {listed(unseen, 3)}, whose evidence this "
                "clone lacks. After `gitbench pull --sealed REMOTE`, it can tell."
            )
