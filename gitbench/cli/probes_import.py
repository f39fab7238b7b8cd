"""`probes import`."""

from pathlib import Path
from typing import Any

import click

from gitbench.cli.app import example
from gitbench.cli.options import PATH
from gitbench.cli.output import note
from gitbench.cli.probes import deliver, out_options, probes


@probes.command("import", epilog=example("gitbench probes import qa.csv --out probes/qa.jsonl"))
@click.argument("file", type=PATH)
@out_options
@click.option("--prompt-column", "prompt", metavar="NAME", help="If it has no usual name.")
@click.option("--answer-column", "answer", metavar="NAME", help="If it has no usual name.")
@click.option("--id-column", "id", metavar="NAME", help="Else ids are made from the prompts.")
@click.option("--tag-column", "tags", metavar="NAME", multiple=True, help="Repeatable.")
@click.option("--scorer", metavar="TYPE", help="Else chosen to suit the answers.")
@click.option("--tolerance", type=float, metavar="X", help="For numeric answers.")
@click.option("--decimal-mark", "decimal", type=click.Choice([".", ","]), help="Of the answers.")
def import_(file: Path, out: Path | None, force: bool, **options: Any) -> None:
    """Turn CSV, TSV, JSON or JSON Lines into a probe file."""
    from gitbench.importers.questions import import_probes

    imported = import_probes(file, **options)
    for text in imported.notes:
        note(text)
    deliver(imported.probes, out, force)
