"""The `logged` scorer: the score is in another tool's log, and is taken on trust."""

from typing import Literal

from pydantic import Field

from gitbench.errors import UsageError
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.format.scoring import Text
from gitbench.scorers.base import Helpers, Scorer


class Logged(Scorer):
    """Another tool gave the score. gitbench writes such probes itself, from that tool's log."""

    version = 1
    needs = "log"
    pass_fail = False

    type: Literal["logged"]
    tool: Text = Field(description="The tool whose log gave the score.")
    metric: Text = Field(description="As `--metric` takes it, with any scale.")
    target: list[str] = Field(
        default_factory=list, description="The answers that the log expected."
    )
    rule: str | None = Field(None, description="A hash of whatever else decides the score.")

    def missing_helper(self, probe: Probe, helpers: Helpers) -> str | None:
        return f"is scored by {self.tool}, which gitbench does not run. Give its log with --from"

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        raise UsageError(f"This probe {self.missing_helper(probe, helpers)}.")
