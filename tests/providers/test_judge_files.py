"""A judge's command is known by the text of the files that it names, and not by their folders."""

import sys

import pytest

from gitbench import CmdRunner
from gitbench.providers.runner import same_judge


def described(folder, command, files):
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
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
