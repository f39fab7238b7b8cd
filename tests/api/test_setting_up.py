import socket
import subprocess

import click
import pytest

import gitbench
from gitbench.api.selftest import selftest
from gitbench.cli import app
from tests.support import RIGHT, Project, new_key


def test_init_sets_everything_up_and_is_safe_to_repeat(tmp_path, home):
    (home / ".gitconfig").write_text("[init]\ndefaultObjectFormat = sha256\n")
    said = Project(tmp_path).says("init", "new", env={"GIT_DEFAULT_HASH": "sha256"})
    assert "Back up" in said and str(home / "gitbench" / "signing_key") in said
    project = Project(tmp_path / "new")
    assert project.json("probes", "check")["n"] == 30
    assert project.json("status")["hook"]
    head = project.head
    (project.path / "probes/reasoning.jsonl").unlink()
    (project.path / "probes/calibration.jsonl").write_text("mine")
    assert project.json("init")["written"] == []
    assert (project.head, (project.path / "probes/calibration.jsonl").read_text()) == (head, "mine")


def test_a_second_owner_can_write_and_admit(project, tmp_path):
    second, third = new_key(tmp_path / "second"), new_key(tmp_path / "third")
    project.run("init", "--owner", f"{second}.pub")
    project.run("signers", "add", f"{third}.pub", "--key", second)
    assert "owners add" in project.says("init", "--owner", f"{third}.pub", code=2)
    assert "not an Ed25519 public key" in project.says("signers", "add", third, code=2)


def test_commands_work_from_elsewhere_and_say_when_there_is_no_repository(project, tmp_path):
    outside = Project(tmp_path)
    assert "gitbench init" in outside.says("log", code=2)
    assert "no ledger" in project.says("log", code=2)
    outside.run("-C", project.path / "probes", "register", "--label", "a", "--cmd", RIGHT)
    assert outside.json("-C", project.path, "status")["open"][0]["probes"] == "unchanged"


def test_the_demo_leaves_a_repository_and_no_key_of_the_users(tmp_path, home):
    said = Project(tmp_path).says("demo", "here")
    for words in ("not a real model", "REGRESSED", "REFUSED", "VERIFIED"):
        assert words in said
    demo = Project(tmp_path / "here")
    (demo.path / "model.py").write_text("def reply(messages, tools):\n    return '1'\n")
    demo.run("compare", "--against", "before", "--python", "model.py:reply", code=1)
    assert list(home.iterdir()) == []
    assert demo.json("verify")["commits"] == 5
    assert "not empty" in demo.says("demo", ".", code=2)


def test_selftest_needs_no_subprocess_network_or_key(monkeypatch, home):
    monkeypatch.setattr(subprocess, "Popen", None)
    monkeypatch.setattr(socket.socket, "connect", None)
    assert set(selftest().values()) == {True}
    assert list(home.iterdir()) == []


def test_selftest_fails_on_a_broken_install(monkeypatch):
    monkeypatch.setattr("gitbench.ledger.sshsig.check", lambda payload, armoured: "")
    with pytest.raises(gitbench.GitbenchError):
        selftest()


def commands(group=app):
    for name in group.list_commands(None):
        yield (command := group.commands[name])
        if isinstance(command, click.Group):
            yield from commands(command)


def test_every_command_is_listed_and_has_an_example(project):
    listed = project.says("--help")
    assert all(f" {name} " in listed for name in app.list_commands(None))
    assert [c.name for c in commands() if "gitbench " not in (c.epilog or "")] == []
    assert project.says("--version") == f"gitbench {gitbench.__version__}"


def test_help_imports_nothing_heavy(project):
    imported = project.says("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert " click " in imported
    assert not any(name in imported for name in ("pydantic", "pygit2", "cryptography"))


def test_shell_completion(project):
    assert "_GITBENCH_COMPLETE" in project.says("completion", "bash")
    env = {"_GITBENCH_COMPLETE": "bash_complete", "COMP_WORDS": "gitbench reg", "COMP_CWORD": "1"}
    assert project.says(env=env) == "plain,register"


def test_every_public_name_can_be_imported():
    assert all(callable(getattr(gitbench, name)) for name in gitbench.__all__)


def test_import_then_check(project):
    (project.path / "qa.csv").write_text("Question,Answer\nCapital of Peru?,Lima\nSay Oslo,Oslo\n")
    command = ("probes", "import", "qa.csv", "--scorer", "exact_match", "--out", "qa.jsonl")
    project.run(*command)
    assert "--force" in project.says(*command, code=2)
    found = project.json("probes", "check", "qa.jsonl")
    assert (found["n"], len(found["echo_passes"])) == (2, 1)
