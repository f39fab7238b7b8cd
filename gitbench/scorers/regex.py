"""The `regex` scorer, and RE2 for every pattern that comes from a probe."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

import re2
from pydantic import Field

from gitbench.errors import CallError, ProbeError
from gitbench.format.results import Score
from gitbench.scorers.base import TextScorer
from gitbench.scorers.scores import mark
from gitbench.text import one_line

# RE2 is linear in the text, but its worst case is the text times the compiled pattern.
_MOST_WORK = 2_000_000_000


class Regex(TextScorer):
    """The RE2 pattern matches somewhere in the reply."""

    version = 2

    type: Literal["regex"]
    pattern: str = Field(min_length=1, description="An RE2 pattern that must match somewhere.")

    def problems(self) -> Iterator[str]:
        try:
            compiled(self.pattern, "scoring.pattern")
        except ProbeError as error:
            yield from error.problems

    def grade_text(self, seen: str, prompt: str) -> Score:
        found = search(compiled(self.pattern, "scoring.pattern"), seen)
        return mark(
            found is not None,
            found,
            f"the pattern {'does not match' if found is None else 'matches'}",
        )


@lru_cache(maxsize=256)
def compiled(pattern: str, field: str) -> Any:
    """Raises ProbeError, naming `field`, for a pattern that RE2 rejects."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 2 << 20
    try:
        return re2.compile(_utf8(pattern), options)
    except re2.error as error:
        cause = error.args[0]
        cause = one_line(cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause))
        raise ProbeError(
            [f"{field}: RE2 rejects the pattern: {cause}. It has no lookaround or backreferences."]
        ) from None


def search(pattern: Any, text: str) -> str | None:
    """The first match of a compiled pattern."""
    if pattern.programsize * len(text) > _MOST_WORK:
        raise CallError("the pattern is too large for a reply this long; simplify the pattern")
    found = pattern.search(_utf8(text))
    return None if found is None else str(found[0].decode(errors="replace"))


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")
