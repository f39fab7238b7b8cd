"""Runs the user's async code from any thread.

There is one loop for the life of the process, since an async client stays bound to the loop that
first used it. It has its own thread, since the caller's may be running a loop, as in Jupyter.
"""

import asyncio
import threading
from collections.abc import Awaitable

from gitbench.errors import RunnerError
from gitbench.providers.deadline import LONGEST_TIMEOUT, Deadline, wait_for

_lock = threading.Lock()
_running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None


def _loop() -> asyncio.AbstractEventLoop:
    global _running
    with _lock:
        if _running is None or not _running[1].is_alive():  # A fork keeps no threads.
            loop = asyncio.new_event_loop()
            _running = loop, threading.Thread(target=loop.run_forever, daemon=True)
            _running[1].start()
        if _running[1] is threading.current_thread():
            raise RunnerError("An async runner waits for another one. Await its function instead.")
        return _running[0]


async def _outcome(awaitable: Awaitable[object]) -> tuple[object, BaseException | None]:
    try:
        return await awaitable, None
    except (SystemExit, KeyboardInterrupt) as error:  # These would stop the loop for every call.
        return None, error


def result_of(awaitable: Awaitable[object]) -> object:
    """Wait for it. At the run's timeout, or when the run ends, it is cancelled."""
    done = threading.Event()
    future = asyncio.run_coroutine_threadsafe(_outcome(awaitable), _loop())
    future.add_done_callback(lambda _: done.set())
    try:
        with Deadline(LONGEST_TIMEOUT) as deadline:
            deadline.on_fire(future.cancel)
            wait_for(done)
            value, error = future.result()
    finally:
        future.cancel()
    if error:
        raise error
    return value
