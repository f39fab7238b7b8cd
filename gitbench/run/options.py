"""What `register`, `compare` and `benchmark` have in common."""

from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

from pydantic import ValidationError

from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.model import Model, first_fault

M = TypeVar("M", bound=Model)
Notify = Callable[[str], None]


class RunOptions(TypedDict, total=False):
    """Keywords of every workflow that calls a model."""

    judge: Any
    """A runner that scores `judge` probes."""
    embedding_model: StrPath | None
    """A local folder to use for `similarity` probes in place of the pinned model."""
    substrate: str | None
    """A name for the model under test."""
    jobs: int | None
    timeout: float | None
    resume: bool
    allow_errors: bool
    key: StrPath | None
    notify: Notify | None
    """Told what the user should know, as it comes up."""
    progress: Callable[[int, int], None] | None
    """Told how many replies of how many are in."""


class PlanOptions(TypedDict, total=False):
    """The rule for judging later comparisons."""

    hypothesis: str | None
    margin: float | None
    alpha: float
    repeats: int
    sequential: bool


class BaselineOptions(RunOptions, PlanOptions, total=False):
    """Keywords of the workflows that register a plan."""


class Notes(list[str]):
    """Remarks for the user, passed on at once and kept for the result."""

    def __init__(self, notify: Notify | None = None) -> None:
        super().__init__()
        self._notify = notify

    def __call__(self, note: str) -> None:
        self.append(note)
        if self._notify:
            self._notify(note)


def check_keywords(options: Any, allowed: Any) -> None:
    if unknown := sorted(set(options) - allowed.__optional_keys__):
        known = ", ".join(sorted(allowed.__optional_keys__))
        raise UsageError(f"Unknown option {unknown[0]!r}. The options are: {known}.")


def from_user(model: type[M], **fields: Any) -> M:
    """Build a stored model from values that a user gave."""
    try:
        return model(**fields)
    except ValidationError as error:
        fault = first_fault(error).replace("Input should", "must").replace("String should", "must")
        hint = " It is a share: 0.05 is five points." if fault.startswith("margin") else ""
        raise UsageError(f"{fault}.{hint}") from None


def checked_name(what: str, name: object) -> str:
    """A label or the like: one short line."""
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= 200):
        raise UsageError(f"The {what} must be 1 to 200 printable characters on one line.")
    return name
