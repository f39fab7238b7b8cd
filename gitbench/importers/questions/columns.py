"""Which column holds what, from the options, the columns' names and their cells."""

import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.column_names import Role, bare, is_hint, meaning, role_of, steps
from gitbench.importers.questions.cells import as_text
from gitbench.importers.tables import Table
from gitbench.importers.tables.table import is_blank
from gitbench.text import listed, one_line

_SAMPLE = 200


class Profile:
    """A table's columns, with some of each one's cells. A column can be taken for one use."""

    def __init__(self, source: str, table: Table) -> None:
        self.source, self.size, self.header = source, len(table.rows), table.header
        self.made_headings = bool(table.headings)
        self.samples: dict[str, list[Any]] = {}
        self.filled = Counter[str]()
        for row in table.rows:
            for name, cell in row.cells.items():
                sample = self.samples.setdefault(name, [])
                if not is_blank(cell):
                    self.filled[name] += 1
                    if len(sample) < _SAMPLE:
                        sample.append(cell)
        self.taken: set[str] = set()

    def free(self, *roles: Role) -> list[str]:
        """The columns that are not taken or empty, in the file's order: all, or of these roles."""
        names = [name for name in self.samples if self.filled[name] and name not in self.taken]
        return [name for name in names if not roles or role_of(name) in roles]

    def ranked(self, role: Role) -> list[str]:
        return sorted(self.free(role), key=lambda name: (meaning(name).rank, len(steps(name))))

    def take(self, names: Sequence[str]) -> list[str]:
        self.taken.update(names)
        return list(names)

    def take_first(self, names: Sequence[str]) -> str | None:
        return next(iter(self.take(names[:1])), None)

    def mostly(self, name: str, test: Callable[[Any], bool]) -> bool:
        return sum(map(test, self.samples[name])) * 2 > len(self.samples[name])

    def mentions(self, name: str, word: str) -> bool:
        return self.mostly(name, lambda cell: word in as_text(cell).casefold())

    def hints(self) -> list[str]:
        return [name for name in self.free() if is_hint(name)]

    def distinct(self, name: str) -> list[str]:
        return sorted({as_text(cell) for cell in self.samples[name]})

    def named(self, given: str, option: str) -> str:
        """The column that an option names, in any case, and with or without its outer fields."""
        found = [given] if given in self.samples else []
        found = found or [name for name in self.samples if bare(name) == bare(given)]
        found = found or [name for name in self.samples if bare(steps(name)[-1]) == bare(given)]
        if not found:
            raise self.missing(f"column {given!r}", f"Name one with {option}.")
        return self.take(found[:1])[0]

    def missing(self, what: str, remedy: str) -> UsageError:
        names = one_line(", ".join(map(repr, self.samples)), 400)
        return UsageError(f"{self.source}: no {what} among {names}. {remedy}")


def quoted(names: Sequence[str | None]) -> str:
    return listed([repr(name) for name in names if name], 30)


def column_option(role: str, name: str) -> str:
    return f"--{role}-column {one_line(shlex.quote(name))}"


@dataclass
class Columns:
    """The columns of each part of a probe."""

    text: list[str] = field(default_factory=list)
    """Those that make up the prompt, in order."""
    passages: list[str] = field(default_factory=list)
    """Those of `text` that are material to read, and not the question or an instruction."""
    asking: list[str] = field(default_factory=list)
    """Those of `text` that ask. A row needs one of them."""
    labelled: list[str] = field(default_factory=list)
    """Those of `text` that are shown with their names: a premise is not a hypothesis."""
    from_above: list[str] = field(default_factory=list)
    """Those in which some cells took the value above them."""
    in_template: dict[str, str] = field(default_factory=dict)
    """The column of each name in `--prompt-template`."""
    closing: str = ""
    """A line that asks for a label or an option, where the rows ask nothing themselves."""
    classes: list[str] = field(default_factory=list)
    """The labels, where import tells the model them."""
    messages: str | None = None
    turns: str | None = None
    """The user's earlier turns, to which the model gives its own replies."""
    system: str | None = None
    tools: str | None = None
    media: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """They name a file, which can be the row's source or a part of its question."""
    options: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    answer: str | None = None
    other_answers: list[str] = field(default_factory=list)
    """They may settle which option `answer` names."""
    accepted: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    """They say what a numeric answer counts."""
    match_type: str | None = None
    """It says which rows' answers are patterns, rubrics or forbidden phrases."""
    limits: list[str] = field(default_factory=list)
    """The lowest and the highest number that is right."""
    checks: list[str] = field(default_factory=list)
    scorer: str | None = None
    tags: list[str] = field(default_factory=list)
    named_tags: list[str] = field(default_factory=list)
    """Those of `tags` that the user has said are no more than that."""
    single: dict[Role, str] = field(default_factory=dict)
    """The id, the group and the like."""
    left_out: list[str] = field(default_factory=list)

    @property
    def may_lack_answers(self) -> bool:
        """A judge then checks the reply against the prompt alone."""
        return bool(self.turns) or (self.scorer == "judge" and not self.answer)

    @property
    def may_be_a_log(self) -> bool:
        """Conversations whose last turns are the only answers may be customers' text."""
        return bool(self.messages) and not (self.answer or self.checks)
