"""What a report says about a record, in no particular format. None of the text is escaped yet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gitbench.format.figures import Gate
from gitbench.reports.outcomes import Outcome

Facts = list[tuple[str, str]]


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


@dataclass
class RecordView:
    """In reading order. A comparison's flips go between `figures` and the tables."""

    subject: str
    tone: str = "plain"
    """`good`, `bad`, `unsure` or `plain`."""
    lead: list[str] = field(default_factory=list)
    figures: Facts = field(default_factory=list)
    tag_table: Table | None = None
    """A comparison's. The HTML page draws its own, with the intervals."""
    tables: list[Table] = field(default_factory=list)
    details: Facts = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    outcome: Outcome | None = None
    """Of an attempt."""
    verdict: str = ""
    """As the ledger names it."""
    gates: list[Gate] = field(default_factory=list)

    @property
    def title(self) -> str:
        if self.outcome is None:
            return self.subject
        name = f" ({self.verdict})" if self.verdict else ""
        return f"{self.outcome.word}{name}: ".upper() + self.subject

    @property
    def paragraphs(self) -> list[str]:
        """What follows the title. The plain meaning comes before any figure."""
        return [self.outcome.meaning, *self.lead] if self.outcome else self.lead

    @property
    def all_tables(self) -> list[Table]:
        return [self.tag_table, *self.tables] if self.tag_table else self.tables
