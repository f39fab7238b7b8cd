"""Killing a command with everything that it started."""

import os
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress

if sys.platform == "win32":

    def kill_tree(pid: int) -> None:
        """Kill a process and its descendants."""
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)

else:

    def kill_tree(pid: int) -> None:
        """Kill the leader of a session, its process group and, on Linux, all its descendants."""
        # Stopped, the group cannot start or orphan a process while its descendants are listed.
        _signal(-pid, signal.SIGSTOP)
        try:
            for descendant in _descendants(pid):
                _signal(-descendant, signal.SIGKILL)
                _signal(descendant, signal.SIGKILL)
        finally:
            _signal(-pid, signal.SIGKILL)

    def _signal(target: int, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(target, number)

    def _descendants(leader: int) -> set[int]:
        """These include processes that left the group, as `timeout` and `setsid` do."""
        children = defaultdict(list)
        for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):
            with suppress(OSError, ValueError), open(f"/proc/{name}/stat", "rb", 0) as stat:
                _, parent, _, session = stat.read(1024).rpartition(b")")[2].split()[:4]
                children[leader if int(session) == leader else int(parent)].append(int(name))
        found: set[int] = set()
        pending = [leader]
        while pending:
            new = children.pop(pending.pop(), [])
            found.update(new)
            pending += new
        return found
