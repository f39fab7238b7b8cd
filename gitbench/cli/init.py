"""`init`."""

from pathlib import Path
from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH, key_option
from gitbench.cli.output import emit, emit_json, json_option
from gitbench.text import inert


@app.command(epilog=example("gitbench init", "gitbench init --owner teammate.pub"))
@click.argument("folder", default=".", type=PATH, metavar="[DIR]")
@click.option("--owner", "owners", multiple=True, metavar="KEY.pub", help="Another first owner.")
@click.option("--persona", type=PATH, metavar="DIR", help="Also write an example persona here.")
@click.option("--offline", is_flag=True, help="Do not ask the remotes whether they have a ledger.")
@key_option
@json_option
def init(folder: Path, as_json: bool, **options: Any) -> None:
    """Set up a repository, key, ledger, hook and starter probes."""
    from gitbench.api.init import init

    done = init(folder, **options)
    if as_json:
        return emit_json(done)
    verb = "Started" if done.new_ledger else "Continuing"
    lines = [
        f"{verb} ledger {done.genesis[:10]} in {done.repository}",
        f"Your key: {done.fingerprint}",
        *([f"Installed the hook: {done.hook}"] if done.hook else []),
        *(f"Wrote {path}" for path in done.written),
        "",
        "Back up your private key, or add a second owner with `gitbench owners add`:",
        f"  {done.key_path}",
        "",
        *done.notes,
        'Next: gitbench register --label before --cmd "YOUR MODEL" --margin 0.05',
    ]
    return emit(map(inert, lines))
