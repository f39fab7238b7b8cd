"""Another tool's log as a recording. Its probes and scores are the log's own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gitbench import limits
from gitbench.errors import CallError, UnansweredError
from gitbench.format.origin import Origin
from gitbench.format.probe import ProbeSet
from gitbench.format.reply import Reply
from gitbench.importers.logs import faults_of
from gitbench.importers.logs.log import UNSCORED, Answer, BadLog, Log, Sample
from gitbench.importers.logs.metric import Scale, choose_metric
from gitbench.importers.logs.questions import probes_of
from gitbench.notes import Notify
from gitbench.providers.endings import ended
from gitbench.providers.tool_calls import tool_call
from gitbench.run.recordings.recording import Recorded, Recording, model_name, pick_model, storable
from gitbench.scorers.logged import Logged
from gitbench.scorers.scores import mark
from gitbench.text import count, listed, one_line


def pick_provider(logs: Sequence[Log], provider: str | None, path: Path) -> Log:
    return logs[pick_model([log.model for log in logs], provider, path, "provider")]


def metric_of(probes: ProbeSet) -> str | None:
    """The metric that gave these probes their scores, if they are a log's."""
    scoring = probes[0].scoring
    return scoring.metric if isinstance(scoring, Logged) else None


def recording_of_log(log: Log, path: Path, metric: str | None, notify: Notify) -> Recording:
    with faults_of(path):
        scale = choose_metric(log, metric)
        samples = [sample for sample in log.samples if scale.name in sample.scores]
        if not samples:
            raise BadLog(f"no sample has the metric {scale.name!r}. Pick another --metric")
        probes = probes_of(log, samples, scale)
        planned = (len(probes) + len(log.unreached)) * log.repeats
        if log.repeats > limits.REPEATS or planned > limits.RUN_REPLIES:
            raise BadLog(
                f"it is over the limit of {limits.REPEATS:,} repeats or {limits.RUN_REPLIES:,} "
                "replies. Split the run"
            )
        answers = {}
        for sample in samples:
            if (sample.id, sample.repeat) in answers or sample.repeat >= log.repeats:
                raise BadLog(f"it has more samples of {sample.id} than its run planned")
            answers[sample.id, sample.repeat] = _recorded(sample, log.tool, scale)
    for note in log.notes:
        notify(f"{path.name}: {note}")
    if others := len({sample.id for sample in log.samples}) - len(probes):
        name = one_line(scale.name, 60)
        notify(f"{path.name}: Left out {count(others, 'question')} with no metric {name}.")
    edited = sum(scale.name in sample.edited for sample in samples)
    origin = Origin(kind="log", tool=log.tool, sha256=log.sha256, date=log.date, edited=edited)
    model = model_name(log.model)
    return Recording(origin, probes, answers, log.repeats, model, log.settings, log.unreached)


def check_reached(recording: Recording, path: Path) -> None:
    """A run that stops early leaves out its slowest questions, which may be those that failed."""
    if missing := sorted(recording.unreached):
        raise UnansweredError(
            f"{path}: its run did not reach {count(len(missing), 'question')} "
            f"({listed(missing, 5)}), so the exam is not known. Finish it: `inspect eval-retry`."
        )


def _recorded(sample: Sample, tool: str, scale: Scale) -> Recorded:
    if sample.answer is None:
        return Recorded(error=sample.error)
    try:
        replies = [storable(_reply(sample.answer))]
    except CallError as error:
        return Recorded(error=str(error))
    value = sample.scores[scale.name]
    points = None if sample.error else scale.score(value, sample.id)
    if points is None:
        return Recorded(replies, sample.error or UNSCORED)
    reason = f"{tool} gave {scale.name} {float(value):g}"
    return Recorded(replies, score=mark(points, None, reason))


def _reply(answer: Answer) -> Reply:
    reply = Reply(
        answer.text,
        input_tokens=answer.input_tokens,
        output_tokens=answer.output_tokens,
        seconds=answer.seconds,
        tool_calls=[tool_call(name, arguments) for name, arguments in answer.calls],
        ending=answer.ending if re.fullmatch(r"\w{1,40}", answer.ending or "") else None,
    )
    with suppress(CallError):  # The score is the log's, however the reply ended.
        reply = ended(reply)
    return reply
