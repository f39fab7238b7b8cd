"""The command line: parse, call the library, print.

Commands import the library as they run, so that `--help` costs no more than click does.
"""

import gc
import io
import sys

from gitbench.cli.app import app
from gitbench.cli.interrupts import catch_signals

__all__ = ["app", "main"]


def main() -> None:
    catch_signals()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="gitbench")
    finally:
        gc.freeze()  # Spares a last collection of everything on the way out.
