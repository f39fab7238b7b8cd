"""`hook`."""

import shlex
from collections import Counter
from typing import TYPE_CHECKING

import click

from gitbench.cli.app import app, example
from gitbench.cli.output import emit, note, say, show_sealed_option
from gitbench.errors import LedgerError, UsageError
from gitbench.notes import SealedText
from gitbench.text import inert, listed

if TYPE_CHECKING:
    from gitbench.ledger.frozen import Blocked

_FILES = 10


@app.group(epilog=example("gitbench hook install"))
def hook() -> None:
    """Keep commits from changing or giving away probes."""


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


@hook.command(epilog=example("gitbench hook check", "gitbench hook check --ref HEAD"))
@click.option("--ref", metavar="REV", help="Check this revision, and not what is staged.")
@click.option("--base", metavar="REV", help="What it branched from; default the main branch.")
@show_sealed_option
def check(ref: str | None, base: str | None) -> None:
    """Exit 4 if frozen probes change, or secret ones are added."""
    if ref is None and base is not None:
        raise UsageError("--base belongs to --ref. Give that too, such as --ref HEAD.")
    if ref is None:
        from gitbench.api.hook import check_staged

        found = check_staged(notify=note)
        subject, frozen, leaks = "This commit", found.frozen, _about_leaks(found.leaks, None)
    else:
        from gitbench.api.check_branch import branch_leaks, check_branch

        subject, frozen = ref, check_branch(ref, base=base, notify=note)
        leaks = _about_leaks(branch_leaks(ref, base=base), ref)
    if frozen or leaks:
        whole, public = (
            "\n".join([*(_about_frozen(subject, each, shown) for each in frozen), *leaks])
            for shown in (True, False)
        )
        raise LedgerError(SealedText.of(whole, public))
    if ref is not None:
        say(f"{ref} changes no frozen probes that this clone knows of, and adds no secret ones.")


def _about_frozen(subject: str, blocked: "Blocked", show_sealed: bool) -> str:
    names = blocked.registrations
    if blocked.sealed and not show_sealed:
        lines = [f"{subject} changes the sealed probes registered as {listed(names)}."]
    else:
        lines = [f"{subject} changes the probes in {blocked.path}, registered as {listed(names)}."]
        changes = blocked.changes.groups() if blocked.changes else ()
        lines += [f"  {kind}: {listed(ids)}" for kind, ids in changes]
        lines += [f"  {problem}" for problem in blocked.problems[:10]]
    lines.append("Either restore them, and make your changes in a copy of the set:")
    lines.append(f"  gitbench probes export {shlex.quote(names[0])}")
    lines.append("or release them with a signed record, and try again:")
    lines += [f"  gitbench close {shlex.quote(name)}" for name in names]
    return "\n".join(lines)


def _about_leaks(leaks: dict[str, Counter[str]], ref: str | None) -> list[str]:
    from gitbench.api.hook import ALLOW

    if not leaks:
        return []
    lines = [f"Whoever can read {ref or 'this commit'} would get what is meant to stay private:"]
    for name, kinds in list(leaks.items())[:_FILES]:
        lines += [f"  {name}: {what}" + (f" ({n:,})" if n > 1 else "") for what, n in kinds.items()]
    if len(leaks) > _FILES:
        lines.append(f"  and {len(leaks) - _FILES:,} more files")
    if ref:
        return [
            *lines,
            "Rewrite the branch without them: a commit that deletes a file leaves it in history.",
            "If you mean it, as in a private repository, run this before the check:",
            f"  git config {ALLOW} true",
        ]
    return [
        *lines,
        "Unstage each file with `git reset -- FILE`, and list it in .gitignore.",
        "If you mean it, as in a private repository, allow it once or for this clone:",
        f"  git -c {ALLOW}=true commit",
        f"  git config {ALLOW} true",
    ]
