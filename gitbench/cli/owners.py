"""`owners`."""

from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.output import emit, emit_json, json_option, note
from gitbench.cli.share import announce, writes


@app.group(epilog=example("gitbench owners add ada.pub --name ada"))
def owners() -> None:
    """List, add and remove the keys that decide who may write."""


@owners.command("list", epilog=example("gitbench owners list"))
@json_option
def list_(as_json: bool) -> None:
    """List the current owners."""
    from gitbench.api.owners import list_owners
    from gitbench.reports.signers import signer_line

    found = list_owners()
    emit_json({"owners": found}) if as_json else emit(map(signer_line, found))


@owners.command(epilog=example("gitbench owners add ada.pub --name ada"))
@click.argument("public_key", nargs=-1, required=True, metavar="KEY.pub")
@click.option("--name", help="What to call this key.")
@writes
def add(public_key: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Add an owner, given a .pub file or its line."""
    from gitbench.api.owners import add_owner

    announce([add_owner(" ".join(public_key), **options)], as_json)


@owners.command(epilog=example("gitbench owners remove ada"))
@click.argument("owner", nargs=-1, required=True, metavar="OWNER")
@writes
def remove(owner: tuple[str, ...], key: str | None, as_json: bool) -> None:
    """Remove an owner for good, by name, fingerprint or public key."""
    from gitbench.api.owners import remove_owner

    announce([remove_owner(" ".join(owner), key=key)], as_json)
    note("Run `gitbench push` now: that key can still write wherever the removal has not arrived.")
