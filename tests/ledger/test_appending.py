"""The user's repository, racing writers, and the index of what was verified."""

import sys

import pytest

import gitbench
from gitbench.ledger import commits
from tests.support import LEDGER, RIGHT, Project, never, right

WRITER = """
import sys, gitbench
from tests.support import right
for n in range(5):
    gitbench.register(label=f"{sys.argv[1]}-{n}", runner=right)
    gitbench.compare(f"{sys.argv[1]}-0", runner=right)
"""


def test_eight_racing_writers_lose_nothing(project, request):
    env = {"PYTHONPATH": str(request.config.rootpath)}
    writers = [project.start([sys.executable, "-c", WRITER, n], env) for n in range(8)]
    assert [writer.communicate()[1] for writer in writers] == [""] * 8
    found = gitbench.verify(project)
    assert (found.ok, found.commits, len(found.signers)) == (True, 81, 1)


def test_racing_comparisons_get_distinct_attempt_numbers(project):
    gitbench.register(label="a", runner=right, repo=project)
    command = [sys.executable, "-m", "gitbench", "compare", "--against", "a", "--cmd", RIGHT]
    for racer in [project.start(command) for _ in range(4)]:
        racer.communicate()
    assert [view.headline.attempt for view in gitbench.log(4, repo=project)] == [4, 3, 2, 1]


def test_head_index_and_files_are_left_alone(project):
    project.git("add", ".")
    project.git("commit", "-qm", "Probes")
    (project.path / "staged").write_text("x")
    project.git("add", "staged")

    def state():
        return project.git("status", "--porcelain=2", "-b"), (
            project.path / ".git/index"
        ).read_bytes()

    before = state()
    project.run("register", "--label", "a", "--cmd", RIGHT, cwd="probes")
    assert state() == before
    assert project.record()["probes_path"] == "probes"
    assert project.git("merge-base", "main", LEDGER, code=1) == ""


def test_the_digest_is_the_tree_whatever_autocrlf_says(project):
    project.git("config", "core.autocrlf", "true")
    done = gitbench.register(label="a", runner=right, repo=project)
    assert project.git("rev-parse", f"{LEDGER}:probes") == done.probe_set_digest


def test_worktrees_share_one_ledger(project, tmp_path):
    project.git("add", ".")
    project.git("commit", "-qm", "Probes")
    project.git("worktree", "add", "-q", str(tmp_path / "tree"))
    gitbench.register(label="a", runner=right, repo=tmp_path / "tree")
    assert gitbench.compare("a", runner=right, repo=project).attempt == 1


def test_a_checked_out_ledger_is_not_moved(project):
    gitbench.register(label="a", runner=right, repo=project)
    project.git("symbolic-ref", "HEAD", f"refs/heads/{LEDGER}")
    with pytest.raises(gitbench.GitbenchError, match="checked out"):
        gitbench.compare("a", runner=never, repo=project)


def test_a_stale_lock_is_named_and_the_run_is_kept(project):
    gitbench.register(label="a", runner=right, repo=project)
    lock = project.path / f".git/refs/heads/{LEDGER}.lock"
    command = ("compare", "--against", "a", "--cmd", f"touch {lock}; {RIGHT}")
    assert ".lock" in project.says(*command, code=2)
    with pytest.raises(gitbench.GitbenchError, match="lock"):
        gitbench.compare("a", runner=never, repo=project)
    lock.unlink()
    assert project.json(*command, "--resume", code=3)["attempt"] == 1


def test_only_new_commits_are_verified_before_a_run(project, monkeypatch):
    for label in "abcdef":
        gitbench.register(label=label, runner=right, repo=project)
    parsed, parse = [], commits.parse
    monkeypatch.setattr(commits, "parse", lambda raw: parsed.append(raw) or parse(raw))
    gitbench.register(label="g", runner=right, repo=project)
    assert len(set(parsed)) == 2  # Its own, and the earlier registration that it names.


def test_a_damaged_ledger_stops_a_run_before_any_call(sim):
    sim.ledger()
    sim.sign(sim.notice("close", of=sim.registration), sim.stranger)
    for command in (["compare", "--against", "before"], ["register", "--label", "x"]):
        said = Project(sim.path).says(*command, "--cmd", "touch called", code=4)
        assert f"update-ref refs/heads/{LEDGER} {sim.comparison}" in said
    assert not (sim.path / "called").exists()


def test_rolling_back_an_attempt_is_noticed_until_it_is_accepted(project):
    first = gitbench.register(label="a", runner=right, repo=project).commit
    gitbench.compare("a", runner=right, repo=project)
    project.git("update-ref", f"refs/heads/{LEDGER}", first)
    assert "rule 7" in project.says("compare", "--against", "a", "--cmd", RIGHT, code=4)
    assert "Register a" in (said := project.says("log")) and "rule 7" in said
    project.run("verify", "--forget")
    assert gitbench.compare("a", runner=right, repo=project).attempt == 1


def test_git_packs_the_ledger_when_that_is_due(project):
    for name, value in {"gc.autoPackLimit": "1", "gc.autoDetach": "false"}.items():
        project.git("config", name, value)
    for label in "ab":
        gitbench.register(label=label, runner=right, repo=project)
        project.git("repack", "-qd")
    gitbench.register(label="c", runner=right, repo=project)
    assert "packs: 1" in project.git("count-objects", "-v")
    assert gitbench.compare("a", runner=right, repo=project).valid


@pytest.mark.parametrize(
    ("command", "words"),
    [("branch gitbench main", "git branch -m"), (f"worktree add ../w {LEDGER}", "checked out")],
)
def test_a_branch_that_cannot_move_is_found_before_any_call(project, command, words):
    project.git("commit", "-qm", "Start", "--allow-empty")
    if "worktree" in command:
        gitbench.register(label="first", runner=right, repo=project)
    project.git(*command.split())
    with pytest.raises(gitbench.GitbenchError, match=words):
        gitbench.register(label="a", runner=never, repo=project)


def test_a_record_keeps_long_outputs_for_its_worst_flips_only(sim):
    found = sim.compare("before", lambda prompt: "no idea " * 400)
    stored = [len(flip["after_output"]) for flip in sim.draft().record["flips"]]
    assert stored == [2000] * 10 + [100] * 10
    assert {len(flip.after_output) for flip in found.flips} == {3200}
    assert sim.verify().ok
