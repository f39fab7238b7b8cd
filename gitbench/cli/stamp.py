"""`stamp`."""

import click

from gitbench.cli.app import app, example
from gitbench.cli.output import note
from gitbench.cli.share import announce, writes


@app.command(epilog=example("gitbench stamp --tsa http://timestamp.digicert.com"))
@click.option("--tsa", metavar="URL", help="An RFC 3161 authority; default git's gitbench.tsa.")
@writes
def stamp(tsa: str | None, key: str | None, as_json: bool) -> None:
    """Have an authority witness that every record so far exists."""
    from gitbench.api.stamp import stamp

    announce([stamp(tsa, key=key, notify=note)], as_json)
