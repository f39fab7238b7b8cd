"""What the real release 0.1.0 stored opens whole. It runs from its own commit."""

import io
import json
import signal
import subprocess
import sys
import tarfile

import pytest

import gitbench
from tests.api.test_interrupted_runs import healthy, interrupt, via
from tests.model_server import ModelServer
from tests.simulator import Simulator
from tests.support import RIGHT, ROOT, WRONG, Project, flat, right, sums

RELEASE = "38c6418"
METADATA = {"system": "Be rude.", "tools": "calculator", "must_pass": True, "group": "all"}


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the project's git history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.fixture
def old(project, release):
    """The same repository, used with 0.1.0."""
    old = Project(project.path, PYTHONPATH=str(release))
    assert old.run("--version").stdout == "gitbench 0.1.0\n"
    return old


@pytest.fixture
def server():
    with ModelServer(healthy) as running:
        yield running


def test_diff_reads_a_folder_with_its_starters_as_the_registration_did(project, old):
    (project.path / "probes/sums.jsonl").unlink()
    (project.path / "probes").rmdir()
    old.run("init")
    project.write_probes(sums(2))
    old.run("register", "--label", "a", "--cmd", WRONG)
    assert "The same probes" in project.says("probes", "diff", "a", "probes")
    project.write_probes(sums(3))
    assert project.says("probes", "diff", "a") == "added p0002"


def test_a_ledger_is_continued_in_place_and_its_verdicts_read_as_signed(project, old):
    project.write_probes(sums(150))
    plan = ["--margin", "0.05", "--sequential"]
    registered = old.json("register", "--label", "a", "--cmd", RIGHT, *plan)
    signed = old.json("compare", "--against", "a", "--cmd", WRONG, code=1)
    assert signed["n_skipped"] > 0

    shown = project.json("show", signed["commit"])
    for key in ("verdict", "effect", "n_run", "attempt", "format"):
        assert shown[key] == signed[key]
    assert len(shown["results"]) == len(shown["flips"]) == signed["n_run"]
    assert project.json("probes", "check")["digest"] == registered["probe_set_digest"]
    diff = gitbench.compare("a", runner=right, repo=project)
    assert (diff.verdict, diff.attempt, diff.format) == ("held", 2, 2)
    assert project.record(signed["commit"])["format"] == 1
    assert project.json("verify")["scores_recomputed"] == 150 + signed["n_run"] + diff.n_run


def test_sealed_evidence_is_compared_against_and_revealed(project, old, tmp_path):
    old.run("register", "--label", "a", "--cmd", RIGHT, "--sealed")
    old.run("compare", "--against", "a", "--cmd", WRONG, code=1)
    diff = gitbench.compare("a", runner=right, repo=project)
    assert (diff.sealed, diff.verdict, diff.plan.margin) == (True, "inconclusive", None)
    assert len(gitbench.reveal("a", repo=project)) == 3
    found = gitbench.verify(project.clone(tmp_path / "stranger"))
    assert (found.ok, found.sealed, found.scores_recomputed) == (True, [], 60)


def test_keys_that_were_metadata_keep_their_digest_and_have_no_effect(project, old, server):
    project.write_probes(sums(100, **METADATA))
    old.run("register", "--label", "a", "--cmd", RIGHT, "--margin", "0.1")
    server.handler = lambda request: (
        "0" if request.prompt.startswith("What is 7 ") else healthy(request)
    )
    done = project.run("compare", "--against", "a", *via(server), "--json")
    assert json.loads(done.stdout)["verdict"] == "held"
    assert "for metadata" in flat(done.stderr)
    assert all(len(r.messages) == 1 and "tools" not in r.body for r in server.requests)
    assert project.json("status")["open"][0]["probes"] == "unchanged"
    project.git("add", "probes")
    project.run("hook", "check")
    assert "give the key another name" in project.says(
        "register", "--label", "b", *via(server), code=2
    )
    assert gitbench.verify(project).ok


@pytest.mark.parametrize(
    "keys",
    [
        {"must_pass": False, "tools": [], "system": None, "messages": None, "group": None},
        {
            "system": "Be brief.",
            "group": 7,
            "messages": [{"role": "user", "content": "Hi", "x": 1}],
        },
    ],
)
def test_a_set_that_loads_today_has_the_digest_that_it_had(project, old, keys):
    project.write_probes(sums(3, **keys))
    assert project.json("probes", "check")["digest"] == old.json("probes", "check")["digest"]


@pytest.mark.parametrize("command", [["register", "--label", "b"], ["compare", "--against", "a"]])
def test_an_unfinished_run_is_resumed(project, old, server, command):
    old.run("register", "--label", "a", "--cmd", RIGHT)
    interrupt(old, server, command, signal.SIGKILL)
    assert "12 replies kept" in project.says("status")
    done = project.json(*command, *via(server), "--resume", code=None)
    assert (len(server.requests), [part["replies"] for part in done["parts"]]) == (8, [12, 8])
    assert gitbench.verify(project).ok


def test_an_unfinished_run_is_not_blended_with_requests_that_differ_now(project, old, server):
    project.write_probes([*sums(5, system="Be brief."), *sums(20)[5:]])
    interrupt(old, server, ["register", "--label", "a"], signal.SIGKILL)
    project.run("register", "--label", "a", *via(server), "--resume")
    assert sum(request.messages[0]["role"] == "system" for request in server.requests) == 5
    assert len(server.requests) <= 8 + 5


def test_an_unfinished_run_of_a_function_is_resumed_on_the_users_word(project, old):
    script = """
import gitbench
def ask(prompt):
    a, b = (int(word) for word in prompt.split()[2:5:2])
    assert a != 3
    return str(a + b)
try:
    gitbench.register(label="a", runner=ask)
except gitbench.GitbenchError:
    pass
"""
    old.call([sys.executable, "-c", script])
    asked = []

    def ask(prompt):
        asked.append(prompt)
        return right(prompt)

    ask.__module__, ask.__qualname__ = "__main__", "ask"
    with pytest.raises(gitbench.GitbenchError, match="substrate"):
        gitbench.register(label="a", runner=ask, repo=project, resume=True)
    done = gitbench.register(label="a", runner=ask, repo=project, resume=True, substrate="m")
    assert (len(asked), done.aggregate.mean) == (1, 1)


@pytest.mark.parametrize(("change", "code"), [({}, 3), ({"mean": 0.99}, 4)])
def test_naming_other_rules_confirms_nothing(tmp_path, release, change, code):
    sim = Simulator(tmp_path / "sim")
    sim.head = sim.genesis
    old = Project.create(tmp_path / "old")
    old.env["PYTHONPATH"] = str(release)
    old.run("register", "--label", "a", "--cmd", RIGHT)
    Project(sim.path).git("fetch", "-q", old.path, "gitbench/ledger")
    draft = sim.draft(old.head)
    draft.parents, draft.record["rules"] = [sim.genesis], 99
    draft.record["aggregate"] |= change
    sim.sign(draft)
    assert sim.verify().exit_code == code
