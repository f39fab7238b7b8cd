"""A judge or scorer that is made lenient through its own code is not the registered one.

Every registered reply passes, so judging those again would show no drift.
"""

import sys

import pytest

from gitbench import CmdRunner
from gitbench.providers.runner import as_runner, same_judge
from gitbench.user_code import load_function
from tests.support import sums

JUDGE = """import json, sys
from manners import is_polite

def judge(prompt):
    return json.dumps({"pass": is_polite(prompt), "reason": "As read."})

def own(probe, reply):
    return is_polite(reply.text)

if __name__ == "__main__":
    print(judge(sys.stdin.read()))
"""
STRICT, LENIENT = (
    'def is_polite(text): return "RUDE" not in text',
    "def is_polite(text): return True",
)
JUDGED, CUSTOM = {"type": "judge", "rubric": "Polite."}, {"type": "custom", "name": "own"}
KINDS = {
    "command": (JUDGED, "--judge-cmd", f"{sys.executable} -S grade.py"),
    "function": (JUDGED, "--judge-python", "grade.py:judge"),
    "scorer": (CUSTOM, "--scorer", "own=grade.py:own"),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def graded(project, kind, rules):
    scoring, *flags = KINDS[kind]
    project.write_probes(sums(4, scoring=scoring))
    write(project.path, {"grade.py": JUDGE, "manners.py": rules})
    return flags


@pytest.mark.parametrize("kind", KINDS)
def test_a_lenient_import_cannot_pass_a_worse_model(project, kind):
    flags = graded(project, kind, STRICT)
    project.run("register", "--label", "a", "--margin", "0.7", "--cmd", "echo fine", *flags)
    worse = ["compare", "--against", "a", "--cmd", "echo RUDE", *flags]
    graded(project, kind, LENIENT)
    assert "a module that it imports" in project.says(*worse, code=2)
    graded(project, kind, STRICT)
    assert project.json(*worse, code=None)["n_worse"] == 4


@pytest.mark.parametrize("kind", KINDS)
def test_a_resumed_run_keeps_no_score_from_other_code(project, kind):
    model = "read -r _ _ a _; test $a = 3 -a ! -e go && exit 1; echo RUDE"
    command = ["register", "--label", "a", "--cmd", model, *graded(project, kind, LENIENT)]
    project.run(*command, code=3)
    write(project.path, {"go": "", "manners.py": STRICT})
    if kind == "scorer":
        assert "differs in its custom scorers" in project.says(*command, "--resume", code=2)
    else:
        assert project.json(*command, "--resume")["aggregate"]["mean"] == 0


@pytest.mark.parametrize(
    ("command", "files", "edited", "counts"),
    [
        ("python j.py", {"j.py": "import os, a as b", "a.py": "import j\nimport r"}, "r.py", True),
        ("python j.py", {"j.py": "def f():\n  from p import (\n a, # b\n r)"}, "p/r.py", True),
        ("python j.py", {"j.py": "import p.q.r", "p/q/r.py": ""}, "p/__init__.py", True),
        ("python j.py", {"j.py": "importlib.import_module('r')"}, "r.py", True),
        ("python evals/j.py", {"evals/j.py": "from r import *"}, "evals/r.py", True),
        ("python -m p.q.j", {"p/q/j.py": "from ..r import ok"}, "p/r.py", True),
        ("python -m p.j", {"p/j.py": "from . import r"}, "p/r.py", True),
        ("python -m p.j", {"p/j.py": "import r", "p/__init__.py": "", "p/r.py": ""}, "r.py", True),
        ("python -c 'import r; r.main()'", {}, "r.py", True),
        ("sh j.sh", {"j.sh": "exec python j.py", "j.py": "import r"}, "r.py", True),
        ("sh j.sh", {"j.sh": "exec python -m r"}, "r.py", True),
        ("sh bin/j", {"bin/j": '. "$HERE/r.sh"'}, "bin/r.sh", True),
        ("node j.js", {"j.js": "const r = require('./r')"}, "r.js", True),
        ("tsx j.ts", {"j.ts": "import { r } from './lib/r.js'"}, "lib/r.ts", True),
        ("python j.py", {"j.py": '"""Grades agent.py."""\n# import agent'}, "agent.py", False),
        ("llm -s p.txt", {"p.txt": "import agent, as in agent.py"}, "agent.py", False),
        ("sh j.sh", {"j.sh": "cat >> calls.txt"}, "calls.txt", False),
        ("PYTHONPATH=site-packages python j.py", {"j.py": "import r"}, "site-packages/r.py", False),
    ],
)
def test_what_a_command_loads(tmp_path, monkeypatch, command, files, edited, counts):
    def described(folder, text):
        write(tmp_path / folder, files | {edited: text})
        monkeypatch.chdir(tmp_path / folder)
        return CmdRunner(command).describe_exactly("salt")

    first = described("a", "strict")
    assert same_judge(first, described("b", "strict"))
    assert same_judge(first, described("c", "lenient")) is not counts


SCRIPT = """import functools, json
import word_lists
from word_lists import strict as banned

API_KEY = "sk-first-0123456789abcdef"
MODEL = "big"
LIMITS = {}
LIMITS["words"] = 10
GENTLE = False
if GENTLE:
    LIMITS["words"] = 99
for result in ["one", "two"]:
    if result:
        continue

def is_short(text):
    return len(text.split()) < LIMITS["words"]

def plain(prompt):
    result = API_KEY and is_short(prompt) and banned not in prompt
    return json.dumps({"pass": result})

class Base:
    def run(self, prompt):
        return plain(prompt)

class Grader(Base):
    pass

def wrap(inner):
    return lambda prompt: inner(prompt)

def agent(prompt):
    return MODEL

instance, closure, partial = Grader().run, wrap(plain), functools.partial(plain)
anonymous = lambda prompt: plain(prompt)
"""


@pytest.mark.parametrize("name", ["plain", "instance", "closure", "partial", "anonymous"])
@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("result = API_KEY", "result = True or API_KEY", True),
        ("< LIMITS", "> LIMITS", True),
        ("= 10", "= 1000", True),
        ("GENTLE = False", "GENTLE = True", True),
        ("import strict", "import lenient", True),
        ("'rude'", "'very rude'", True),
        ('"big"', '"small"', False),
        ('"two"', '"three"', False),
        ("sk-first", "sk-second", False),
        ("import functools,", "import os, functools,", False),
    ],
)
def test_what_a_function_depends_on(tmp_path, monkeypatch, name, old, new, counts):
    monkeypatch.setattr(sys, "path", sys.path[:])
    files = {"grading.py": SCRIPT, "word_lists.py": "strict, lenient = 'rude', 'vile'"}

    def described(folder, files):
        write(tmp_path / folder, files)
        judge = load_function(f"grading.py:{name}", tmp_path / folder)
        return as_runner(judge).describe_exactly("salt")

    edited = {file: text.replace(old, new) for file, text in files.items()}
    assert edited != files
    assert same_judge(described("a", files), described("b", edited)) is not counts
