"""The `contains` scorer."""

import unicodedata
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.format.scoring import as_list, spell_numbers
from gitbench.scorers.base import Helpers, TextScorer, why_incomplete
from gitbench.scorers.json_values import shown
from gitbench.scorers.scores import mark

_PLACES: dict[str, tuple[Callable[[str, str], bool], str, str]] = {
    "anywhere": (str.__contains__, "contains", "does not contain"),
    "start": (str.startswith, "starts with", "does not start with"),
    "end": (str.endswith, "ends with", "does not end with"),
    "whole": (str.__eq__, "is", "is not"),
}


class Contains(TextScorer):
    """The reply holds the text, character for character."""

    version = 1

    type: Literal["contains"]
    text: Annotated[str | list[str], BeforeValidator(spell_numbers)] = Field(
        description="The text to find, or a list of texts."
    )
    match: Literal["any", "all"] | None = Field(None, description="Which of several texts.")
    ignore_case: bool = Field(False, description="Upper and lower case count as the same.")
    where: Literal["anywhere", "start", "end", "whole"] = Field(
        "anywhere", description="The part of the reply that must be the text."
    )

    @model_validator(mode="after")
    def _says_what_to_find(self) -> Self:
        if not self._wanted or not all(self._wanted.values()):
            raise ValueError("text must not be empty")
        # Either default would let a wrong reply pass: one alone, the other under `not`.
        if len(self._wanted) > 1 and self.match is None:
            raise ValueError('text is a list, so add "match": "any" or "match": "all"')
        return self

    def check_name(self) -> str:
        joint = " or " if self.match == "any" else " and "
        return f"{_PLACES[self.where][1]} {joint.join(map(shown, self._wanted))}"

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        if reply.truncated and self.where in ("end", "whole"):
            return mark(0, None, why_incomplete(reply) or "")
        return super().grade(reply, probe, helpers)

    def grade_text(self, seen: str, prompt: str) -> Score:
        holds, does, does_not = _PLACES[self.where]
        reply = self._comparable(seen)
        found = [text for text, form in self._wanted.items() if holds(reply, form)]
        if len(found) == len(self._wanted) or (found and self.match == "any"):
            return mark(1, found[0], f"the reply {does} {' and '.join(map(shown, found))}")
        missing = [text for text in self._wanted if text not in found]
        return mark(0, None, f"the reply {does_not} {' or '.join(map(shown, missing))}")

    @cached_property
    def _wanted(self) -> dict[str, str]:
        """Each text as written, and as it is compared. The ends of a reply hold no space."""
        texts = as_list(self.text)
        forms = {text: self._comparable(text.replace("\r\n", "\n")) for text in texts}
        if self.where in ("start", "whole"):
            forms = {text: form.lstrip() for text, form in forms.items()}
        if self.where in ("end", "whole"):
            forms = {text: form.rstrip() for text, form in forms.items()}
        return forms

    def _comparable(self, text: str) -> str:
        # An accent is the same character whether it is composed or not.
        return unicodedata.normalize("NFC", text.casefold() if self.ignore_case else text)
