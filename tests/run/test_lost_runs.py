"""A run's replies are signed once, survive damage, and never pass a limit after the fact."""

import json
import random
import sqlite3
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gitbench
from gitbench import limits
from gitbench.errors import UnansweredError, UsageError
from gitbench.run import record_size
from gitbench.run.journal import Journal
from tests.model_server import ModelServer, completion
from tests.support import RIGHT, never, right, sums

STOP_AFTER_THE_COMMIT = """
import os, signal, sys
from gitbench.cli import main
from gitbench.ledger.ledger import Ledger
how, when, append = int(sys.argv.pop(1)), sys.argv.pop(1), Ledger.append
def stopped(*arguments, **options):
    if when == "after":
        append(*arguments, **options)
    signal.raise_signal(how)
Ledger.append = stopped
main()
"""
COMPARE = ["compare", "--against", "a", "--cmd", RIGHT]


class Named:
    def __init__(self, run):
        self.run = run

    def identity(self):
        return "one model"


def stop(project, how, when):
    command = [sys.executable, "-c", STOP_AFTER_THE_COMMIT, how, when, *COMPARE]
    return project.call(command, code=None).stderr


def leave_unfinished(project, model=right, n=200, **options):
    def tiring(prompt):
        return model(prompt) if int(prompt.split()[2]) < n - 2 else 1 / 0

    with pytest.raises(UnansweredError):
        gitbench.compare("a", runner=Named(tiring), substrate="m", repo=project, **options)
    return next((project.path / ".git/gitbench/runs").iterdir())


@pytest.mark.parametrize(("how", "sealed"), [(2, False), (9, False), (9, True)])
def test_a_stop_just_after_the_commit_signs_and_counts_once(project, how, sealed):
    gitbench.register(label="a", runner=right, repo=project, sealed=sealed)
    leave_unfinished(project, n=20)
    said = stop(project, how, "after")
    assert how == 9 or ("was committed" in said and "Kept" not in said)
    head = project.head
    project.run(*COMPARE, "--resume", code=2)
    assert project.head == head
    found = gitbench.compare("a", runner=right, repo=project)
    assert (found.attempt, found.abandoned) == (3, 0)


def test_a_stop_just_before_the_commit_loses_and_hides_nothing(project):
    gitbench.register(label="a", runner=right, repo=project)
    leave_unfinished(project, n=20)
    stop(project, 9, "before")
    found = project.json(*COMPARE, "--resume", code=3)
    assert (found["attempt"], found["abandoned"], found["parts"][1]["replies"]) == (2, 1, 0)


