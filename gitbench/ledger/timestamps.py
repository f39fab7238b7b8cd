"""RFC 3161 timestamp tokens: getting one, and checking one offline."""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

import certifi
import rfc3161_client as rfc3161
from cryptography import x509

from gitbench.errors import RepositoryError, UsageError
from gitbench.format.codec import sha256
from gitbench.format.model import Model
from gitbench.format.record import TIME_FORMAT
from gitbench.format.statements import Stamp
from gitbench.ledger.faults import Fault

_TOKEN_BYTES = 256 * 1024
_TIMEOUT = 20


class Witness(Model):
    """A token says that `commit` and its ancestors existed by `time`."""

    commit: str
    time: str
    authority: str
    trusted: bool
    """The token chains to a trusted root. Without that it shows nothing."""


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
    """Check a token. An unknown authority is a fault only where the verifier named the roots."""
    response = _decode(token, digest)
    try:
        chain = list(map(x509.load_der_x509_certificate, response.signed_data.certificates))
        issuers = {certificate.issuer for certificate in chain}
        # Roots never come from the token: the library would trust whatever it is handed.
        roots = [root for root in load_roots(tuple(root_files)) if root.subject in issuers]
        if roots:
            rfc3161.VerifierBuilder(roots=roots).build().verify(response, bytes.fromhex(digest))
    except (rfc3161.VerificationError, ValueError, x509.InvalidVersion) as error:
        raise Fault(6, f"the timestamp token does not verify: {error}") from None
    if root_files and not roots:
        raise Fault(6, "the timestamp token is not from an authority given with --tsa-root")
    time = response.tst_info.gen_time.strftime(TIME_FORMAT)
    return Witness(commit=record.of, time=time, authority=record.authority, trusted=bool(roots))


@lru_cache(maxsize=4)
def load_roots(files: tuple[Path, ...]) -> list[x509.Certificate]:
    """The certificates in the files, or else the usual public roots."""
    roots = []
    for file in files or (Path(certifi.where()),):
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
