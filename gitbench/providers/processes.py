"""Killing a command with everything that it started."""

import os
import signal
import sys
from contextlib import suppress


def kill_tree(leader: int) -> None:
    """Kill a process, the session that it leads, and the descendants of both."""
    _signal_group(leader, "SIGSTOP")  # So that none starts or is orphaned while they are listed.
    try:
        import psutil

        doomed: dict[int, psutil.Process] = {}
        for pid in [leader, *psutil.pids()]:
            with suppress(psutil.Error, OSError):
                if pid not in doomed and _belongs(pid, leader):
                    process = psutil.Process(pid)
                    doomed |= {p.pid: p for p in [process, *process.children(recursive=True)]}
        for process in reversed(doomed.values()):
            _signal_group(process.pid, "SIGKILL")
            with suppress(psutil.Error):
                process.kill()
    finally:
        _signal_group(leader, "SIGKILL")


def _belongs(pid: int, leader: int) -> bool:
    return pid == leader or (sys.platform != "win32" and os.getsid(pid) == leader)


def _signal_group(leader: int, name: str) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.Signals[name])
