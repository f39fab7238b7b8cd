"""`status`, `log`, `show` and `report`."""

import sys
from pathlib import Path
from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.exports import Exports, export_options
from gitbench.cli.options import PATH, key_option
from gitbench.cli.output import emit, emit_json, json_option, note, say, show_sealed_option
from gitbench.cli.sealed import printable


@app.command(epilog=example("gitbench status"))
@key_option
@json_option
def status(key: str | None, as_json: bool) -> None:
    """Show where this clone stands, and what needs doing."""
    from gitbench.api.status import status
    from gitbench.reports.status import status_lines

    found = status(key=key)
    emit_json(found) if as_json else emit(status_lines(found))


@app.command(epilog=example("gitbench log -n 20"))
@click.option(
    "-n", "--max-count", "most", type=click.IntRange(1, 10**9), metavar="N", help="The newest N."
)
@json_option
@show_sealed_option
def log(most: int | None, as_json: bool) -> None:
    """List the records, newest first."""
    from gitbench.api.log import log_views
    from gitbench.reports.terminal import log_lines

    views = map(printable, log_views(most, ".", note))
    emit_json({"records": [view.brief() for view in views]}) if as_json else emit(log_lines(views))


@app.command(epilog=example("gitbench show before", "gitbench show 3f2a91c --markdown -"))
@click.argument("ref")
@click.option("--all", "whole", is_flag=True, help="Every flip and reply, uncut.")
@export_options
def show(ref: str, whole: bool, **given: Any) -> None:
    """Show one record, with its replies and why they scored so."""
    from gitbench.api.show import show

    exports, view = Exports(given), show(ref, notify=note)
    exports.deliver(view, view.whole, flips=30, replies=30, whole=whole)


@app.command(epilog=example("gitbench report --out site/index.html"))
@click.argument("ref", required=False)
@click.option("--out", required=True, type=PATH, metavar="FILE", help="The page to write.")
@click.option("--sealed", is_flag=True, help="Include sealed evidence. Do not publish that page.")
@json_option
def report(ref: str | None, out: Path, sealed: bool, as_json: bool) -> None:
    """Write one self-contained HTML page for a record or the ledger."""
    from gitbench.api.report import dossier
    from gitbench.files import write_file
    from gitbench.reports.html import page

    found = dossier(ref, sealed=sealed)
    write_file(out, page(found), replace=True)
    if as_json:
        emit_json({"out": str(out), "records": len(found.views), "ok": found.verification.ok})
    else:
        say(f"Wrote {out}.")
    if not found.verification.ok:
        note("The ledger does not verify in full, and the page says so. See `gitbench verify`.")
    sys.exit(found.verification.exit_code)
