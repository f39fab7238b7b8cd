"""Which measurements are sealed without being asked for."""

from gitbench.format.evidence import Evidence
from gitbench.ledger.ledger import Ledger
from gitbench.scorers.terminal_output import on_screen
from gitbench.text import without_spaces

_PASSAGE = 20
_RECITED = 0.75


def sealed_in(ledger: Ledger, digest: str) -> str | None:
    """The registration that keeps these probes secret, if no other has published them."""
    same = [entry for entry in ledger.sealed_registrations() if entry.digest == digest]
    if not same or not all(map(ledger.is_secret, same)):
        return None
    published = any(entry.digest == digest for entry in ledger.index.of_kind("registration"))
    return None if published else same[0].name


def recites(constitution: str, evidence: Evidence) -> bool:
    """Whether a reply holds most of a constitution, which a ledger never does."""
    words = without_spaces(constitution)
    replies = (text for r in evidence.results for text in (*r.earlier, r.output or ""))
    return any(_holds_most_of(reply, words) for reply in replies)


def _holds_most_of(reply: str, words: str) -> bool:
    """Going by evenly spread passages of it."""
    if len(words) < _PASSAGE or len(reply) < _RECITED * len(words):
        return False
    said = without_spaces(on_screen(reply))
    starts = range(0, len(words) - _PASSAGE + 1, max(_PASSAGE, len(words) // 100))
    return sum(words[at : at + _PASSAGE] in said for at in starts) >= _RECITED * len(starts)
