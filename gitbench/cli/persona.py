"""`benchmark`, `predict`, `telemetry` and `export`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import (
    Given,
    flags,
    keywords,
    persona_options,
    take_persona,
)
from gitbench.cli.output import (
    emit,
    emit_json,
    json_option,
    note,
    reserve_stdout,
    say,
    show_sealed_option,
)
from gitbench.cli.sealed import printable_json, printable_lines
from gitbench.cli.share import announce, writes
from gitbench.options import BenchmarkOptions

if TYPE_CHECKING:
    from gitbench.persona.load import PersonaSource

dimensions_option = click.option(
    "--probes", metavar="aa|dr|dmr|all", multiple=True, help="Dimensions; repeatable."
)


def _persona(given: Given) -> "PersonaSource":
    persona = take_persona(given)
    assert persona is not None  # --persona is required.
    return persona


@app.command(
    epilog=example(
        'gitbench benchmark --persona persona --cmd "ollama run llama3" \\',
        '    --judge-cmd "ollama run qwen3"',
    )
)
@persona_options(required=True)
@flags(BenchmarkOptions)
@click.option("--output", type=click.Choice(["table", "json"]), default="table", help="The form.")
@json_option
@show_sealed_option
def benchmark(output: str, as_json: bool, **given: Any) -> None:
    """Score how faithfully a model carries a persona.

    Runs aa and dmr unless --probes says otherwise. Exits 1 if it falsifies a prediction.
    """
    from gitbench.api import results
    from gitbench.api.benchmark import benchmark_view

    reserve_stdout()
    view = benchmark_view(_persona(given), ".", keywords(BenchmarkOptions, given))
    if as_json or output == "json":
        emit_json(printable_json(view, results.as_json(view.result(results.BenchmarkResult))))
    else:
        emit(printable_lines(view))
    sys.exit(view.exit_code)


@app.command(epilog=example("gitbench predict --persona persona --substrate qwen3 --mfs 0.83"))
@persona_options(required=True)
@click.option("--substrate", required=True, metavar="ID", help="As the benchmark will name it.")
@click.option("--mfs", type=float, required=True, metavar="X", help="The score you expect.")
@click.option("--aa", type=float, metavar="X", help="Axiom Adherence.")
@click.option("--dr", type=float, metavar="X", help="Drift Rate.")
@click.option("--dmr", type=float, metavar="X", help="Dark Matter Recall.")
@click.option("--within", type=float, default=0.1, metavar="X", help="The error allowed; 0.1.")
@dimensions_option
@writes
def predict(as_json: bool, **given: Any) -> None:
    """Sign a prediction that a later benchmark can falsify."""
    from gitbench.api.predict import predict

    persona = _persona(given)
    announce([predict(persona, notify=note, **given)], as_json)


@app.command(epilog=example("gitbench telemetry --persona persona"))
@persona_options(required=True)
@json_option
def telemetry(as_json: bool, **given: Any) -> None:
    """Show a persona's cost, and its scores by substrate."""
    from gitbench.api.telemetry import telemetry
    from gitbench.reports.layout import table
    from gitbench.reports.personas import BASIS_NOTE, substrate_table, telemetry_facts

    found = telemetry(_persona(given))
    if as_json:
        emit_json(found)
        return
    say(*(f"{label}: {text}" for label, text in telemetry_facts(found)))
    if found.substrates:
        emit(["", *table(*substrate_table(found.substrates)), "", BASIS_NOTE])


@app.command(epilog=example("gitbench export --persona persona > substrate_ledger.jsonl"))
@persona_options(required=True)
def export(**given: Any) -> None:
    """Print a persona's benchmarks as JSON Lines."""
    from gitbench.api.telemetry import export

    for line in export(_persona(given)):
        emit_json(line)
