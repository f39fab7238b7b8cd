"""A broken ledger rule."""

from collections.abc import Iterator
from contextlib import contextmanager

from gitbench.errors import LedgerError
from gitbench.format.model import Model
from gitbench.text import one_line


class Fault(LedgerError):
    """Raised where a rule is found broken; the checker adds the commit."""

    def __init__(self, rule: int, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class Problem(Model):
    """One broken rule, at one commit."""

    commit: str
    rule: int
    message: str

    def __str__(self) -> str:
        return f"{self.commit[:10]} rule {self.rule}: {one_line(self.message, 600)}"


@contextmanager
def in_record(commit: str) -> Iterator[None]:
    """A fault found in this block is reported with its commit and rule."""
    try:
        yield
    except Fault as fault:
        problem = Problem(commit=commit, rule=fault.rule, message=str(fault))
        raise refusal("The record", [problem], "`gitbench verify` lists every problem.") from None


def refusal(what: str, problems: list[Problem], remedy: str) -> LedgerError:
    """The error for a ledger that cannot be used."""
    lines = [f"  {problem}" for problem in problems[:5]]
    if len(problems) > 5:
        lines.append(f"  ... and {len(problems) - 5} more")
    return LedgerError("\n".join([f"{what} does not verify:", *lines, remedy]))
