"""RFC 3161 timestamp tokens: getting one, and checking one offline."""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

import certifi
import rfc3161_client as rfc3161
from cryptography import x509
from cryptography.hazmat.primitives.hashes import SHA256

from gitbench.errors import RepositoryError, UsageError
from gitbench.format.codec import sha256
from gitbench.format.model import Model
from gitbench.format.record import TIME_FORMAT
from gitbench.format.statements import PublicRoot, Stamp
from gitbench.ledger.faults import Fault
from gitbench.text import one_line

_TOKEN_BYTES = 256 * 1024
_TIMEOUT = 20


class Witness(Model):
    """A token says that `commit` and its ancestors existed by `time`."""

    commit: str
    time: str
    authority: str
    trusted: bool
    """The token chains to a trusted root. Without that it shows nothing."""
    dropped_root: PublicRoot | None = None
    """For an untrusted token, the root that its signer recorded as public when it was made."""


def request(url: str, commit: bytes) -> tuple[bytes, str]:
    """A token over a commit's bytes, and the host that gave it. Only a hash is sent."""
    from urllib3.exceptions import HTTPError, LocationValueError  # Checking a token needs neither.

    from gitbench.http_client import Client, cause_of

    builder = rfc3161.TimestampRequestBuilder().data(commit).cert_request(cert_request=True)
    query = builder.hash_algorithm(rfc3161.HashAlgorithm.SHA256).nonce(nonce=True).build()
    host = "that address"
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise UsageError("A timestamp authority's address starts with http:// or https://.")
        host = parts.hostname
        client = Client(url, {"Content-Type": "application/timestamp-query"})
        answer = client.post(query.as_bytes(), _TOKEN_BYTES, _TIMEOUT)
        if answer.status >= 300:
            raise Fault(6, f"HTTP {answer.status}")
        token = _sort_certificates(answer.body)
        if _decode(token, sha256(commit)).tst_info.nonce != query.nonce:
            raise Fault(6, "the token answers another request")
    except (OSError, ValueError, HTTPError, Fault) as error:
        # A URL that cannot be parsed is not repeated: it may hold a password.
        why = "it is no valid URL" if isinstance(error, LocationValueError) else cause_of(error)
        raise RepositoryError(
            f"No timestamp from {host}: {why}. Check the address, then run `gitbench stamp`."
        ) from None
    return token, host


def witness(record: Stamp, token: bytes, digest: str, root_files: Sequence[Path]) -> Witness:
    """Check a token. An unknown authority is a fault only where the verifier named roots."""
    response = _decode(token, digest)
    root = _root_of(response, digest, load_roots((*root_files, Path(certifi.where()))))
    dropped = None if root else record.public_root
    if root_files and not root and not dropped:
        raise Fault(6, "the timestamp token is not from an authority that is public or was given")
    return Witness(
        commit=record.of,
        time=response.tst_info.gen_time.strftime(TIME_FORMAT),
        authority=record.authority,
        trusted=root is not None,
        dropped_root=dropped,
    )


def public_root(token: bytes, digest: str) -> PublicRoot | None:
    """The public root that a token leads to today."""
    root = _root_of(_decode(token, digest), digest, load_roots((Path(certifi.where()),)))
    if root is None:
        return None
    name = one_line(root.subject.rfc4514_string(), 200) or "unnamed"
    return PublicRoot(name=name, sha256=root.fingerprint(SHA256()).hex())


def _root_of(
    response: rfc3161.TimeStampResponse, digest: str, roots: Sequence[x509.Certificate]
) -> x509.Certificate | None:
    """None where the token names none of these roots. Raises Fault if it names one falsely."""
    failure: Exception | None = None
    try:
        chain = list(map(x509.load_der_x509_certificate, response.signed_data.certificates))
        issuers = {certificate.issuer for certificate in chain}
        # Roots never come from the token: the library would trust whatever it is handed.
        for root in (root for root in roots if root.subject in issuers):
            try:
                verifier = rfc3161.VerifierBuilder(roots=[root]).build()
                verifier.verify(response, bytes.fromhex(digest))
                return root
            except rfc3161.VerificationError as error:
                failure = error
    except (ValueError, x509.InvalidVersion) as error:
        failure = error
    if failure:
        raise Fault(6, f"the timestamp token does not verify: {failure}")
    return None


@lru_cache(maxsize=4)
def load_roots(files: tuple[Path, ...]) -> list[x509.Certificate]:
    roots = []
    for file in files:
        try:
            with warnings.catch_warnings(action="ignore"):  # Some public roots have odd serials.
                roots += x509.load_pem_x509_certificates(file.read_bytes())
        except (OSError, ValueError) as error:
            raise UsageError(f"{file} is not a readable PEM certificate file.") from error
    return roots


def _decode(token: bytes, digest: str) -> rfc3161.TimeStampResponse:
    try:
        response = rfc3161.decode_timestamp_response(token)
        if response.status != 0:
            raise Fault(6, "the authority declined to give a timestamp token")
        imprint = response.tst_info.message_imprint.message
    except ValueError:
        raise Fault(6, "the timestamp token is malformed") from None
    if imprint.hex() != digest:
        raise Fault(6, "the timestamp token is over something else than the commit it names")
    return response


def _children(der: bytes, start: int, end: int) -> list[tuple[int, int, int]]:
    """Where each DER value between two offsets starts, has its content, and ends."""
    found = []
    while start < end:
        length, content = der[start + 1], start + 2
        if length & 0x80:
            content += length & 0x7F
            length = int.from_bytes(der[start + 2 : content])
        found.append((start, content, content + length))
        start = content + length
    return found


def _sort_certificates(token: bytes) -> bytes:
    """Some authorities send their certificates unsorted, which a strict parser refuses.

    The set is not signed, so sorting it changes nothing that the token says.
    """
    start, end = 0, len(token)
    try:
        for index in (0, 1, 1, 0, 3):  # response, token, content, signed data, certificates
            tag, start, end = _children(token, start, end)[index]
        certificates = sorted(token[a:b] for a, _, b in _children(token, start, end))
    except IndexError:
        return token
    return token[:start] + b"".join(certificates) + token[end:] if token[tag] == 0xA0 else token
