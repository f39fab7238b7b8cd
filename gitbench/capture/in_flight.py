"""Ends a call at the upstream when the application hangs up, so that it stops costing."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gitbench.capture.client import Client
from gitbench.providers.deadline import Deadline


class InFlight:
    """Calls that wait for the upstream."""

    def __init__(self) -> None:
        self._calls: dict[Client, Deadline] = {}
        self._lock = threading.Lock()

    @contextmanager
    def watching(self, client: Client, deadline: Deadline) -> Iterator[None]:
        self._calls[client] = deadline
        try:
            yield
        finally:
            with self._lock:  # No look at the connection may outlast the call.
                del self._calls[client]

    def cut_abandoned(self) -> None:
        for client in self._calls.copy():
            with self._lock:
                if client in self._calls and client.has_hung_up():
                    self._calls[client].fire()

    def cut_all(self) -> None:
        for deadline in self._calls.copy().values():
            deadline.fire()
