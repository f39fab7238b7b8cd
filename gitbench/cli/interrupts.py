"""Ctrl-C and SIGTERM, which end a command in the same way wherever they land."""

import os
import signal
import sys

received: list[int] = []
"""pydantic turns an interrupt into an error of its own, so the exception alone cannot tell."""


class _Interrupt(KeyboardInterrupt):
    """Once a plain one has left an `eval`, `python -m` dies of SIGINT at exit."""


def _raise(number: int, frame: object) -> None:
    received.append(number)
    raise _Interrupt


def _when_swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception in a clean-up callback, such as those that every import runs."""
    if unraisable.exc_type is not _Interrupt:
        sys.__unraisablehook__(unraisable)
        return
    import threading

    again = threading.Timer(0.05, _send, [received[-1]])
    again.daemon = True
    again.start()


def _send(number: int) -> None:
    if sys.platform == "win32":  # There, `os.kill` would end the process outright.
        signal.raise_signal(number)
    else:
        os.kill(os.getpid(), number)


def catch_signals(even_if_ignored: bool = False) -> None:
    sys.unraisablehook = _when_swallowed
    signal.signal(signal.SIGTERM, _raise)
    if even_if_ignored or signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _raise)
