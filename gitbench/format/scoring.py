"""The `scoring` object of a probe, as the rest of gitbench sees it. `scorers/` has each kind."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict

from gitbench.format.model import Model


def spell_numbers(value: Any) -> Any:
    """People write `"answer": 42` where text is meant."""
    if type(value) is list:
        return [spell_numbers(item) for item in value]
    return str(value) if type(value) in (int, float) else value


def _not_blank(value: str | list[str]) -> str | list[str]:
    if not value or not all(text.strip() for text in as_list(value)):
        raise ValueError("must not be empty")
    return value


def as_list(answer: str | list[str] | None) -> list[str]:
    """The accepted spellings of an answer."""
    return [answer] if isinstance(answer, str) else answer or []


Text = Annotated[str, BeforeValidator(spell_numbers), AfterValidator(_not_blank)]
Answers = Annotated[str | list[str], BeforeValidator(spell_numbers), AfterValidator(_not_blank)]


Helper = Literal["judge", "embedder", "function", "log"]


BY_POSITION = "same position"
"""A `preference` result's `extracted` where the judge went by the replies' order."""
SAME_REPLY = "identical"
"""Its `extracted` where the reply is the reference, so that no judge was asked."""


class Scoring(Model):
    """A rule for scoring a reply. Loading a probe makes it an instance of its scorer."""

    model_config = ConfigDict(extra="allow")

    lowest: ClassVar[float] = 0.0
    """The worst score. The best is always 1."""
    pass_fail: ClassVar[bool] = True
    needs: ClassVar[Helper | None] = None
    """What gives the score, if that is something that a verifier does not have."""

    type: str

    def rules(self) -> Iterator["Scoring"]:
        """This rule, and those inside it at any depth."""
        yield self

    def uses(self, helper: Helper) -> bool:
        return any(rule.needs == helper for rule in self.rules())

    @property
    def trusted(self) -> bool:
        """A verifier cannot work the score out again."""
        return any(rule.needs for rule in self.rules())
