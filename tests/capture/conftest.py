import pytest

from tests.capture.tools import Rig
from tests.model_server import ModelServer


@pytest.fixture
def rig(tmp_path):
    with ModelServer() as server, Rig(server.url, tmp_path / "traffic.jsonl") as running:
        running.server = server
        yield running
