"""Where a measurement's recorded replies came from."""

import hashlib
import json
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.model import Model
from gitbench.format.record import Count, Name, ObjectId, Sha256
from gitbench.format.results import Result
from gitbench.format.run_info import Time


class Origin(Model):
    """It never holds a path. Replies that pass from record to record keep their first origin."""

    kind: Literal["log", "outputs", "traffic", "run"] = Field(
        description="Another tool's log, plain outputs, captured traffic, or gitbench's own run."
    )
    tool: Name | None = Field(default=None, description="The tool that wrote the log.")
    sha256: Sha256 | None = Field(default=None, description="Of the file.")
    date: Time | None = Field(default=None, description="The file's own, if it has one.")
    edited: Count = Field(default=0, description="The log's scores that were edited after its run.")
    record: ObjectId | None = Field(
        default=None, description="The record that they were kept from."
    )
    replies: Count = Field(default=0, description="The results that hold a recorded reply.")
    identical: Count | None = Field(
        default=None, description="In a comparison, those that are the baseline's, word for word."
    )

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "run" and self.record is None:
            raise ValueError("a run's replies need the record that they were kept from")
        if (self.sha256 is None) != (self.kind == "run"):
            raise ValueError("a file needs its hash, and a run has none")
        if (self.tool is None) == (self.kind == "log"):
            raise ValueError("a log needs its tool, and nothing else has one")
        return self

    def predates(self, time: str | None) -> bool:
        return bool(self.date and time and self.date < time)

    def same_as(self, before: "Origin | None") -> Literal["file", "replies"] | None:
        """What a comparison shares with its baseline, if every reply is the baseline's."""
        if not self.replies or self.identical != self.replies:
            return None
        return "file" if before and before.sha256 and before.sha256 == self.sha256 else "replies"

    def counted(self, results: Iterable[Result], before: Iterable[Result] | None = None) -> Self:
        """With the counts that follow from these results, and from the baseline's."""
        recorded = [result for result in results if result.recorded]
        identical = None
        if before is not None:
            earlier: dict[str, set[bytes]] = {}
            for result in before:  # In any order, since shuffled repeats are no new evidence.
                earlier.setdefault(result.id, set()).add(_said(result))
            identical = sum(_said(result) in earlier.get(result.id, ()) for result in recorded)
        return self.model_copy(update={"replies": len(recorded), "identical": identical})


def _said(result: Result) -> bytes:
    """As a hash, since a run's replies may not fit in memory."""
    said = json.dumps([result.earlier, result.output, *map(str, result.tool_calls)])
    return hashlib.sha256(said.encode()).digest()
