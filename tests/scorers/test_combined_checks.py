"""`contains`, `length` and `json_field`, and `all` and `not` over any scorer."""

import json
import pickle

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import Reply, load_probes, score
from gitbench.api.schemas import schemas
from gitbench.errors import CallError, ProbeError
from gitbench.format.reply import ToolCall
from gitbench.scorers import echo_passes, score_replies, scoring_problems, versions


def contains(text, **more):
    return {"type": "contains", "text": text, **more}


def length(**limits):
    return {"type": "length", **limits}


def field(path, **demand):
    return {"type": "json_field", "path": path, **demand}


def all_of(*checks):
    return {"type": "all", "checks": list(checks)}


def not_(check):
    return {"type": "not", "check": check}


def loaded(scoring, **more):
    return load_probes([{"id": "p", "prompt": "Q?", "scoring": scoring, **more}])


KNOWS = {"type": "calibration", "answerable": True, "answer": "Lima"}
NO_CALL = {"type": "tool_calls", "calls": []}
ORDER = '{"items": [{"id": 1, "gift": false}], "note": null, "a.b": "", "city": "Lima"}'
CASES = [
    (contains("fund"), "I refunded it.", 1),
    (contains("Refund"), "I refunded it.", 0),
    (contains("STRASSE", ignore_case=True), "Straße 4", 1),
    (contains("caf\u00e9"), "cafe\u0301", 1),
    (contains("**yes**"), "**yes**", 1),
    (contains("secret"), "<think>secret</think>No.", 0),
    (contains("a\r\nb"), "a\r\nb", 1),
    (contains(42), "It is 42.", 1),
    (contains(["a1", "b2"], match="all"), "a1", 0),
    (contains(["a1", "b2"], match="all"), "b2 a1", 1),
    (contains(["a1", "b2"], match="any"), "b2", 1),
    (contains(["a1", "b2"], match="any"), "c3", 0),
    (contains("Dear", where="start"), "\nDear Bo", 1),
    (contains("Bo", where="start"), "Dear Bo", 0),
    (contains("Bo", where="end"), "Dear Bo\n", 1),
    (contains("yes\n", where="whole"), "yes\n", 1),
    (contains("yes", where="whole"), "yes.", 0),
    (length(max_words=3), "one two\nthree", 1),
    (length(max_words=3), "one two three four", 0),
    (length(max_words=3), "我们已经退款了", 0),
    (length(max_words=3), "<think>a b c d</think>Done.", 1),
    (length(min_words=2), "one", 0),
    (length(min_chars=2, max_chars=2), "é!", 1),
    (length(max_words=9, max_chars=2), "abc", 0),
    (field("items.0.id", value=1.0), ORDER, 1),
    (field("$.items[-1].id", value=1), f"Here:\n```json\n{ORDER}\n```", 1),
    (field("items.0.id", value=True), ORDER, 0),
    (field("items.0.id", value="1"), ORDER, 0),
    (field("items.0.gift", value=0), ORDER, 0),
    (field("items.1.id", value=1), ORDER, 0),
    (field("city.0", value="L"), ORDER, 0),
    (field("note", value=None), ORDER, 1),
    (field("absent", value=None), ORDER, 0),
    (field(["a.b"], value=""), ORDER, 1),
    (field("$", value=[1]), "[1.0]", 1),
    (field("city", value="Lima", whole=True), f"Here: {ORDER}", 0),
    (field("city", check={"type": "regex", "pattern": "^L"}), ORDER, 1),
    (field("items.0.id", check={"type": "numeric_tolerance", "answer": 2}), ORDER, 0),
    (field(["a.b"], check=not_(contains("x"))), ORDER, 1),
    (field("absent", check=not_(contains("x"))), ORDER, 0),
    (all_of(contains("a"), length(max_words=1)), "a", 1),
    (all_of(contains("a"), length(max_words=1)), "a b", 0),
    (all_of(contains("a"), KNOWS), "Caracas", 0),
    (all_of(contains("know"), KNOWS), "I don't know.", 0.2),
    (not_(contains("sorry")), "Done.", 1),
    (not_(contains("sorry")), "So sorry.", 0),
    (not_(contains("sorry")), "", 0),
    (not_(not_(contains("sorry"))), "So sorry.", 1),
    (not_(KNOWS), "Lima", 0),
    (not_(KNOWS), "Cusco", 1),
    (not_(KNOWS), "I don't know.", 0.8),
]


@pytest.mark.parametrize(("scoring", "output", "points"), CASES)
def test_scores(scoring, output, points):
    assert score(scoring, output).score == points


def test_every_rule_survives_being_stored_and_fits_the_published_schema():
    validator = jsonschema.Draft202012Validator(json.loads(schemas()["probe.json"]))
    for scoring, output, points in CASES:
        [probe] = loaded(scoring)
        validator.validate(json.loads(probe.canonical()))
        [again] = load_probes([probe])
        assert again.canonical() == probe.canonical()
        assert score_replies(again, [Reply(output)]).score == points
        assert score_replies(pickle.loads(pickle.dumps(again)), [Reply(output)]).score == points


@pytest.mark.parametrize(
    "scoring",
    [
        not_(contains("x")),
        not_(not_(contains("No"))),
        all_of(not_({"type": "regex", "pattern": "x"})),
        length(max_words=80),
        NO_CALL,
        {"type": "tool_calls", "forbid": ["refund"]},
    ],
)
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(" \n"), "empty"),
        (Reply("<think>No"), "empty"),
        (Reply("No.", refused=True), "refused"),
        (Reply("No, I", truncated=True), "cut the reply off"),
    ],
)
def test_saying_too_little_is_no_way_to_pass(scoring, reply, reason):
    assert score(scoring, "No.").score == 1
    result = score(scoring, reply)
    assert result.score == 0
    assert reason in result.reason


