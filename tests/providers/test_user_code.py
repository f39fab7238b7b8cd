import json
import sys

import pytest

from gitbench.errors import UsageError
from gitbench.providers.runner import as_runner
from gitbench.user_code import load_function

AGENT = """
from __future__ import annotations
from dataclasses import dataclass
from gitbench_neighbour.words import WORD

@dataclass
class Bot:
    word: str
    def answer(self, prompt):
        return self.word

bot = Bot(WORD)
def answer(prompt):
    return WORD
"""


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])


def agent(folder, word):
    (folder / "gitbench_neighbour").mkdir(parents=True)
    (folder / "gitbench_neighbour" / "words.py").write_text(f"WORD = {word!r}")
    (folder / "agent.py").write_text(AGENT)
    return folder / "agent.py"


def test_two_files_of_one_name_each_get_their_own_neighbours(tmp_path):
    files = [agent(tmp_path / word, word) for word in ("old", "new")]
    functions = [load_function(f"{file}:answer") for file in files]
    assert [function("hi") for function in functions] == ["old", "new"]
    assert load_function("agent.py:answer", files[0].parent) is functions[0]
    assert load_function(f"{files[1]}:bot.answer")("hi") == "new"
    assert as_runner(functions[0]).describe().name == "agent.answer"


def test_a_file_does_not_replace_a_library(tmp_path):
    (tmp_path / "json.py").write_text("def f(prompt): return 'mine'")
    assert load_function(f"{tmp_path}/json.py:f")("hi") == "mine"
    assert sys.modules["json"] is json


@pytest.mark.parametrize(
    ("reference", "source", "message"),
    [
        ("a.py", "", "not FILE:FUNCTION"),
        ("C:\\a.py", "", "not FILE:FUNCTION"),
        ("b.py:f", "", "Cannot read"),
        ("a.py:f", "from os import getcwd\ndef g(p): pass", "no function f. Name one of g\\."),
        ("a.py:f", "f = 1", "Name a function"),
        ("a.py:f", "def f(:", "SyntaxError"),
        ("a.py:f", "\nimport no_such_library", "line 2: ModuleNotFoundError"),
        ("a.py:f", "raise SystemExit(0)", "SystemExit"),
    ],
)
def test_errors_name_their_cause(tmp_path, reference, source, message):
    (tmp_path / "a.py").write_text(source)
    with pytest.raises(UsageError, match=message):
        load_function(reference, tmp_path)
