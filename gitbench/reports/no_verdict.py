"""What a report file holds until there is a verdict, so that no earlier pass outlives a fault."""

from gitbench.format.record import now
from gitbench.reports.junit_xml import Case, Suite, document

_WORDS = "gitbench stopped before it had a result, so this is not a pass. Read the command's error."


def no_verdict(name: str) -> str:
    """`name` is `markdown` or `junit`."""
    if name == "junit":
        return document([Suite("gitbench", now(), 0.0, [Case("", "verdict", "error", _WORDS, [])])])
    return f"## NO RESULT\n\n{_WORDS}\n"