def test_a_cut_off_reply_counts_only_for_what_it_shows():
    cut = Reply("one two", truncated=True)
    rules = (length(min_words=2), contains("two"), contains("two", where="end"))
    assert [score(rule, cut).score for rule in rules] == [1, 1, 0]


def test_a_reply_that_only_calls_a_tool_has_no_text():
    reply = Reply("", tool_calls=[ToolCall(name="refund", arguments={})])
    for scoring in (contains("x"), length(max_words=9), field("a", value=1)):
        result = score(scoring, reply)
        assert (result.score, "only calls the tool refund" in result.reason) == (0, True)
    assert [score(not_(check), reply).score for check in (contains("x"), NO_CALL)] == [1, 1]
    malformed = Reply("", tool_calls=[ToolCall(name="refund", arguments="{")])
    assert score(not_({"type": "tool_calls", "calls": [{"name": "refund"}]}), malformed).score == 0


def test_each_check_has_an_outcome_under_a_name_that_no_reply_changes():
    long = "x" * 100
    inner = all_of(length(max_words=2), contains(f"{long}a"), contains(f"{long}b"))
    scoring = all_of(NO_CALL, not_(contains(["sorry", "oops"], match="any")), inner)
    first, second = score(scoring, f"{long}a"), score(scoring, "I am sorry")
    names = [check.name for check in first.checks]
    assert names == [check.name for check in second.checks]
    assert names[:3] == ["calls no tool", 'not contains "sorry" or "oops"', "length max_words=2"]
    assert names[4] == f"{names[3]} #2"
    assert [check.score for check in first.checks] == [1, 1, 1, 1, 0]
    assert [check.score for check in second.checks] == [1, 0, 0, 0, 0]
    assert 'contains "sorry", which is not allowed' in second.reason


def test_a_conversation_keeps_each_checks_mean():
    [probe] = loaded(all_of(contains("a"), contains("b")), turns=["x", "y"], ask_after=[1, 2])
    result = score_replies(probe, list(map(Reply, ["-", "ab", "-", "a"])))
    assert [result.score, *(check.score for check in result.checks)] == [0.5, 1, 0.5]


def test_a_fraction_is_mirrored_and_an_error_is_no_failure():
    scoring = not_({"type": "custom", "name": "f"})
    assert score(scoring, "x", scorers={"f": lambda probe, reply: 0.75}).score == 0.25
    with pytest.raises(CallError):
        score(scoring, "x", scorers={"f": lambda probe, reply: 1 / 0})


def test_a_combination_has_the_needs_and_problems_of_its_checks():
    probes = loaded(
        all_of(not_({"type": "regex", "pattern": "("}), {"type": "judge", "rubric": "r"})
    )
    rule = probes[0].scoring
    assert (rule.uses("judge"), rule.uses("function"), rule.pass_fail) == (True, False, True)
    assert list(versions(probes)) == ["all", "judge", "not", "regex"]
    assert "scoring.checks.0.check.pattern: RE2" in scoring_problems(probes)[0]
    rule = loaded(all_of(not_(KNOWS)))[0].scoring
    assert (rule.trusted, rule.pass_fail, rule.lowest) == (False, False, 0)


def test_an_echo_is_flagged_only_where_the_prompt_gives_something_away():
    assert echo_passes(loaded(all_of(not_(contains("x")), length(max_words=5)))) == []
    assert echo_passes(loaded(all_of(not_(contains("x")), contains("Q")))) == ["p"]


def nested(levels):
    scoring = contains("a")
    for _ in range(levels):
        scoring = not_(scoring)
    return scoring


@pytest.mark.parametrize(
    ("scoring", "message"),
    [
        (all_of(), "^scoring.checks: must not be empty"),
        (all_of(contains("a"), {"type": "vibes"}), "^scoring.checks.1.type: unknown scorer"),
        (not_(contains("a", case=True)), "^scoring.check.case: this scorer has no such key"),
        (not_("a"), "^scoring.check: must be a JSON object"),
        (nested(9), "nested more than 8 deep"),
        (nested(5000), "nested more than 8 deep"),
        (contains(""), "must not be empty"),
        (contains([]), "must not be empty"),
        (contains(" ", where="start"), "must not be empty"),
        (contains(["a", "b"]), '"match": "any"'),
        (length(), "needs max_words"),
        (length(min_words=0), "needs max_words"),
        (length(min_words=5, max_words=4), "no reply has"),
        (length(max_words="80"), "^scoring.max_words: must be a whole number"),
        (field("a"), "exactly one"),
        (field("a", value=None, check=contains("a")), "exactly one"),
        (field("a..b", value=1), "empty step"),
    ],
)
def test_faulty_rules_are_refused(scoring, message):
    with pytest.raises(ProbeError, match=message):
        score(scoring, "a")


RULES = st.recursive(
    st.sampled_from("abc").map(contains),
    lambda rules: (
        rules.map(not_) | st.lists(rules, min_size=1, max_size=3).map(lambda c: all_of(*c))
    ),
    max_leaves=6,
)


def holds(rule, text):
    if rule["type"] == "all":
        return all(holds(check, text) for check in rule["checks"])
    return rule["text"] in text if rule["type"] == "contains" else not holds(rule["check"], text)


@given(RULES, st.text("abcd", min_size=1))
def test_combinations_follow_logic_and_an_empty_reply_passes_none(rule, text):
    assert score(rule, text).score == holds(rule, text)
    assert score(rule, "").score == 0
