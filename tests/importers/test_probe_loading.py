import json

import pytest

from gitbench import limits
from gitbench.errors import ProbeError
from gitbench.format.probe_changes import diff_probes
from gitbench.importers.probe_file import load_probes, parse_probes


def line(name="a", **fields):
    scoring = {"type": "exact_match", "answer": "x"}
    return json.dumps({"id": name, "prompt": "Q?", "scoring": scoring} | fields)


def problems(*lines):
    with pytest.raises(ProbeError) as caught:
        parse_probes({"set.jsonl": "\n".join(lines).encode()})
    return caught.value.problems


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"id": "a",', "broken JSON at column"),
        ('{"id": "a", "id": "b"}', "appears twice"),
        ("[1]", "must be a JSON object"),
        ("[" * 5000 + "]" * 5000, "nested more than"),
        (line(prompt=" "), "prompt: must not be empty"),
        (line(prompt="\ud800"), "surrogate"),
        (line(scoring={"type": "guess"}), "scoring.type: unknown scorer 'guess'"),
        (line(scoring={"type": "exact_match"}), "scoring.answer: missing"),
        (line(scoring={"type": "exact_match", "answer": "x", "case": 1}), "scoring.case: "),
        (line(scoring={"type": "numeric_tolerance", "answer": "four"}), "must be a number"),
        (line(scoring={"type": "numeric_tolerance", "answer": float("nan")}), "not a finite"),
        (line(scoring={"type": "numeric_tolerance", "answer": 4, "tolerance": -0.5}), "negative"),
        (line(scoring={"type": "calibration", "answerable": True}), "answer is missing"),
        (line(scoring={"type": "choice", "answer": "C", "choices": ["x", "y"]}), "2 choices"),
        (line(turns=["t"], ask_after=[2]), "ask_after must"),
    ],
)
def test_a_fault_names_file_line_and_cause(text, message):
    (problem,) = problems(line("fine"), "", text)
    assert problem.startswith("set.jsonl:3: ")
    assert message in problem


def test_every_fault_is_reported_at_once():
    found = problems(line(), "{", line())
    assert len(found) == 2
    assert "duplicate id 'a', first used at set.jsonl:1" in found[1]


def test_a_folder_is_its_own_jsonl_files(tmp_path):
    (tmp_path / "inner").mkdir()
    for number, name in enumerate(["b.jsonl", "a.JSONL", ".c.jsonl", "d.txt", "inner/e.jsonl"]):
        (tmp_path / name).write_text(line(str(number), source="book"))
    probes = load_probes(tmp_path)
    assert [probe.id for probe in probes] == ["0", "1"]
    assert probes[0].model_extra == {"source": "book"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("set.jsonl", None, "no such file"),
        ("set.jsonl", b"\n", "the set is empty"),
        ("set.jsonl", line().encode("utf-16"), "not UTF-8"),
        ("set.csv", b"question,answer", "probes import"),
    ],
)
def test_files_that_hold_no_set(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ProbeError, match=message):
        load_probes(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "size"), [("PROBE_BYTES", 50), ("SET_BYTES", 99), ("SET_PROBES", 1)]
)
def test_limits(monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert "over the limit" in problems(line("a"), line("b"))[0]


def test_a_conversation_asks_after_the_named_turns():
    (probe,) = load_probes([json.loads(line(turns=["1", "2", "3"], ask_after=[1, 3]))])
    assert probe.script() == [("1", False), ("Q?", True), ("2", False), ("3", False), ("Q?", True)]


def test_diff_names_added_removed_and_edited_probes():
    old = load_probes(map(json.loads, [line("same"), line("gone"), line("edit")]))
    new = load_probes(map(json.loads, [line("same"), line("new"), line("edit", tags=["t"])]))
    assert dict(diff_probes(old, new)) == {
        "added": ["new"],
        "removed": ["gone"],
        "edited": ["edit"],
    }
