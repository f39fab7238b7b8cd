"""`probes check`, `export` and `diff`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH, together
from gitbench.cli.output import (
    emit,
    emit_json,
    json_option,
    may_show_sealed,
    note,
    say,
    show_sealed_option,
)
from gitbench.errors import UsageError
from gitbench.text import count, inert, listed, one_line

if TYPE_CHECKING:
    from gitbench.format.probe import ProbeSet

out_options = together(
    click.option("-o", "--out", type=PATH, metavar="FILE", help="The file to write; else print."),
    click.option("--force", is_flag=True, help="Replace that file if it exists."),
)


def deliver(found: "ProbeSet", out: Path | None, force: bool, *, secret: bool = False) -> None:
    from gitbench.api.probes import as_file
    from gitbench.files import write_file
    from gitbench.ledger.sealing import is_private

    if out is None or out == Path("-"):
        if secret and not may_show_sealed(sys.stdout):
            raise UsageError(
                "These probes are sealed or private, and this may be a log. Write them to a file "
                "with --out FILE, or print them with --show-sealed."
            )
        click.echo(as_file(found), nl=False)
    else:
        private = secret or any(is_private(probe.model_extra or {}) for probe in found)
        write_file(out, as_file(found), replace=force, private=private)
        say(f"Wrote {count(len(found), 'probe')} to {out}", f"Digest: {found.digest}")


@app.group(epilog=example("gitbench probes check probes/"))
def probes() -> None:
    """Check, import, export and compare probe sets."""


@probes.command(epilog=example("gitbench probes check probes/", "gitbench probes check persona/"))
@click.argument("path", required=False, type=PATH)
@json_option
def check(path: Path | None, as_json: bool) -> None:
    """Report every problem in a set or a persona, or print its digest."""
    from gitbench.api.probes import check_probes

    found = check_probes(path)
    if as_json:
        emit_json(found)
    elif found.problems:
        click.echo(inert("\n".join(found.problems)), err=True)
        note(f"{count(len(found.problems), 'problem')}.")
    else:
        say(f"{count(found.n, 'probe')}, no problems.", f"Digest: {found.digest}")
    for text in found.notes:
        note(text)
    if found.echo_passes:
        ids = listed(found.echo_passes, 100)
        note(f"Warning: an echo of its own prompt would pass {ids}. Reword, or add distractors.")
    sys.exit(0 if found.ok else 2)


@probes.command(epilog=example("gitbench probes export before --out registered.jsonl"))
@click.argument("ref")
@out_options
@show_sealed_option
def export(ref: str, out: Path | None, force: bool) -> None:
    """Get back the probes of a registration."""
    from gitbench.api.probes import registered

    found = registered(ref)
    deliver(found.probes, out, force, secret=found.secret)


@probes.command(epilog=example("gitbench probes diff before probes/"))
@click.argument("old")
@click.argument("new", required=False)
@json_option
def diff(old: str, new: str | None, as_json: bool) -> None:
    """Compare two sets, each a path or a REF. NEW defaults to probes/."""
    from gitbench.api.probes import sets_to_diff
    from gitbench.format.probe_changes import diff_probes

    before, after = sets_to_diff(old, new)
    changes = diff_probes(before, after)
    if as_json:
        return emit_json({"old_digest": before.digest, "new_digest": after.digest, **dict(changes)})
    lines = [f"{kind:<8}{one_line(name)}" for kind, ids in changes.groups() for name in ids]
    return emit(lines or [f"The same probes: {before.digest}"])
