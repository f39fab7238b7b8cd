"""`capture`."""

import threading
from contextlib import suppress
from pathlib import Path

import click

from gitbench.cli.app import app, example
from gitbench.cli.interrupts import catch_signals
from gitbench.cli.options import PATH
from gitbench.cli.output import note
from gitbench.text import count


def _tell(text: str) -> None:
    with suppress(OSError):  # The application still needs its calls when the terminal is gone.
        note(text)


@app.command(
    epilog=example(
        "gitbench capture --url https://api.openai.com/v1 --port 8788 --out traffic.jsonl",
        "OPENAI_BASE_URL=http://127.0.0.1:8788/v1 python app.py",
    )
)
@click.option("--url", required=True, metavar="URL", help="The base URL that it uses now.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8788,
    metavar="P",
    help="On 127.0.0.1; 8788. With 0, a free one.",
)
@click.option("-o", "--out", type=PATH, required=True, metavar="FILE", help="The file to add to.")
def capture(url: str, port: int, out: Path) -> None:
    """Record an application's calls to a model, until Ctrl-C.

    Give the application the base URL that this prints. Its calls are passed on to --url, and
    `probes import` turns the file into probes.
    """
    from gitbench.api.capture import Capture
    from gitbench.providers.deadline import wait_for

    # A shell starts a background job with SIGINT ignored, and `kill -INT` would not stop it.
    catch_signals(even_if_ignored=True)
    running = Capture(url, out, port=port, notify=_tell)
    with running, suppress(KeyboardInterrupt):
        _tell(f"Passing calls on to {running.upstream} until Ctrl-C. Use this base URL:")
        click.echo(running.url)
        wait_for(threading.Event())
    for reason, calls in running.missed.items():
        _tell(f"Not recorded: {count(calls, 'call')}: {reason}.")
    _tell(f"Recorded {count(running.recorded, 'call')} in {out}.")
