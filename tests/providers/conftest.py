import os

import pytest

from gitbench.providers.faults import Fault
from gitbench.providers.http import HttpRunner
from tests.model_server import ModelServer


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    """Backoff takes a hundredth of its time. Retry-After takes all of its own."""
    wait = Fault.wait

    def shortened(fault, attempt):
        return max(wait(fault, attempt) / 100, min(wait(fault, attempt), fault.retry_after or 0))

    monkeypatch.setattr(Fault, "wait", shortened)
    return wait


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def http(server):
    return HttpRunner(server.url, "m")
