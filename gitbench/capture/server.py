"""The pass-through: a thread for each of the application's connections."""

import os
import socket
import socketserver
import threading
import time
from contextlib import suppress
from typing import Any

from gitbench.capture.client import Client, HungUp
from gitbench.capture.in_flight import InFlight
from gitbench.capture.recorder import Recorder
from gitbench.capture.relay import Relay
from gitbench.capture.upstream import Upstream

POLL_SECONDS = 0.05
"""How often hang-ups and a request to stop are looked for."""


class PassThrough(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN
    allow_reuse_address = os.name != "nt"  # On Windows it would let another program share the port.

    recorder: Recorder

    def __init__(self, port: int, upstream: Upstream) -> None:
        self.upstream = upstream
        self.in_flight = InFlight()
        self._connections: dict[socket.socket, threading.Thread] = {}
        self._next_look = 0.0
        super().__init__(("127.0.0.1", port), socketserver.BaseRequestHandler)

    def finish_request(self, request: Any, client_address: Any) -> None:
        self._connections[request] = threading.current_thread()
        try:
            with suppress(HungUp, OSError):
                Relay(Client(request), self.upstream, self.recorder, self.in_flight).serve()
        finally:
            del self._connections[request]

    def service_actions(self) -> None:
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + POLL_SECONDS
            self.in_flight.cut_abandoned()

    def cut_connections(self) -> None:
        """End every call, and give its thread a moment to hand it to the recorder."""
        connections = self._connections.copy()
        self.in_flight.cut_all()
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        give_up = time.monotonic() + 1
        for thread in connections.values():
            thread.join(max(0.0, give_up - time.monotonic()))
