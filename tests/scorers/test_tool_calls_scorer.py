from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import Reply, load_probes, score
from gitbench.errors import ProbeError, UsageError
from gitbench.format.reply import ToolCall
from gitbench.scorers import Helpers, check_helpers, scoring_problems, versions
from gitbench.scorers.matching import best_pairs

LATE = {"type": "contains", "text": "late"}
REFUND = {"name": "refund", "arguments": {"order": "A1"}}
LOOK = {"name": "look", "arguments": {}}
PARAMETERS = {"properties": {"order": {"type": "string"}}, "additionalProperties": False}
TOOLS = [
    {"type": "function", "function": {"name": "refund", "parameters": PARAMETERS}},
    {"type": "function", "function": {"name": "look"}},
]


def refund(**arguments):
    return {"name": "refund", "arguments": arguments}


def rule(*calls, **more):
    return {"type": "tool_calls", "calls": list(calls), **more}


FORBID = {"type": "tool_calls", "forbid": ["refund"]}
CHECKED = rule(REFUND | {"checks": {"why": LATE}, "ignore": ["note"]})
NUMBERED = rule(
    {"name": "refund", "checks": {"n": {"type": "json_schema", "schema": {"const": 1}}}}
)
CASES = [
    (rule(REFUND), [REFUND], 1, "calls refund"),
    (rule(REFUND), [], 0, "does not call refund"),
    (rule(REFUND), [LOOK], 0, "does not call refund and calls look, which is not expected"),
    (rule(REFUND), [REFUND, LOOK], 0, "calls look, which is not expected"),
    (rule(REFUND), [REFUND, REFUND], 0, "calls refund 2 times, not 1"),
    (rule(REFUND), [refund(order="a1")], 0, 'in refund, order is "a1", not "A1"'),
    (rule(REFUND), [refund()], 0, "order is missing"),
    (rule(REFUND), [refund(order="A1", all=True)], 0, "all=true is not expected"),
    (rule(REFUND), [{"name": "refund", "arguments": '{"order": "A1"'}], 0, "not a JSON object"),
    (rule({"name": "refund"}), [refund(order="B2")], 1, "calls refund"),
    (rule({"name": "refund"}), [{"name": "refund", "arguments": "A1"}], 0, "not a JSON object"),
    (rule(LOOK), [{"name": "look", "arguments": {"x": None}}], 0, "x=null is not expected"),
    (rule(refund(n=1)), [refund(n=1.0)], 1, "calls refund"),
    (rule(refund(n=1)), [refund(n=True)], 0, "n is true, not 1"),
    (rule(refund(n=1)), [refund(n="1")], 0, 'n is "1", not 1'),
    (rule(refund(n=[{"a": 0}])), [refund(n=[{"a": False}])], 0, "false"),
    (rule(refund(n=[1, 2])), [refund(n=[2, 1])], 0, "not [1, 2]"),
    (rule(refund(n=None)), [refund()], 0, "n is missing"),
    (rule(refund(n=2**53 + 1)), [refund(n=float(2**53))], 0, "not 9007199254740993"),
    (rule(REFUND, LOOK), [LOOK, REFUND], 1, "calls refund, look"),
    (rule(REFUND, LOOK, ordered=True), [REFUND, LOOK], 1, "calls refund, look"),
    (rule(REFUND, LOOK, ordered=True), [LOOK, REFUND], 0, "wrong order: call 1 is look()"),
    (rule({"name": "refund"}, REFUND), [REFUND, refund(order="B2")], 1, "calls refund"),
    (rule(REFUND, refund(order="B2")), [REFUND, REFUND], 0, 'order is "A1", not "B2"'),
    (CHECKED, [refund(order="A1", why="came late")], 1, "calls refund"),
    (CHECKED, [refund(order="A1", why="late", note=3)], 1, "calls refund"),
    (CHECKED, [refund(order="A1", why="broken")], 0, 'why is "broken": the reply does not'),
    (CHECKED, [REFUND], 0, "why is missing"),
    (NUMBERED, [refund(n=1, other=2)], 1, "calls refund"),
    (NUMBERED, [refund(n="1")], 0, 'n is "1"'),
    (rule(), [], 1, "calls no tool"),
    (rule(), [LOOK], 0, "calls look"),
    (FORBID, [], 1, "does not call refund"),
    (FORBID, [LOOK], 1, "does not call refund"),
    (FORBID, [LOOK, REFUND], 0, "refund, which is forbidden"),
    (FORBID, [{"name": "refund", "arguments": "{"}], 0, "forbidden"),
]


