import hashlib

import pytest

from tests.support import GITBENCH, LEDGER, RIGHT, Project, new_key, sums


@pytest.fixture
def remote(tmp_path):
    return Project.create(tmp_path / "remote.git", bare=True)


@pytest.fixture
def owner(project, remote):
    project.run("register", "--label", "first", "--cmd", RIGHT)
    project.git("add", ".")
    project.git("commit", "-qm", "Probes")
    project.git("remote", "add", "origin", str(remote.path))
    project.git("push", "-q", "origin", "main")
    return project


@pytest.fixture
def mate(owner, remote, tmp_path):
    key = new_key(tmp_path / "mate-key")
    owner.run("signers", "add", f"{key}.pub", "--name", "mate")
    owner.run("push")
    clone = remote.clone(tmp_path / "mate")
    clone.env["GITBENCH_KEY"] = str(key)
    return clone


def register(project, label, *more, **options):
    return project.says("register", "--label", label, "--cmd", RIGHT, *more, **options)


def labels(project):
    return sorted(filter(None, (r.get("label") for r in project.json("log")["records"])))


def test_push_says_what_it_publishes(owner, remote):
    assert "2 records to push" in owner.says("status")
    assert "probes, answers and outputs" in owner.says("push")
    assert remote.head == owner.head
    assert owner.json("push")["sent"] == 0


def test_a_stranger_verifies_by_url_or_path_with_no_key_and_changes_nothing(
    owner, remote, tmp_path
):
    owner.git("push", "-q", "origin", LEDGER)
    stranger, signer = Project(tmp_path, GITBENCH_HOME=str(tmp_path / "h")), owner.json("status")

    def files():
        found = (f for f in remote.path.rglob("*") if f.is_file())
        return {f: hashlib.sha256(f.read_bytes()).digest() for f in found}

    before = files()
    assert "seen for the first time" in stranger.says("verify", remote.path.as_uri())
    assert "same as last time" in stranger.says("verify", remote.path.as_uri())
    assert "vouched for" in stranger.says("verify", remote.path, "--signer", signer["fingerprint"])
    assert files() == before
    assert not (tmp_path / "h" / "signing_key").exists()
    remote.git("update-ref", f"refs/heads/{LEDGER}", f"{LEDGER}~")
    assert "rolled back" in stranger.says("verify", remote.path.as_uri(), code=4)


def test_two_clones_that_register_and_push_at_once_keep_every_record(owner, mate, remote):
    register(owner, "ours")
    register(mate, "theirs")
    pushes = [clone.start([*GITBENCH, "push"]) for clone in (owner, mate)]
    assert [(push.communicate(), push.returncode)[1] for push in pushes] == [0, 0]
    for clone in (owner, mate):
        clone.run("pull")
        assert labels(clone) == ["first", "ours", "theirs"]
        assert clone.head == remote.head
    assert remote.json("verify")["ok"]
    remote.git("fsck", "--strict")


def test_a_race_lost_after_the_fetch_is_retried(owner, mate, remote):
    register(owner, "ours")
    register(mate, "theirs")
    hook = owner.path / ".git/hooks/pre-push"
    hook.write_text(f'#!/bin/sh\nrm "$0"\ngit --git-dir={mate.path}/.git push -q origin {LEDGER}\n')
    hook.chmod(0o755)
    assert owner.json("push")["merged"]
    assert labels(remote) == ["first", "ours", "theirs"]


def test_attempts_on_both_sides_of_a_merge_add_up(owner, mate):
    compare = ("compare", "--against", "first", "--cmd", RIGHT)
    for clone in (owner, mate):
        assert clone.json(*compare, code=3)["attempt"] == 1
        clone.run("push")
    assert mate.json(*compare, code=3)["attempt"] == 3


def test_two_labels_that_meet_in_a_merge_are_valid_and_ambiguous(owner, mate):
    ids = []
    for clone in (owner, mate):
        register(clone, "same")
        ids.append(clone.head)
        clone.run("push")
    mate.run("verify")
    said = mate.says("compare", "--against", "same", "--cmd", RIGHT, code=2)
    assert all(commit in said for commit in ids)
    mate.run("compare", "--against", ids[0][:8], "--cmd", RIGHT, code=3)


