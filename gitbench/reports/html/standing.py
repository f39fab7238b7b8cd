"""The first screen: where each model stands on every open registration.

It is green only where nothing in the ledger casts doubt on a pass.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from gitbench.persona.substrates import Benchmarked
from gitbench.reports.html.failed_benchmarks import failed_benchmarks
from gitbench.reports.html.records import Record
from gitbench.reports.html.studies import Study
from gitbench.reports.outcomes import FAIL, PASS, REFUSED, UNDECIDED, UNREADABLE, of_exit_code
from gitbench.reports.points import effect_words, margin_words
from gitbench.text import count, listed

_DOUBTFUL = "pass with doubts"
_UNTRIED = "never compared"
_TONES = {
    FAIL.word: FAIL.tone,
    REFUSED.word: REFUSED.tone,
    UNREADABLE.word: UNREADABLE.tone,
    UNDECIDED.word: UNDECIDED.tone,
    _DOUBTFUL: "unsure",
    _UNTRIED: "plain",
    PASS.word: PASS.tone,
}
"""Worst first."""
_FIRST = 8


class StandingRow(NamedTuple):
    model: str
    """Empty where the row is about the registration, and no one model."""
    baseline: Record
    attempt: Record | None
    word: str
    change: str
    history: list[str]
    marks: list[str]
    allowed: str = ""
    """The drop that the plan accepts."""
    doubts: Sequence[str] = ()
    """Why a pass needs a second look."""

    @property
    def tone(self) -> str:
        return _TONES[self.word]


class Standing(NamedTuple):
    tally: list[tuple[int, str, str]]
    """How many rows have each word, and its tone. Worst first."""
    tone: str
    rows: list[StandingRow]
    more_rows: list[StandingRow]
    notes: list[str]

    def doubts(self, attempt: Record) -> Sequence[str]:
        rows = self.rows + self.more_rows
        return next((row.doubts for row in rows if row.attempt is attempt), ())


def standing_of(
    studies: Sequence[Study], verified: bool, benchmarked: Mapping[str, Benchmarked]
) -> Standing | None:
    """None where nothing was ever registered.

    A benchmark counts once it is compared against, or if it did not pass.
    """
    counted = [s for s in reversed(studies) if s.attempts or s.baseline.kind != "benchmark"]
    still_open = [study for study in counted if not study.baseline.closed]
    rows = [row for study in still_open for row in _rows(study, verified)]
    for record, model, code, history in failed_benchmarks(
        [s.baseline for s in studies], benchmarked
    ):
        word = of_exit_code(code).word
        rows.append(StandingRow(model, record, None, word, "", history, record.marks))
    if not (counted or rows):
        return None
    rows.sort(key=lambda row: list(_TONES).index(row.word))
    words = Counter(row.word for row in rows)
    return Standing(
        tally=[(n, word, _TONES[word]) for word, n in words.items()],
        tone=rows[0].tone if rows else "plain",
        rows=rows[:_FIRST],
        more_rows=rows[_FIRST:],
        notes=[*_not_compared(still_open), *_closed(counted)],
    )


def _rows(study: Study, verified: bool) -> Iterator[StandingRow]:
    baseline, attempts = study
    if not attempts:
        word = UNREADABLE.word if baseline.outcome else _UNTRIED
        marks = [mark for mark in baseline.marks if mark != _UNTRIED]
        yield StandingRow("", baseline, None, word, "", [], marks)
        return
    newest = attempts[-1]
    if newest.outcome and newest.kind != "comparison":
        history = [f"The newest attempt. {newest.outcome.meaning}"]
        yield StandingRow("", baseline, newest, newest.outcome.word, "", history, newest.marks)
    for attempt in study.newest_by_model.values():
        yield standing_row(study, attempt, verified)


def standing_row(study: Study, attempt: Record, verified: bool) -> StandingRow:
    assert attempt.outcome and attempt.headline and attempt.headline.effect
    at = next(at for at, each in enumerate(study.attempts) if each is attempt)
    earlier, later = study.attempts[:at], study.attempts[at + 1 :]
    own = _words([each for each in earlier if each.model == attempt.model])
    other = _words([each for each in earlier if each.model not in ("", attempt.model)])
    del other[PASS.word]
    unshared = _words(_before_its_batch(earlier, attempt.headline.candidates))
    nameless = _words([each for each in earlier if not each.model])
    abandoned = sum(each.headline.abandoned for each in (*earlier, attempt) if each.headline)
    nameless += Counter(abandoned=abandoned)
    since = _words([each for each in later if each.late or not each.model])

    history = [f"Attempt {attempt.attempt:,} of {max(each.attempt for each in study.attempts):,}."]
    for label, words in (
        ("Before it", own + nameless),
        ("Other models before it", other),
        ("Since", since),
    ):
        if words:
            history.append(f"{label}: {', '.join(f'{n:,} {word}' for word, n in words.items())}.")
    reasons = {
        "An earlier attempt did not pass.": (own + nameless + unshared).keys() - {PASS.word},
        "A later attempt is refused, late or unreadable.": since.keys() - {PASS.word},
        "An attempt on an earlier registration did not pass.": attempt.repeats_a_failure,
        "A tag fell far, on too few probes to fail it.": attempt.tag_fell,
        "It rests on a late record.": attempt.late or study.baseline.late,
        "The ledger does not verify in full.": not verified,
    }
    passed = attempt.outcome.word == PASS.word
    doubts = [reason for reason, applies in reasons.items() if passed and applies]
    if attempt.dimensions:
        history.insert(0, f"{attempt.dimensions}.")
    if attempt.unmet_gates:
        history.insert(0, f"Gates: {attempt.unmet_gates}.")
    if study.baseline.late:
        history.append("Its registration is late.")
    if not verified:
        history.append("The ledger does not verify in full.")
    margin = attempt.headline.judged_by.margin
    return StandingRow(
        model=attempt.model,
        baseline=study.baseline,
        attempt=attempt,
        word=_DOUBTFUL if doubts else attempt.outcome.word,
        change=effect_words(attempt.headline.effect),
        history=history,
        marks=attempt.marks,
        allowed=f"allowed to lose {margin_words(margin)}" if margin else "must be better to pass",
        doubts=doubts,
    )


def _before_its_batch(earlier: Sequence[Record], candidates: int) -> Sequence[Record]:
    """Candidates that were tried together shared alpha, so one's failure was no extra chance."""
    alike = takewhile(lambda r: r.headline and r.headline.candidates == candidates, earlier[::-1])
    return earlier[: len(earlier) - len(list(alike)) % candidates]


