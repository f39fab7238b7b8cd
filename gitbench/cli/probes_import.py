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
@click.option(
    "--prompt-template", "template", metavar="TEXT", help=r"Such as '{passage}\n\n{question}'."
)
@click.option("--answer-column", "answer", metavar="NAME", help="If it has no usual name.")
@click.option("--option-column", "options", metavar="NAME", multiple=True, help="Repeatable.")
@click.option(
    "--answer-as", metavar="FORM", help="How answers name options: letter, text, from-0 or from-1."
)
@click.option(
    "--answer-lists", type=click.Choice(["any", "all"]), help="Which entries a reply must give."
)
@click.option("--labels", metavar="NAMES", help="Of classes, such as '0=negative,1=positive'.")
@click.option("--history/--no-history", default=None, help="Whether rows follow on as turns.")
@click.option("--id-column", "id", metavar="NAME", help="Else ids are made from the prompts.")
@click.option("--tag-column", "tags", metavar="NAME", multiple=True, help="Repeatable.")
@click.option("--group-column", "group", metavar="NAME", help="Else rows with one passage group.")
@click.option("--scorer", metavar="TYPE", help="Else chosen to suit the answers.")
@click.option("--tolerance", metavar="X", help="For numeric answers, such as 0.5 or 1%.")
@click.option("--decimal-mark", "decimal", type=click.Choice([".", ","]), help="Of the answers.")
@click.option("--sheet", metavar="NAME", help="Of a workbook, or a list in a JSON file.")
@click.option("--no-header", is_flag=True, help="The columns are then 1, 2, 3 and so on.")
@click.option("--skip-faulty", is_flag=True, help="Leave out rows that cannot be probes.")
@click.option("--sample", type=int, metavar="N", help="Of traffic: this many conversations.")
@click.option("--seed", type=int, metavar="N", help="Chooses another sample.")
def import_(file: Path, out: Path | None, force: bool, **options: Any) -> None:
    """Turn CSV, Excel, JSON, YAML, Parquet or traffic into a probe file."""
    from gitbench.importers.questions import import_probes
    from gitbench.importers.traffic.routing import import_if_traffic

    if traffic := import_if_traffic(file, options):
        for text in traffic.notes:
            note(text)
        deliver(traffic.probes, out, force)
        return
    del options["sample"], options["seed"]
    imported = import_probes(file, **options)
    for text in [*imported.notes, "", imported.example, "", *imported.checks]:
        note(text)
    deliver(imported.probes, out, force)
