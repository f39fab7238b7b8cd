"""Inspect's logs: `.eval`, a zip with a member for each sample, and `.json`."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from gitbench.importers.logs.document import Document, shaped, value_in
from gitbench.importers.logs.fields import content_text, sampling_settings, tags_of, turns_of, utc
from gitbench.importers.logs.inspect_graders import (
    SELF_GRADED,
    grader_of,
    graders_called,
    grades_itself,
)
from gitbench.importers.logs.inspect_shapes import EvalSample, Header, Scorer
from gitbench.importers.logs.log import (
    FAILED,
    Answer,
    BadLog,
    Log,
    Metric,
    Question,
    Sample,
    is_missing,
)

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_OWN_MEANS = ("f1", "exact")
"""Inspect's own scorers that report no `accuracy`, and where higher is better all the same."""


def read(document: Document) -> list[Log] | None:
    if document.path.suffix.lower() == ".eval":
        return [_read_archive(document)]
    whole = document.first
    if not (isinstance(whole.get("eval"), dict) and "version" in whole):
        return None
    header = shaped(Header, whole, "its header")
    samples = ((f"sample {number}", each) for number, each in enumerate(header.samples or (), 1))
    return [_log(header, samples, document)]


def _read_archive(document: Document) -> Log:
    from gitbench.importers.logs.archive import opened

    with opened(document.path) as archive:
        # A run that was killed has written only how it started.
        heads = [name for name in ("header.json", "_journal/start.json") if name in archive.members]
        if not heads:
            raise BadLog("it has no header.json, so Inspect did not write it")
        header = shaped(Header, value_in(archive.read(heads[0]), heads[0]), heads[0])
        names = [n for n in archive.members if n.startswith("samples/") and n.endswith(".json")]
        return _log(header, ((n, value_in(archive.read(n), n)) for n in names), document)


def _log(header: Header, values: Iterable[tuple[str, Any]], document: Document) -> Log:
    spec, scorers = header.eval, _by_score_name(header.eval.scorers or [])
    cluster = next(filter(None, map(_cluster, scorers.values())), None)
    samples = []
    called: dict[str, set[str]] = defaultdict(set)
    for place, value in values:
        sample = shaped(EvalSample, value, place)
        samples.append(_sample(sample, spec.model, cluster))
        for scorer, model in graders_called(sample):
            called[scorer].add(model)
    if not samples:
        raise BadLog("it holds no samples. Run Inspect again, without --no-log-samples")
    planned = spec.dataset.sample_ids
    if planned is None and header.status != "success":
        raise BadLog("its run did not finish. Finish it with `inspect eval-retry`")

    names = dict.fromkeys(name for sample in samples for name in sample.scores)
    metrics, self_graded = {}, False
    for name in names:
        own = name if name in scorers else name.partition(".")[0]
        metrics[name] = _metric(name, header, scorers.get(own), called[own], samples)
        self_graded |= grades_itself(scorers.get(own), spec, called[own])
    return Log(
        tool="Inspect",
        model=spec.model,
        samples=[s._replace(scores={n: _number(s.scores.get(n)) for n in names}) for s in samples],
        metrics=metrics,
        sha256=document.sha256,
        date=utc(spec.created),
        repeats=spec.config.epochs or 1,
        unreached=frozenset(map(str, planned or ())) - {sample.id for sample in samples},
        settings=sampling_settings(spec.model_generate_config | header.plan.config),
        notes=[SELF_GRADED] if self_graded else [],
    )


def _sample(sample: EvalSample, model: str, cluster: str | None) -> Sample:
    turns = turns_of(sample.input)
    if sample.choices:
        role, text = turns.pop()
        turns.append((role, "\n".join([text, *(f"- {choice}" for choice in sample.choices)])))
    group = (sample.metadata or {}).get(cluster or "")
    question = Question(
        turns,
        target=[sample.target] if isinstance(sample.target, str) else sample.target,
        tags=tags_of(sample.metadata),
        group=None if group is None else str(group),
    )
    scores: dict[str, Any] = {}
    edited: list[str] = []
    for name, score in (sample.scores or {}).items():
        values = _by_metric(name, score.value)
        scores |= values
        if score.history:  # It starts with the scorer's own, unless an edit added the score.
            first = _by_metric(name, score.history[0].value) if len(score.history) > 1 else {}
            edited += [key for key in first | values if first.get(key) != values.get(key)]
    error = None
    if sample.error is not None:
        error = FAILED
    elif sample.invalidation is not None:
        error = "the log marks it as invalid"
    answer = None if error else _answer(sample, model)
    return Sample(str(sample.id), sample.epoch - 1, question, answer, scores, error, edited)


def _by_metric(name: str, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return {f"{name}.{key}": each for key, each in value.items()}
    return {} if is_missing(value) else {name: value}  # It may stand in for an object of scores.


def _answer(sample: EvalSample, model: str) -> Answer:
    """An agent's last words, with every call that it made on the way."""
    choice = sample.output.choices[0] if sample.output.choices else None
    text = sample.output.completion
    if text is None:
        text = content_text(choice.message.content) if choice else ""
    own = (message for message in sample.messages if message.source != "input")
    calls = [(call.function, call.arguments) for each in own for call in each.tool_calls or ()]
    usage = sample.model_usage.get(model) or sample.output.usage
    return Answer(
        text,
        calls,
        input_tokens=usage.all_input_tokens if usage else None,
        output_tokens=usage.output_tokens if usage else None,
        seconds=sample.working_time or 0.0,
        ending=choice.stop_reason if choice else None,
    )


def _number(value: Any) -> Any:
    """As Inspect reads a score, except that what it cannot read stays as it is, and is no 0."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        return float(value)
    return _GRADES.get(value, _WORDS.get(value.lower(), value))


def _by_score_name(scorers: Iterable[Scorer]) -> dict[str, Scorer]:
    """Inspect numbers the scorers that share a name."""
    named: dict[str, Scorer] = {}
    uses: dict[str, int] = {}
    for scorer in scorers:
        name = scorer.score_name or scorer.name.rpartition("/")[2]
        named[f"{name}{uses.get(name, '')}"] = scorer
        uses[name] = uses.get(name, 0) + 1
    return named


def _cluster(scorer: Scorer) -> str | None:
    """The metadata key by which the task says that its samples are not independent."""
    for metric in scorer.metrics if isinstance(scorer.metrics, list) else ():
        options = metric.get("options") if isinstance(metric, dict) else None
        if isinstance(options, dict) and isinstance(options.get("cluster"), str):
            return str(options["cluster"])
    return None


def _metric(
    name: str, header: Header, scorer: Scorer | None, called: set[str], samples: list[Sample]
) -> Metric:
    values = [sample.scores[name] for sample in samples if sample.scores.get(name) is not None]
    graded = all(isinstance(value, str) and value in _GRADES for value in values)
    reported = header.results.scores if header.results else []
    is_accuracy = any(
        "accuracy" in each.metrics
        and name == (each.name if each.name == each.scorer else f"{each.scorer}.{each.name}")
        for each in reported
    )
    rule = [scorer.options if scorer else None, grader_of(scorer, header.eval, called)]
    higher = True if graded or is_accuracy or name in _OWN_MEANS else None
    return Metric(higher, rule if any(rule) else None)
