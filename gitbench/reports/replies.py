"""A record's replies and flips, as a person would have seen them. None of it is escaped yet."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.chat import Message, text_of
from gitbench.format.figures import Flip
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import ToolCall
from gitbench.format.results import Result
from gitbench.reports.points import points, points_words
from gitbench.reports.unit_scores import runs_of
from gitbench.scorers import visible
from gitbench.text import clip

FLIPS = "Flips, worst first"
REPLIES = "Replies, lowest first"


class Side(NamedTuple):
    """One reply."""

    score: float | None
    """From 0 to 1."""
    text: str
    why: str

    @property
    def points(self) -> str:
        return points(self.score)

    @property
    def score_words(self) -> str:
        return points_words(self.score)


class Row(NamedTuple):
    """One probe. `before` is None outside a flip."""

    id: str
    prompt: str
    tags: Sequence[str]
    before: Side | None
    after: Side

    @property
    def sides(self) -> list[tuple[str, Side]]:
        if self.before is None:
            return [("Score", self.after)]
        return [("Before", self.before), ("After", self.after)]

    @property
    def change(self) -> str:
        """`worse` or `better`; empty outside a flip."""
        if self.before is None:
            return ""
        return "worse" if (self.after.score or 0) < (self.before.score or 0) else "better"


class Flips(NamedTuple):
    rows: Iterator[Row]
    """Worst first."""
    total: int
    show_all: str
    """The command that prints the rest."""


def show_all(view: View) -> str:
    """The command that prints every flip and reply, uncut."""
    return f"gitbench show {view.commit[:10]} --all"


def excerpt(text: str, length: int) -> str:
    """About `length` characters from both ends: a long reply tends to finish with its answer."""
    if len(text) <= length + 40:
        return text
    half = length // 2
    return f"{text[:half]} [... {len(text) - 2 * half:,} characters left out ...] {text[-half:]}"


def side_of(
    probe: Probe, result: Result, score: float | None, newly_failed: Sequence[str] = ()
) -> Side:
    """`score` is in the scorer's own range."""
    words = []
    if result.extracted and not result.tool_calls:
        words.append(f'read "{clip(result.extracted, 40)}"')
    if newly_failed:
        checks = [check for check in result.checks if check.name in newly_failed]
        words += [f"newly fails {check.name}: {check.reason}" for check in checks]
    else:
        words.append(f"unanswered: {result.error}" if result.error else result.reason or "")
    if result.unsure:
        words.append("may be misread")
    if result.truncated:
        words.append("cut off by a token limit")
    if result.refused:
        words.append("refused")
    lowest = probe.scoring.lowest
    unit = None if score is None else (score - lowest) / (1 - lowest)
    return Side(unit, _text(result), "; ".join(filter(None, words)))


def _text(result: Result) -> str:
    """Calls come first, so that a report with room for one line shows them."""
    if result.output is None:
        return "(no reply)"
    lines = [f"calls {call}" for call in result.tool_calls]
    lines.append(visible(result.output).strip() or result.output.strip())
    return "\n".join(filter(None, lines)).replace("\r\n", "\n") or "(empty)"


def question_of(probe: Probe) -> str:
    """The user's last words, and any tool results that the model was given after them."""
    results = [] if probe.prompt else takewhile(_is_not_the_users, reversed(probe.messages or ()))
    given = [f"[tool result] {text_of(m)}" for m in results if m["role"] == "tool"]
    return "\n".join([probe.question, *reversed(given)])


def _is_not_the_users(message: Message) -> bool:
    return bool(message["role"] != "user")


def flips_of(view: View) -> Flips:
    return Flips(flip_rows(view), len(view.findings.flips) if view.findings else 0, show_all(view))


def flip_rows(view: View) -> Iterator[Row]:
    """Worst first."""
    if view.findings and (runs := runs_of(view)):
        yield from rows_of_flips(view.findings.flips, *runs)


def rows_of_flips(
    flips: Sequence[Flip], probes: ProbeSet, was: Sequence[Result], now: Sequence[Result]
) -> Iterator[Row]:
    flipped = {flip.id for flip in flips}
    before, after = _by_probe(was, flipped), _by_probe(now, flipped)
    for flip in flips:
        probe = probes.by_id[flip.id]
        old = _saying(before[flip.id], flip.before_output, flip.before_tool_calls)
        new = _saying(after[flip.id], flip.after_output, flip.after_tool_calls)
        was_side = side_of(probe, old, flip.before_score)
        now_side = side_of(probe, new, flip.after_score, flip.failed_checks)
        yield Row(probe.id, question_of(probe), probe.tags, was_side, now_side)


def _by_probe(results: Sequence[Result], ids: set[str]) -> dict[str, list[Result]]:
    scored = (result for result in results if result.id in ids and result.score is not None)
    return {name: list(repeats) for name, repeats in groupby(scored, lambda result: result.id)}


def _saying(repeats: list[Result], output: str, calls: list[ToolCall]) -> Result:
    return next((r for r in repeats if (r.output, r.tool_calls) == (output, calls)), repeats[0])


def reply_rows(view: View) -> Iterator[Row]:
    """Every reply, lowest score first."""
    if view.audited:
        signed = view.audited.signed
        yield from rows_of(signed.probes, signed.results, view.audited.record.plan.repeats)


def rows_of(probes: ProbeSet, results: Sequence[Result], repeats: int = 1) -> Iterator[Row]:
    for result in sorted(results, key=lambda r: -2 if r.score is None else r.score):
        probe = probes.by_id[result.id]
        name = f"{probe.id} #{result.repeat + 1}" if repeats > 1 else probe.id
        yield Row(name, question_of(probe), probe.tags, None, side_of(probe, result, result.score))
