import os

import pytest
from hypothesis import settings

from tests.support import Project, leave_user_config

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Downloaded models stay where they are; everything else of the user's is out of reach.
os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder: no keys, no git identity, no agent."""
    folder = tmp_path_factory.mktemp("home")
    leave_user_config(folder, monkeypatch.setenv, monkeypatch.delenv)
    return folder


@pytest.fixture
def project(tmp_path):
    """A git repository with twenty sums in probes/, and no ledger yet."""
    return Project.create(tmp_path / "project")
