"""`verify`."""

import sys
from pathlib import Path
from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH
from gitbench.cli.output import emit_json, emit_verification, json_option, note


@app.command(epilog=example("gitbench verify", "gitbench verify URL --signer SHA256:..."))
@click.argument("source", default=".", metavar="[PATH|URL]")
@click.option("--signer", metavar="FINGERPRINT", help="The key that must have started the ledger.")
@click.option("--head", metavar="COMMIT", help="A commit that the ledger must contain.")
@click.option("--quick", is_flag=True, help="Check only signatures, chain and authority.")
@click.option(
    "--tsa-root",
    "tsa_roots",
    type=PATH,
    multiple=True,
    envvar="GITBENCH_TSA_ROOT",
    metavar="PEM",
    help="Trust these timestamp roots too.",
)
@click.option("--forget", is_flag=True, help="Accept that this source was rolled back or replaced.")
@json_option
def verify(source: str, as_json: bool, tsa_roots: tuple[Path, ...], **options: Any) -> None:
    """Check a ledger, yours or anyone's.

    Exits 4 if it breaks a rule, and 3 if it holds something that this release cannot confirm.
    """
    from gitbench.api.verify import verify

    found = verify(source, tsa_roots=tsa_roots, **options)
    emit_json(found.as_json()) if as_json else emit_verification(found)
    for text in found.notes:
        note(text)
    sys.exit(found.exit_code)
