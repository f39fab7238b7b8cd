"""What a CI job relies on: the check of a branch, and a push that loses nothing."""

import pytest

import gitbench
from gitbench.api.check_branch import check_branch
from gitbench.errors import GitbenchError, RepositoryError, SigningError, UsageError
from tests.api.test_hook import FILE, edit
from tests.support import LEDGER, Project, never, right, sums


def commit(project, message="Change"):
    project.git("add", "-A")
    project.git("commit", "-q", "--allow-empty", "-m", message)


@pytest.fixture
def branch(project):
    commit(project)
    gitbench.register(label="before", runner=right, repo=project)
    project.git("switch", "-qc", "topic")
    return project


def broken(project, ref="HEAD", **options):
    return [
        name for each in check_branch(ref, repo=project, **options) for name in each.registrations
    ]


def test_a_change_anywhere_on_the_branch_fails_until_it_is_closed(branch):
    commit(branch)
    assert "no frozen probes" in branch.says("hook", "check", "--ref", "HEAD")
    edit(branch)
    commit(branch)
    commit(branch, "Something else")
    branch.git("switch", "-q", "main")
    assert "edited: p0003" in branch.says("hook", "check", "--ref", "topic", code=4)
    assert broken(branch, "main") == []
    gitbench.close("before", repo=branch)
    assert broken(branch, "topic") == []


@pytest.mark.parametrize("way", [["merge", "--no-ff", "-m", "Merge"], ["rebase"]])
@pytest.mark.parametrize("change", [edit, lambda project: project.git("rm", "-q", FILE)])
def test_merges_and_rebases_do_not_get_past_it(branch, way, change):
    change(branch)
    commit(branch)
    branch.git("switch", "-q", "main")
    branch.git(*way, "topic")
    (branch.path / "probes").mkdir(exist_ok=True)
    (branch.path / "probes/README.md").write_text("Notes")
    commit(branch)
    assert broken(branch) == ["before"]


def test_a_branch_from_before_the_registration_is_not_to_blame(project):
    commit(project)
    project.git("branch", "old")
    project.write_probes(sums(30))
    commit(project)
    gitbench.register(label="before", runner=right, repo=project)
    project.git("switch", "-q", "old")
    commit(project, "Unrelated")
    assert broken(project) == broken(project, base="main") == []
    with pytest.raises(UsageError, match="no commit 'typo'"):
        broken(project, base="typo")


def test_probes_that_were_never_committed_are_not_missed(project):
    project.git("commit", "--allow-empty", "-qm", "Start")
    gitbench.register(label="before", runner=right, repo=project)
    assert broken(project) == []


@pytest.mark.parametrize("change", [commit, edit, lambda project: project.git("rm", "-q", FILE)])
def test_a_shallow_checkout_never_passes_blindly(branch, tmp_path, change):
    change(branch)
    commit(branch)
    job = branch.clone(tmp_path / "job", "--depth=1")
    with pytest.raises(UsageError, match="gitbench pull"):
        broken(job)
    gitbench.pull(repo=job)
    if change in (commit, edit):
        assert broken(job) == (["before"] if change is edit else [])
    else:
        with pytest.raises(UsageError, match="fetch-depth: 0"):
            broken(job)


def test_a_seal_that_cannot_be_opened_leaves_it_undecided(project, tmp_path):
    commit(project)
    gitbench.register(label="exam", runner=right, sealed=True, repo=project)
    job = project.clone(tmp_path / "job")
    edit(job)
    commit(job)
    with pytest.raises(GitbenchError, match="pull --sealed") as caught:
        broken(job)
    assert caught.value.exit_code == 3
    gitbench.pull("origin", sealed=True, repo=job)
    assert "p0003" not in job.says("hook", "check", "--ref", "HEAD", code=4)


def test_a_push_in_ci_fails_while_it_leaves_the_only_copy_behind(project, tmp_path, monkeypatch):
    remote = Project.create(tmp_path / "remote.git", bare=True)
    gitbench.register(label="exam", runner=right, sealed=True, repo=project)
    assert "only copy" in gitbench.push(str(remote.path), repo=project).notes[-1]
    monkeypatch.setenv("CI", "true")
    gitbench.compare("exam", runner=right, repo=project)
    with pytest.raises(RepositoryError, match="push --sealed"):
        gitbench.push(str(remote.path), repo=project)
    assert remote.head == project.head, "the attempt is published all the same"
    gitbench.push(str(remote.path), sealed=True, repo=project)
    assert gitbench.push(str(remote.path), repo=project).notes == []


def test_reveal_does_not_report_success_for_what_stays_sealed(project):
    gitbench.register(label="exam", runner=right, sealed=True, repo=project)
    lost = gitbench.compare("exam", runner=right, repo=project).commit
    project.git("update-ref", "-d", f"refs/gitbench/sealed/{project.record(LEDGER)['seal']}")
    assert project.json("reveal", "exam", code=3)["still_sealed"] == [lost]
    assert lost[:10] in project.says("reveal", "exam", code=2)


def test_an_empty_key_is_named_as_the_cause(branch, tmp_path, monkeypatch):
    monkeypatch.setenv("GITBENCH_HOME", str(tmp_path / "job-home"))
    monkeypatch.setenv("GITBENCH_KEY", "")
    with pytest.raises(SigningError, match=r"GITBENCH_KEY is empty.*fork"):
        gitbench.compare("before", runner=never, repo=branch)
    assert broken(branch) == []
