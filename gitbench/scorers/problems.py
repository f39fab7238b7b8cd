"""Faults in a probe set that only a scorer can see, found before any model call."""

from collections.abc import Iterator
from contextlib import suppress

from gitbench.errors import CallError, GitbenchError, ProbeError
from gitbench.format.probe import ProbeSet
from gitbench.format.scorings import (
    Calibration,
    ExactMatch,
    JsonSchema,
    Regex,
    Scoring,
    ShortAnswer,
    as_list,
)
from gitbench.importers.probe_file import LoadedProbes
from gitbench.scorers.registry import score, score_replies

_SAMPLES = ("null", "0", '""', "[]", "{}")


def scoring_problems(probes: ProbeSet) -> list[str]:
    """One line for each fault, with the probe's id, the field, and file and line where known."""
    places = probes.places if isinstance(probes, LoadedProbes) else {}
    return [
        f"{places[probe.id] + ': ' if places else ''}probe {probe.id!r}: {fault}"
        for probe in probes
        for fault in _faults(probe.scoring)
    ]


def echo_passes(probes: ProbeSet) -> list[str]:
    """The ids of probes that a model would pass by repeating each message back."""
    passed = []
    for probe in probes:
        if not probe.scoring.trusted:
            with suppress(GitbenchError):  # `scoring_problems` reports these.
                if score_replies(probe, [message for message, _ in probe.script()]).score == 1:
                    passed.append(probe.id)
    return passed


def _faults(scoring: Scoring) -> Iterator[str]:
    if type(scoring) in (Regex, JsonSchema):
        try:
            for sample in _SAMPLES:
                score(scoring, sample)
        except ProbeError as error:
            yield from error.problems
        except CallError as error:
            yield f"scoring.schema: {error}."
    elif isinstance(scoring, ExactMatch | ShortAnswer | Calibration):
        from gitbench.scorers.phrases import phrase

        answers = {phrase(answer): answer for answer in as_list(scoring.answer)}
        if "" in answers:
            yield f"scoring.answer: {answers['']!r} is only markup. Use the regex scorer for it."
        for distractor in [] if isinstance(scoring, ShortAnswer) else scoring.distractors:
            if not phrase(distractor):
                yield f"scoring.distractors: {distractor!r} is only markup. Remove it."
            elif phrase(distractor) in answers:
                yield f"scoring.distractors: {distractor!r} is also an answer. Remove one of them."
