"""One run of a shell command, with bounded output."""

import math
import os
import selectors
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, cast

from gitbench import limits
from gitbench.providers.deadline import Deadline, wait_for
from gitbench.providers.faults import SETUP, Fault, too_long
from gitbench.providers.processes import kill_tree

POLLABLE = sys.platform != "win32"
_CHUNK_BYTES = 65536
_STDERR_BYTES = 16384
_LINGER_SECONDS = 0.05

Step = Callable[[], bool]
"""Moves some bytes through one pipe, and says whether there may be more."""


class Child:
    """Its pipes are polled where that is possible, since a thread for each costs more."""

    def __init__(self, command: str, prompt: bytes) -> None:
        self.output = bytearray()
        self._unsent = memoryview(prompt)
        self._errors = b""
        self._output_ended = threading.Event()
        self._errors_ended = threading.Event()
        pipe = subprocess.PIPE
        # Else a Python child reads and writes its pipes in the code page of Windows.
        environment = os.environ | {"PYTHONUTF8": "1"}
        environment.pop("PYTHONIOENCODING", None)
        try:
            self._process = process = subprocess.Popen(
                command,
                0,
                shell=True,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            remedy = "Lower --jobs if the system is short of processes or open files."
            raise Fault(SETUP, "the command could not start", str(error), remedy=remedy) from None
        pipes = cast(list[IO[bytes]], [process.stdin, process.stdout, process.stderr])
        self._stdin, self._stdout, self._stderr = pipes

    def finish(self, deadline: Deadline) -> int:
        """Send the prompt and read stdout to its end. Returns the exit status."""
        steps = {
            self._stdin: self._write,
            self._stdout: self._read_output,
            self._stderr: self._read_errors,
        }
        try:
            deadline.on_fire(self._kill)
            if POLLABLE:
                self._poll(steps)
            # What is still open may stay so: a server that the command started can hold stderr.
            while steps:
                threading.Thread(target=_exhaust, args=steps.popitem(), daemon=True).start()
            wait_for(self._output_ended)
            if len(self.output) > limits.REPLY_BYTES:
                raise too_long()
            return self._process.wait()  # With a timeout of its own, wait() would poll and sleep.
        except BaseException:
            self._kill()
            self._process.wait()
            for pipe in steps:
                pipe.close()
            raise

    def stderr(self) -> str:
        self._errors_ended.wait(0.2)
        return self._errors.decode(errors="replace").strip()

    def _poll(self, steps: dict[IO[bytes], Step]) -> None:
        """Serve the pipes until just after stdout ends, and drop from `steps` those that close."""
        if sys.platform != "win32":
            os.set_blocking(self._stdin.fileno(), False)
            with selectors.PollSelector() as selector:
                for pipe in steps:
                    writes = pipe is self._stdin
                    event = selectors.EVENT_WRITE if writes else selectors.EVENT_READ
                    selector.register(pipe, event, pipe)
                leave = math.inf
                while steps and time.monotonic() < leave:
                    for key, _ in selector.select(_LINGER_SECONDS):
                        if not steps[key.data]():
                            selector.unregister(key.data)
                            key.data.close()
                            del steps[key.data]
                    if self._output_ended.is_set():
                        leave = min(leave, time.monotonic() + _LINGER_SECONDS)
            if self._stdin in steps:
                os.set_blocking(self._stdin.fileno(), True)

    def _kill(self) -> None:
        if self._process.returncode is None:  # Once reaped, its ID may be another's.
            kill_tree(self._process.pid)
        self._output_ended.set()

    def _write(self) -> bool:
        with suppress(OSError):  # A command may exit without reading its stdin.
            sent = self._stdin.write(self._unsent[:_CHUNK_BYTES])
            self._unsent = self._unsent[sent or 0 :]
            return bool(self._unsent)
        return False

    def _read_output(self) -> bool:
        chunk = self._stdout.read(_CHUNK_BYTES)
        self.output += chunk
        if len(self.output) > limits.REPLY_BYTES:
            self._kill()  # Before the pipe closes, which could end the shell and leave orphans.
            return False
        if not chunk:
            self._output_ended.set()
        return bool(chunk)

    def _read_errors(self) -> bool:
        chunk = self._stderr.read(_CHUNK_BYTES)
        self._errors = (self._errors + chunk)[-_STDERR_BYTES:]
        if not chunk:
            self._errors_ended.set()
        return bool(chunk)


def _exhaust(pipe: IO[bytes], step: Step) -> None:
    with pipe:
        while step():
            pass
