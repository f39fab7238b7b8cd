"""Well-known shapes of credentials, found in any text in time linear in its length."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple


class Credential(NamedTuple):
    kind: str
    """What to call it, with its article."""
    value: str
    """The secret part, without the prefix that every key of its kind has."""


_TOKENS = {
    "an sk- API key": r"sk-(?:proj-|svcacct-|admin-|ant-[a-z]+\d\d-|or-v1-)?([\w-]{20,})",
    "an API key": r"(?:gsk_|xai-|pplx-|nvapi-|r8_|hf_|lsv2_[ps][tk]_|tvly-|pcsk_)([\w-]{30,})",
    "a Stripe key": r"(?:[sr]k_live_|whsec_)([A-Za-z0-9]{20,})",
    "an AWS access key": r"A[KS]IA([A-Z0-9]{16})(?![A-Za-z0-9])",
    "a Google key": r"(?:AIza(?=[\w-]{35}(?![\w-]))|GOCSPX-|ya29\.)([\w.-]{28,})",
    "a GitHub token": r"(?:gh[pousr]_|github_pat_)(\w{30,})",
    "a GitLab token": r"gl(?:pat|dt|rt|ptt)-([\w-]{20,})",
    "a Slack token": r"(?:xox[abeprs]|xapp)-(\d[\w-]{20,})",
    "a package registry's token": r"(?:npm_|pypi-AgE|dckr_pat_)([\w-]{27,})",
    "a cloud token": r"(?:do[opr]_v1_|dapi(?=[0-9a-f]{32})|shpat_|hvs\.|sbp_)([\w-]{32,})",
    "a SendGrid key": r"SG\.([\w-]{22}\.[\w-]{43})",
}
_KINDS = list(_TOKENS)
_TOKEN = re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(_TOKENS.values())})", re.ASCII)
_IN_TOKEN = (string.ascii_letters + string.digits + "_-.").encode()
_AS_RUNS = bytes(ord("a") if byte in _IN_TOKEN else ord(" ") for byte in range(256))
_SHORTEST_RUN = b"a" * 20

_LOGIN = re.compile(r"://[^\s/:@\"'`]{0,200}:([^\s/\"'`]{1,200})@([\w.\[$<{-]{1,255})")
_PRIVATE_KEY = re.compile(
    r"PRIVATE KEY(?: BLOCK)?-----(?:[\s\"',>]|\\[nr]|[\w-]{1,20}: [^\n\\]{0,200}+){0,40}+"
    r"([A-Za-z0-9+/]{40}(?:[A-Za-z0-9+/=]|\r?\n(?=[A-Za-z0-9+/=]{4}))*+)"
)
_NAMED = {
    "AccountKey=": ("an Azure storage key", re.compile(r"AccountKey=([A-Za-z0-9+/]{86}==)")),
    "hooks.slack.com": (
        "a Slack webhook",
        re.compile(r"hooks\.slack\.com/services/T\w{5,20}/B\w{5,20}/(\w{20,})"),
    ),
    "PRIVATE KEY": ("a private key", _PRIVATE_KEY),
}
_AWS_SECRET = re.compile(r"(?i)secret_?access_?key\W{1,6}([A-Za-z0-9+/]{40})(?![A-Za-z0-9+/])")

_MADE_UP = re.compile(
    r"(?i)example|placeholder|redacted|changeme|replace|insert|dummy|sample|x{6}|\*{3}|\.{3}"
    r"|(?<![a-z0-9])(?:your|fake|here(?![a-z0-9]))"
)
_TEMPLATE = re.compile(r"[<\[{].*[>\]}]|\$\w+|\$\(.*|%s|%\w+%|%\(.*|[*x.#•…]+", re.IGNORECASE)
STOCK_PASSWORD = re.compile(
    r"(?i)(?:my|the|db|some|user|super|strong|secure)?[_-]?(?:secret)?[_-]?(?:pass(?:word|wd)?|pwd?"
    r"|secret|postgres|root|admin|guest|test|token|bar|user(?:name)?)[_-]?\d{0,4}"
)
_STOCK_HOST = re.compile(
    r"(?i)[^.]*|127\..*|0\.0\.0\.0|(?:host|my|your|proxy|[$<{]).*|.*(?:example|xxx|\.\.\.).*"
)


def find_credentials(text: str) -> Iterator[Credential]:
    """Each one that is not an obvious placeholder."""
    yield from _tokens(text)
    if "@" in text:
        for login in _LOGIN.finditer(text):
            if _is_real_password(login[1], login[2].rstrip(".")):
                yield Credential("a password in a URL", login[1])
    for marker, (kind, shape) in _NAMED.items():
        if marker in text:
            yield from (Credential(kind, v) for v in shape.findall(text) if _is_random(v[:64]))
    if "ccess_key" in text or "CCESS_KEY" in text or "ccessKey" in text:
        values = _AWS_SECRET.findall(text)
        yield from (Credential("an AWS secret key", v) for v in values if _is_random(v))


def _tokens(text: str) -> Iterator[Credential]:
    """Prose has few long runs of a token's characters, so the pattern is tried only on those."""
    runs = text.encode("ascii", "replace").translate(_AS_RUNS) + b" "
    end = 0
    while (start := runs.find(_SHORTEST_RUN, end)) >= 0:
        end = runs.find(b" ", start)
        if text[start - 1 : start + 1] in ("\\n", "\\t"):  # An escape, as in a quoted file.
            start += 1
        for token in _TOKEN.finditer(text[start:end]):
            group = token.lastindex or 1
            if _is_random(value := token[group].rstrip(".")):
                yield Credential(_KINDS[group - 1], value)


def _is_random(value: str) -> bool:
    """Not `sk-your-key-here`, `sk-aaaa...` or `sk-learn-compatible-estimators`."""
    if len(set(value)) < 6 or _MADE_UP.search(value):
        return False
    pieces = re.split("[_.-]", value)
    return any(len(piece) >= 16 or (len(piece) >= 6 and _is_no_word(piece)) for piece in pieces)


def _is_no_word(piece: str) -> bool:
    word = piece.rstrip(string.digits)
    return bool(word) and not (word.isalpha() and (word[1:].islower() or word.isupper()))


def _is_real_password(password: str, host: str) -> bool:
    if _TEMPLATE.fullmatch(password.removeprefix("$") if "{" in password else password):
        return False
    if _MADE_UP.search(password) or re.fullmatch("[A-Z_]*(PASS|TOKEN|SECRET)[A-Z_]*", password):
        return False
    return not (STOCK_PASSWORD.fullmatch(password) and _STOCK_HOST.fullmatch(host))


def looks_like_a_key(value: str) -> bool:
    """Whether a value that is only named as a secret is no word, name or number either."""
    return len(value) >= 16 and not re.search(r"\s", value) and _is_random(value)
