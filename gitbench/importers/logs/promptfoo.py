"""promptfoo's `-o FILE.json`: a row for each test, prompt, provider and repeat."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gitbench.importers.logs.document import Document, shaped
from gitbench.importers.logs.fields import (
    as_text,
    fingerprint,
    sampling_settings,
    tags_of,
    turns_of,
    utc,
)
from gitbench.importers.logs.log import FAILED, Answer, BadLog, Log, Metric, Question, Sample
from gitbench.importers.logs.promptfoo_shapes import Export, Response, Row
from gitbench.text import count

_ERROR = 2
"""A `failureReason`. A failed assertion is 1, though it sets `error` too."""
_PLAIN_VALUES = re.compile(r"(not-)?(equals|i?contains(-all|-any)?|starts-with|regex)")
_GRADING_OPTIONS = ("provider", "rubricPrompt", "transform")
_TIMES_EVERY_RUN = (0, 126)
"""From this version on, at the latest, only a run that was paused has no duration."""


class _Provider(NamedTuple):
    name: str
    use: int
    """From 1, where it is listed several times with other settings."""

    def __str__(self) -> str:
        return self.name if self.use == 1 else f"{self.name}#{self.use}"


def read(document: Document) -> list[Log] | None:
    whole = document.first
    if "testCase" in whole and "promptIdx" in whole:
        raise BadLog(
            "promptfoo's JSON Lines do not show whether the run finished. Use `-o FILE.json`, or "
            "`promptfoo export eval latest -o FILE.json`"
        )
    if not (isinstance(whole.get("results"), dict) and "results" in whole["results"]):
        return None
    export = shaped(Export, whole, "it")
    if not export.results.results:
        raise BadLog("it holds no results. Run promptfoo again")
    _check_finished(export)
    providers = _by_provider(export.results.results)
    return [_log(provider, rows, export, document) for provider, rows in providers.items()]


def _check_finished(export: Export) -> None:
    """Nothing says which tests a paused run left out, so they cannot count as unanswered."""
    if export.results.stats.get("durationMs") is not None:
        return
    version = re.findall("[0-9]{1,9}", str(export.metadata.get("promptfooVersion")))
    tests = export.config.get("tests")
    planned = len(tests) * export.runtimeOptions.repeat if isinstance(tests, list) else 0
    made = len({row.testIdx for row in export.results.results})
    if made < planned or tuple(map(int, version)) >= _TIMES_EVERY_RUN:
        raise BadLog("its run did not finish. Finish it with `promptfoo eval --resume`")


def _by_provider(rows: Sequence[Row]) -> dict[_Provider, list[Row]]:
    """In the order of the columns."""
    columns = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.promptIdx, row.testIdx)):
        columns[row.promptIdx, row.provider.label or row.provider.id].append(row)
    providers: dict[_Provider, list[Row]] = defaultdict(list)
    uses: Counter[tuple[str, str]] = Counter()
    for (_, name), column in columns.items():
        key = name, column[0].prompt.label
        uses[key] += 1
        providers[_Provider(name, uses[key])] += column
    return providers


def _log(provider: _Provider, rows: list[Row], export: Export, document: Document) -> Log:
    named = dict.fromkeys(key for row in export.results.results for key in row.namedScores)
    judged = [row for row in rows if row.testCase.assertions]
    if not judged:
        raise BadLog("no test has an assertion, so none could have failed. Add some")
    notes = []
    if idle := len({row.testIdx for row in rows}) - len({row.testIdx for row in judged}):
        notes.append(f"Left out {count(idle, 'result')} with no assertion, which cannot fail.")
    if cached := sum(bool(row.response and row.response.cached) for row in judged):
        replies = count(cached, "reply", "replies")
        notes.append(f"promptfoo took {replies} from its cache, so they are older than the log.")

    samples = []
    twins: Counter[tuple[str, int]] = Counter()
    for row in judged:
        sample = _sample(row, named, export.config.get("basePath"))
        twins[sample.id, sample.repeat] += 1
        twin = twins[sample.id, sample.repeat]
        samples.append(sample if twin == 1 else sample._replace(id=f"{sample.id}-{twin}"))
    return Log(
        tool="promptfoo",
        model=str(provider),
        samples=samples,
        metrics=dict.fromkeys(("pass", "score", *map(_metric_name, named)), Metric(True)),
        sha256=document.sha256,
        date=utc(export.results.timestamp),
        repeats=max(sample.repeat for sample in samples) + 1,
        default_metric="pass",
        settings=_settings(provider, export.config.get("providers")),
        notes=notes,
    )


def _metric_name(name: str) -> str:
    return f"named.{name}" if name in ("pass", "score") else name


def _sample(row: Row, named: dict[str, None], folder: object) -> Sample:
    """No id of promptfoo's is stable, so a test is known by what it asks and checks."""
    test, turns = row.testCase, turns_of(row.prompt.raw)
    assertions = list(_flattened(test.assertions))
    options = {key: test.options[key] for key in _GRADING_OPTIONS if key in test.options}
    rule = json.dumps(
        _portable([test.vars, test.assertions, test.threshold, options]), sort_keys=True
    )
    if isinstance(folder, str) and len(folder) > 1:
        rule = rule.replace(json.dumps(folder)[1:-1], "")
    question = Question(
        turns,
        target=list(map(_target, assertions)),
        rule=rule,
        tags=tags_of(test.metadata),
        group=fingerprint(rule) if test.vars else None,  # One test, under several prompts.
    )
    own = {str(each.get("metric")) for each in assertions} | row.namedScores.keys()
    scores = {_metric_name(name): row.namedScores.get(name) for name in own if name in named}
    scores |= {"pass": row.success, "score": row.score}
    error = None
    if row.failureReason == _ERROR or row.response is None or row.response.error:
        error = FAILED
    elif row.gradingResult is None or row.gradingResult.grader_failed:
        error = "the log's grader gave no verdict"
    answer = _answer(row.response, row.latencyMs) if row.response and error != FAILED else None
    return Sample(fingerprint([turns, rule])[:10], row.repeatIndex, question, answer, scores, error)


