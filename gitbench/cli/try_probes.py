"""`try`."""

import sys
from pathlib import Path
from typing import Any, cast

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH, flags, keywords
from gitbench.cli.output import emit, emit_json, json_option, reserve_stdout
from gitbench.options import AskOptions


@app.command(
    "try", epilog=example('gitbench try --cmd "ollama run llama3"', "gitbench try --use old")
)
@click.option("--probes", type=PATH, help="A .jsonl file or a folder; default the nearest probes/.")
@click.option(
    "-n", "n", type=click.IntRange(1), default=5, metavar="N", help="How many; default 5."
)
@flags(AskOptions)
@json_option
def try_(probes: Path | None, n: int, as_json: bool, **given: Any) -> None:
    """Ask a few probes, with no record and no verdict.

    Shows each reply, its score and the reason, and estimates what a full run would take.
    """
    from gitbench.api.try_probes import tried
    from gitbench.reports.tried import tried_lines

    reserve_stdout()
    found = tried(probes, n, ".", cast(AskOptions, keywords(AskOptions, given)))
    if as_json:
        emit_json(found.result)
    else:
        emit(tried_lines(found))
    sys.exit(found.result.exit_code)
