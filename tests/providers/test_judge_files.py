"""A judge's command is known by the text of the files that it names, and not by their folders."""

import os
import sys

import pytest

from gitbench import CmdRunner, compare, register
from gitbench.errors import UsageError
from gitbench.providers.runner import same_judge


def described(folder, command, files):
    folder.mkdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o755)
    return CmdRunner(command.format(folder)).describe_exactly("salt")


@pytest.mark.parametrize(
    "command",
    [
        sys.executable + " -S {}/j.py",
        "{}/j.py",
        "llm --template={}/j.py",
        'llm -s "$(cat {}/j.py)"',
        "sh -c 'python {}/j.py strict'",
        "cd {}/. && python j.py",
        "cat {}/j.py - | llm",
        "curl -d @{}/j.py",
        "cd {}/. && python -m j",
        "cd {}/. && python -um j --strict",
        "cd {}/. && python -mj",
        "cd {}/. && python -m json.tool # j.py",
        "PYTHONPATH={}/. python -m j",
        "PATH={}/.:$PATH timeout 9 j.py",
    ],
)
def test_the_text_counts_and_the_folder_does_not(tmp_path, command):
    first = described(tmp_path / "a", command, {"j.py": b"#!/a/python\nstrict\n"})
    copy = described(tmp_path / "b", command, {"j.py": b"#!/b/python\r\nstrict\r\n"})
    other = described(tmp_path / "c", command, {"j.py": b"#!/a/python\nlax\n"})
    missing = described(tmp_path / "d", command, {})
    assert first.files_scrypt == copy.files_scrypt != other.files_scrypt
    assert not same_judge(first, other) and not same_judge(missing, first)
    assert same_judge(first, copy)


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("{}/python", "python", b"\x7fELF\0"),
        ("llm -m {}/weights", "weights", b"x" * 2**20),
        ("llm 2>> {}/errors", "errors", b""),
        ("tee -a {}/asked | llm", "asked", b""),
        ("llm {}/calls.log", "calls.log", b""),
        (". {}/.env; llm", ".env", b""),
        ("llm -k $(cat {}/api-key.txt)", "api-key.txt", b""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_binaries_outputs_and_keys_do_not_count(tmp_path, command, name, content):
    first = described(tmp_path / "a", command, {name: content + b"1"})
    assert same_judge(first, described(tmp_path / "b", command, {name: content + b"2"}))


PIP_LAUNCHER = b"""#!/usr/bin/python
import re
import sys
from own.cli import main
if __name__ == '__main__':
    sys.argv[0] = re.sub(r'(-script\\.pyw|\\.exe)?$', '', sys.argv[0])
    sys.exit(main())
"""


@pytest.mark.parametrize(
    ("command", "edited", "beside", "counts"),
    [
        ("python -m own.judge", "own/judge.py", {}, True),
        ("python -m own", "own/__main__.py", {"own/__init__.py": b"x"}, True),
        ("uv run -m own", "src/own/__init__.py", {"src/own/__main__.py": b"x"}, True),
        ("python -m own", "lib/own.py", {}, True),
        ("cat | grade", "bin/grade", {}, True),
        ("grade", "own/cli.py", {"bin/grade": PIP_LAUNCHER, "pyvenv.cfg": b""}, True),
        ("grade", "site-packages/own/cli.py", {"bin/grade": PIP_LAUNCHER}, False),
        ("grade", "bin/grade", {"pyvenv.cfg": b""}, False),
        ("grade", "bin/grade", {"conda-meta/history": b""}, False),
        ("python", "shims/python", {}, False),
        ("python -m own", "site-packages/own.py", {}, False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_code_that_is_searched_for_counts_unless_it_is_installed(
    tmp_path, monkeypatch, command, edited, beside, counts
):
    described(tmp_path / "a", command, {edited: b"strict", **beside})
    monkeypatch.chdir(tmp_path / "a")
    monkeypatch.setenv("PATH", os.pathsep.join(["bin", "shims"]))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(["lib", "site-packages"]))
    first = CmdRunner(command).describe_exactly("salt")
    (tmp_path / "a" / edited).write_text("lax")
    assert same_judge(first, CmdRunner(command).describe_exactly("salt")) is not counts


def test_a_module_made_lax_cannot_pass_a_worse_model(project, monkeypatch):
    """The registered replies all passed, so judging them again would show no drift."""
    monkeypatch.chdir(project.path)
    module = project.path / "grader.py"
    source = "import json, sys; print(json.dumps({'pass': %r in sys.stdin.read(), 'reason': ''}))"
    module.write_text(source % "Gladly")
    judge = CmdRunner(f"{sys.executable} -S -m grader")
    probes = [{"id": "p", "prompt": "Help.", "scoring": {"type": "judge", "rubric": "Kind."}}]
    register(probes, label="a", runner=lambda _: "Gladly.", judge=judge)
    module.write_text(source % "")
    with pytest.raises(UsageError, match="has other content"):
        compare("a", probes=probes, runner=lambda _: "No.", judge=judge)
