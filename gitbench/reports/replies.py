"""A record's replies and flips, as a person would have seen them. None of it is escaped yet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.results import Result
from gitbench.format.summary import figure
from gitbench.scorers import visible
from gitbench.text import clip

FLIPS = "Flips, worst first"
REPLIES = "Replies, lowest first"


class Side(NamedTuple):
    """One reply."""

    score: float | None
    text: str
    why: str

    @property
    def points(self) -> str:
        return figure(self.score, ".3g")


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


def show_all(view: View) -> str:
    """The command that prints every flip and reply, uncut."""
    return f"gitbench show {view.commit[:10]} --all"


def excerpt(text: str, length: int) -> str:
    """About `length` characters from both ends: a long reply tends to finish with its answer."""
    if len(text) <= length + 40:
        return text
    half = length // 2
    return f"{text[:half]} [... {len(text) - 2 * half:,} characters left out ...] {text[-half:]}"


def _why(result: Result) -> str:
    words = [f'read "{clip(result.extracted, 40)}"'] if result.extracted else []
    words.append(f"unanswered: {result.error}" if result.error else result.reason or "")
    words += ["cut off by a token limit"] * result.truncated + ["refused"] * result.refused
    return "; ".join(filter(None, words))


def _text(output: str | None) -> str:
    if output is None:
        return "(no reply)"
    return (visible(output).strip() or output.strip() or "(empty)").replace("\r\n", "\n")


def flip_rows(view: View) -> Iterator[Row]:
    """Worst first."""
    audited = view.audited
    if audited is None or audited.paired is None:
        return
    flips = audited.paired.findings.flips
    flipped = {flip.id for flip in flips}
    before, after = (
        {(r.id, r.output): r for r in side if r.id in flipped and r.score is not None}
        for side in (audited.paired.before, audited.signed.results)
    )
    for flip in flips:
        probe = audited.signed.probes.by_id[flip.id]
        old, new = flip.before_output, flip.after_output
        yield Row(
            probe.id,
            probe.prompt,
            probe.tags,
            Side(flip.before_score, _text(old), _why(before[probe.id, old])),
            Side(flip.after_score, _text(new), _why(after[probe.id, new])),
        )


def reply_rows(view: View) -> Iterator[Row]:
    """Every reply, lowest score first."""
    if view.audited is None:
        return
    today, repeated = view.audited.signed, view.audited.record.plan.repeats > 1
    for result in sorted(today.results, key=lambda r: -2 if r.score is None else r.score):
        probe = today.probes.by_id[result.id]
        name = f"{probe.id} #{result.repeat + 1}" if repeated else probe.id
        side = Side(result.score, _text(result.output), _why(result))
        yield Row(name, probe.prompt, probe.tags, None, side)
