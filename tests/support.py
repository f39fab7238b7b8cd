"""Real repositories and real gitbench processes, for end-to-end tests."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pygit2
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from pygit2.enums import ConfigLevel

from gitbench.ledger import keys

LEDGER = "gitbench/ledger"
ROOT = Path(__file__).parent.parent
GITBENCH = [sys.executable, "-m", "gitbench"]

# Commands that answer `sums`. Shell built-ins start a hundred times faster than Python.
RIGHT = "read -r _ _ a _ b _; echo $((a + b))"
WRONG = "echo no idea, 0"


for level in (ConfigLevel.SYSTEM, ConfigLevel.XDG, ConfigLevel.GLOBAL):
    pygit2.settings.search_path[level] = ""


def leave_user_config(home, set_variable, unset_variable):
    """Make an empty folder the home: no keys, no git identity, no agent."""
    prefixes = ("GIT", "XDG_", "SSH_", "OPENAI_", "NO_COLOR", "COLUMNS")
    of_ci = ("CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION")
    for name in list(os.environ):
        # Without bytecode, each process would compile.
        if name.upper().startswith(prefixes) or name in (*of_ci, "PYTHONDONTWRITEBYTECODE"):
            unset_variable(name)
    set_variable("HOME", str(home))
    set_variable("USERPROFILE", str(home))
    set_variable("GITBENCH_HOME", str(home / "gitbench"))
    set_variable("GIT_CONFIG_NOSYSTEM", "1")


def sums(n=20, **more):
    return [
        {
            "id": f"p{i:04}",
            "prompt": f"What is {i} plus {i + 100} ?",
            "scoring": {"type": "numeric_tolerance", "answer": 2 * i + 100},
            **more,
        }
        for i in range(n)
    ]


def right(prompt):
    return str(sum(map(int, re.findall(r"\d+", prompt)[:2])))


def wrong_below(n):
    """A model that fails the first n sums."""
    return lambda prompt: "0" if int(re.findall(r"\d+", prompt)[0]) < n else right(prompt)


def never(prompt):
    raise KeyboardInterrupt("The model must not be called.")


def python_command(path, source):
    path.write_text(source)
    return shlex.join([sys.executable, "-S", str(path)])


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def new_key(path):
    keys.generate(path)
    return path


def seeded_key(path, first_byte=0):
    """The key whose seed is 32 rising bytes. From 0, it is the owner of the frozen vectors."""
    key = Ed25519PrivateKey.from_private_bytes(bytes(range(first_byte, first_byte + 32)))
    path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))
    return path


def flat(text):
    """Output with its line wrapping undone."""
    return " ".join(text.split())


class Project:
    """A repository, used by one person. It can be passed wherever a path can."""

    def __init__(self, path, **env):
        self.path, self.env = Path(path), env

    def __fspath__(self):
        return str(self.path)

    @classmethod
    def create(cls, path, *, bare=False):
        path.mkdir(parents=True)
        project = cls(path)
        project.git("init", "-q", "-b", "main", *["--bare"] * bare)
        if not bare:
            project.write_probes(sums())
        return project

    def clone(self, path, *options):
        """Someone else's clone, with a key of their own."""
        self.git("clone", "-q", *options, self.path.as_uri(), str(path))
        return Project(path, GITBENCH_HOME=f"{path}-home")

    def write_probes(self, probes, name="probes/sums.jsonl"):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(json.dumps(probe) + "\n" for probe in probes))
        return file

    def start(self, command, env=None, cwd="", **options):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            list(map(str, command)),
            cwd=self.path / cwd,
            env={**os.environ, **self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            text=True,
            errors="replace",
            **pipes | options,
        )

    def call(self, command, code=0, **options):
        process = self.start(command, **options)
        out, err = process.communicate(timeout=120)
        assert "Traceback" not in err, err
        assert code is None or process.returncode == code, f"exit {process.returncode}\n{out}{err}"
        return subprocess.CompletedProcess(command, process.returncode, out, err)

    def git(self, *args, **options):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        done = self.call(["git", *identity, *args], **options)
        return (done.stderr if done.returncode else done.stdout).strip()

    def run(self, *args, **options):
        return self.call([*GITBENCH, *args], **options)

    def says(self, *args, **options):
        done = self.run(*args, **options)
        return flat(done.stdout + done.stderr)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    @property
    def head(self):
        return self.git("rev-parse", "-q", "--verify", LEDGER, code=None) or None

    def record(self, commit=LEDGER):
        return json.loads(self.git("show", f"{commit}:record.json"))

    def every_object(self):
        return self.git("cat-file", "--batch-all-objects", "--batch")
