"""One probe as the page shows it: what was asked and expected, and every reply, whole.

The script escapes nothing, so all the text is inert already.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from gitbench.api.view import View
from gitbench.format.chat import Message, arguments_text, text_of, tool_names
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import ToolCall
from gitbench.format.results import Result
from gitbench.reports.html.expected import expected_of
from gitbench.reports.html.tags import tags_of
from gitbench.reports.points import points
from gitbench.reports.replies import Row, flip_rows, rows_of
from gitbench.reports.unit_scores import by_probe
from gitbench.scorers.terminal_output import on_screen
from gitbench.scorers.thinking import without_thinking
from gitbench.text import count, inert
from gitbench.verdict.pairs import unit_score

_PROMPT_START = 300
_PROMPT_END = 600


class Fold(NamedTuple):
    summary: str
    text: str


class ReplyBox(TypedDict):
    name: str
    score: str
    text: str
    why: str
    folds: list[Fold]


class ProbeRow(TypedDict):
    id: str
    change: str
    """`worse`, `better`, `unanswered` or `unchanged`. Empty for a baseline's answered probe."""
    tags: list[str]
    mustPass: bool
    folds: list[Fold]
    prompt: list[str]
    """Its start, a middle that is folded away, and its end. The question may be at either end."""
    expected: str
    sides: list[ReplyBox]


class Rows:
    """A measurement's probes in reading order. Each row is made when its turn comes."""

    def __init__(self, view: View, with_unchanged: bool) -> None:
        assert view.audited
        self._view, self._probes = view, view.audited.signed.probes
        self._after = by_probe(view.audited.signed.results)
        self._before = by_probe(view.audited.paired.before) if view.audited.paired else {}
        self._flips = view.findings.flips if view.findings else []
        flipped = {flip.id for flip in self._flips}
        others = [name for name in self._after if name not in flipped]
        others.sort(key=lambda name: unit_score(self._probes.by_id[name], self._after[name]) or 0)
        self._unanswered = [name for name in others if self._has_error(name)]
        answered = [name for name in others if not self._has_error(name)]
        self._unchanged = answered if with_unchanged else []
        self.n_flips, self.n_unanswered = len(self._flips), len(self._unanswered)
        self.n_unchanged = len(answered)

    def __len__(self) -> int:
        return self.n_flips + self.n_unanswered + len(self._unchanged)

    def __iter__(self) -> Iterator[ProbeRow]:
        for flip, row in zip(self._flips, flip_rows(self._view), strict=True):
            before = _saying(self._before[flip.id], flip.before_output, flip.before_tool_calls)
            after = _saying(self._after[flip.id], flip.after_output, flip.after_tool_calls)
            shown = self._row(flip.id, row.change, before, after)
            shown["sides"][-1]["why"] = inert(row.after.why)  # It names the newly failing checks.
            yield shown
        unchanged = "unchanged" if self._before else ""
        for names, change in ((self._unanswered, "unanswered"), (self._unchanged, unchanged)):
            for name in names:
                before, after = (
                    sorted(side.get(name, []), key=lambda result: result.error is None)
                    for side in (self._before, self._after)
                )
                yield self._row(name, change, before, after)

    def _has_error(self, name: str) -> bool:
        return any(r.error is not None for r in (*self._before.get(name, ()), *self._after[name]))

    def _row(self, name: str, change: str, before: list[Result], after: list[Result]) -> ProbeRow:
        probe = self._probes.by_id[name]
        sides = [("Before", before), ("After", after)] if before else [("Reply", after)]
        return ProbeRow(
            id=inert(name),
            change=change,
            tags=tags_of(probe),
            mustPass=probe.must_pass,
            folds=_inert(_context(probe)),
            prompt=_in_three(inert(_shown(self._probes, after[0]).prompt.replace("\r\n", "\n"))),
            expected=inert(expected_of(probe.scoring)),
            sides=[_box(label, self._probes, repeats) for label, repeats in sides],
        )


def _saying(repeats: list[Result], output: str, calls: list[ToolCall]) -> list[Result]:
    """With the one that shows the flip first."""
    return sorted(
        repeats, key=lambda r: (r.score is None, (r.output, r.tool_calls) != (output, calls))
    )


def _shown(probes: ProbeSet, result: Result) -> Row:
    return next(rows_of(probes, [result]))


def _box(name: str, probes: ProbeSet, repeats: Sequence[Result]) -> ReplyBox:
    first, *others = repeats
    probe, side = probes.by_id[first.id], _shown(probes, first).after
    folds = _reply_folds(probe, first)
    for result in others:
        other = _shown(probes, result).after
        summary = f"Repeat {result.repeat + 1}: {_score(probe, [result])}"
        folds.append(Fold(summary, f"{other.text}\n\n({other.why})"))
        folds += [
            Fold(f"Repeat {result.repeat + 1}. {a}", b) for a, b in _reply_folds(probe, result)
        ]
    score = _score(probe, repeats) + (f", the mean of {len(repeats)} repeats" if others else "")
    return ReplyBox(
        name=name, score=score, text=inert(side.text), why=inert(side.why), folds=_inert(folds)
    )


def _score(probe: Probe, results: Sequence[Result]) -> str:
    score = unit_score(probe, results)
    return "no answer" if score is None else f"{points(score)} points"


def _reply_folds(probe: Probe, result: Result) -> list[Fold]:
    folds = []
    if result.earlier:
        turns = zip(probe.script(), result.earlier, strict=False)
        said = [f"user: {asked}\n\nassistant: {reply}" for (asked, _), reply in turns]
        folds.append(Fold(f"The {count(len(said), 'turn')} before it", "\n\n".join(said)))
    whole = on_screen(result.output or "")
    if removed := len(whole.strip()) - len(without_thinking(whole).strip()):
        summary = f"Thinking was removed before scoring ({count(removed, 'character')})"
        folds.append(Fold(summary, whole))
    return folds


def _context(probe: Probe) -> list[Fold]:
    folds = []
    if probe.system:
        folds.append(Fold("System prompt", probe.system))
    if probe.tools:
        folds.append(
            Fold(f"{count(len(probe.tools), 'tool')} offered", ", ".join(tool_names(probe.tools)))
        )
    if probe.messages:
        history = "\n\n".join(map(_message, probe.messages))
        folds.append(Fold(f"History, {count(len(probe.messages), 'message')}", history))
    return folds


def _message(message: Message) -> str:
    calls = [
        f"calls {call['function']['name']}({arguments_text(call)})"
        for call in message.get("tool_calls") or ()
    ]
    return f"{message['role']}: " + "\n".join(filter(None, [text_of(message), *calls]))


def _inert(folds: list[Fold]) -> list[Fold]:
    return [Fold(summary, inert(text.replace("\r\n", "\n"))) for summary, text in folds]


def _in_three(prompt: str) -> list[str]:
    """Cut at spaces where there are any, so that no word is split."""
    if len(prompt) < 1.5 * (_PROMPT_START + _PROMPT_END):
        return [prompt, "", ""]
    start = prompt.rfind(" ", _PROMPT_START // 2, _PROMPT_START) + 1 or _PROMPT_START
    end = prompt.find(" ", -_PROMPT_END, -_PROMPT_END // 2) + 1 or len(prompt) - _PROMPT_END
    return [prompt[:start], prompt[start:end], prompt[end:]]
