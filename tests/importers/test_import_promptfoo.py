"""promptfoo's tests pass and fail the same replies after import, or are refused."""

import csv
import io

import pytest

import gitbench
from gitbench.errors import UsageError

CONFIG = """
description: Translations
providers: [some-model]
prompts:
  - "Translate to {{ language }}: {{text}}"
defaultTest:
  vars: {language: French}
  assert:
    - &sorry {type: not-icontains, value: sorry}
tests:
  - description: One word
    vars: {text: "No", word: Non}
    metadata: {category: short}
    assert:
      - type: contains
        value: "{{word}}"
  - vars: {language: [German, Dutch], text: 007}
    assert:
      - <<: *sorry
        value: bond
"""


def passes(probe, reply):
    return gitbench.score(probe.scoring, reply).score == 1


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("assertion", "right", "wrong"),
    [
        ("Lima", "Lima", "Not Lima"),
        ("human", "human", "a human"),
        ("note: this", "note: this", "this"),
        ("equals: 4", "4", "44"),
        ("contains: Lima", "It is Lima.", "It is lima."),
        ("icontains:lima", "LIMA", "Cusco"),
        ("not-contains: Cusco", "Lima", "Cusco"),
        ("contains-any: red, blue", "blue", "green"),
        ('contains-any: "1,000",thousand', "1,000", "1"),
        ("icontains-all: red,blue", "Blue and Red", "red"),
        ("starts-with: Yes", "Yes, so", "So, Yes"),
        (r"regex: ^\d{4}$", "1999", "in 1999"),
        ("is-json", '{"a": 1}', 'Here: {"a": 1}'),
        ("contains-json", 'Here: {"a": 1}', "Here: a"),
        ('is-json: {"required": ["a"]}', '{"a": 1}', '{"b": 1}'),
        ("word-count: 2", "two words", "one"),
    ],
)
def test_an_assertion_in_a_cell(run, assertion, right, wrong):
    (probe,) = run(as_csv(["question", "__expected"], ["Say it", assertion])).probes
    assert passes(probe, right)
    assert not passes(probe, wrong)


@pytest.mark.parametrize("heading", ["__EXPECTED", "Expected"])
def test_assertions_under_another_heading(run, heading):
    (probe,) = run(f"question,{heading}\nCapital of Peru?,icontains: lima").probes
    assert passes(probe, "It is LIMA")


def test_every_column_of_a_csv_file_has_its_effect(run):
    header = [
        "input",
        "__expected1",
        "__expected2",
        "__suffix",
        "__metadata:topic",
        "__description",
    ]
    imported = run(
        as_csv(header, ["Greet me.", "llm-rubric: is kind", "contains: Hi", "Now.", "x", "y"])
    )
    (probe,) = imported.probes
    assert (probe.prompt, probe.tags) == ("Greet me. Now.", ["x"])
    assert [check.type for check in probe.scoring.checks] == ["judge", "contains"]
    assert any(note.startswith("Needs a judge: 1 probe") for note in imported.notes)


def test_a_configuration_gives_prompts_defaults_and_each_value_of_a_list(run):
    probes = {probe.prompt: probe for probe in run(CONFIG, "config.yaml").probes}
    french = probes.pop("Translate to French: No")
    assert set(probes) == {"Translate to German: 007", "Translate to Dutch: 007"}
    assert french.tags == ["short"]
    assert [passes(french, reply) for reply in ("Non", "Sorry: Non", "Oui")] == [True, False, False]
    assert not passes(probes["Translate to Dutch: 007"], "James Bond")


def test_one_test_under_several_prompts_is_a_group(run):
    config = {
        "prompts": ["Say {{x}}", '[{"role": "user", "content": "Write {{x}}"}]'],
        "tests": [{"vars": {"x": 'a "b"'}, "assert": [{"type": "equals", "value": {"k": 1}}]}],
    }
    probes = run(config).probes
    assert {(p.prompt, p.group) for p in probes} == {
        ('Say a "b"', "test-1"),
        ('Write a "b"', "test-1"),
    }
    assert passes(probes[0], '{"k": 1}')
    assert not passes(probes[0], '{"k": 2}')


def test_variables_with_no_prompt_need_a_template(run, advised):
    tests = [{"vars": {"language": "French", "input": "Hi"}, "assert": ["contains: Salut"]}]
    assert advised(tests, "--prompt-template '.*?'").probes[0].prompt == "language: French\n\nHi"
    with pytest.raises(UsageError, match=r"--prompt-template '\{country\}'"):
        run("country,__expected\nPeru,Lima")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"assert": ["contains: a", "javascript: output.length < 9"]}, "'javascript'"),
        ({"assert": ["similar(0.8): a"]}, "'similar'"),
        ({"assert": ["icontain: a"]}, "'icontain'"),
        ({"assert": ["file://check.py"]}, "'file'"),
        ({"assert": [{"type": "assert-set", "assert": [{"type": "cost"}]}]}, "'cost'"),
        ({"assert": [{"type": "contains", "value": "a", "transform": "x"}]}, "transform"),
        ({"assert": [{"type": "contains", "value": "a", "weight": 0}]}, "weight"),
        ({"assert": [{"type": "contains", "value": "{{ a | upper }}"}]}, "no template logic"),
        ({"assert": []}, "no assertion"),
        ({"threshold": 0.5}, "threshold"),
        ({"options": {"transform": "x"}}, "transform"),
        ({"vars": {"question": "file://secret.txt"}}, "opens no other file"),
    ],
)
def test_what_has_no_equal_is_an_error(run, change, message):
    with pytest.raises(UsageError, match=message):
        run([{"vars": {"question": "Q"}, "assert": ["contains: a"]} | change])


@pytest.mark.parametrize("change", [{"prompts": ["file://p.txt"]}, {"tests": "file://t.csv"}])
def test_a_configuration_opens_no_other_file(run, change):
    with pytest.raises(UsageError, match=r"opens only the one.*--prompt-template"):
        run({"prompts": ["Hi"], "tests": [{"assert": ["Hello"]}]} | change)
