import os

import pygit2
import pytest
from hypothesis import settings
from pygit2.enums import ConfigLevel

from tests.support import Project

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Downloaded models stay where they are; everything else of the user's is out of reach.
os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))
for level in (ConfigLevel.SYSTEM, ConfigLevel.XDG, ConfigLevel.GLOBAL):
    pygit2.settings.search_path[level] = ""


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder: no keys, no git identity, no agent."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.upper().startswith(("GIT", "XDG_", "SSH_", "OPENAI_", "NO_COLOR", "COLUMNS")):
            monkeypatch.delenv(name)
    for name in ("CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Each process would compile.
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("GITBENCH_HOME", str(folder / "gitbench"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return folder


@pytest.fixture
def project(tmp_path):
    """A git repository with twenty sums in probes/, and no ledger yet."""
    return Project.create(tmp_path / "project")
