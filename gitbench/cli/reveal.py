"""`reveal`."""

import sys

import click

from gitbench.cli.app import app, example
from gitbench.cli.output import note
from gitbench.cli.share import announce, writes


@app.command(epilog=example("gitbench reveal before"))
@click.argument("ref")
@click.option("--anyway", is_flag=True, help="Even probes that another record keeps sealed.")
@writes
def reveal(ref: str, anyway: bool, key: str | None, as_json: bool) -> None:
    """Add a sealed record's evidence to the ledger, for good.

    A registration is revealed with its comparisons, and a comparison with its registration.
    Exits 3 if some of those stay sealed.
    """
    from gitbench.api.reveal import reveal, still_sealed

    views = reveal(ref, key=key, anyway=anyway, notify=note)
    left = still_sealed(ref)
    announce(views, as_json, still_sealed=left, notes=list(views[-1].notes))
    sys.exit(3 if left else 0)
