"""Remarks for the user. The library prints nothing, so it hands them to its caller."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gitbench.errors import GitbenchError, ProbeError

Notify = Callable[[str], None]

_NAMED_PROBE = re.compile(r"""\b([Pp]robe) ('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


class Notes(list[str]):
    """Remarks for the user, passed on at once and kept for the result."""

    def __init__(self, notify: Notify | None = None) -> None:
        super().__init__()
        self._notify = notify

    def __call__(self, note: str) -> None:
        self.append(note)
        if self._notify:
            self._notify(note)


class SealedText(str):
    """A note or an error's message that quotes sealed evidence. `public` is fit for any log."""

    public: str

    @classmethod
    def of(cls, text: str, public: str) -> "SealedText":
        made = cls(text)
        made.public = public
        return made


def sealed_if(sealed: object, text: str, public: str | None = None) -> str:
    """The text's indented lines are quotes, so its public form never keeps one."""
    if not sealed:
        return text
    quotes = {line for line in text.splitlines() if line.startswith(" ")}
    lines = (public or without_evidence(text)).splitlines()
    return SealedText.of(text, "\n".join(line for line in lines if line not in quotes))


def message_of(error: BaseException) -> str:
    """`str(error)` would lose a public form."""
    first = error.args[0] if error.args else None
    return first if isinstance(first, SealedText) else str(error)


def public_form(text: str) -> str:
    return text.public if isinstance(text, SealedText) else text


def without_evidence(text: str) -> str:
    """Messages quote replies on indented lines, and name a probe as `probe 'id'`."""
    own = "\n".join(line for line in text.splitlines() if not line.startswith(" "))
    return _NAMED_PROBE.sub(r"\1 (sealed)", own)


@contextmanager
def sealed_errors(sealed: object) -> Iterator[None]:
    """If `sealed`, an error of this block gets a public form, unless it has one."""
    try:
        yield
    except GitbenchError as error:
        if sealed and error.args and not isinstance(error.args[0], SealedText):
            public = without_evidence(str(error))
            if isinstance(error, ProbeError):
                public = "The sealed probes have a fault, which `gitbench probes check` names."
            error.args = (SealedText.of(str(error), public),)
        raise
