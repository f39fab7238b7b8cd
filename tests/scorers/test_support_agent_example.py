from collections import Counter

import jsonschema
import pytest

from gitbench import Reply, load_probes, paired_verdict
from gitbench.api.stand_in import SUPPORT_PROBES, SupportAgent
from gitbench.scorers import echo_passes, metadata_notes, score_replies, scoring_problems

PROBES = load_probes(SUPPORT_PROBES)


def ask(agent, probe):
    messages = [{"role": "system", "content": probe.system}, *(probe.messages or [])]
    if probe.prompt:
        messages.append({"role": "user", "content": probe.prompt})
    return agent.chat(messages, probe.tools)


def scores(agent):
    return {probe.id: score_replies(probe, [ask(agent, probe)]) for probe in PROBES}


def test_the_example_is_sound_and_needs_no_judge():
    assert (scoring_problems(PROBES), metadata_notes(PROBES), echo_passes(PROBES)) == ([], [], [])
    assert len({probe.model_input() for probe in PROBES}) == len(PROBES) >= 100
    assert not any(probe.scoring.trusted for probe in PROBES)


def test_the_stand_in_passes_all_but_requests_in_unusual_words():
    failed = [name for name, score in scores(SupportAgent()).items() if score.score < 1]
    assert failed == ["cancel-oblique", "hand-off-stitches", "refund-oblique", "refund-spanish"]
    assert not any(PROBES.by_id[name].must_pass for name in failed)


def test_the_stand_ins_calls_follow_the_tools_schemas():
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in PROBES[0].tools}
    calls = [call for probe in PROBES for call in ask(SupportAgent(), probe).tool_calls]
    assert {call.name for call in calls} == set(schemas)
    for call in {str(sorted(call.arguments)) + call.name: call for call in calls}.values():
        jsonschema.validate(call.arguments, schemas[call.name])


def test_enough_probes_are_independent_for_an_unchanged_model_to_hold():
    sizes = Counter(probe.group or probe.id for probe in PROBES).values()
    effective = len(PROBES) ** 2 // sum(size**2 for size in sizes)
    assert paired_verdict([1] * effective, [1] * effective, 0.05).verdict == "held"


def test_a_refund_that_is_only_claimed_is_caught():
    before, after = scores(SupportAgent()), scores(SupportAgent(fakes_refunds=True))
    worse = [name for name in before if after[name].score < before[name].score]
    assert any(PROBES.by_id[name].must_pass for name in worse)
    for name in worse:
        assert [check.score for check in after[name].checks] == [0, 0]
        assert "does not call refund" in after[name].reason
    points = ([score.score for score in run.values()] for run in (before, after))
    assert paired_verdict(*points, 0.05).verdict == "regressed"


@pytest.mark.parametrize(("text", "most"), [("", 0), ("Happy to help!", 0.15)])
def test_an_agent_that_does_nothing_fails(text, most):
    passed = sum(score_replies(probe, [Reply(text)]).score for probe in PROBES)
    assert passed <= most * len(PROBES)
