"""What a report says about a record, in no particular format. None of the text is escaped yet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gitbench.format.figures import Effect

Facts = list[tuple[str, str]]


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


@dataclass
class RecordView:
    """In reading order. A comparison's flips go between `figures` and `tables`."""

    subject: str
    tone: str = "plain"
    """`good`, `bad`, `unsure` or `plain`."""
    lead: list[str] = field(default_factory=list)
    figures: Facts = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    details: Facts = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    outcome: str = ""
    """An attempt's verdict, or `refused`."""
    effect: Effect | None = None

    @property
    def title(self) -> str:
        return f"{self.outcome.upper()}: {self.subject}" if self.outcome else self.subject
