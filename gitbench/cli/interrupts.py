"""Ctrl-C and SIGTERM, which end a command in the same way wherever they land."""

import signal

received: list[int] = []
"""pydantic turns an interrupt into an error of its own, so the exception alone cannot tell."""


class _Interrupt(KeyboardInterrupt):
    """Once a plain one has left an `eval`, `python -m` dies of SIGINT at exit."""


def _raise(number: int, frame: object) -> None:
    received.append(number)
    raise _Interrupt


def catch_signals() -> None:
    signal.signal(signal.SIGTERM, _raise)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _raise)
