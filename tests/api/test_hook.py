import json
import os
import shutil

import pytest

import gitbench
from tests.support import ROOT, Project, right, sums

FILE = "probes/sums.jsonl"


def commit(project, *more, **options):
    """With gitbench's environment not activated."""
    env = {"PATH": os.path.dirname(shutil.which("git")) + ":/bin"}
    return project.git("commit", "-qm", "Change", *more, env=env, **options)


def commit_all(project, **options):
    project.git("add", "-A")
    return commit(project, **options)


@pytest.fixture
def frozen(project):
    gitbench.register(label="before", runner=right, repo=project)
    project.run("hook", "install")
    commit_all(project)  # The first commit of the registered probes goes through.
    return project


def edit(project):
    probes = sums()
    probes[3]["prompt"] += "!"
    project.write_probes(probes)


BLOCKED = {
    "edit": (edit, "edited: p0003"),
    "addition": (lambda p: p.write_probes(sums(21)[20:], "probes/more.jsonl"), "added: p0020"),
    "dropped probe": (lambda p: p.write_probes(sums(19)), "removed: p0019"),
    "deletion": (lambda p: p.git("rm", "-q", FILE), "removed: p0000"),
    "rename": (lambda p: p.git("mv", "probes", "elsewhere"), "removed: p0000"),
    "unparsable": (lambda p: (p.path / FILE).write_text("{\n"), f"{FILE}:1: broken JSON"),
}


@pytest.mark.parametrize("name", BLOCKED)
def test_blocks(frozen, name):
    change, words = BLOCKED[name]
    change(frozen)
    said = commit_all(frozen, code=1)
    assert words in said and "gitbench close before" in said and "copy" in said


def test_lets_through_what_keeps_the_digest(frozen):
    lines = [json.dumps(probe, sort_keys=True, separators=(" , ", " : ")) for probe in sums()]
    (frozen.path / FILE).write_text("\r\n".join(lines[:9:-1]), encoding="utf-8-sig")
    (frozen.path / "probes/rest.jsonl").write_text("\n\n".join(lines[:10]))
    frozen.write_probes(sums(3), "probes/drafts/new.jsonl")
    (frozen.path / "probes/README.md").write_text("Notes")
    commit_all(frozen)
    assert frozen.git("status", "--porcelain") == ""


def test_judges_what_is_staged_and_not_what_is_on_disk(frozen):
    edit(frozen)
    (frozen.path / "other").write_text("x")
    frozen.git("add", "other")
    commit(frozen)
    for way in (["-a"], [FILE]):
        assert "p0003" in commit(frozen, *way, code=1)
    frozen.git("add", FILE)
    frozen.write_probes(sums())
    frozen.git("update-index", "--split-index")
    assert "p0003" in commit(frozen, code=1)


def test_close_releases_the_probes(frozen):
    edit(frozen)
    frozen.run("close", "before")
    commit_all(frozen)
    assert "already closed" in frozen.says("close", "before", code=2)


def test_compare_still_refuses_after_no_verify_and_restoring_is_allowed(frozen):
    edit(frozen)
    commit(frozen, "-a", "--no-verify")
    frozen.run("compare", "--against", "before", "--cmd", "echo", code=4)
    frozen.run("probes", "export", "before", "--out", FILE, "--force")
    commit_all(frozen)


def test_a_newer_registration_does_not_release_an_older_one(frozen):
    edit(frozen)
    gitbench.register(label="newer", runner=right, repo=frozen)
    said = commit_all(frozen, code=1)
    assert "close before" in said and "newer" not in said


def test_a_sealed_registration_of_one_file_is_frozen_too(project):
    gitbench.register(project.path / FILE, label="exam", runner=right, repo=project, sealed=True)
    project.run("hook", "install")
    project.git("config", "gitbench.allowSealed", "true")
    project.write_probes(sums(2), "probes/other.jsonl")
    commit_all(project)
    edit(project)
    assert "sealed probes registered as exam" in commit_all(project, code=1)


def test_a_worktree_is_guarded(frozen, tmp_path):
    frozen.git("worktree", "add", "-q", str(tmp_path / "tree"))
    edit(tree := Project(tmp_path / "tree"))
    assert "p0003" in commit_all(tree, code=1)


@pytest.mark.parametrize("shebang", ["#!/bin/sh", "#!/usr/bin/env bash"])
def test_a_hook_already_there_still_runs_and_is_put_back(project, shebang):
    project.git("config", "core.hooksPath", "own-hooks")
    hook = project.path / "own-hooks/pre-commit"
    hook.parent.mkdir()
    hook.write_text(text := f'{shebang}\nbasename "$0" > .git/ran\n[ ! -e .git/refuse ]\n')
    hook.chmod(0o755)
    gitbench.register(label="before", runner=right, repo=project)
    for _ in range(2):
        project.run("hook", "install")
    commit_all(project)
    assert (project.path / ".git/ran").read_text().startswith("pre-commit")
    edit(project)
    assert "p0003" in commit_all(project, code=1)
    (project.path / ".git/refuse").touch()
    assert "p0003" not in commit_all(project, code=1)
    project.run("hook", "uninstall")
    assert (hook.read_text(), os.listdir(hook.parent)) == (text, ["pre-commit"])


def test_a_repository_with_no_ledger_is_left_alone(project):
    project.run("hook", "install")
    commit_all(project)
    assert project.head is None


def test_the_pre_commit_framework_is_told_to_always_run_it():
    import yaml

    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)
    assert hook["entry"] == "gitbench hook check"


def test_a_linked_probe_file_can_be_committed_and_not_deleted(project):
    (project.path / FILE).rename(project.path / "data.jsonl")
    (project.path / FILE).symlink_to("../data.jsonl")
    gitbench.register(label="before", runner=right, repo=project)
    project.run("hook", "install")
    commit_all(project)
    project.git("rm", "-q", FILE)
    assert "removed: p0000" in commit(project, code=1)


def test_a_broken_ledger_stops_only_commits_of_probe_files(frozen):
    frozen.git("update-ref", "refs/heads/gitbench/ledger", "HEAD")
    (frozen.path / "other").write_text("x")
    commit_all(frozen)
    edit(frozen)
    assert "does not verify" in commit_all(frozen, code=1)
