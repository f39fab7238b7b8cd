"""Other people's text, made safe to show."""

import re
from collections.abc import Sequence

# Controls other than tab and newline, bidirectional overrides, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spell out every character that a terminal would act on."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def with_notes(message: str, error: BaseException) -> str:
    """An error's message and the notes added on its way up, inert."""
    return inert("\n".join([message, *getattr(error, "__notes__", ())]))


def clip(text: str, length: int) -> str:
    """At most `length` characters, ending in `...` where some were dropped."""
    return text if len(text) <= length else text[: length - 3] + "..."


def one_line(text: str, length: int = 200) -> str:
    """An inert excerpt with no line breaks."""
    return clip(inert(" ".join(text.split(maxsplit=length)[: length + 1])[: length + 1]), length)


def count(n: int, noun: str, plural: str = "") -> str:
    """`1 probe`, `1,200 probes`."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 20) -> str:
    """`a, b and 3 more`."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(name, 60) for name in names[:most]) + rest


def without_spaces(text: str) -> str:
    """The same for a text however its lines are wrapped."""
    return "".join(text.split())
