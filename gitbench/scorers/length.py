"""The `length` scorer."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.scorers.base import Helpers, TextScorer, why_incomplete
from gitbench.scorers.scores import mark
from gitbench.text import count

# Thai, Lao, Burmese, Khmer, kana and Han have no spaces, so a page of them would be one word.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U000323af]"
)


class Length(TextScorer):
    """The reply's length is within the limits, which are included."""

    version = 1

    type: Literal["length"]
    min_words: int = Field(0, ge=0, description="The fewest words that pass.")
    max_words: int | None = Field(None, ge=1, description="The most words that pass.")
    min_chars: int = Field(0, ge=0, description="The fewest characters that pass.")
    max_chars: int | None = Field(None, ge=1, description="The most characters that pass.")

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if not (self.min_words or self.max_words or self.min_chars or self.max_chars):
            raise ValueError("length needs max_words, min_words, max_chars or min_chars. Add one")
        for unit, (least, most) in self._limits().items():
            if most is not None and least > most:
                raise ValueError(f"no reply has at least {least} and at most {most} {unit}s")
        return self

    def _limits(self) -> dict[str, tuple[int, int | None]]:
        return {
            "word": (self.min_words, self.max_words),
            "character": (self.min_chars, self.max_chars),
        }

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        # A reply that was cut off is at least this long, but may have been any longer.
        if reply.refused or (reply.truncated and (self.max_words or self.max_chars)):
            return mark(0, None, why_incomplete(reply) or "")
        return super().grade(reply, probe, helpers)

    def grade_text(self, seen: str, prompt: str) -> Score:
        sizes = []
        for unit, (least, most) in self._limits().items():
            if not least and most is None:
                continue
            size = _words(seen) if unit == "word" else len(seen)
            counted = count(size, unit)
            if size < least:
                return mark(0, counted, f"the reply has {counted}, fewer than {least:,}")
            if most is not None and size > most:
                return mark(0, counted, f"the reply has {counted}, more than {most:,}")
            sizes.append(counted)
        return mark(1, sizes[0], f"the reply has {' and '.join(sizes)}")


def _words(text: str) -> int:
    rest, unspaced = (text, 0) if text.isascii() else re.subn(_UNSPACED, " ", text)
    return unspaced + len(rest.split())
