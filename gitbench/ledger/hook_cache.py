"""The hook's first look at a commit, from what its last full check noted about the ledger.

It only ever says that a commit is harmless. In any doubt the full check runs, and renews the notes.
"""

import marshal
import os
import subprocess

from gitbench.ledger.staged import STAGED, changes_in, is_table, read_blobs, text_in
from gitbench.version import __version__

FILE = "hook-cache"
ANY_PROBE_FILE = "*"
CAPTURE_MARK = '{"gitbench_capture":'
STATE = (
    *("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads/gitbench/ledger"),
    *("refs/remotes/*/gitbench/ledger", "refs/gitbench/sealed"),
)
"""Lists every ref that the notes depend on."""


def encode(
    state: bytes, paths: list[str], hashes: list[str], windows: list[str], table_windows: list[str]
) -> bytes:
    """`windows` are a few words of each secret text, and `hashes` those of constitutions."""
    return marshal.dumps((__version__, state, paths, hashes, windows, table_windows))


def is_plainly_harmless() -> bool:
    try:
        return _is_harmless()
    except (OSError, ValueError, EOFError, TypeError):
        return False


def _is_harmless() -> bool:
    folder, state, diff = _git_at_once(("rev-parse", "--git-common-dir"), STATE, STAGED)
    paths, hashes, windows, table_windows = [], [], [], []
    if state:
        with open(os.path.join(folder.rstrip(b"\n"), b"gitbench", FILE.encode()), "rb") as file:
            version, noted, paths, hashes, windows, table_windows = marshal.loads(file.read())
        if (version, noted) != (__version__, state):
            return False
    changes = changes_in(diff)
    for name in changes:
        folder_of_set = name.lower().endswith(".jsonl") and (name.rpartition("/")[0] or ".")
        if name in paths or (folder_of_set and (folder_of_set in paths or ANY_PROBE_FILE in paths)):
            return False
    added = {name: new for name, (_, new) in changes.items() if new}
    search = _Search(hashes, windows, table_windows)
    for name, data in zip(added, read_blobs(added.values()), strict=True):
        if search.may_hold_a_secret(name, text_in(name, data)):
            return False
    return True


def _git_at_once(*commands: tuple[str, ...]) -> list[bytes]:
    started = [
        subprocess.Popen(["git", *command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        for command in commands
    ]
    outputs = [process.communicate()[0] for process in started]
    if any(process.returncode for process in started):
        raise OSError("git failed, and the full check will say why")
    return outputs


def holds_data(path: str, text: str) -> bool:
    """Whether a few words of a probe are already telling here."""
    return is_table(path) or "scoring" in text


def constitution_hash(text: str) -> str:
    import hashlib

    return hashlib.sha256("".join(text.split()).encode()).hexdigest()


class _Search:
    def __init__(self, hashes: list[str], windows: list[str], table_windows: list[str]) -> None:
        self._hashes, self._windows, self._table_windows = hashes, windows, table_windows
        self._sets: dict[bool, set[str]] = {}

    def may_hold_a_secret(self, path: str, text: str) -> bool:
        if CAPTURE_MARK in text or ('"private"' in text and '"scoring"' in text):
            return True
        if self._hashes and constitution_hash(text) in self._hashes:
            return True
        if not (self._windows or self._table_windows):
            return False
        from gitbench.passages import holds_a_window

        if not self._sets:
            self._sets = {False: set(self._windows), True: {*self._windows, *self._table_windows}}
        return holds_a_window(text, self._sets[holds_data(path, text)])
