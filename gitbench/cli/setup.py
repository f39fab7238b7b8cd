"""`hook`, `demo`, `selftest` and `completion`."""

import shlex
import sys
from pathlib import Path

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH
from gitbench.cli.output import emit, emit_json, emit_verification, json_option, note, say
from gitbench.text import inert, listed


@app.group(epilog=example("gitbench hook install"))
def hook() -> None:
    """Keep registered probes from being changed by a commit."""


@hook.command(epilog=example("gitbench hook install"))
def install() -> None:
    """Add the pre-commit hook. One already there runs first."""
    from gitbench.api.hook import install_hook

    path, earlier = install_hook()
    lines = [f"Installed {path}", *([f"It first runs your own, now {earlier}"] if earlier else [])]
    emit(map(inert, lines))


@hook.command(epilog=example("gitbench hook uninstall"))
def uninstall() -> None:
    """Remove the hook, and put back any that was there before."""
    from gitbench.api.hook import uninstall_hook

    say("Removed the hook." if uninstall_hook() else "The hook was not installed.")


@hook.command(epilog=example("gitbench hook check"))
def check() -> None:
    """Exit 4 if what is staged changes an open registration's probes."""
    from gitbench.api.hook import check_staged
    from gitbench.errors import LedgerError

    lines = []
    for blocked in check_staged(notify=note):
        names = blocked.registrations
        lines.append(
            f"This commit changes the probes in {blocked.path}, registered as {listed(names)}."
        )
        changes = blocked.changes.groups() if blocked.changes else ()
        lines += [f"  {kind}: {listed(ids)}" for kind, ids in changes]
        lines += [f"  {problem}" for problem in blocked.problems[:10]]
        lines.append("Either restore them, and make your changes in a copy of the set:")
        lines.append(f"  gitbench probes export {shlex.quote(names[0])}")
        lines.append("or release them with a signed record, and commit again:")
        lines += [f"  gitbench close {shlex.quote(name)}" for name in names]
    if lines:
        raise LedgerError("\n".join(lines))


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
