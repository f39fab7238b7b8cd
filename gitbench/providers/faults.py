"""The ways a call fails, and how much patience each deserves. docs/faults.md has the table."""

import random
from dataclasses import dataclass

from gitbench import limits
from gitbench.errors import CallError


class Cancelled(Exception):
    """The run is ending, so this call was dropped. It is neither a reply nor a failure."""


@dataclass(frozen=True, eq=False)
class Kind:
    """A class of faults that are retried alike."""

    attempts: int
    first_wait: float = 0.0
    general: bool = False
    """Whether it points at the runner as a whole, and not at one prompt."""


FINAL = Kind(attempts=1)
UNUSABLE = Kind(attempts=1)
"""The model's own doing, such as a reply that only repeats itself."""
FLAKY = Kind(attempts=4, first_wait=0.25)
OUTAGE = Kind(attempts=5, first_wait=0.5, general=True)
SETUP = Kind(attempts=5, first_wait=0.5, general=True)
"""A wrong key, model, URL or command; or an outage, if the runner has answered before."""
BUSY = Kind(attempts=8, first_wait=0.5, general=True)
NO_CREDIT = Kind(attempts=1, general=True)
"""No wait will cure it, so it stops the run."""
TIMEOUT = Kind(attempts=2, first_wait=0.25, general=True)

LONGEST_BACKOFF = 30.0


class Fault(CallError):
    """A failed attempt, with what is known about trying again."""

    def __init__(
        self,
        kind: Kind,
        message: str,
        detail: str = "",
        *,
        remedy: str = "",
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message, detail)
        self.kind = kind
        self.remedy = remedy
        self.retry_after = retry_after

    def wait(self, attempt: int) -> float:
        """Seconds to let pass after the `attempt`th try, which counts from 1."""
        # Jitter keeps calls that failed together from coming back together.
        jitter = random.uniform(0.75, 1.25)
        backoff = min(self.kind.first_wait * (1 << (attempt - 1)), LONGEST_BACKOFF)
        # The server's figure is a minimum: many repeat "1" for as long as their limit lasts.
        return max(backoff * jitter, (self.retry_after or 0) + 0.05 * attempt * jitter)


def timed_out(seconds: float, detail: str = "") -> Fault:
    return Fault(
        TIMEOUT,
        f"timed out after {seconds:g} s",
        detail,
        remedy="If the model is only slow, raise --timeout or lower --jobs.",
    )


def too_long() -> Fault:
    return Fault(
        UNUSABLE,
        f"the reply is over the limit of {limits.REPLY_BYTES // limits.MIB} MiB",
        remedy="Limit the length of the model's replies.",
    )
