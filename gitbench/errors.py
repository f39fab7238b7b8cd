"""Everything gitbench raises on purpose. Each message gives the cause, then the remedy."""

from collections.abc import Sequence


class GitbenchError(Exception):
    """Base class. `exit_code` is what the command line exits with."""

    exit_code = 2


class UsageError(GitbenchError):
    """An argument, option or file is wrong."""


class ProbeError(UsageError):
    """A probe set cannot be read. `problems` holds one line for each fault."""

    SHOWN = 50

    def __init__(self, problems: Sequence[str]) -> None:
        self.problems = list(problems)
        lines = self.problems[: self.SHOWN]
        if len(problems) > self.SHOWN:
            rest = len(problems) - self.SHOWN
            lines.append(f"... and {rest} more; `gitbench probes check` lists them all.")
        super().__init__("\n".join(lines))


class RepositoryError(GitbenchError):
    """The repository or one of its remotes cannot be used."""


class SigningError(GitbenchError):
    """There is no usable key, or the key may not write to this ledger."""


class RunnerError(GitbenchError):
    """The model or judge cannot be reached at all, so the run stops."""


class CallError(GitbenchError):
    """One call to a model or judge gave no usable reply, so its probe is unanswered.

    The message may be published in a ledger. `detail` (a command's stderr, a server's body) is
    shown to the user and never recorded.
    """

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class UnusableReply(CallError):
    """The model answered, with nothing that can be scored. It is never asked again in that run.

    Asking until a model does better would flatter it.
    """


class UnansweredError(GitbenchError):
    """A run ended with probes unanswered. Nothing was committed, and the answers are kept."""

    exit_code = 3


class Undecided(GitbenchError):
    """A check could be neither passed nor failed with what this clone has."""

    exit_code = 3


class UpgradeNeeded(GitbenchError):
    """A newer gitbench wrote the record, and this one cannot confirm it."""

    exit_code = 3

    def __init__(self, what: str, reason: str) -> None:
        super().__init__(f"{what} comes from a newer gitbench: {reason}. Upgrade gitbench.")


class LedgerError(GitbenchError):
    """The ledger does not verify."""

    exit_code = 4
