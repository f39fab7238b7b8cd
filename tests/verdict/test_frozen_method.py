"""Signed records are checked against method 2, so once released its outputs never change.

If this fails, add a method and keep the old one. `python tests/verdict/test_frozen_method.py`
writes the expected outputs.
"""

import json
import random
from pathlib import Path

import pytest
from analysis_cases import ANSWERABLE, COMMIT, PASS_FAIL, SIMILARITY, ask_live, probe_set

from gitbench.format.figures import Plan
from gitbench.format.reply import ToolCall
from gitbench.format.results import Check, Result, Usage
from gitbench.format.run_info import Prices
from gitbench.verdict import METHODS, Trial

FROZEN = Path(__file__).with_name("method-2.jsonl")

CASES = {
    "held": (0.02, 0, {"margin": 0.1}),
    "regressed": (0.4, 0, {"margin": 0.05}),
    "no margin": (0.05, 0, {"alpha": 0.2}),
    "a tag falls": (0.02, 0.7, {"margin": 0.2}),
    "guarded": (0.02, 0, {"margin": 0.2, "tag_margins": {"t0": 0.3, "t1": 0.15}}),
    "cost": (0.02, 0, {"margin": 0.1, "max_cost": 1.6}),
    "repeats": (0.1, 0, {"margin": 0.15, "repeats": 3}),
    "floor": (0.02, 0, {"margin": 0.8}),
}
"""The share of replies that are drawn afresh, that of tag t0's that fail, and the plan."""
NAMES = [(name, sequential) for name in CASES for sequential in (False, True)]

PROBES = probe_set(
    600,
    scoring=lambda i: (PASS_FAIL, PASS_FAIL, PASS_FAIL, ANSWERABLE, SIMILARITY)[i % 5],
    tags=lambda i: [f"t{i % 4}"],
    group=lambda i: i // 3 if i < 90 else None,
    must_pass=lambda i: i == 101,
)


def reply(probe, repeat, luck, rng):
    """Only `random()` is used: its sequence is the same in every Python."""
    if rng.random() < 0.002:
        return Result(id=probe.id, repeat=repeat, error="timed out")
    score, outcome = float(luck > 0.2), None
    if probe.scoring.type == "similarity":
        score = round(luck, 3)
    elif probe.scoring.type == "calibration":
        score, outcome = ((-1.0, "wrong"), (0.2, "abstained"), (1.0, "right"))[int(luck * 3)]
    return Result(
        id=probe.id,
        repeat=repeat,
        output="" if luck < 0.05 else f"{luck:.2f}",
        tool_calls=[ToolCall(name="give_up", arguments={})] if luck < 0.02 else [],
        score=score,
        outcome=outcome,
        checks=[Check(name="answer", score=max(score, 0.0), reason="")],
        usage=Usage(input_tokens=20, output_tokens=int(200 * rng.random()), seconds=0),
    )


def outputs(name, sequential):
    redrawn, collapsed, rule = CASES[name]
    rng, plan = random.Random(len(name)), Plan(sequential=sequential, **rule)
    before, after = [], []
    for probe in PROBES:
        for repeat in range(plan.repeats):
            old = rng.random()
            new = old * rng.random() if rng.random() < redrawn else old
            if probe.tags == ["t0"] and rng.random() < collapsed:
                new = 0.0
            before.append(reply(probe, repeat, old, rng))
            after.append(reply(probe, repeat, new, rng))
    if plan.max_cost:  # With a reply missing, the cost could not pass.
        after = [r if r.usage else reply(PROBES.by_id[r.id], 0, 0.9, rng) for r in after]
    prices = Prices(input=1.0, output=3.0), Prices(input=1.5, output=3.5)
    trial = Trial(PROBES, plan, COMMIT, before, 2, *prices)
    found, complete = METHODS[2].analyse(trial, before, ask_live(trial, after))
    assert complete
    figures = found.model_dump(mode="json")
    registered = METHODS[2].aggregate(PROBES, before).model_dump(mode="json")
    return figures | {"flips": figures["flips"][:2], "registered": registered}


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in leaves(item, f"{path}.{key}").items()}


@pytest.mark.parametrize("case", NAMES, ids=str)
def test_method_2_gives_what_it_always_gave(case):
    frozen = json.loads(FROZEN.read_text(encoding="utf-8").splitlines()[NAMES.index(case)])
    assert leaves(outputs(*case)) == pytest.approx(leaves(frozen), abs=1e-10)


if __name__ == "__main__":
    lines = [json.dumps(outputs(*case), separators=(",", ":")) + "\n" for case in NAMES]
    FROZEN.write_text("".join(lines), encoding="utf-8")
