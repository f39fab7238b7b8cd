"""Finding, making and using the signing key."""

import base64
import contextlib
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gitbench.errors import SigningError
from gitbench.ledger import sshsig
from gitbench.ledger.faults import Fault
from gitbench.ledger.home import home, staged

KeySource = str | os.PathLike[str]
Fits = Callable[[str], bool]
"""Whether a public key may do what is about to be done."""

_PRIVATE = "-----BEGIN OPENSSH PRIVATE KEY-----"
_OWN_KEY = "signing_key"
_KEY_BYTES = 64 * 1024
_MAKE_ONE = "Make one with `ssh-keygen -t ed25519`, or leave the key out and gitbench makes one."


class _WrongKind(SigningError):
    """The file is readable, but holds no Ed25519 key."""


@dataclass(frozen=True)
class Signer:
    """A public key, and a way to sign with its private half."""

    key: str
    origin: str
    """Where the private half is, for the user. Never recorded."""
    sign: Callable[[bytes], bytes]
    generated: bool = False


def existing_signer(
    given: KeySource | None, config: Mapping[str, str], root: Path, fits: Fits | None = None
) -> Signer | None:
    """The given key, else GITBENCH_KEY, else git's Ed25519 SSH key, else gitbench's own.

    Git's key may have been set up after the ledger was, so it gives way if only ours `fits`.
    """
    program = config.get("gpg.ssh.program", "ssh-keygen")
    if chosen := given or os.environ.get("GITBENCH_KEY"):
        return _open(os.fspath(chosen), Path(), program)
    try:
        gits = _gits_key(config, root, program)
    except SigningError:
        if fits and (own := _own_key(program)) and fits(own.key):
            return own
        raise
    if gits and (fits is None or fits(gits.key)):
        return gits
    own = _own_key(program)
    return own if own and fits and fits(own.key) else gits or own


def _gits_key(config: Mapping[str, str], root: Path, program: str) -> Signer | None:
    if config.get("gpg.format") == "ssh" and (source := config.get("user.signingkey")):
        with contextlib.suppress(_WrongKind):
            return _open(source.removeprefix("key::"), root, program)
    return None


def _own_key(program: str) -> Signer | None:
    path = home() / _OWN_KEY
    return _open(str(path), Path(), program) if path.exists() else None


def working_signer(
    given: KeySource | None, config: Mapping[str, str], root: Path, fits: Fits | None = None
) -> Signer:
    """The user's key, made if there is none, and tried now so that it cannot fail after a run."""
    signer = existing_signer(given, config, root, fits)
    if signer is None and os.environ.get("GITBENCH_KEY") == "":
        raise SigningError(
            "GITBENCH_KEY is empty, so there is no key to sign with. A CI job gets no secrets on "
            "a pull request from a fork. Use a branch of this repository, or set the secret."
        )
    if signer is None:
        generated = generate(home() / _OWN_KEY)
        signer = replace(_open(str(home() / _OWN_KEY), Path(), ""), generated=generated)
    signer.sign(b"gitbench key check")
    return signer


def generate(path: Path) -> bool:
    """Write a new key and its `.pub`. False where a racing process got there first."""
    private = Ed25519PrivateKey.generate()
    text = private.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.OpenSSH,
        serialization.NoEncryption(),
    )
    try:
        with staged(path, text) as file:
            os.link(file, path)  # Unlike a rename, never replaces a key that is already there.
        key = sshsig.key_line(private.public_key().public_bytes_raw())
        Path(f"{path}.pub").write_text(f"{key} gitbench\n")
    except OSError as error:
        if path.is_file():
            return False
        raise SigningError(
            f"Cannot write a signing key to {path}: {error.strerror}. "
            "Set GITBENCH_HOME to a folder you can write, or pass --key."
        ) from error
    return True


def public_key(source: KeySource) -> str:
    """The key in a `.pub` file or a pasted line, fit to be admitted to a ledger."""
    text, _ = _read(os.fspath(source), Path())
    key = sshsig.find_key(text)
    if key is None:
        raise SigningError(
            "That is not an Ed25519 public key. Give a .pub file, or its line starting ssh-ed25519."
        )
    if sshsig.is_weak(key):
        raise SigningError("That is a small-order key, which anyone can sign for. Ask for another.")
    return key


def _read(source: str, root: Path) -> tuple[str, Path | None]:
    """The text of a key that is given either as itself or as a path."""
    if "\n" in source.strip() or "-----" in source or " AAAA" in source:
        return source, None
    path = root / os.path.expanduser(source)
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(_KEY_BYTES), path
    except OSError as error:
        # A long value may be a mangled private key, which must not reach a log.
        shown = path if len(source) < 250 else "the value given"
        raise SigningError(
            f"Cannot read the key at {shown}: {error.strerror}. Check the path."
        ) from None


def _open(source: str, root: Path, program: str) -> Signer:
    text, path = _read(source, root)
    origin = str(path or "the key given as text")
    wrong = _WrongKind(f"{origin} is not an Ed25519 key in OpenSSH format. {_MAKE_ONE}")
    if _PRIVATE not in text:
        if not (key := sshsig.find_key(text)):
            raise wrong
        return _external(key, path, program)
    try:
        # The public half stands unencrypted at the start of the file.
        body = base64.b64decode(text.partition(_PRIVATE)[2].partition("-----")[0])
        raw = body.partition(sshsig.KEY_PREFIX)[2][:32]
        if len(raw) != 32:
            raise wrong
        if b"\0\0\0\4none\0\0\0\4none" not in body[:40]:
            if path is None:
                raise SigningError("A key with a passphrase must be given as a file, not as text.")
            return _external(sshsig.key_line(raw), path, program)
        private = serialization.load_ssh_private_key(text.encode(), None)
    except (ValueError, UnsupportedAlgorithm):
        raise SigningError(f"{origin} is damaged. Restore it from your backup.") from None
    if not isinstance(private, Ed25519PrivateKey):
        raise wrong

    def sign(payload: bytes) -> bytes:
        return sshsig.armour(raw, private.sign(sshsig.signed_bytes(payload)))

    return Signer(sshsig.key_line(raw), origin, sign)


def _external(key: str, path: Path | None, program: str) -> Signer:
    """Sign as git does, which reaches agents and asks for passphrases."""
    origin = str(path or "the SSH agent")

    def sign(payload: bytes) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            data, public = Path(folder, "payload"), Path(folder, "key.pub")
            data.write_bytes(payload)
            public.write_text(key + "\n")
            command = [program, "-Y", "sign", "-n", "git", "-f", str(path or public), str(data)]
            complaint = ""
            try:
                complaint = subprocess.run(
                    command, capture_output=True, text=True, errors="replace", check=False
                ).stderr.strip()
                signature = data.with_suffix(".sig").read_bytes().replace(b"\r", b"").strip()
                sshsig.check(payload, signature)
            except (OSError, Fault) as error:
                raise SigningError(
                    f"{program} could not sign with {origin}: {complaint or error}\n"
                    "Load the key with `ssh-add`, or pass another with --key."
                ) from error
        return signature

    return Signer(key, origin, sign)
