"""Which models graded an Inspect log. Another grader makes another exam."""

import json
from collections.abc import Iterator
from typing import Any

from gitbench.importers.logs.inspect_shapes import EvalSample, Scorer, Spec

SELF_GRADED = (
    "The model graded its own replies, so a new model is also a new grader, and that is a changed "
    "exam. Grade both runs with one model: Inspect's --model-role grader=MODEL."
)


def graders_called(sample: EvalSample) -> Iterator[tuple[str, str]]:
    """Each scorer with a model that it called. Only this shows a custom scorer's grader."""
    scorer = None
    for event in sample.events or ():
        if not isinstance(event, dict):
            continue
        if event.get("event") == "span_begin" and event.get("type") == "scorer":
            scorer = str(event.get("name"))
        elif event.get("event") == "model" and scorer is not None:
            yield scorer, str(event.get("model"))


def _named_grader(scorer: Scorer | None, spec: Spec) -> Any:
    options = (scorer.options if scorer else None) or {}
    role = options.get("model_role", "grader")
    if isinstance(role, dict):
        role = role.get("name")
    grader = options.get("model") or (spec.model_roles or {}).get(str(role))
    return grader.get("model") if isinstance(grader, dict) else grader


def grades_itself(scorer: Scorer | None, spec: Spec, called: set[str]) -> bool:
    named = _named_grader(scorer, spec)
    if spec.model in called:  # A custom scorer may ignore the grader that was named.
        return json.dumps(spec.model) not in json.dumps(named)
    return not named and scorer is not None and "model_graded" in scorer.name


def grader_of(scorer: Scorer | None, spec: Spec, called: set[str]) -> Any:
    """All that the log says of it, or None."""
    if grades_itself(scorer, spec, called):
        return [spec.model, spec.model_base_url, spec.model_args]
    return _named_grader(scorer, spec) or sorted(called) or None
