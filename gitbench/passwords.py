"""Finding a password by its position, and masking a short one without changing honest text."""

import re
from functools import lru_cache
from itertools import chain
from urllib.parse import unquote

from gitbench.credentials import STOCK_PASSWORD

MASK = "[secret]"
SHORTEST_SECRET = 12
"""Masking anything shorter wherever it occurs would change honest replies."""

_NAME = r"(?:passw(?:or)?d|passphrase|pwd|(?<=[_-])pass)"
_OPTION = rf"(?<![\w-])--?(?!no-)(?:[a-z]{{1,20}}[_-]){{0,4}}{_NAME}"
_VALUE = r"""'([^']*)'|"(?!\$)([^"]*)"|(?![$-])([^\s"';&|]+)"""
_NAMED = re.compile(
    rf"""({_OPTION}\s+|{_NAME}(?:=|["']: ?)|-{_NAME}: )(?:{_VALUE})""", re.IGNORECASE
)
_IN_URL = re.compile(r"://[^\s/:@]*:(([^\s/@]++)[^\s/]*)@")  # Up to the last @, and the first.
_IN_CURL = re.compile(r"""\s(?:-[uU]\s*|--(?:proxy-)?user\s+)["']?[^\s:]*:(?!\$)([^\s"']+)""")
_SETTING = re.compile(r"true|false|yes|no|on|off|none|null|[01]|", re.IGNORECASE)
_WORD_OR_NUMBER = re.compile(r".{1,5}|[A-Z]?[a-z]+|[A-Z]+|[\d.,]+")

_QUOTES = r"""["'`*\\]"""
_LEADS_TO_ONE = (
    rf"{_NAME}{_QUOTES}{{0,3}} {{0,3}}(?:[=:]|is:? |(?={_QUOTES}))(?:\s|{_QUOTES}){{0,9}}"
    rf"|[_-]{_NAME}(?:[\s,]|{_QUOTES}){{1,9}}"
    r"|(?:-u|-user) {0,3}[^\s:]{0,99}:"
)


class Password(str):
    """A secret whose position showed what it is. It is masked even if it is short."""


def passwords_in(text: str) -> list[str]:
    """Those that a command, URL or connection string marks: `--password ...`, `user:...@`."""
    found: list[str] = []
    for value in chain.from_iterable(_IN_URL.findall(text)):
        found += [value] if value.startswith("$") else [Password(value), Password(unquote(value))]
    for name, *values in _NAMED.findall(text):
        found += password_named("_" + name.rstrip("=:\"' \t\n"), "".join(values))
    if "curl" in text:
        found += map(Password, _IN_CURL.findall(text))
    return found


def password_named(name: str, value: str) -> list[Password]:
    """The value of a variable, header or option, if its name says that it is a password."""
    value = value.strip()
    if not re.search(f"{_NAME}$", name, re.IGNORECASE) or _SETTING.fullmatch(value):
        return []
    is_folder = name.lower().endswith("pwd") and re.match(r"/|[A-Za-z]:[/\\]", value)
    is_pass_mark = name.lower().endswith("pass") and re.fullmatch(r"\d{1,3}%?|\d*\.\d+", value)
    return [] if is_folder or is_pass_mark else [Password(value)]


def is_placeholder(secret: str) -> bool:
    """Such as `postgres`, which honest replies write even in a password's place."""
    is_short_word = len(secret) < SHORTEST_SECRET and secret.isalpha()
    return is_short_word and STOCK_PASSWORD.fullmatch(secret) is not None


def holds(text: str, secret: str) -> bool:
    return secret in text and (len(secret) >= SHORTEST_SECRET or masked(text, secret) != text)


def masked(text: str, secret: str) -> str:
    if len(secret) >= SHORTEST_SECRET or secret not in text:
        return text.replace(secret, MASK)
    return _places_of(secret).sub(rf"\1{MASK}", text)


@lru_cache(maxsize=64)
def _places_of(password: str) -> re.Pattern[str]:
    """One that could be a word or a number counts only in a password's place."""
    literal = re.escape(password)
    before = rf"(?i:{_LEADS_TO_ONE})|:(?={literal}@)"
    if not (_WORD_OR_NUMBER.fullmatch(password) or STOCK_PASSWORD.fullmatch(password)):
        before += r"|(?<![A-Za-z0-9])|\\[nt]|\x1b\[[0-9;]{0,20}m"
    return re.compile(rf"({before}){literal}(?![A-Za-z0-9])")
