"""`register` and `compare`."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.candidates import compare_several
from gitbench.cli.exports import Exports, export_options
from gitbench.cli.options import PATH, flags, keywords, persona_options, take_persona
from gitbench.cli.output import (
    emit,
    emit_json,
    json_option,
    reserve_stdout,
    say,
    show_sealed_option,
)
from gitbench.cli.sealed import printable_json, printable_lines
from gitbench.options import WAYS, CompareOptions, ModelOptions, RegisterOptions, declared

_NEEDED_AFTERWARDS = ("gitbench.api.read_view", "gitbench.reports.terminal")


def _keywords(group: Any, given: dict[str, Any]) -> dict[str, Any]:
    """With --from, a model that only the environment names is meant for another command."""
    options = keywords(group, given) | {"preload": _NEEDED_AFTERWARDS}
    if given.get("source") and not any(map(given.get, (*WAYS, "model", "use"))):
        untyped = {name for name in declared(ModelOptions) if not given.get(name)}
        return {name: value for name, value in options.items() if name not in untyped}
    return options


@app.command(
    epilog=example(
        'gitbench register --label before --cmd "ollama run llama3"',
        "gitbench register --label v1 --url http://localhost:11434/v1 --model llama3",
        "gitbench register --label old --from logs/before.eval",
    )
)
@click.option("--label", required=True, help="A name for this registration, used once.")
@click.option("--probes", type=PATH, help="A .jsonl file or a folder; default the nearest probes/.")
@flags(RegisterOptions)
@json_option
@show_sealed_option
def register(label: str, probes: Path | None, as_json: bool, **given: Any) -> None:
    """Measure before the change, and sign that with its plan."""
    from gitbench.api.register import registration_view

    reserve_stdout()
    view = registration_view(probes, label, ".", _keywords(RegisterOptions, given))
    if as_json:
        from gitbench.api import results

        return emit_json(printable_json(view, results.as_json(view.result(results.RegisterResult))))
    emit(printable_lines(view))
    return say("", f"After the change: `gitbench compare --against {shlex.quote(label)} ...`")


@app.command(epilog=example('gitbench compare --against before --cmd "ollama run llama3:q4"'))
@click.option("--against", metavar="REF", help="A label or a commit ID prefix.")
@click.option("--probes", type=PATH, help="Default: where they were registered from.")
@flags(CompareOptions)
@persona_options(required=False)
@export_options
def compare(against: str | None, probes: Path | None, **given: Any) -> None:
    """Measure after the change, and give the verdict.

    Exits 0 if the model held or improved, 1 if it regressed, 3 if that is undecided, and 4 if the
    probes changed or the ledger does not verify. With several --use, exits 0 if any model passed.
    """
    from gitbench.api.compare import comparison_result, comparison_view

    reserve_stdout()
    exports, persona, options = (
        Exports(given),
        take_persona(given),
        _keywords(CompareOptions, given),
    )
    if len(options.get("use", ())) > 1:
        view = compare_several(against, probes, persona, options, exports)
    else:
        view = comparison_view(against, probes, persona, ".", options)
    from gitbench.api.results import as_json

    exports.deliver(view, lambda: as_json(comparison_result(view)) | view.recorded_facts())
    sys.exit(view.exit_code)
