"""A log's questions as probes."""

import json
from collections.abc import Iterable
from typing import Any

from gitbench.format.chat import SYSTEM_ROLES
from gitbench.format.probe import ProbeSet
from gitbench.importers.logs.fields import fingerprint
from gitbench.importers.logs.log import BadLog, Log, Question, Sample
from gitbench.importers.logs.metric import Scale
from gitbench.importers.probe_file import collect

_PLAIN_ROLES = (*SYSTEM_ROLES, "user", "assistant")


def probes_of(log: Log, samples: Iterable[Sample], scale: Scale) -> ProbeSet:
    questions: dict[str, Question] = {}
    for sample in samples:
        first = questions.setdefault(sample.id, sample.question)
        if first._replace(tags=()) != sample.question._replace(tags=()):
            raise BadLog(f"the repeats of {sample.id} do not ask the same question")
    scoring = {"type": "logged", "tool": log.tool, "metric": str(scale)}
    rule = log.metrics[scale.name].rule
    lines = (
        (f"sample {name[:80]!r}", json.dumps(_probe(name, question, scoring, rule)))
        for name, question in questions.items()
    )
    return collect(lines, "the log's questions")


def _probe(name: str, question: Question, scoring: dict[str, Any], rule: Any) -> dict[str, Any]:
    """Such a probe is never put to a model, so a turn of another role is kept as text."""
    *history, (role, text) = question.turns
    scoring = scoring | {"target": [target for target in question.target if target]}
    if rule is not None or question.rule is not None:
        scoring["rule"] = fingerprint([rule, question.rule])
    prompt = text if role == "user" and text.strip() else f"[{role}] {text}"
    probe: dict[str, Any] = {
        "id": name,
        "prompt": prompt,
        "scoring": scoring,
        "tags": list(question.tags),
    }
    if history:
        probe["messages"] = [
            {"role": role, "content": text}
            if role in _PLAIN_ROLES
            else {"role": "user", "content": f"[{role}] {text}"}
            for role, text in history
        ]
    if question.group is not None:
        probe["group"] = question.group
    return probe
