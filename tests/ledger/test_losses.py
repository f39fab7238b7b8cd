"""A deleted branch, a damaged or old index, and git collecting garbage during a write."""

import random
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

import gitbench
from gitbench.errors import LedgerError, RepositoryError
from gitbench.ledger.index_file import INDEX
from gitbench.ledger.objects import Objects
from gitbench.ledger.store import Store
from tests.support import LEDGER, Project, never, right, wrong_below


@pytest.fixture
def failed(project):
    """A registration and a regression."""
    project.first = gitbench.register(label="a", runner=right, repo=project).commit
    project.last = gitbench.compare("a", runner=wrong_below(20), repo=project).commit
    project.private = project.path / ".git/gitbench"
    return project


@pytest.mark.parametrize("remote_is_named", [True, False])
def test_deleting_the_branch_does_not_hide_an_attempt(failed, tmp_path, remote_is_named):
    remote = str(Project.create(tmp_path / "remote.git", bare=True).path)
    if remote_is_named:
        failed.git("remote", "add", "origin", remote)
        remote = "origin"
    failed.git("push", "-q", remote, f"{failed.first}:refs/heads/{LEDGER}")
    failed.git("branch", "-m", LEDGER, "aside")
    for _ in range(2):
        with pytest.raises(LedgerError, match=f"update-ref refs/heads/{LEDGER} {failed.last}"):
            gitbench.pull(remote, repo=failed)
    failed.git("update-ref", f"refs/heads/{LEDGER}", failed.last)
    assert gitbench.compare("a", runner=right, repo=failed).attempt == 2


def test_starting_again_after_a_deletion_must_be_meant(failed):
    failed.git("branch", "-D", LEDGER)
    with pytest.raises(LedgerError, match="rule 7"):
        gitbench.register(label="a", runner=never, repo=failed)
    assert "forgotten" in failed.says("verify", "--forget")
    assert gitbench.register(label="a", runner=right, repo=failed).commit


def test_deleting_a_branch_that_was_pushed_loses_nothing(failed, tmp_path):
    remote = str(Project.create(tmp_path / "remote.git", bare=True).path)
    gitbench.push(remote, repo=failed)
    failed.git("branch", "-D", LEDGER)
    assert gitbench.pull(remote, repo=failed).head == failed.last


def test_damage_to_any_page_of_the_index_changes_nothing(failed):
    file, generator = failed.private / INDEX, random.Random(1)
    good = file.read_bytes()
    damaged = [b"", good[:5000], good.replace(b"comparison", b"comparisoN")]
    for start in range(0, len(good) - 4096, 4096):
        damaged.append(good[:start] + generator.randbytes(4096) + good[start + 4096 :])
    for data in damaged:
        file.write_bytes(data)
        assert gitbench.log(1, repo=failed)[0].attempts == 1
        assert file.read_bytes() != data


def test_an_index_damaged_during_a_run_costs_nothing(failed):
    def damaging(prompt):
        for name in (INDEX, "lock"):
            (failed.private / name).write_bytes(b"garbage" * 1000)
        return right(prompt)

    assert gitbench.compare("a", runner=damaging, repo=failed).attempt == 2


def test_a_damaged_index_does_not_hide_a_rollback(failed):
    (failed.private / INDEX).write_bytes(b"garbage")
    failed.git("update-ref", f"refs/heads/{LEDGER}", failed.first)
    with pytest.raises(LedgerError, match="rule 7"):
        gitbench.compare("a", runner=never, repo=failed)


def test_an_upgrade_keeps_the_head_that_the_old_index_saw_and_then_removes_it(failed):
    genesis = failed.git("rev-list", "--max-parents=0", LEDGER)
    shutil.rmtree(failed.private)
    failed.private.mkdir()
    with closing(sqlite3.connect(failed.private / "index-0.1.0-1.sqlite")) as old:
        old.executescript(
            f"CREATE TABLE state (head, owners, lanes); CREATE TABLE entries (seq, id);"
            f"INSERT INTO state VALUES ('{failed.last}', '', '3');"
            f"INSERT INTO entries VALUES (1, '{genesis}')"
        )
    failed.git("update-ref", f"refs/heads/{LEDGER}", failed.first)
    with pytest.raises(LedgerError, match="rule 7"):
        gitbench.status(repo=failed)
    failed.git("update-ref", f"refs/heads/{LEDGER}", failed.last)
    gitbench.status(repo=failed)
    assert [file.name for file in failed.private.glob("index-*")] == [INDEX]


def before(monkeypatch, name, action):
    original = getattr(Store, name)
    monkeypatch.setattr(Store, name, lambda *args: (action(), original(*args))[1])


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("step", ["write_commit", "read_tree", "move"])
def test_a_prune_at_any_step_of_a_write_loses_nothing(project, monkeypatch, step, sealed):
    gitbench.init(project)
    with monkeypatch.context() as patch:
        before(patch, step, lambda: project.git("prune", "--expire=now", code=None))
        done = gitbench.register(label="a", runner=right, repo=project, sealed=sealed)
    project.git("fsck", "--strict")
    found = gitbench.verify(project)
    assert (found.head, found.commits, found.scores_recomputed) == (done.commit, 2, 20)


def test_a_gc_that_prunes_after_the_write_has_returned_loses_nothing(failed):
    """It listed the refs before they moved, so it takes every new loose object for garbage."""
    objects = failed.path / ".git/objects"
    older = set(objects.glob("??/*"))
    (failed.path / ".git/gc.pid").write_text("1 elsewhere")
    gitbench.compare("a", runner=right, repo=failed)
    for file in set(objects.glob("??/*")) - older:
        file.unlink()
    assert gitbench.verify(failed).ok
    failed.git("fsck", "--strict")


@pytest.mark.parametrize("options", [[], ["--prune=now"]])
def test_writes_succeed_while_gc_runs_again_and_again(failed, options):
    done = threading.Event()

    def collect():
        while not done.is_set():
            failed.git("gc", "-q", *options, code=None)

    collector = threading.Thread(target=collect)
    collector.start()
    try:
        for _ in range(10):
            gitbench.compare("a", runner=right, repo=failed)
    finally:
        done.set()
        collector.join()
    found = gitbench.verify(failed)
    assert (found.problems, found.commits) == ([], 13)


def test_a_record_that_cannot_be_read_back_is_not_committed_and_its_replies_are_kept(
    failed, monkeypatch
):
    with monkeypatch.context() as patch:
        has = Objects.has
        patch.setattr(Objects, "has", lambda *args: failed.head == failed.last and has(*args))
        with pytest.raises(RepositoryError, match="read back"):
            gitbench.compare("a", runner=right, repo=failed, substrate="m")
    assert failed.head == failed.last
    assert gitbench.status(repo=failed).unfinished[0].replies == 20


@pytest.mark.parametrize("what", ["", "^{tree}", ":results.jsonl"])
def test_nothing_is_built_on_a_hole(failed, what):
    oid = failed.git("rev-parse", failed.last + what)
    (failed.path / ".git/objects" / oid[:2] / oid[2:]).unlink()
    with pytest.raises(LedgerError, match="is missing") as caught:
        gitbench.register(label="b", runner=never, repo=failed)
    assert f"update-ref refs/heads/{LEDGER} {failed.first}" in str(caught.value)
    failed.git("update-ref", f"refs/heads/{LEDGER}", failed.first)
    gitbench.verify(failed, forget=True)
    assert gitbench.compare("a", runner=right, repo=failed).attempt == 1
