"""Other processes that take a share of a long check.

They only save time: whatever one fails to do, for any reason, is done again in this process. They
are started without `multiprocessing`, which runs a library user's script again in each.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_Task = tuple[Callable[[Any], Any], Any, Future[Any]]
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """With none started, all is done here. Close it, to end them."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[_Task | None] = SimpleQueue()
        self._started: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    def __len__(self) -> int:
        return len(self._started)

    def start(self, count: int) -> None:
        if not sys.executable or getattr(sys, "frozen", False):
            return
        # The current folder may be a stranger's repository, so nothing is imported from there.
        command = [sys.executable, "-P", "-c", _SERVE, *filter(os.path.isabs, map(str, sys.path))]
        pipe = subprocess.PIPE
        with suppress(OSError):
            for _ in range(count):
                process = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
                )
                feeder = threading.Thread(target=self._feed, args=(process,), daemon=True)
                self._started.append((process, feeder))
                feeder.start()

    def close(self) -> None:
        for process, _ in self._started:
            process.kill()
            self._tasks.put(None)
        for process, feeder in self._started:
            if feeder.is_alive():
                feeder.join()
            with suppress(OSError), process:  # Closes its pipes, and waits for it.
                pass
        self._started.clear()

    def map(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """A worker gets one pickled copy of `function`, and keeps it for all its items."""
        futures: list[Future[R]] = [Future() for _ in items]
        for item, future in zip(items, futures, strict=True):
            self._tasks.put((function, item, future))
        with suppress(Empty):
            while task := self._tasks.get_nowait():
                task[2].set_result(function(task[1]))
        return [
            function(item) if future.exception() else future.result()
            for item, future in zip(items, futures, strict=True)
        ]

    def _feed(self, process: "subprocess.Popen[bytes]") -> None:
        """A worker takes nothing until it is ready, so nobody waits for it to start."""
        assert process.stdin and process.stdout
        if process.stdout.readline() != _greeting():
            return
        has = None
        while task := self._tasks.get():
            function, item, future = task
            try:
                process.stdin.write(pickle.dumps((None if function is has else function, item)))
                process.stdin.flush()
                has = function
                future.set_result(pickle.load(process.stdout))
            except Exception as error:
                future.set_exception(error)
                return


def _greeting() -> bytes:
    """Shows that a worker runs this copy of gitbench."""
    return os.fsencode(os.path.realpath(__file__)) + b"\n"


def serve() -> None:
    """A worker's whole life. It ends with its input."""
    gc.set_threshold(300_000)
    import gitbench.ledger.verify.examiner  # noqa: F401  (Before it says that it is ready.)

    reply, function = _greeting(), None
    while True:
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
        given, item = pickle.load(sys.stdin.buffer)
        function = given or function
        assert function
        reply = pickle.dumps(function(item))