@pytest.mark.parametrize(("scoring", "calls", "points", "reason"), CASES)
def test_calls(scoring, calls, points, reason):
    result = score(scoring, Reply("Done.", tool_calls=[ToolCall(**call) for call in calls]))
    assert result.score == points
    assert reason in result.reason


@given(st.integers(0, 5), st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4))))
def test_matching_finds_as_many_pairs_as_trying_every_order(size, fitting):
    pairs = best_pairs(size, lambda left, right: (left, right) in fitting)
    most = max(len(fitting & set(enumerate(order))) for order in permutations(range(size)))
    assert len(pairs) == len(set(pairs.values())) == most
    assert {(left, right) for right, left in pairs.items()} <= fitting


@given(st.permutations(range(6)))
def test_loose_and_strict_calls_match_in_any_order(order):
    def at_most(n):
        return {"name": "refund", "checks": {"n": {"type": "regex", "pattern": f"[0-{n}]"}}}

    reply = Reply("", tool_calls=[ToolCall(**refund(n=n)) for n in order])
    assert score(rule(*map(at_most, (5, 4, 3, 2, 1, 0))), reply).score == 1
    assert score(rule(*map(at_most, (5, 4, 3, 1, 1, 0))), reply).score == 0


@pytest.mark.parametrize(
    ("scoring", "message"),
    [
        ({"type": "tool_calls"}, "needs calls or forbid"),
        (FORBID | {"ordered": True}, "no calls to put in order"),
        (rule(REFUND, forbid=["refund"]), "both calls and forbid"),
        (rule(REFUND | {"ignore": ["order"]}), "calls.0: 'order' is in two"),
        (rule({"name": "refund", "args": {}}), "calls.0.args"),
        (rule({"name": "refund", "checks": {"a": rule()}}), "a value makes no tool calls"),
    ],
)
def test_faulty_rules_are_refused(scoring, message):
    with pytest.raises(ProbeError, match=message):
        score(scoring, "Done.")


def probes(scoring, tools=TOOLS):
    return load_probes([{"id": "p", "prompt": "Refund A1.", "tools": tools, "scoring": scoring}])


@pytest.mark.parametrize(
    ("scoring", "tools", "problem"),
    [
        (rule(), None, "scoring: the probe offers no tools, so this could never fail"),
        (FORBID, [], "could never fail"),
        (rule(REFUND), None, "could never pass"),
        (rule({"name": "refnd"}), TOOLS, "scoring.calls.0.name: the probe offers no tool 'refnd'"),
        ({"type": "not", "check": FORBID}, TOOLS[1:], "scoring.check.forbid: the probe offers no"),
        (rule(refund(id="A1")), TOOLS, "refund has no parameter 'id'. Use one of order"),
        (rule(refund(order=LATE)), TOOLS, 'Move a scorer to "checks"'),
        (
            rule({"name": "look", "checks": {"q": {"type": "regex", "pattern": "("}}}),
            TOOLS,
            "scoring.calls.0.checks.q.pattern: RE2",
        ),
        (rule({"name": "look", "checks": {"q": {"type": "similarity"}}}), TOOLS, "Use a judge"),
    ],
)
def test_problems_are_found_before_any_call(scoring, tools, problem):
    [found] = scoring_problems(probes(scoring, tools))
    assert problem in found


def test_an_arguments_judge_is_needed_and_versioned_and_asked_last():
    scoring = rule(LOOK | {"checks": {"q": {"type": "judge", "rubric": "Is polite."}}})
    loaded = probes(scoring)
    assert scoring_problems(loaded) == []
    assert (loaded[0].scoring.trusted, list(versions(loaded))) == (True, ["judge", "tool_calls"])
    with pytest.raises(UsageError, match="--judge-cmd"):
        check_helpers(loaded, Helpers())
    wrong = Reply("", tool_calls=[ToolCall(name="look", arguments={"q": "Hi", "x": 1})])
    assert score(scoring, wrong, judge=pytest.fail).score == 0
