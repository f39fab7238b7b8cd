import sys
from fractions import Fraction

import pytest

from gitbench import Probe, Reply, load_probes, score
from gitbench.errors import CallError, UsageError
from gitbench.format.reply import ToolCall
from gitbench.scorers import Helpers, check_helpers, score_replies

RULE = {"type": "custom", "name": "tests"}


def scored_by(function, scoring=RULE):
    return score(scoring, "reply", scorers={"tests": function})


@pytest.mark.parametrize("value", [True, False, 0, 1, 0.25, Fraction(1, 2)])
def test_a_bool_or_a_fraction_is_the_score(value):
    assert scored_by(lambda probe, reply: value).score == value


def test_numpys_own_bools_and_numbers_count():
    numpy = pytest.importorskip("numpy")
    assert scored_by(lambda probe, reply: numpy.bool_(True)).score == 1
    assert scored_by(lambda probe, reply: numpy.float32(0.5)).score == 0.5


@pytest.mark.parametrize("value", [None, "secret", "1", 2, -0.1, float("nan"), 10**400, [True], 1j])
def test_any_other_value_is_an_error(value):
    with pytest.raises(CallError, match="must return a bool or 0 to 1") as caught:
        scored_by(lambda probe, reply: value)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("fail", "kind"),
    [(int, "ValueError"), (sys.exit, "SystemExit"), (pytest.fail, "Failed")],
)
def test_an_exception_is_an_error_that_publishes_only_its_type(fail, kind):
    with pytest.raises(CallError) as caught:
        scored_by(lambda probe, reply: fail("secret"))
    assert str(caught.value) == f"the scorer 'tests' raised {kind}"
    assert "secret" in caught.value.detail


def test_ctrl_c_still_stops_the_run():
    def interrupted(probe, reply):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scored_by(interrupted)


def test_a_nested_function_reads_its_own_keys_whatever_their_names():
    own = {"cases": [1], "rules": "r", "schema": {}, "version": 7, "needs": None, "empty": None}
    given = []

    def function(probe, reply):
        given.extend([probe, reply])
        return True

    scoring = {"type": "all", "checks": [RULE | own]}
    assert scored_by(function, scoring).checks[0].name == "custom tests"
    probe, reply = given
    assert isinstance(probe, Probe)
    assert reply == Reply("reply")
    assert {key: getattr(probe.scoring, key) for key in own} == own
    assert (probe.scoring["cases"], probe.scoring.get("absent", 3)) == ([1], 3)
    [stored] = load_probes([{"id": "p", "prompt": "?", "scoring": scoring}])
    assert stored.scoring.trusted
    assert '"empty":null' in stored.canonical()


def test_a_function_cannot_alter_what_is_stored():
    def meddles(probe, reply):
        for held in (probe.scoring.cases, probe.tags, probe.notes, probe.messages[0]):
            held.clear()
        reply.tool_calls[0].arguments.clear()
        return True

    fields = {"id": "p", "messages": [{"role": "user", "content": "?"}], "tags": ["t"]}
    [probe] = load_probes([fields | {"notes": [1], "scoring": RULE | {"cases": [1]}}])
    before, call = probe.canonical(), ToolCall(name="f", arguments={"a": 1})
    score_replies(probe, [Reply("", tool_calls=[call])], Helpers(functions={"tests": meddles}))
    assert (probe.canonical(), call.arguments) == (before, {"a": 1})


def test_an_unbound_name_is_found_before_any_call():
    probes = load_probes([{"id": "p", "prompt": "?", "scoring": {"type": "not", "check": RULE}}])
    with pytest.raises(UsageError, match="--scorer tests=FILE:FUNCTION"):
        check_helpers(probes, Helpers(functions={"other": bool}))
    with pytest.raises(UsageError, match="scorers="):
        score(RULE, "reply")
