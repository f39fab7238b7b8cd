"""One probe as the page shows it: what was asked and expected, and every reply, whole.

The script escapes nothing, so all the text is inert already.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from gitbench.api.view import View
from gitbench.format.chat import Message, arguments_text, text_of, tool_names
from gitbench.format.probe import Probe
from gitbench.format.reply import ToolCall
from gitbench.format.results import Result
from gitbench.reports.html.expected import expected_of
from gitbench.reports.html.tags import tags_of
from gitbench.reports.points import points_words
from gitbench.reports.replies import question_of, side_of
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
        self._probes = view.audited.signed.probes
        self._after = by_probe(view.audited.signed.results)
        self._before = by_probe(view.audited.paired.before) if view.audited.paired else {}
        self._flips = view.findings.flips if view.findings else []
        flipped = {flip.id for flip in self._flips}
        others = [name for name in self._after if name not in flipped]
        failed = {
            result.id
            for side in (self._before, self._after)
            for repeats in side.values()
            for result in repeats
            if result.error is not None
        }
        self._unanswered = [name for name in others if name in failed]
        answered = [name for name in others if name not in failed]
        if with_unchanged:
            by_id = self._probes.by_id
            answered.sort(key=lambda name: unit_score(by_id[name], self._after[name]) or 0)
        self._unchanged = answered if with_unchanged else []
        self.n_flips, self.n_unanswered = len(self._flips), len(self._unanswered)
        self.n_unchanged = len(answered)

    def __len__(self) -> int:
        return self.n_flips + self.n_unanswered + len(self._unchanged)

    def __iter__(self) -> Iterator[ProbeRow]:
        for flip in self._flips:
            before = _saying(self._before[flip.id], flip.before_output, flip.before_tool_calls)
            after = _saying(self._after[flip.id], flip.after_output, flip.after_tool_calls)
            change = "worse" if flip.after_score < flip.before_score else "better"
            yield self._row(flip.id, change, before, after, flip.failed_checks)
        unchanged = "unchanged" if self._before else ""
        for names, change in ((self._unanswered, "unanswered"), (self._unchanged, unchanged)):
            for name in names:
                before, after = self._before.get(name, []), self._after[name]
                yield self._row(name, change, _errors_first(before), _errors_first(after))

    def _row(
        self,
        name: str,
        change: str,
        before: list[Result],
        after: list[Result],
        newly_failed: Sequence[str] = (),
    ) -> ProbeRow:
        probe = self._probes.by_id[name]
        sides = [_box("After" if before else "Reply", probe, after, newly_failed)]
        if before:
            sides.insert(0, _box("Before", probe, before))
        return ProbeRow(
            id=inert(name),
            change=change,
            tags=tags_of(probe),
            mustPass=probe.must_pass,
            folds=_inert(_context(probe)),
            prompt=_in_three(inert(question_of(probe).replace("\r\n", "\n"))),
            expected=inert(expected_of(probe.scoring)),
            sides=sides,
        )


def _errors_first(repeats: list[Result]) -> list[Result]:
    return sorted(repeats, key=lambda r: r.error is None) if len(repeats) > 1 else repeats


def _saying(repeats: list[Result], output: str, calls: list[ToolCall]) -> list[Result]:
    """With the one that shows the flip first."""
    return sorted(
        repeats, key=lambda r: (r.score is None, (r.output, r.tool_calls) != (output, calls))
    )


def _box(
    name: str, probe: Probe, repeats: Sequence[Result], newly_failed: Sequence[str] = ()
) -> ReplyBox:
    first, *others = repeats
    side = side_of(probe, first, first.score, newly_failed)
    folds = _reply_folds(probe, first)
    for result in others:
        other = side_of(probe, result, result.score)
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
    return points_words(unit_score(probe, results))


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
