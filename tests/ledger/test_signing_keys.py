import os
import re
import stat
import subprocess
import time

import pytest

from gitbench.ledger import commits, keys
from tests.support import LEDGER, RIGHT, needs

pytestmark = needs("ssh-keygen", "ssh-agent")

REGISTER = ("register", "--label", "a", "--cmd", RIGHT)
COUNTED = ("register", "--label", "a", "--cmd", "touch called; echo 1")


def new_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path


def fingerprint(key):
    return subprocess.check_output(["ssh-keygen", "-lf", f"{key}.pub"], text=True).split()[1]


def owner(project):
    return project.json("verify")["owner"]


def use_for_git(project, key):
    project.git("config", "gpg.format", "ssh")
    project.git("config", "user.signingkey", str(key))


def test_a_key_is_made_on_first_use_and_is_private(project, home):
    assert "Back it up" in project.says(*REGISTER)
    key = home / "gitbench" / "signing_key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert stat.S_IMODE(key.parent.stat().st_mode) == 0o700
    assert owner(project) == fingerprint(key)


def test_stock_git_accepts_every_commit(project):
    project.run(*REGISTER)
    project.run("compare", "--against", "a", "--cmd", RIGHT, code=3)
    project.run("register", "--label", "b", "--cmd", RIGHT, "--sealed")
    allowed = project.path / "allowed"
    allowed.write_text(project.run("signers", "list", "--allowed-signers").stdout)
    project.git("config", "gpg.ssh.allowedSignersFile", str(allowed))
    project.git("verify-commit", *project.git("rev-list", LEDGER).split())
    assert project.git("log", "--format=%G?", LEDGER).split() == ["G"] * 4
    project.git("fsck", "--strict", "--full")


def test_signing_gives_the_bytes_that_git_would(project, tmp_path):
    use_for_git(project, key := new_key(tmp_path / "key"))
    tree = project.git("mktree")
    signer = keys.working_signer(key, {}, tmp_path)
    ours = commits.build(tree, [], "Test <test@example.com>", "Hello\n", signer.sign)
    date = re.search(rb"> (\d+ \+0000)", ours)[1].decode()
    env = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    theirs = project.git("commit-tree", "-S", "-m", "Hello", tree, env=env)
    assert project.call(["git", "cat-file", "commit", theirs]).stdout == ours.decode()


@pytest.mark.parametrize("given", ["flag", "variable", "text", "git", "git public"])
def test_which_key_signs(project, tmp_path, home, given):
    wanted, other = new_key(tmp_path / "wanted"), new_key(tmp_path / "other")
    use_for_git(project, {"git": wanted, "git public": f"{wanted}.pub"}.get(given, other))
    variable = {"flag": str(other), "variable": str(wanted), "text": wanted.read_text()}
    env = {"GITBENCH_KEY": variable[given]} if given in variable else {}
    project.run(*REGISTER, *["--key", wanted] * (given == "flag"), env=env)
    assert owner(project) == fingerprint(wanted)
    assert not (home / "gitbench" / "signing_key").exists()


def test_a_key_that_only_the_agent_holds(project, tmp_path, tmp_path_factory):
    key, socket = new_key(tmp_path / "key"), tmp_path_factory.mktemp("a") / "s"
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent:
        try:
            while not socket.exists():
                time.sleep(0.01)
            project.env["SSH_AUTH_SOCK"] = str(socket)
            project.call(["ssh-add", key])
            key.unlink()
            use_for_git(project, "key::" + key.with_suffix(".pub").read_text().strip())
            project.run(*REGISTER)
        finally:
            agent.terminate()
    assert owner(project) == fingerprint(key)


@pytest.mark.parametrize("typed", ["open sesame", "wrong"])
def test_a_key_with_a_passphrase(project, tmp_path, typed):
    key, ask = tmp_path / "key", tmp_path / "ask"
    project.call(["ssh-keygen", "-q", "-a", "1", "-t", "ed25519", "-N", "open sesame", "-f", key])
    ask.write_text(f"#!/bin/sh\necho {typed}\n")
    ask.chmod(0o755)
    project.env |= {"SSH_ASKPASS": str(ask), "SSH_ASKPASS_REQUIRE": "force"}
    if typed == "wrong":
        assert "could not sign" in project.says(*COUNTED, "--key", key, code=2)
        assert not (project.path / "called").exists()
    else:
        project.run(*REGISTER, "--key", key)
        assert owner(project) == fingerprint(key)


def test_another_kind_of_key_is_passed_over_unless_it_was_asked_for(project, tmp_path, home):
    project.call(["ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-f", key := tmp_path / "key"])
    assert "not an Ed25519 key" in project.says(*COUNTED, "--key", key, code=2)
    use_for_git(project, key)
    project.run(*REGISTER)
    assert owner(project) == fingerprint(home / "gitbench" / "signing_key")


def test_a_mangled_private_key_is_never_printed(project, tmp_path):
    text = new_key(tmp_path / "key").read_text()
    secret = text.splitlines()[3]
    for mangled in (text[:-90], "".join(text.splitlines()[1:-1]), text.replace("\n", "\\n")):
        assert secret not in project.says(*COUNTED, env={"GITBENCH_KEY": mangled}, code=2)
    assert not os.path.exists(project.path / "called")