def _flattened(assertions: Any) -> Iterator[dict[str, Any]]:
    for each in assertions if isinstance(assertions, list) else ():
        if isinstance(each, dict):
            yield each
            yield from _flattened(each.get("assert"))


def _portable(value: Any, key: str = "") -> Any:
    """With each grader as its id, since the rest of it differs from one machine to the next."""
    if isinstance(value, list):
        return [_portable(each) for each in value]
    if not isinstance(value, dict):
        return value
    if key == "provider" and "id" in value:
        return value["id"]
    return {name: _portable(each, name) for name, each in value.items()}


def _target(assertion: dict[str, Any]) -> str:
    """Other assertions' values are code, addresses and paths."""
    kind, value = str(assertion.get("type")), as_text(assertion.get("value"))
    is_plain = _PLAIN_VALUES.fullmatch(kind) and not re.search("file://|package:", value)
    return f"{kind} {value}" if is_plain else kind


def _answer(response: Response, milliseconds: float | None) -> Answer:
    output, calls = response.output, list[Any]()
    if isinstance(output, dict) and isinstance(output.get("tool_calls"), list):
        calls, output = output["tool_calls"], output.get("content")
    elif isinstance(output, list) and output and all(map(_call, output)):
        calls, output = output, None
    usage = response.tokenUsage
    return Answer(
        "" if output is None else as_text(output),
        list(filter(None, map(_call, calls))),
        input_tokens=usage.prompt if usage else None,
        output_tokens=usage.completion if usage else None,
        seconds=(milliseconds or 0) / 1000,
        ending=response.finishReason,
    )


def _call(call: Any) -> tuple[object, object] | None:
    function = call.get("function") if isinstance(call, dict) else None
    if isinstance(function, dict) and isinstance(function.get("name"), str):
        return function["name"], function.get("arguments")
    return None


def _settings(provider: _Provider, listed: Any) -> dict[str, Any]:
    own = [
        each.get("config")
        for each in (listed if isinstance(listed, list) else ())
        if isinstance(each, dict) and (each.get("label") or each.get("id")) == provider.name
    ]
    return sampling_settings(own[provider.use - 1]) if provider.use <= len(own) else {}
