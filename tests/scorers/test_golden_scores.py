"""`verify` calls a score forged if today's scorer of the same version gives another."""

import json

import pytest

from gitbench.scorers import scorer_class
from gitbench.version import __version__
from tests.golden_scores import FOLDER, checkable, faults, read, released, rewrite

RULE = {"scoring": {"type": "exact_match", "answer": "Lima"}, "prompt": "Capital of Peru?"}
VERSION = scorer_class("exact_match").version


@pytest.mark.parametrize("name", checkable())
def test_no_score_moves_without_a_new_version(name):
    assert faults(name) == []


def test_a_release_notes_its_scorers_versions():
    noted = released(FOLDER)["release"] == __version__
    assert noted or ".dev" in __version__, "Run python -m tests.golden_scores --release"


def goldens(folder, *, version=VERSION, last_released=VERSION, cusco=0):
    rows = [RULE | {"output": "Lima", "score": 1}, RULE | {"output": "Cusco", "score": cusco}]
    lines = map(json.dumps, [{"version": version}, *rows])
    (folder / "exact_match.jsonl").write_text("\n".join(lines))
    (folder / "released.json").write_text(json.dumps({"versions": {"exact_match": last_released}}))
    return folder


def test_a_missing_file_a_moved_score_and_a_raised_version_are_faults(tmp_path):
    assert "no golden outputs" in faults("exact_match", tmp_path)[0]
    assert faults("exact_match", goldens(tmp_path)) == []
    assert "'Cusco' scored 1, and now 0" in faults("exact_match", goldens(tmp_path, cusco=1))[0]
    assert "is for version" in faults("exact_match", goldens(tmp_path, version=VERSION - 1))[0]


def test_a_released_score_is_not_rewritten(tmp_path):
    before = read("exact_match", goldens(tmp_path, cusco=1))
    with pytest.raises(SystemExit, match="is released"):
        rewrite("exact_match", tmp_path)
    assert read("exact_match", tmp_path) == before


def test_a_new_version_rewrites_the_scores(tmp_path):
    goldens(tmp_path, version=VERSION - 1, last_released=VERSION - 1, cusco=1)
    assert rewrite("exact_match", tmp_path) == 1
    assert faults("exact_match", tmp_path) == []
