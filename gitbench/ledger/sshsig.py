"""Ed25519 signatures in the SSH format that git uses, in their one canonical encoding."""

import base64
import binascii
import hashlib
import re
from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from gitbench.ledger.faults import Fault


def _string(data: bytes) -> bytes:
    return len(data).to_bytes(4) + data


_ALGORITHM = _string(b"ssh-ed25519")
KEY_PREFIX = _ALGORITHM + (32).to_bytes(4)
_HEAD = b"SSHSIG" + (1).to_bytes(4) + (len(KEY_PREFIX) + 32).to_bytes(4) + KEY_PREFIX
_CONTEXT = _string(b"git") + _string(b"") + _string(b"sha512")
_BEGIN, _END = b"-----BEGIN SSH SIGNATURE-----", b"-----END SSH SIGNATURE-----"
_KEY_LINE = re.compile(r"ssh-ed25519\s+(AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42})(?!\S)")

_PRIME = 2**255 - 19
_ORDER_8 = 2707385501144840649318225287225658788936804267575313519463743609750303402022
_SMALL_ORDER = {0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8}


def key_line(raw: bytes) -> str:
    """A public key as records and `.pub` files spell it."""
    return "ssh-ed25519 " + base64.b64encode(KEY_PREFIX + raw).decode()


def find_key(text: str) -> str | None:
    """The Ed25519 public key in a `.pub` file or a pasted line, without its comment."""
    match = _KEY_LINE.search(text)
    return f"ssh-ed25519 {match[1]}" if match else None


def _blob(key: str) -> bytes:
    return base64.b64decode(key.split()[1])


@lru_cache(maxsize=256)
def fingerprint(key: str) -> str:
    """As `ssh-keygen -l` prints it."""
    return "SHA256:" + base64.b64encode(hashlib.sha256(_blob(key)).digest()).decode().rstrip("=")


def is_weak(key: str) -> bool:
    """Whether anyone can sign for this key: a small-order point, or a second spelling of one."""
    y = int.from_bytes(_blob(key)[-32:], "little") & (2**255 - 1)
    return y >= _PRIME or y in _SMALL_ORDER


def signed_bytes(payload: bytes) -> bytes:
    """What the key really signs."""
    return b"SSHSIG" + _CONTEXT + _string(hashlib.sha512(payload).digest())


def armour(raw_key: bytes, signature: bytes) -> bytes:
    text = base64.b64encode(_HEAD + raw_key + _CONTEXT + _string(_ALGORITHM + _string(signature)))
    return b"\n".join([_BEGIN, *(text[at : at + 70] for at in range(0, len(text), 70)), _END])


@lru_cache(maxsize=256)
def _load(raw_key: bytes) -> tuple[Ed25519PublicKey, str]:
    return Ed25519PublicKey.from_public_bytes(raw_key), key_line(raw_key)


def check(payload: bytes, armoured: bytes) -> str:
    """The key that signed the payload.

    Only the bytes that `armour` would write are accepted. Git accepts many variations, and each
    gives the commit another ID without needing the key.
    """
    try:
        blob = base64.b64decode(armoured[len(_BEGIN) : -len(_END)])
    except binascii.Error:
        blob = b""
    raw_key, signature = blob[len(_HEAD) : len(_HEAD) + 32], blob[-64:]
    if armour(raw_key, signature) != armoured:
        raise Fault(1, "the signature is not a canonical Ed25519 SSH signature")
    public, key = _load(raw_key)
    try:
        public.verify(signature, signed_bytes(payload))
    except InvalidSignature:
        raise Fault(1, "the signature does not match the commit") from None
    return key
