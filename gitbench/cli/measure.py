"""`register` and `compare`."""

import shlex
import sys
from pathlib import Path
from typing import Any, cast

import click

from gitbench.cli.app import app, example
from gitbench.cli.exports import Exports, export_options
from gitbench.cli.options import (
    PATH,
    persona_options,
    plan_options,
    required_runner,
    run_options,
    take_persona,
)
from gitbench.cli.output import emit, emit_json, json_option, say


@app.command(
    epilog=example(
        'gitbench register --label before --cmd "ollama run llama3" --margin 0.05',
        "gitbench register --label v1 --url http://localhost:11434/v1 --model llama3",
    )
)
@click.option("--label", required=True, help="A name for this registration, used once.")
@click.option("--probes", type=PATH, help="A .jsonl file or a folder; default probes/.")
@plan_options
@click.option("--sequential", is_flag=True, help="Let compare stop once the verdict is certain.")
@click.option("--sealed", is_flag=True, help="Publish a commitment, and keep the evidence back.")
@run_options
@json_option
def register(label: str, probes: Path | None, sealed: bool, as_json: bool, **given: Any) -> None:
    """Measure before the change, and sign that with its plan."""
    from gitbench.api import results
    from gitbench.api.register import registration_view
    from gitbench.reports.terminal import record_lines

    runner = required_runner(given)
    view = registration_view(probes, label, runner, ".", sealed, cast(Any, given))
    if as_json:
        return emit_json(results.as_json(view.result(results.RegisterResult)))
    emit(record_lines(view))
    return say("", f"After the change: `gitbench compare --against {shlex.quote(label)} ...`")


@app.command(epilog=example('gitbench compare --against before --cmd "ollama run llama3:q4"'))
@click.option("--against", required=True, metavar="REF", help="A label or a commit ID prefix.")
@click.option("--probes", type=PATH, help="Default: where they were registered from.")
@run_options
@persona_options(required=False)
@export_options
def compare(against: str, probes: Path | None, **given: Any) -> None:
    """Measure after the change, and give the verdict.

    Exits 0 if nothing registered failed, 1 if the model regressed, 3 if that is undecided, and 4
    if the probes changed or the ledger does not verify.
    """
    from gitbench.api.compare import comparison_result, comparison_view
    from gitbench.api.results import as_json
    from gitbench.reports.terminal import record_lines

    exports, persona, runner = Exports(given), take_persona(given), required_runner(given)
    view = comparison_view(against, runner, probes, persona, ".", cast(Any, given))
    exports.deliver(view, lambda: as_json(comparison_result(view)), record_lines(view))
    sys.exit(view.exit_code)
