"""The bytes of a ledger commit."""

import re
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gitbench.ledger import sshsig
from gitbench.ledger.faults import Fault

_PERSON = rb"[^<>\n\0]* <[^<>\n\0]*> (?:0|[1-9][0-9]{0,15}) [+-][0-9]{4}\n"
_COMMIT = re.compile(
    rb"(tree ([0-9a-f]{40})\n(?:parent [0-9a-f]{40}\n)*author %scommitter %s)"
    rb"gpgsig ([^\n]*(?:\n [^\n]*)*)\n(\n[^\0]*)" % (_PERSON, _PERSON)
)
_PARENTS = re.compile(rb"tree [0-9a-f]{40}\n((?:parent [0-9a-f]{40}\n)*)")
_AUTHOR = re.compile(rb"\nauthor ([^<]*) <[^>]*> ([0-9]+)")
_TRAILERS = re.compile(rb"\n(?:Authority: ([a-z]{1,20})\n)?Record-SHA256: ([0-9a-f]{64})\n\Z")


class Commit(NamedTuple):
    """What a commit's signature covers."""

    tree: str
    signer: str
    record_sha256: str | None
    authority: str | None
    """The kind of a record that changes who may write, so that a quick check need read no other."""


def parents(raw: bytes) -> list[str]:
    """From the raw lines: grafts, replace refs and shallow clones falsify every other source."""
    match = _PARENTS.match(raw)
    return match[1].decode().split()[1::2] if match else []


def author(raw: bytes) -> tuple[str, int]:
    """The name and the time that a checked commit's signer claims."""
    match = _AUTHOR.search(raw)
    assert match
    return match[1].decode(errors="replace"), int(match[2])


def parse(raw: bytes) -> Commit:
    """Check a commit's bytes and signature (rule 1)."""
    match = _COMMIT.fullmatch(raw)
    if not match:
        signed = b"\ngpgsig" in raw.partition(b"\n\n")[0]
        raise Fault(
            1, "the commit's bytes are not canonical" if signed else "the commit is unsigned"
        )
    headers, tree, signature, message = match.groups()
    signer = sshsig.check(headers + message, signature.replace(b"\n ", b"\n"))
    trailers = _TRAILERS.search(message[-128:])
    if not trailers:
        return Commit(tree.decode(), signer, None, None)
    authority = trailers[1].decode() if trailers[1] else None
    return Commit(tree.decode(), signer, trailers[2].decode(), authority)


def message(summary: str, record_sha256: str, authority: str | None = None) -> str:
    trailers = f"Authority: {authority}\n" if authority else ""
    return f"{summary}\n\n{trailers}Record-SHA256: {record_sha256}\n"


def build(
    tree: str, parent_ids: Sequence[str], person: str, text: str, sign: Callable[[bytes], bytes]
) -> bytes:
    """A signed commit, byte for byte as `git commit -S` would write it."""
    who = f"{person} {int(time.time())} +0000"
    lines = [f"tree {tree}", *(f"parent {parent}" for parent in parent_ids)]
    headers = "\n".join([*lines, f"author {who}", f"committer {who}", ""]).encode()
    body = b"\n" + text.encode()
    return headers + b"gpgsig " + sign(headers + body).replace(b"\n", b"\n ") + b"\n" + body
