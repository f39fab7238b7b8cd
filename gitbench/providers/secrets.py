"""Which key is sent where, and what is kept out of a record."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from gitbench.credentials import find_credentials
from gitbench.errors import UsageError
from gitbench.passwords import MASK, SHORTEST_SECRET, Password, masked, password_named, passwords_in

TOKEN_LENGTH = 20
OPENAI_ORIGIN = "https://api.openai.com"
ANTHROPIC_ORIGIN = "https://api.anthropic.com"

_SECRET_NAME = re.compile(
    r"(?:key|token|secret|passw(?:or)?d|passphrase|credential)s?(?![a-z])"
    r"|(?<![a-z])(?:pat|pass|auth|authorization|bearer)$",
    re.IGNORECASE,
)
_WORD = re.compile(r"""[^\s"'=:;&|?]+""")
_KEY_BODY = re.compile(r"BEGIN[ A-Z]* PRIVATE KEY[ A-Z]*-----(.*?)-----END", re.DOTALL)
_PLAIN_WORD = re.compile(r"(?![A-Za-z]:/|.*://)[\w.][\w.:/+-]*")
_URL = re.compile(r"(?<![\w+.-])([A-Za-z][\w+.-]*://)(?:[^\s/]*@)?([^\s/?#]*)\S*")
_ROOT = r"(?:file:/|~[\w.-]*[/\\]|/|\\\\|[A-Za-z]:[/\\])"
_WHOLE_PATH = re.compile(_ROOT + r"\S")
_INNER_PATH = re.compile(rf"""(?<![^\s"'=,(\[@])(?:{_ROOT})\S+|(?<=:)/(?!/)\S+""")


def is_openai(origin: str) -> bool:
    """Whether this is OpenAI's own host, or a regional one such as eu.api.openai.com."""
    return re.fullmatch(r"https://([a-z]{2}\.)?api\.openai\.com", origin) is not None


def find_key(
    origin: str,
    api_key: str | None = None,
    api_key_env: str | None = None,
    defaults: Iterable[str] = ("GITBENCH_API_KEY",),
) -> str:
    """The key for the server at `origin` (scheme, host, and port unless usual), or ""."""
    if api_key is not None:
        key = api_key
    elif api_key_env is not None:
        key = os.environ.get(api_key_env, "")
        if not key.strip():
            # People pass the key itself here, so only what looks like a name is repeated.
            named = f" {api_key_env}" if re.fullmatch("[A-Z][A-Z0-9_]*", api_key_env) else ""
            raise UsageError(
                f"The environment variable{named} that should hold the API key is not set. "
                "Export it; --api-key-env takes the variable's name, not the key."
            )
    else:
        key = next(filter(None, map(os.environ.get, defaults)), "")
        if not key and is_openai(origin):
            key = os.environ.get("OPENAI_API_KEY", "")
        elif not key and origin == ANTHROPIC_ORIGIN:
            key = os.environ.get("ANTHROPIC_API_KEY", "")
    if not isinstance(key, str) or not re.fullmatch(r"\s*[ -~]*\s*", key):
        raise UsageError("The API key is not one line of ASCII text. Copy it again.")
    return key.strip()


def secrets_in(text: str) -> list[str]:
    """What a command or URL marks as secret: `TOKEN=...`, `--api-key ...`, `user:...@`."""
    pairs = pairwise(_WORD.findall(text))
    return [*passwords_in(text), *(value for name, value in pairs if names_a_secret(name))]


def secrets_of_variable(name: str, value: str) -> list[str]:
    """Its value if it is named like a key, and the secret parts that a reply may quote alone."""
    found = [value.strip()] if names_a_secret(name) else []
    found += password_named(name, value) + passwords_in(value)
    for body in _KEY_BODY.findall(value):
        found += re.findall("[A-Za-z0-9+/=]{16,}", body.replace("\\n", "\n"))
    return found


def variables_holding(secret: str) -> list[str]:
    return sorted(name for name, v in os.environ.items() if secret in secrets_of_variable(name, v))


_of_variable = lru_cache(maxsize=1024)(secrets_of_variable)  # A run makes many Maskers.


class Masker:
    """Hides the given secrets, and those of the environment."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        known = [*secrets, *(s for item in os.environ.items() for s in _of_variable(*item))]
        kept: set[str] = {s for s in known if s and isinstance(s, Password)}
        kept |= {s for s in map(str.strip, known) if len(s) >= SHORTEST_SECRET}
        # Longest first, as one secret may contain another.
        self.secrets = sorted(kept, key=lambda secret: (-len(secret), secret))

    def __call__(self, text: str) -> str:
        for secret in self.secrets:
            text = masked(text, secret)
        return text


def leading_words(command: str) -> str:
    """A command up to its first option, assignment, quote, URL, absolute path or long word."""
    first_line = Masker(secrets_in(command))(command).strip().partition("\n")[0]
    words = []
    for before, word in pairwise(["", *first_line.split()]):
        is_plain = len(word) < TOKEN_LENGTH and _PLAIN_WORD.fullmatch(word)
        if not is_plain or password_named(before, word):
            break
        words.append(word)
    return " ".join(words)


def valid_unicode(text: str) -> str:
    """Join surrogate pairs, and turn lone halves into U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _last_component(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2] or path


def publishable(name: str, secrets: Iterable[str] = ()) -> str:
    """A free-text name with secrets masked, paths cut to their last part and URLs to their host."""
    name = valid_unicode(Masker([*secrets, *passwords_in(name)])(name))
    for found in find_credentials(name):
        name = name.replace(found.value, MASK)
    if _WHOLE_PATH.match(name) and "://" not in name:  # Its folders may have spaces in them.
        return _last_component(name)
    name = _INNER_PATH.sub(lambda path: _last_component(path[0]), name)
    return _URL.sub(r"\1\2", name)


def publishable_value(value: Any, secrets: Iterable[str], name: str = "") -> Any:
    """A JSON value with every string made publishable, or masked if it is named like a key."""
    if isinstance(value, dict):
        return {publishable(k, secrets): publishable_value(v, secrets, k) for k, v in value.items()}
    if isinstance(value, list):
        return [publishable_value(item, secrets, name) for item in value]
    if isinstance(value, str):
        return MASK if names_a_secret(name) else publishable(value, secrets)
    return value


def names_a_secret(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None
