import os

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Downloaded models stay where they are; everything else of the user's is out of reach.
os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder: no keys, no git identity, no agent."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.upper().startswith(("GIT", "XDG_", "SSH_", "OPENAI_", "NO_COLOR", "COLUMNS")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("GITBENCH_HOME", str(folder / "gitbench"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return folder
