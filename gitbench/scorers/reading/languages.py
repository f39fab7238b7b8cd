"""The cue words of `languages.toml`, with all its languages taken together."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

from gitbench.scorers.reading.patterns import pattern

_LANGUAGES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts in which no space marks the end of a word."""

LETTER = "A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ"
"""Latin, Greek and Cyrillic letters: those that a word's edge cannot fall between."""

WORD_END = rf"(?!(?<=[{LETTER}])[{LETTER}])"
"""Unlike `\\b`, it also holds between two Chinese characters."""


def words(kind: str) -> tuple[str, ...]:
    return tuple(word for language in _LANGUAGES.values() for word in language.get(kind, ()))


def any_of(listed: Iterable[str]) -> str:
    """A pattern that matches the longest of these."""
    return "(?:" + "|".join(map(re.escape, sorted(listed, key=len, reverse=True))) + ")"


CONCLUDES = pattern(rf"\W{{0,3}}{any_of(words('concludes'))}{WORD_END}")
"""Matches the start of a concluding sentence in lower case."""

DECIMAL_COMMA_LANGUAGE = pattern(rf"\b{any_of(words('common'))}\b")


def numbered(kind: str, first: int) -> dict[str, int]:
    """The words of a series, such as the months, each with its number."""
    return {
        word: number
        for language in _LANGUAGES.values()
        for number, word in enumerate(language.get(kind, "").split(), first)
    }
