"""`demo`, `selftest` and `completion`."""

import shlex
import sys
from pathlib import Path

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH
from gitbench.cli.output import emit, emit_json, emit_verification, json_option
from gitbench.text import inert


@app.command(epilog=example("gitbench demo"))
@click.argument("folder", required=False, type=PATH, metavar="[DIR]")
def demo(folder: Path | None) -> None:
    """See the whole job, with no model and no network."""
    from gitbench.api.demo import demo, demo_folder
    from gitbench.api.view import View
    from gitbench.reports.layout import title
    from gitbench.reports.terminal import record_lines

    folder = demo_folder(folder)
    for number, (account, outcome) in enumerate(demo(folder), 1):
        emit(["=" * 80, *title(f"{number}. {account}"), ""])
        emit(record_lines(outcome, flips=3)) if isinstance(outcome, View) else emit_verification(
            outcome
        )
        emit([""])
    commands = ("log", "show before", "report --out report.html")
    emit(["The repository is yours to explore:", f"  cd {inert(shlex.quote(str(folder)))}"])
    emit(f"  gitbench {command}" for command in commands)


@app.command(epilog=example("gitbench selftest"))
@json_option
def selftest(as_json: bool) -> None:
    """Check this install, without touching your keys."""
    from gitbench.api.selftest import selftest

    checks = selftest()
    if as_json:
        emit_json({"ok": all(checks.values()), "checks": checks})
    else:
        emit(f"{'ok' if passed else 'FAILED':<7}{name}" for name, passed in checks.items())
    sys.exit(0 if all(checks.values()) else 70)


@app.command(epilog=example('eval "$(gitbench completion bash)"'))
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands in your shell."""
    from click.shell_completion import shell_complete

    shell_complete(app, {}, "gitbench", "_GITBENCH_COMPLETE", f"{shell}_source")