@pytest.mark.parametrize("page", [0, 1, 5, -1])
def test_a_damaged_page_costs_only_its_own_replies(project, page):
    gitbench.register(sums(200), label="a", runner=right, repo=project)
    file = leave_unfinished(project)
    data = bytearray(file.read_bytes())
    start = page % (len(data) // 4096) * 4096
    data[start : start + 4096] = random.Random(page).randbytes(4096)
    file.write_bytes(data)
    assert "damaged" in gitbench.status(repo=project).unfinished[0].damage
    found = gitbench.compare("a", runner=Named(right), substrate="m", resume=True, repo=project)
    assert "is damaged, and lost" in " ".join(found.notes)
    assert 2 < found.parts[1].replies < 25 and found.aggregate_after.mean == 1


def test_a_journal_with_nothing_left_says_so_and_still_counts(project):
    gitbench.register(label="a", runner=right, repo=project)
    file = leave_unfinished(project, n=20)
    file.write_bytes(bytes(file.stat().st_size))
    with pytest.raises(UsageError, match="damaged journal"):
        gitbench.compare("a", runner=Named(right), substrate="m", resume=True, repo=project)
    assert gitbench.compare("a", runner=right, repo=project).abandoned == 1
    assert gitbench.status(repo=project).unfinished == []


@given(st.integers(0, 3000), st.binary(min_size=1, max_size=300))
def test_damage_never_yields_an_entry_that_was_not_written(tmp_path_factory, at, junk):
    journal = Journal.create(tmp_path_factory.mktemp("runs"), "run")
    written = {f"k{n}": {"text": f"{n}\n\x1e\t" * 9} for n in range(30)}
    for key, value in written.items():
        journal.keep(key, value, 0)
    journal.close()
    data = journal.file.read_bytes()
    journal.file.write_bytes(data[:at] + junk + data[at + len(junk) :])
    read = Journal(journal.file)
    entries = read.entries()
    read.close()
    assert all(written[key] == value for key, value in entries.items())
    assert len(entries) >= 26 and (len(entries) == 30 or read.damaged)


def test_a_lost_reply_does_not_inherit_its_old_score(project):
    options = {"scorers": {"f": lambda probe, reply: reply.text == "good"}, "repo": project}
    probes = sums(4, scoring={"type": "custom", "name": "f"})
    gitbench.register(probes, label="a", runner=lambda _: "good", **options)
    file = leave_unfinished(project, lambda _: "good", n=4, scorers=options["scorers"])
    file.write_bytes(file.read_bytes().replace(b'"text": "good"', b"?"))
    found = gitbench.compare(
        "a", runner=Named(lambda _: "bad"), substrate="m", resume=True, **options
    )
    assert found.aggregate_after.mean == 0


@pytest.mark.parametrize("damaged", [False, True])
def test_a_journal_in_sqlite_is_resumed(project, damaged):
    gitbench.register(sums(200), label="a", runner=right, repo=project)
    journal = Journal(leave_unfinished(project))
    old = journal.file.with_suffix(".sqlite")
    with sqlite3.connect(old) as database:
        database.execute("CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT)")
        database.execute("CREATE TABLE entries (key TEXT, part INT, value TEXT)")
        for name, value in journal.facts.items():
            database.execute("INSERT INTO facts VALUES (?, ?)", (name, json.dumps(value)))
        for key, value in journal.entries().items():
            database.execute("INSERT INTO entries VALUES (?, 0, ?)", (key, json.dumps(value)))
    database.close()
    journal.discard()
    if damaged:
        old.write_bytes(old.read_bytes()[: 4096 * 6] + bytes(4096) + old.read_bytes()[4096 * 7 :])
    found = gitbench.compare("a", runner=Named(right), substrate="m", resume=True, repo=project)
    assert ("damaged" in " ".join(found.notes)) == damaged
    assert 2 < found.parts[1].replies < 30 if damaged else found.parts[1].replies == 2


def test_letter_case_is_no_other_model_and_a_mix_must_be_allowed(project):
    names = ["Llama", "llama", "llama", "qwen"]
    with ModelServer(lambda r: completion("1", model=names[r.number % len(names)])) as server:
        options = {"label": "a", "url": server.url, "model": "m", "jobs": 1, "repo": project}
        with pytest.raises(UsageError, match=r"to qwen.*--allow-mixed-models"):
            gitbench.register(**options)
        found = gitbench.register(resume=True, allow_mixed_models=True, **options)
    assert found.served_models == {"llama": 10, "Llama": 6, "qwen": 4}
    assert found.served_model == "llama"


def test_what_a_record_could_not_hold_is_refused_before_any_call(project, monkeypatch):
    def refused(words, probes, **options):
        with pytest.raises(UsageError, match=words):
            gitbench.register(probes, label="a", repo=project, **options or {"runner": never})

    deep = json.loads("[" * 62 + "]" * 62)
    with ModelServer(lambda request: "1") as server:
        refused("nested", sums(), url=server.url, model="m", param={"deep": deep})
        assert server.requests == []
    monkeypatch.setattr(record_size, "_FOR_NAMES", 100_000)
    refused("shorter tags", [p | {"tags": [p["id"] * 500]} for p in sums()])
    refused("shorter ids", [p | {"id": p["id"] * 1000} for p in sums()])
    monkeypatch.setattr(limits, "SET_BYTES", 5000)
    project.write_probes(sums(20, size=1e300))
    refused("As stored", None)


def test_replies_cannot_take_a_record_past_its_limit(project):
    arguments = json.loads('{"a":' + "[" * 30 + ",".join("0" * 900) + "]" * 30 + "}")
    call = {"name": "f", "arguments": arguments}
    gitbench.register(label="a", runner=right, repo=project)
    reply = gitbench.Reply("\x01" * 9000, tool_calls=[call])
    gitbench.compare("a", runner=lambda _: reply, repo=project)
    size = int(project.git("cat-file", "-s", "gitbench/ledger:record.json"))
    assert size / 20 * 1000 < limits.RECORD_BYTES / 2 and gitbench.verify(project).ok


@pytest.mark.parametrize("export", [["--json"], ["--markdown", "-"]])
def test_code_that_prints_does_not_corrupt_stdout(project, export):
    (project.path / "noisy.py").write_text(
        "import atexit, os\nprint('NOISE')\natexit.register(print, 'NOISE')\n"
        "def model(prompt):\n    os.system('echo NOISE')\n    return '1'\n"
        "def check(probe, reply):\n    print('NOISE')\n    return True\n"
    )
    project.write_probes(sums(2, scoring={"type": "custom", "name": "f"}))
    code = ["--python", "noisy.py:model", "--scorer", "f=noisy.py:check"]
    assert project.json("register", "--label", "a", *code)["label"] == "a"
    done = project.run("compare", "--against", "a", *code, *export, code=3)
    assert "NOISE" in done.stderr and "NOISE" not in done.stdout
    assert "inconclusive" in done.stdout.lower()
