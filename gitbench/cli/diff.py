"""`diff`."""

import sys
from pathlib import Path
from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.exports import Exports, export_options
from gitbench.cli.options import PATH, flags, keywords
from gitbench.options import DiffOptions, as_names


@app.command(
    epilog=example(
        "gitbench diff before.eval after.eval --margin 0.05",
        "gitbench diff promptfoo-results.json",
    )
)
@click.argument("before", type=PATH)
@click.argument("after", type=PATH, required=False)
@flags(DiffOptions, leave_out=["repeats"])
@click.option("--all", "whole", is_flag=True, help="Every flip, uncut.")
@export_options
def diff(before: Path, after: Path | None, whole: bool, **given: Any) -> None:
    """Judge two logs of Inspect, promptfoo or lm-eval.

    It needs no repository, and signs nothing. One promptfoo file with two providers is a pair too.
    Exits 0 if the model held or improved, 1 if it regressed, 3 if that is undecided, and 4 if the
    logs do not hold the same questions.
    """
    from gitbench.api.diff import diff_view
    from gitbench.api.results import as_json
    from gitbench.notes import Notes
    from gitbench.reports import diff as report

    exports, options = Exports(given), keywords(DiffOptions, given)
    notes = Notes(options.pop("notify"))
    del options["progress"]
    metric, provider = options.pop("metric", None), as_names(options.pop("provider", None))
    view = diff_view(before, after, metric, provider, options, notes)
    exports.write(
        lambda name: report.junit(view) if name == "junit" else report.markdown(view),
        lambda: as_json(view.result),
        report.lines(view, whole=whole),
    )
    sys.exit(view.result.exit_code)
