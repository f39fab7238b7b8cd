"""lm-eval's `--log_samples`: one task's `samples_*.jsonl`, or every task of a `results_*.json`."""

import hashlib
import re
from pathlib import Path
from typing import Any

from pydantic import Field

from gitbench.importers.logs.document import Document, Shape, shaped, values_in
from gitbench.importers.logs.fields import as_text, sampling_settings, turns_of, utc
from gitbench.importers.logs.log import FAILED, Answer, BadLog, Log, Metric, Question, Sample

_SAMPLES = re.compile(r"samples_(.+)_([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9.-]+)\.jsonl")
_OWN_RATES = ("acc", "acc_norm", "acc_bytes", "acc_mutual_info", "exact_match")
"""lm-eval's own metrics, whose direction is known without a results file."""


class _Line(Shape):
    doc_id: int
    doc_hash: str | None = None
    target: Any
    arguments: dict[str, dict[str, Any]] = Field(min_length=1)
    resps: list[list[Any]] = Field(min_length=1)
    filter: str = "none"
    metrics: list[str]


class _Count(Shape):
    effective: int


class _Results(Shape):
    model_name: str | None = None
    date: float | None = None
    configs: dict[str, dict[str, Any]] = Field(default_factory=dict)
    higher_is_better: dict[str, dict[str, bool | None]] = Field(default_factory=dict)
    counts: dict[str, _Count] = Field(default_factory=dict, alias="n-samples")


def read(document: Document) -> list[Log] | None:
    first, path = document.first, document.path
    if "doc_id" in first and "resps" in first:
        named = _SAMPLES.fullmatch(path.name)
        beside = path.with_name(f"results_{named[2]}.json") if named else None
        fields = Document(beside).first if beside and beside.is_file() else {}
        results = shaped(_Results, fields, "the results file beside it")
        return [_log({named[1] if named else "": path}, results, document.sha256, whole=False)]
    if "n-samples" not in first or "results" not in first:
        return None
    results, when = shaped(_Results, first, "it"), path.stem.removeprefix("results_")
    beside_it = {file.name: file for file in path.parent.iterdir()}
    files, hashes = {}, [document.sha256]
    for task in sorted(results.counts):
        if (name := f"samples_{task}_{when}.jsonl") not in beside_it:
            raise BadLog(f"{name} is not beside it. Use --log_samples, and keep the files' names")
        files[task] = beside_it[name]
        hashes.append(Document(files[task]).sha256)
    return [_log(files, results, hashlib.sha256("".join(hashes).encode()).hexdigest(), whole=True)]


def _log(files: dict[str, Path], results: _Results, sha256: str, *, whole: bool) -> Log:
    samples: list[Sample] = []
    metrics: dict[str, Metric] = {}
    settings: dict[str, Any] = {}
    for task, file in files.items():
        found = _samples(file, task if whole else None)
        if task in results.counts and len(found) < (planned := results.counts[task].effective):
            raise BadLog(
                f"{file.name} has {len(found):,} of the run's {planned:,} samples. Copy it again"
            )
        samples += found
        for name in dict.fromkeys(name for sample in found for name in sample.scores):
            bare = name.partition(",")[0]
            own = True if bare in _OWN_RATES else None
            metric = Metric(results.higher_is_better.get(task, {}).get(bare, own))
            if metrics.setdefault(name, metric) != metric:
                raise BadLog(f"its tasks disagree on which way {bare} points. Name one task's file")
        settings |= sampling_settings(results.configs.get(task, {}).get("generation_kwargs"))
    model = results.model_name or ""
    return Log("lm-eval", model, samples, metrics, sha256, utc(results.date), settings=settings)


def _samples(file: Path, task: str | None) -> list[Sample]:
    """A question has a line for each filter."""
    firsts: dict[int, _Line] = {}
    scores: dict[int, dict[str, Any]] = {}
    for number, fields in enumerate(values_in(Document(file).data, file.name), 1):
        line = shaped(_Line, fields, f"line {number} of {file.name}")
        firsts.setdefault(line.doc_id, line)
        own = scores.setdefault(line.doc_id, {})
        for metric in line.metrics:
            name = metric if line.filter == "none" else f"{metric},{line.filter}"
            if name in own:
                raise BadLog(f"{file.name} has question {line.doc_id} twice. Give one run's file")
            own[name] = fields.get(metric)
    if len({frozenset(name.partition(",")[2] for name in own) for own in scores.values()}) > 1:
        raise BadLog(f"{file.name} lacks some lines of a filter. Copy it again")
    return [_sample(line, task, scores[number]) for number, line in firsts.items()]


def _sample(line: _Line, task: str | None, scores: dict[str, Any]) -> Sample:
    requests = list(line.arguments.values())
    contexts = list(dict.fromkeys(_context(request.get("arg_0")) for request in requests))
    endings = [each["arg_1"] for each in requests if isinstance(each.get("arg_1"), str)]
    if endings:  # The model wrote nothing: it gave the log probability of each ending.
        turns = [("user", "\n".join([*contexts, *(f"-{ending}" for ending in endings)]))]
        chances = (as_text(_first(_first(each))) for each in line.resps)
        said: Any = "log probabilities: " + ", ".join(chances)
    else:
        turns = [turn for context in contexts for turn in turns_of(context)]
        said = line.resps[0][0] if line.resps[0] else None
    question = Question(turns, [as_text(line.target)], line.doc_hash, [task] if task else [])
    name = f"{task}/{line.doc_id}" if task else str(line.doc_id)
    if said is None:
        return Sample(name, 0, question, None, scores, FAILED)
    return Sample(name, 0, question, Answer(as_text(said)), scores)


def _context(argument: Any) -> str:
    """A chat model's messages are JSON text, alone in a list."""
    return as_text(argument[0] if isinstance(argument, list) and len(argument) == 1 else argument)


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value
