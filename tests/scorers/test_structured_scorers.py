import json
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.errors import CallError, GitbenchError, ProbeError
from gitbench.scorers import score

PERSON = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "type": "object",
    "required": ["name"],
    "properties": {"name": {"$ref": "#/$defs/name"}, "height": {"multipleOf": 0.01}},
    "patternProperties": {"^x-": {"type": "integer"}},
    "additionalProperties": False,
    "$defs": {"name": {"type": "string", "pattern": "^[A-Z]"}},
}
BACKTRACKS = "^(a+)+$"
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 3) | st.sampled_from(["", "a", "ab", "#", "#/not"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=6,
)


def check(schema, output):
    return score({"type": "json_schema", "schema": schema}, output)


def test_regex_searches_the_visible_reply_with_its_markup():
    scoring = {"type": "regex", "pattern": r"\*\*\d+\*\*"}
    assert score(scoring, "It is **12**.").extracted == "**12**"
    assert score(scoring, "<think>**12**</think>12").score == 0


def test_no_pattern_backtracks():
    text = "a" * 5000 + "!"
    assert score({"type": "regex", "pattern": BACKTRACKS}, text).score == 0
    assert check({"pattern": BACKTRACKS}, json.dumps(text)).score == 0
    closed = {"patternProperties": {BACKTRACKS: {}}, "additionalProperties": False}
    assert check(closed, json.dumps({text: 1})).score == 0


def test_a_pattern_that_re2_rejects_is_named(capfd):
    with pytest.raises(ProbeError, match=r"scoring\.pattern: RE2 rejects"):
        score({"type": "regex", "pattern": r"(a)\1"}, "aa")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ('{"name": "Bo", "height": 1.07, "x-a": 1}', "accepts"),
        ('Here:\n```json\n{"name": "Bo"}\n```\nUse {it}.', "accepts"),
        ('Sure! {"name": "Bo"} Anything else?', "accepts"),
        ('{"name": "bo"}', "$.name"),
        ('{"name": "Bo", "x-a": "1"}', "not of type"),
        ('{"name": "Bo", "age": 1}', "'age' is not allowed"),
        ('[{"name": "Bo"}]', "not of type"),
        ('{"name": "Bo",}', "no valid JSON"),
        ('{"name": NaN}', "no valid JSON"),
        ("[" * 5000, "no valid JSON"),
    ],
)
def test_json_schema(output, reason):
    result = check(PERSON, output)
    assert reason in result.reason
    assert result.score == (reason == "accepts")


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"type": "text"}, "not a valid schema"),
        ({"$ref": "other.json"}, "never fetched"),
        ({"$ref": "#/missing"}, "points at nothing"),
        ({"$ref": "#/const", "const": {"pattern": "(?=a)"}}, "RE2 rejects"),
        ({"items": {"$schema": PERSON["$schema"]}}, "top only"),
        ({"unevaluatedProperties": False}, "Use additionalProperties"),
        ({"$schema": "mine"}, "not supported"),
        ({"enum": list(range(6000))}, "limit of 5,000"),
    ],
)
def test_schemas_that_are_refused(schema, message):
    with pytest.raises(ProbeError, match=message):
        check(schema, "1")


def test_reference_loops_and_blow_ups_stop():
    doubling = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)}
    for schema in ({"$ref": "#"}, {"$ref": "#/$defs/0", "$defs": doubling | {"40": {}}}):
        with pytest.raises(CallError, match="too many steps"):
            check(schema, "1")


def test_recursive_schemas_and_long_replies_fit_the_budget():
    tree = {"type": "array", "items": {"$ref": "#"}}
    assert check(tree, "[" * 30 + "]" * 30).score == 1
    rows = json.dumps([{"name": f"N{n}"} for n in range(3000)])
    assert check({"uniqueItems": True, "items": {"required": ["name"]}}, rows).score == 1


@given(VALUES)
def test_replaced_keywords_agree_with_jsonschema(value):
    schema = {
        "properties": {"a": {"multipleOf": 2}},
        "patternProperties": {"b": {"pattern": "^a"}},
        "additionalProperties": {"type": "array"},
        "uniqueItems": True,
    }
    expected = jsonschema.Draft202012Validator(schema).is_valid(value)
    assert check(schema, json.dumps(value)).score == expected


@given(
    st.sampled_from(["2020-12/schema", "2019-09/schema", "-07/schema"]),
    st.dictionaries(
        st.sampled_from([*jsonschema.Draft202012Validator.VALIDATORS, "dependencies"]),
        VALUES,
        max_size=2,
    ),
    VALUES,
)
def test_any_schema_gives_a_score_or_a_clear_error(draft, schema, value):
    name = "https://json-schema.org/draft" + (draft if draft[0] == "-" else f"/{draft}")
    try:
        assert check({"$schema": name, **schema}, json.dumps(value)).score in (0, 1)
    except GitbenchError as error:
        assert "schema" in str(error)


CITY = {"type": "object", "required": ["city"]}
FOUND = [
    ('Using the form {city}, here it is: {"city": "Lima"}', 1),
    ('```json\n{"city": "Lima"}\n```\nIts population:\n```\n10000000\n```', 1),
    ('As [1] says: {"city": "Lima ]}"} (or {} if unknown) [2]', 1),
    ('Here: {"city": "Lima", "code": "```[1]```"}', 1),
    ('```json\n{"city": "Lima"}', 1),
    ('First {"town": "Lima"}. Corrected: {"city": "Lima"}', 1),
    ('You asked for {"city": "..."}. Mine: {"town": "Lima"}', 0),
    ('You asked for {"city": "..."}. Mine: {"city": Lima}', 0),
    ('[{"city": "Lima"}, {"city": "Cus', 0),
    ('{"place": {"city": "Lima"},}', 0),
    ('{place: {"city": "Lima"}}', 0),
]


@pytest.mark.parametrize(("output", "points"), FOUND)
def test_the_json_is_found_without_the_schemas_help(output, points):
    assert check(CITY, output).score == points


@pytest.mark.parametrize(
    ("output", "points"), [(" [1]\n", 1), ("null", 1), ("See [1]", 0), ("```\n[1]\n```", 0)]
)
def test_whole_allows_nothing_around_the_json(output, points):
    assert check({}, output).score == 1
    assert score({"type": "json_schema", "schema": {}, "whole": True}, output).score == points


def test_threads_that_share_a_schema_have_a_budget_each():
    outputs = [json.dumps([{"name": "Bo"}] * 300 + [{"name": name}]) for name in ["Al", "al"] * 8]
    schema = {"items": {"properties": {"name": {"pattern": "^[A-Z]"}}}}
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda output: check(schema, output).score, outputs)) == [1, 0] * 8


@pytest.mark.parametrize("thinking", ["", "<think>Hm.</think>\n"])
@pytest.mark.parametrize(
    "content",
    [
        "<s>old</s>",
        "End it with </think> and go on",
        "Write <think>a</think> there",
        "Use <reasoning> tags",
        "The token <|im_end|> ends a turn",
        "**“Ａ”** — $\\frac{1}{2}$",
    ],
)
def test_marks_inside_content_are_content(thinking, content):
    exactly = {"type": "regex", "pattern": rf"^\Q{content}\E$"}
    assert score(exactly, thinking + content).score == 1
    assert score({"type": "contains", "text": content}, thinking + content).score == 1
    written = json.dumps({"text": content}, ensure_ascii=False)
    assert check({"const": {"text": content}}, thinking + written).score == 1