def _words(attempts: Sequence[Record]) -> Counter[str]:
    return Counter(attempt.outcome.word for attempt in attempts if attempt.outcome)


def _not_compared(studies: Sequence[Study]) -> Iterator[str]:
    """A model that passed somewhere, and was not tried on a registration that others were."""
    tried = [(study.baseline.name, study.newest_by_model) for study in studies]
    passed = {
        model: None
        for _, newest in tried
        for model, attempt in newest.items()
        if attempt.outcome and attempt.outcome.word == PASS.word
    }
    gaps = []
    for model in passed:
        if missing := [name for name, newest in tried if newest and model not in newest]:
            gaps.append(f"{model} on {listed(missing, 3)}")
    if gaps:
        more = f"; and {count(len(gaps) - _FIRST, 'more model')}" if len(gaps) > _FIRST else ""
        yield f"Not compared: {'; '.join(gaps[:_FIRST])}{more}."


def _closed(studies: Sequence[Study]) -> Iterator[str]:
    closed = [study for study in studies if study.baseline.closed]
    failed = [study.baseline.name for study in closed if FAIL.word in _words(study.attempts)]
    if closed:
        words = f"Not counted here: {count(len(closed), 'closed registration')}."
        yield f"{words} An attempt failed on {listed(failed, 5)}." if failed else words
