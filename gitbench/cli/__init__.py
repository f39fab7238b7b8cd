"""The command line: parse, call the library, print.

Commands import the library as they run, so that `--help` costs no more than click does.
"""

import gc
import io
import signal
import sys

from gitbench.cli.app import app

__all__ = ["app", "main"]


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="gitbench")
    finally:
        gc.freeze()  # Spares a last collection of everything on the way out.
