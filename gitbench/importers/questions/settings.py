"""The options of `probes import`."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitbench.errors import UsageError
from gitbench.importers.answer_keys import ANSWER_KEYS
from gitbench.importers.questions.positions import READINGS
from gitbench.importers.questions.template import Template
from gitbench.importers.tolerances import REMEDY, tolerance_of


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`prompt`, `answer`, `id`, `group`, `tags` and `options` name columns."""

    prompt: str | None = None
    answer: str | None = None
    id: str | None = None
    group: str | None = None
    tags: Sequence[str] = ()
    options: Sequence[str] = ()
    template: str | None = None
    answer_as: str | None = None
    answer_lists: str | None = None
    labels: str | None = None
    history: bool | None = None
    scorer: str | None = None
    tolerance: float | str | None = None
    decimal: str | None = None
    sheet: str | None = None
    no_header: bool = False
    skip_faulty: bool = False

    def __post_init__(self) -> None:
        if self.scorer is not None and self.scorer not in ANSWER_KEYS:
            known = ", ".join(ANSWER_KEYS)
            raise UsageError(f"Unknown scorer {self.scorer!r}. Use one of {known}.")
        if self.tolerance is not None and tolerance_of(self.tolerance) is None:
            raise UsageError(f"--tolerance is {self.tolerance}. {REMEDY}.")
        if self.tolerance is not None and self.scorer not in (None, "numeric_tolerance"):
            raise UsageError(f"--tolerance does not apply to {self.scorer}. Leave it out.")
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"--decimal-mark is {self.decimal!r}. Give a point or a comma.")
        if self.answer_as not in (None, *READINGS):
            raise UsageError(f"--answer-as is {self.answer_as!r}. Use {', '.join(READINGS)}.")
        if self.answer_lists not in (None, "any", "all"):
            raise UsageError(f"--answer-lists is {self.answer_lists!r}. Use any or all.")
        if self.template is not None and self.prompt is not None:
            raise UsageError("--prompt-template replaces --prompt-column. Give one of them.")
        if self.template is not None and not Template(self.template).names:
            raise UsageError("--prompt-template names no column. Write one as {name}.")

    def named_columns(self) -> list[str]:
        in_template = Template(self.template).names if self.template else []
        named = [self.prompt, self.answer, self.id, self.group, *self.tags, *self.options]
        return [name for name in [*named, *in_template] if name]
