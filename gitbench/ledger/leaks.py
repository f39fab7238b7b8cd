"""Secrets that a file would give away: sealed probes, constitutions and customers' traffic."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from gitbench.format.measurements import Benchmark
from gitbench.ledger import constitutions
from gitbench.ledger.hook_cache import CAPTURE_MARK, constitution_hash, holds_data
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealed_probes import Line, SealedProbes
from gitbench.ledger.sealing import is_private
from gitbench.ledger.unpushed import pushed_test
from gitbench.passages import Passages, is_telling, stretches_of, words_of

_NEAR = 25
_ENOUGH_PIECES = 3


class Leak(NamedTuple):
    what: str
    """Names no secret, so that it may be printed anywhere."""
    item: str
    """Tells it from others of its kind."""


class _Sign(NamedTuple):
    """Words whose presence shows a leak."""

    words: list[str]
    leak: Leak
    beside: list[list[str]] | None = None
    """It counts only with one of these near it."""
    pieces_needed: int = 0
    """It is only a piece of a question, and counts only with those of so many probes in all."""

    @property
    def is_weak(self) -> bool:
        return self.beside is not None or self.pieces_needed > 0


class Secrets:
    """What this clone can see of the secrets that the ledger keeps."""

    def __init__(self, ledger: Ledger | None) -> None:
        self.unseen: list[str] = []
        self.constitution_hashes: dict[str, Leak] = {}
        self.constitution_paths: dict[str, Leak] = {}
        self._signs: list[_Sign] = []
        if ledger is None:
            return
        sealed = SealedProbes(ledger, pushed_test(ledger))
        self.unseen = [keeper.entry.name for keeper in sealed.keepers if keeper.record is None]
        digests = set()
        for entry, _, record in sealed.keepers:
            if isinstance(record, Benchmark):
                self._add_constitution(ledger, record)
            if record and record.probe_set_digest not in digests:
                digests.add(record.probe_set_digest)
                what = f"probes that {entry.name} keeps sealed"
                self._signs += _signs_of(sealed.lines(entry), sealed.published, what)

    def _add_constitution(self, ledger: Ledger, record: Benchmark) -> None:
        """A record has only its hash, so its lines are known only from the file on disk."""
        leak = Leak(f"the constitution of the sealed persona {record.persona_id}", "")
        self.constitution_hashes[record.constitution_sha256] = leak
        for path in constitutions.paths_of(record):
            if path not in self.constitution_paths:
                self.constitution_paths[path] = leak
                lines = constitutions.long_lines(constitutions.text_at(ledger, path))
                self._signs += [_Sign(words, leak) for words in lines]

    @cached_property
    def _passages(self) -> Passages:
        return Passages(sign.words for sign in self._signs)

    def windows(self, *, weak: bool) -> list[str]:
        pairs = zip(self._signs, self._passages.windows(), strict=True)
        return sorted({window for sign, window in pairs if sign.is_weak == weak})

    def leaks_in(self, path: str, text: str) -> set[Leak]:
        found = set(_traffic_in(text)) | self._signs_in(text, holds_data(path, text))
        if self.constitution_hashes and text.strip():
            known = self.constitution_hashes.get(constitution_hash(text))
            if leak := known or self.constitution_paths.get(path):
                found.add(leak)
        return found

    def _signs_in(self, text: str, in_data: bool) -> set[Leak]:
        found: set[Leak] = set()
        pieces: dict[Leak, int] = {}
        for words in stretches_of(text) if self._signs else ():
            for number, start in self._passages.places_in(words):
                sign = self._signs[number]
                if not sign.is_weak:
                    found.add(sign.leak)
                elif in_data and sign.pieces_needed:
                    pieces[sign.leak] = sign.pieces_needed
                elif in_data and _has_beside(sign, words, start):
                    found.add(sign.leak)
        return found | {leak for leak, needed in pieces.items() if len(pieces) >= needed}


def _has_beside(sign: _Sign, words: list[str], start: int) -> bool:
    end = start + len(sign.words)
    near = " ".join(["", *words[max(start - _NEAR, 0) : start], "|", *words[end : end + _NEAR], ""])
    return any(f" {' '.join(other)} " in near for other in sign.beside or () if other)


def _signs_of(lines: list[Line], published: set[object], what: str) -> Iterator[_Sign]:
    """A sheet holds a question's cells apart, so each piece that only one probe has is a sign."""
    read = [(line, line.words, _pieces(line)) for line in lines]
    uses = Counter(piece for _, _, pieces in read for piece in pieces)
    secret = [
        (line, words, pieces)
        for line, words, pieces in read
        if words and (line.question, line.rule) not in published
    ]
    for line, words, pieces in secret:
        leak, answers = Leak(what, line.question), _answers(line)
        if line.question in published:
            yield _Sign(words, leak, beside=answers)
            continue
        if is_telling(words):
            yield _Sign(words, leak)
        else:
            yield _Sign(words, leak, beside=[*answers, words_of(line.fields["id"])])
        for piece in pieces:
            if uses[piece] == 1 and len(piece) < len(words):
                yield _Sign(list(piece), leak, pieces_needed=min(_ENOUGH_PIECES, len(secret)))
        if len(texts := [text for text in line.texts if text]) > 1:  # Other keys stand between.
            longest = max(map(words_of, texts), key=len)
            if is_telling(longest) and uses[tuple(longest)] <= 1:
                yield _Sign(longest, leak)
        if line.fields.get("dimension") == "dmr":
            yield from (_Sign(answer, leak) for answer in answers if is_telling(answer))


def _pieces(line: Line) -> set[tuple[str, ...]]:
    pieces = (words_of(piece) for text in line.texts for piece in re.split(r"\n|: ", text))
    return {tuple(map(sys.intern, words)) for words in pieces if is_telling(words)}


def _answers(line: Line) -> list[list[str]]:
    answer = line.fields["scoring"].get("answer", [])
    return [words_of(str(each)) for each in (answer if isinstance(answer, list) else [answer])]


def _traffic_in(text: str) -> Iterator[Leak]:
    if CAPTURE_MARK in text:
        captured = (line for line in text.split("\n") if line.startswith(CAPTURE_MARK))
        yield from (Leak("captured traffic", line.strip()) for line in captured)
    if '"private"' in text and '"scoring"' in text:
        for probe in _objects(text):
            if "scoring" in probe and is_private(probe):
                asked = [probe.get(key) for key in ("system", "messages", "turns", "prompt")]
                yield Leak('probes marked "private"', json.dumps(asked, sort_keys=True))


def _objects(text: str) -> list[dict[str, Any]]:
    """Those at any depth of a JSON file, or of each line of JSON Lines."""
    found: list[dict[str, Any]] = []

    def keep(fields: dict[str, Any]) -> dict[str, Any]:
        found.append(fields)
        return fields

    decoder, end = json.JSONDecoder(object_hook=keep), 0
    for opening in re.finditer(r"^[\[{]", text, re.MULTILINE):
        if opening.start() >= end:
            try:
                end = decoder.raw_decode(text, opening.start())[1]
            except json.JSONDecodeError as error:
                end = error.pos
            except (ValueError, RecursionError):
                continue
    return found
