"""Whether replies give a persona's constitution away. A record has only its hash."""

from collections.abc import Iterator
from contextlib import suppress

from gitbench.errors import GitbenchError
from gitbench.format.evidence import Evidence
from gitbench.format.measurements import Benchmark
from gitbench.ledger.hook_cache import constitution_hash
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import from_record
from gitbench.ledger.sealed_probes import SealedProbes
from gitbench.passages import Passages, stretches_of, words_of
from gitbench.scorers.terminal_output import on_screen
from gitbench.text import without_spaces

_PASSAGE = 20
_RECITED = 0.75
_LONG_LINE = 10


def paths_of(record: Benchmark) -> list[str]:
    names = ("constitution.md", "CONSTITUTION.md") if record.persona_path else ()
    return [f"{record.persona_path}/{name}".removeprefix("./") for name in names]


def text_at(ledger: Ledger, path: str) -> str:
    """Empty where this clone has no such file."""
    with suppress(OSError, GitbenchError):
        return from_record(ledger, path).read_text("utf-8", "replace")
    return ""


def long_lines(text: str) -> list[list[str]]:
    return [words for words in map(words_of, text.splitlines()) if len(words) >= _LONG_LINE]


def still_sealed(ledger: Ledger, system: str | None) -> set[str]:
    """The sealed personas' constitutions that are on disk, or are this system prompt."""
    if not ledger.index.sealed("benchmark"):
        return set()
    records = [k.record for k in SealedProbes(ledger).keepers if isinstance(k.record, Benchmark)]
    paths = {path for record in records for path in paths_of(record)}
    found = {text_at(ledger, path) for path in paths}
    if system and constitution_hash(system) in {record.constitution_sha256 for record in records}:
        found.add(system)
    return found - {""}


def _replies(evidence: Evidence) -> Iterator[str]:
    for result in evidence.results:
        yield from (*result.earlier, result.output or "", *map(str, result.tool_calls))


def is_recited(constitution: str, evidence: Evidence) -> bool:
    """Whether a reply holds most of it."""
    words = without_spaces(constitution)
    return any(_holds_most_of(reply, words) for reply in _replies(evidence))


def is_quoted(constitution: str, evidence: Evidence) -> bool:
    """Whether a reply holds most of it, or one of its long lines."""
    lines = Passages(long_lines(constitution))
    stretches = (words for reply in _replies(evidence) for words in stretches_of(on_screen(reply)))
    has_a_line = any(next(lines.places_in(words), None) for words in stretches)
    return has_a_line or is_recited(constitution, evidence)


def _holds_most_of(reply: str, words: str) -> bool:
    """Going by evenly spread passages of it."""
    if len(words) < _PASSAGE or len(reply) < _RECITED * len(words):
        return False
    said = without_spaces(on_screen(reply))
    starts = range(0, len(words) - _PASSAGE + 1, max(_PASSAGE, len(words) // 100))
    return sum(words[at : at + _PASSAGE] in said for at in starts) >= _RECITED * len(starts)