def test_a_rejected_push_is_a_failure(owner, remote):
    hook = remote.path / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho not today >&2\nexit 1\n")
    hook.chmod(0o755)
    assert "not today" in owner.says("push", code=2)
    assert remote.head is None


@pytest.mark.parametrize("command", ["pull", "push"])
def test_a_damaged_remote_is_neither_accepted_nor_overwritten(owner, remote, command):
    owner.run("push")
    forged = remote.git("commit-tree", "-m", "x", "-p", LEDGER, f"{LEDGER}^{{tree}}")
    remote.git("update-ref", f"refs/heads/{LEDGER}", forged)
    refs = owner.git("for-each-ref")
    assert "unsigned" in owner.says(command, code=4)
    assert (owner.git("for-each-ref"), remote.head) == (refs, forged)
    register(owner, "still works")


def test_unrelated_ledgers_are_never_joined(owner, remote, tmp_path):
    owner.run("push")
    other = Project.create(tmp_path / "other")
    register(other, "mine")
    other.git("remote", "add", "origin", str(remote.path))
    for command in ("pull", "push"):
        assert f"git branch -m {LEDGER} gitbench/old-ledger" in other.says(command, code=4)
    other.git("branch", "-m", LEDGER, "gitbench/old-ledger")
    other.run("pull")
    assert other.head == owner.head


@pytest.mark.parametrize("remedy", ["pull", "init"])
def test_a_clone_that_left_the_ledger_out_does_not_start_another(owner, remote, tmp_path, remedy):
    owner.run("push")
    clone = remote.clone(tmp_path / "shallow", "--depth=1")
    clone.env = {}
    said = register(clone, "second", code=2)
    assert "gitbench pull" in said and "gitbench init" in said
    clone.run(remedy)
    register(clone, "second")
    clone.run("push")
    assert labels(remote) == ["first", "second"]


def test_someone_not_admitted_is_told_what_to_send(owner, remote, tmp_path):
    owner.run("push")
    clone = remote.clone(tmp_path / "new")
    said = clone.says("register", "--label", "x", "--cmd", "touch called", code=2)
    assert not (clone.path / "called").exists()
    assert owner.json("status")["fingerprint"] in said
    owner.run("signers", "add", said.split('"')[1])
    owner.run("push")
    clone.run("pull")
    register(clone, "x")


def test_only_an_owner_changes_signers_and_a_removal_is_final(owner, mate, tmp_path):
    assert "Only an owner" in mate.says("signers", "add", f"{new_key(tmp_path / 'k')}.pub", code=2)
    assert "owners remove" in owner.says("signers", "remove", owner.json("status")["key"], code=2)
    owner.run("signers", "remove", "mate")
    assert "final" in owner.says("signers", "add", f"{mate.env['GITBENCH_KEY']}.pub", code=2)
    assert [s["role"] for s in owner.json("signers", "list")["signers"]] == ["owner", "removed"]
    owner.run("push")
    mate.run("pull")
    assert "was removed" in register(mate, "x", code=2)


def test_a_remote_that_lost_records_is_pointed_out(owner, remote):
    owner.run("push")
    remote.git("update-ref", f"refs/heads/{LEDGER}", f"{LEDGER}~")
    assert "has lost records" in owner.says("push")
    assert remote.head == owner.head


