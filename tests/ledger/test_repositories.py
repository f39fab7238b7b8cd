"""Reftable, SHA-256 and read-only repositories."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import gitbench
from tests.support import GITBENCH, LEDGER, RIGHT, Project, never, right, sums


@pytest.fixture
def reftable(monkeypatch):
    """Makes it git's default. REFTABLE_GIT names a newer git than the one on PATH."""
    if newer := os.environ.get("REFTABLE_GIT"):
        monkeypatch.setenv("PATH", os.path.dirname(newer) + os.pathsep + os.environ["PATH"])
    version = re.findall(r"\d+", subprocess.check_output(["git", "--version"], text=True))
    if tuple(map(int, version[:2])) < (2, 45):
        pytest.skip("needs git 2.45, on PATH or as REFTABLE_GIT")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")


def test_a_team_works_in_reftable_repositories(reftable, project, tmp_path):
    assert project.git("rev-parse", "--show-ref-format") == "reftable"
    remote = Project.create(tmp_path / "remote.git", bare=True)
    project.git("remote", "add", "origin", str(remote.path))
    project.run("init")
    gitbench.register(label="a", runner=right, repo=project)
    secret = tmp_path / "secret.jsonl"
    secret.write_text("".join(json.dumps(probe) + "\n" for probe in sums(40)[20:]))
    gitbench.register(label="b", probes=secret, runner=right, repo=project, sealed=True)
    gitbench.push("origin", sealed=True, repo=project)
    clone = remote.clone(tmp_path / "clone")
    assert gitbench.pull("origin", sealed=True, repo=clone).evidence == 1
    for repo in (project, clone):
        gitbench.compare("a", probes=project.path / "probes", runner=right, repo=repo)
        gitbench.push(repo=repo)
    for source in (remote.path, remote.path.as_uri()):
        found = gitbench.verify(source)
        assert (found.ok, found.commits, found.head) == (True, 6, clone.head)
    assert "refs/gitbench/incoming" not in clone.git("for-each-ref")


def test_racing_writers_in_a_reftable_repository(reftable, project):
    gitbench.register(label="a", runner=right, repo=project)
    command = [*GITBENCH, "compare", "--against", "a", "--cmd", RIGHT]
    for racer in [project.start(command) for _ in range(3)]:
        racer.communicate()
    assert [view.headline.attempt for view in gitbench.log(3, repo=project)] == [3, 2, 1]


def test_a_reftable_worktree_shares_the_ledger_and_may_not_check_it_out(
    reftable, project, tmp_path
):
    project.git("add", ".")
    project.git("commit", "-qm", "Probes")
    project.git("worktree", "add", "-q", str(tmp_path / "tree"))
    assert gitbench.register(label="a", runner=right, repo=tmp_path / "tree").commit == project.head
    Project(tmp_path / "tree").git("switch", "-q", LEDGER)
    with pytest.raises(gitbench.GitbenchError, match="checked out"):
        gitbench.compare("a", runner=never, repo=project)


@pytest.mark.parametrize("folder", ["", "services/bot"])
def test_the_remedy_for_a_sha256_repository_works(tmp_path, folder):
    Project(tmp_path).git("init", "-q", "--object-format=sha256", "new")
    (here := tmp_path / "new" / folder).mkdir(parents=True, exist_ok=True)
    said = Project(here).says("init", code=2)
    assert "SHA-256" in said
    init, prefix = (shlex.split(command)[1:] for command in re.findall("`(.*?)`", said))
    Project(here).run(*init)
    Project(here).run(*prefix, "register", "--label", "a", "--cmd", "echo 1")
    assert Project(here).json(*prefix, "verify")["commits"] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_read_only_repository_is_read_with_a_stale_index(project, tmp_path):
    command = GITBENCH
    if os.getuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("needs setpriv, since root may write anywhere")
        command = ["setpriv", "--bounding-set=-dac_override", *GITBENCH]
    private = project.path / ".git/gitbench"
    gitbench.register(label="a", runner=right, repo=project)
    shutil.copytree(private, tmp_path / "stale")
    head = gitbench.compare("a", runner=right, repo=project).commit
    shutil.copytree(tmp_path / "stale", private, dirs_exist_ok=True)
    project.call(["chmod", "-R", "a-w", "."])
    try:
        for words in (["log"], ["status"], ["show", head], ["verify"]):
            assert head[:7] in project.call([*command, *words], code=None).stdout
        refused = project.call([*command, "compare", "--against", "a", "--cmd", RIGHT], code=2)
        assert "ermission" in refused.stderr
    finally:
        project.call(["chmod", "-R", "u+w", "."])
