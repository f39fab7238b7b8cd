"""`signers`."""

from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.output import emit, emit_json, json_option
from gitbench.cli.share import announce, writes


@app.group(epilog=example("gitbench signers add ci.pub --name ci"))
def signers() -> None:
    """List, admit and remove the keys that may write."""


@signers.command("list", epilog=example("gitbench signers list --allowed-signers > allowed"))
@click.option("--allowed-signers", is_flag=True, help="Print git's allowed-signers format.")
@json_option
def list_(allowed_signers: bool, as_json: bool) -> None:
    """List owners, writers and removed keys."""
    from gitbench.api.signers import list_signers
    from gitbench.reports.signers import signer_line

    known = list_signers()
    if as_json:
        emit_json({"signers": known})
    elif allowed_signers:
        # Removed keys stay, so that git still accepts what they signed before.
        emit(f'{s.role} namespaces="git" {s.key}' for s in known)
    else:
        emit(map(signer_line, known))


@signers.command(epilog=example("gitbench signers add ci.pub --name ci"))
@click.argument("public_key", nargs=-1, required=True, metavar="KEY.pub")
@click.option("--name", help="What to call this key.")
@writes
def add(public_key: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Admit a writer, given a .pub file or its line."""
    from gitbench.api.signers import add_signer

    announce([add_signer(" ".join(public_key), **options)], as_json)


@signers.command(epilog=example("gitbench signers remove ci"))
@click.argument("writer", nargs=-1, required=True, metavar="WRITER")
@writes
def remove(writer: tuple[str, ...], key: str | None, as_json: bool) -> None:
    """Remove a writer for good, by name, fingerprint or public key."""
    from gitbench.api.signers import remove_signer

    announce([remove_signer(" ".join(writer), key=key)], as_json)
