"""`try`."""

import sys
from pathlib import Path
from typing import Any, cast

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH, flags, keywords
from gitbench.cli.output import (
    emit,
    emit_json,
    json_option,
    may_show_sealed,
    note,
    reserve_stdout,
    results_stream,
    show_sealed_option,
)
from gitbench.notes import public_form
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
@show_sealed_option
def try_(probes: Path | None, n: int, as_json: bool, **given: Any) -> None:
    """Ask a few probes, with no record and no verdict.

    Shows each reply, its score and the reason, and estimates what a full run would take.
    """
    from gitbench.api.try_probes import tried
    from gitbench.reports.tried import tried_lines

    reserve_stdout()
    found = tried(probes, n, ".", cast(AskOptions, keywords(AskOptions, given)))
    withheld = found.secret and not may_show_sealed(results_stream())
    if withheld:
        note("This may be a log, so secret probes are left out. --show-sealed prints them.")
    if as_json and withheld:
        public = {"notes": list(map(public_form, found.notes)), "withheld": ["results"]}
        emit_json(found.result.model_dump(mode="json", exclude={"results"}) | public)
    elif as_json:
        emit_json(found.result)
    else:
        emit(tried_lines(found, replies=not withheld))
    sys.exit(found.result.exit_code)
