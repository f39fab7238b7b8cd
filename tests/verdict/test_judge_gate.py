"""A judge or function that could not have shown a drop gives no pass."""

import json

import pytest

import gitbench
from tests.support import right, sums, wrong_below

RULES = {}


def own(probe, reply):
    return RULES["loose"] or reply.text == right(probe.prompt)


def gates(diff):
    return {gate.name: gate.verdict for gate in diff.gates}


@pytest.mark.parametrize(("loosened", "verdict"), [(False, "regressed"), (True, "inconclusive")])
def test_a_scorer_that_now_passes_everything_erases_no_regression(project, loosened, verdict):
    RULES["loose"] = False
    options = {"scorers": {"own": own}, "repo": project}
    probes = sums(100, scoring={"type": "custom", "name": "own"})
    gitbench.register(probes, label="a", runner=wrong_below(20), **options)
    RULES["loose"] = loosened
    diff = gitbench.compare("a", runner=wrong_below(50), **options)
    assert diff.verdict == verdict
    assert ("20 points higher" in diff.sentence) == loosened
    assert gitbench.verify(project).ok


@pytest.mark.parametrize(("choice", "verdict"), [("A", "inconclusive"), ("tie", "held")])
def test_a_judge_that_goes_by_position_gives_no_pass(project, choice, verdict):
    def judge(prompt):
        return json.dumps({"better_reply": choice, "reason": "Because."})

    probes = sums(100, scoring={"type": "preference", "reference": "Fine."})
    options = {"judge": judge, "repo": project}
    gitbench.register(probes, label="a", runner=lambda prompt: "Fine.", **options)
    assert gitbench.compare("a", runner=lambda prompt: "Fine.", **options).verdict == "held"
    diff = gitbench.compare("a", runner=lambda prompt: "Other words.", **options)
    assert (diff.verdict, "judge" in gates(diff)) == (verdict, choice == "A")


def test_a_pass_names_a_tag_that_fell_on_too_few_probes(project):
    probes = [p | {"tags": ["refunds" if n < 6 else "rest"]} for n, p in enumerate(sums(400))]
    gitbench.register(probes, label="a", runner=right, repo=project)
    diff = gitbench.compare("a", runner=wrong_below(3), repo=project)
    assert diff.verdict == "held"
    assert 'The tag "refunds" fell by 50 points on 6 probes' in diff.sentence
    collapsed = gitbench.compare("a", runner=wrong_below(6), repo=project)
    assert collapsed.verdict == "inconclusive"
    assert 'The tag "refunds" fell by 100 points on 6 probes' in collapsed.sentence
