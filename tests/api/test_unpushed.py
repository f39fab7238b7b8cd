"""What has not been pushed can still be kept secret, or dropped."""

import pytest

import gitbench
from gitbench.api.hook import check_staged
from gitbench.errors import SigningError, UsageError
from tests.support import LEDGER, Project, new_key, right, sums

EXAM = sums(60)[40:]
SECRET = EXAM[0]["prompt"]


def register(project, label, probes=EXAM, **options):
    return gitbench.register(probes, label=label, runner=right, repo=project, **options)


@pytest.fixture
def remote(project, tmp_path):
    remote = Project.create(tmp_path / "remote.git", bare=True)
    register(project, "first", sums())
    project.git("remote", "add", "origin", str(remote.path))
    gitbench.push(repo=project)
    return remote


@pytest.fixture
def backup(tmp_path):
    return str(Project.create(tmp_path / "backup.git", bare=True).path)


@pytest.fixture
def mate(project, remote, tmp_path):
    """A clone that signs with the same key."""
    clone = remote.clone(tmp_path / "mate")
    gitbench.pull(repo=clone)
    return clone


def test_a_forgotten_seal_is_named_guarded_refused_and_dropped(project, remote):
    register(project, "oops")
    notes = register(project, "exam", sealed=True).notes
    assert "20 of these probes are already open in oops, which is not pushed" in " ".join(notes)
    project.git("add", project.write_probes(EXAM, "exam.jsonl"))
    assert list(check_staged(project).leaks) == ["exam.jsonl"]
    assert gitbench.verify(project).ok
    with pytest.raises(UsageError, match="oops holds 20 of those that exam seals"):
        gitbench.push(repo=project)
    assert "Dropped 2 records" in project.says("pull", "--drop-unpushed")
    assert register(project, "exam", sealed=True).sealed
    assert gitbench.push(repo=project).sent == 1
    assert SECRET not in remote.every_object() and gitbench.verify(project).ok


def test_anyway_means_it_and_ends_the_secret(project, remote):
    register(project, "oops")
    register(project, "exam", sealed=True)
    project.run("push", "--anyway")
    project.git("add", project.write_probes(EXAM, "exam.jsonl"))
    assert SECRET in remote.every_object() and not check_staged(project).leaks
    assert "oops, which was pushed" in " ".join(register(project, "more", sealed=True).notes)
    assert gitbench.push(repo=project).sent == 1


def test_a_copy_on_another_remote_is_not_taken_for_published(project, remote, backup):
    project.git("remote", "add", "backup", backup)
    register(project, "oops")
    gitbench.push("backup", repo=project)
    register(project, "exam", sealed=True)
    with pytest.raises(UsageError, match="Nothing was pushed"):
        gitbench.push(repo=project)
    assert "git push --force backup" in gitbench.pull(repo=project, drop_unpushed=True).notes[-1]
    register(project, "oops", sealed=True)


def test_a_ledger_that_was_never_pushed_keeps_its_genesis(project, backup):
    register(project, "oops")
    gitbench.pull(backup, repo=project, drop_unpushed=True)
    assert project.record()["kind"] == "genesis" and gitbench.verify(project).ok


def test_a_clone_that_was_behind_does_not_publish_a_seals_probes(project, remote, mate, backup):
    register(project, "exam", sealed=True)
    gitbench.push(backup, repo=project, sealed=True)
    gitbench.push(repo=project)
    assert not register(mate, "mine").sealed
    with pytest.raises(UsageError, match="mine may hold those of exam"):
        gitbench.push(repo=mate)
    gitbench.pull(backup, repo=mate, sealed=True)
    with pytest.raises(UsageError, match="mine holds 20"):
        gitbench.push(repo=mate)
    gitbench.pull(repo=mate, drop_unpushed=True)
    assert register(mate, "mine").sealed and gitbench.push(repo=mate).sent == 1
    assert SECRET not in remote.every_object()


def test_nor_does_its_reveal(project, remote, mate):
    register(project, "exam", sealed=True)
    gitbench.push(repo=project)
    register(mate, "mine", sealed=True)
    gitbench.reveal("mine", repo=mate)
    with pytest.raises(UsageError, match="mine may hold those of exam"):
        gitbench.push(repo=mate)


def test_register_takes_in_what_git_has_fetched(project, mate):
    register(project, "exam", sealed=True)
    gitbench.push(repo=project)
    mate.git("fetch", "-q")
    assert register(mate, "mine").sealed


def test_evidence_for_the_usual_remote_is_announced_and_can_be_taken_back(project, remote, backup):
    register(project, "exam", sealed=True)
    assert "Warning" not in " ".join(gitbench.push(backup, repo=project, sealed=True).notes)
    said = {}

    def notify(note):
        said[note] = remote.git("for-each-ref", "refs/gitbench")

    gitbench.push(remote.path.as_uri(), repo=project, sealed=True, notify=notify)
    (warning,) = (note for note in said if note.startswith("Warning"))
    assert not said[warning] and remote.git("for-each-ref", "refs/gitbench")
    project.call(["sh", "-c", warning.split("`")[1]])
    assert remote.git("for-each-ref", "--format=%(refname:short)") == LEDGER


@pytest.mark.parametrize("moves", ["before", "after"])
def test_a_handover_survives_a_remote_that_moves(project, remote, mate, tmp_path, moves):
    heir = new_key(tmp_path / "heir")
    project.git("config", "user.name", "Ann")

    def hand_over():
        gitbench.add_owner(f"{heir}.pub", name="heir", repo=project)
        gitbench.remove_owner("Ann", repo=project)

    if moves == "after":
        hand_over()
    register(mate, "meanwhile")
    gitbench.push(repo=mate)
    if moves == "after":
        with pytest.raises(SigningError, match="pull --drop-unpushed origin"):
            gitbench.push(repo=project)
        assert gitbench.pull(repo=project, drop_unpushed=True).received == 1
    hand_over()
    gitbench.push(repo=project)
    gitbench.pull(repo=mate)
    assert [owner.name for owner in gitbench.list_owners(repo=mate)] == ["heir"]
    assert gitbench.verify(remote).ok


def test_a_default_git_push_sends_no_sealed_probe(project, remote):
    project.git("commit", "-q", "--allow-empty", "-m", "Start")
    project.git("push", "-u", "origin", "main")
    register(project, "exam", sealed=True)
    for flags in ([], ["--all"], ["--tags"], ["--follow-tags"]):
        project.git("push", *flags)
    assert remote.head == project.head
    assert SECRET not in remote.every_object()