class TestSealing:
    ECHO = f"printf 'WHISPERED '; {RIGHT}"

    @pytest.fixture
    def sealed(self, owner):
        owner.run("push")  # Its open registration asks the same questions.
        probes = [{**p, "id": f"HUSHED{p['id']}", "tags": ["HUSHED"]} for p in sums()]
        self.file = owner.write_probes(probes, "HUSHED/exam.jsonl")
        self.registered = owner.json(
            "register", "--label", "exam", "--probes", "HUSHED", "--sealed", "--cmd", self.ECHO
        )
        return owner

    def test_no_object_in_a_public_clone_holds_sealed_text(self, sealed, remote, tmp_path):
        diff = sealed.json(
            "compare", "--against", "exam", "--cmd", "echo WHISPERED", "--show-sealed", code=1
        )
        assert (diff["sealed"], len(diff["flips"])) == (True, 20)
        self.file.write_text(self.file.read_text().replace("plus", "and"))
        refused = sealed.json(
            "compare", "--against", "exam", "--cmd", RIGHT, "--show-sealed", code=4
        )
        assert "only the plan and headline" in sealed.says("push")
        sealed.git("push", "-q", "--all", "origin")
        public = remote.clone(tmp_path / "public")
        digests = (refused["registered_probe_set_digest"], refused["current_probe_set_digest"])
        for text in ("HUSHED", "WHISPERED", *digests):
            assert text in sealed.every_object()
            assert text not in remote.every_object() + public.every_object()
        assert len(public.json("verify")["sealed"]) == 3
        assert "REGRESSED" in public.says("show", diff["commit"])
        assert "pull --sealed" in public.says("probes", "export", "exam", code=2)

    def test_evidence_survives_gc_and_travels_through_a_private_remote(self, sealed, tmp_path):
        sealed.git("gc", "-q", "--prune=now", "--aggressive")
        assert "only copy" in sealed.says("status")
        assert "name the remote" in sealed.says("push", "--sealed", code=2)
        private = Project.create(tmp_path / "private.git", bare=True)
        sealed.run("push", "--sealed", private.path)
        assert "only copy" not in sealed.says("status")
        other = private.clone(tmp_path / "other")
        assert other.json("pull", "--sealed", "origin")["evidence"] == 1
        assert "WHISPERED" in other.says("show", "exam", "--show-sealed")
        assert other.json("verify")["sealed"] == []
        assert "only copy" not in other.says("status")

    def test_forgetting_the_flag_does_not_publish_the_same_probes(self, sealed):
        again = ("register", "--probes", "HUSHED", "--cmd", RIGHT, "--label")
        assert sealed.json(*again, "again")["sealed"]
        sealed.run("reveal", "exam")
        assert not sealed.json(*again, "after the reveal")["sealed"]

    def test_false_evidence_is_not_kept(self, sealed, tmp_path):
        private = Project.create(tmp_path / "private.git", bare=True)
        sealed.run("push", "--sealed", private.path)
        ref = private.git("for-each-ref", "--format=%(refname)", "refs/gitbench/sealed")
        private.git("update-ref", ref, LEDGER)
        other = private.clone(tmp_path / "other")
        assert "does not match its seal" in other.says("pull", "--sealed", "origin", code=4)
        assert other.git("for-each-ref", "refs/gitbench") == ""

    def test_reveal_lets_a_stranger_recompute_everything(self, sealed, remote, tmp_path):
        sealed.run("compare", "--against", "exam", "--cmd", RIGHT, code=3)
        assert len(sealed.json("reveal", "exam")["commits"]) == 2
        assert "nothing to reveal" in sealed.says("reveal", "exam", code=2)
        assert not sealed.json("compare", "--against", "exam", "--cmd", RIGHT, code=3)["sealed"]
        sealed.run("push")
        public = remote.clone(tmp_path / "public")
        found = public.json("verify")
        assert (found["sealed"], found["scores_recomputed"]) == ([], 80)
        assert "HUSHED" in public.says("probes", "export", "exam")


def test_attempts_that_git_has_fetched_count(owner, mate):
    compare = ("compare", "--against", "first", "--cmd", RIGHT)
    mate.run(*compare, code=3)
    mate.run("push")
    owner.git("fetch", "-q")
    assert owner.json(*compare, code=3)["attempt"] == 2


def test_a_run_in_no_record_is_mentioned(owner):
    owner.run("compare", "--against", "first", "--cmd", f"{RIGHT}; [ $a != 9 ]", code=3)
    assert all("1 unfinished run" in owner.says(command) for command in ("log", "push"))
