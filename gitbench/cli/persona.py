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
    reserve_stdout,
    say,
    show_sealed_option,
)
from gitbench.cli.sealed import printable_json, printable_lines
from gitbench.cli.share import announce, writes
from gitbench.errors import UsageError
from gitbench.options import BenchmarkOptions, PredictOptions, flag_of

if TYPE_CHECKING:
    from gitbench.persona.load import PersonaSource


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

    Runs aa and dmr unless --probes says otherwise. Exits 1 if it falsifies a prediction, and 3 if
    the model fails a must-pass probe, leaves any probe unanswered or loses a dimension.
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
@flags(PredictOptions)
@writes
def predict(as_json: bool, **given: Any) -> None:
    """Sign a prediction that a later benchmark or compare can falsify."""
    from gitbench.api.predict import predict

    persona, options = _persona(given), keywords(PredictOptions, given)
    del options["progress"]
    if missing := sorted(PredictOptions.__required_keys__ - options.keys()):
        raise UsageError(f"Give {' and '.join(map(flag_of, missing))}.")
    announce([predict(persona, key=given["key"], **options)], as_json)


@app.command(epilog=example("gitbench telemetry --persona persona"))
@persona_options(required=True)
@json_option
def telemetry(as_json: bool, **given: Any) -> None:
    """Show a persona's cost, and its scores by substrate."""
    from gitbench.api.telemetry import telemetry
    from gitbench.reports.layout import table, wrap
    from gitbench.reports.personas import substrate_notes, substrate_table, telemetry_facts

    found = telemetry(_persona(given))
    if as_json:
        emit_json(found)
        return
    say(*(f"{label}: {text}" for label, text in telemetry_facts(found)))
    if found.substrates:
        emit(["", *table(*substrate_table(found.substrates), True), ""])
        emit([line for text in substrate_notes(found.substrates) for line in wrap(text)])


@app.command(epilog=example("gitbench export --persona persona > substrate_ledger.jsonl"))
@persona_options(required=True)
def export(**given: Any) -> None:
    """Print a persona's benchmarks as JSON Lines."""
    from gitbench.api.telemetry import export

    for line in export(_persona(given)):
        emit_json(line)
