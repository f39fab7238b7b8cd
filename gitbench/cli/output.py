"""Results go to stdout; notes and progress go to stderr."""

import io
import os
import sys
import time
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any, TextIO

import click

from gitbench.ci import in_ci
from gitbench.notes import public_form

if TYPE_CHECKING:
    from gitbench.api.verify import Verification

JSON_WANTED = "gitbench.json"

_BAR = 30
_results: TextIO | None = None
_sealed_asked_for = False


def _remember_json(context: click.Context, _: click.Parameter, value: bool) -> bool:
    context.meta[JSON_WANTED] = value
    return value


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_remember_json, help="Print one JSON object."
)


def _remember_sealed(_: click.Context, __: click.Parameter, value: bool) -> None:
    global _sealed_asked_for
    _sealed_asked_for = value


show_sealed_option = click.option(
    "--show-sealed",
    is_flag=True,
    expose_value=False,
    callback=_remember_sealed,
    help="Print sealed evidence even where this is no terminal.",
)


def may_show_sealed(stream: TextIO) -> bool:
    """Many CI systems give a job a terminal, and publish what it shows."""
    return _sealed_asked_for or (stream.isatty() and not in_ci())


def printable_text(text: str, stream: TextIO) -> str:
    return text if may_show_sealed(stream) else public_form(text)


def reserve_stdout() -> None:
    """From now on only results reach stdout. What the user's own code prints goes to stderr."""
    global _results
    if _results or not isinstance(sys.stdout, io.TextIOWrapper) or sys.stdout.isatty():
        return
    sys.stdout.flush()
    descriptor = os.dup(sys.stdout.fileno())
    _results = os.fdopen(descriptor, "w", encoding=sys.stdout.encoding, errors=sys.stdout.errors)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Also for C code and child processes.
    sys.stdout = sys.stderr


def results_stream() -> TextIO:
    return _results or sys.stdout


def emit_json(value: Any) -> None:
    """In ASCII, so that no character of a reply can act on a terminal."""
    from pydantic_core import to_json

    click.echo(to_json(value, ensure_ascii=True).replace(b"\x7f", b"\\u007f").decode(), _results)


def emit(lines: Iterable[str]) -> None:
    """Print laid-out lines, with colour only on a terminal that wants it."""
    colour = False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None
    end_progress()
    lines = iter(lines)
    while batch := list(islice(lines, 1000)):
        click.echo("\n".join(batch), _results, color=colour)


def say(*paragraphs: str) -> None:
    from gitbench.reports.layout import wrap

    emit(line for paragraph in paragraphs for line in wrap(paragraph))


def note(text: str) -> None:
    from gitbench.reports.layout import wrap

    end_progress()
    click.echo("\n".join(wrap(printable_text(text, sys.stderr))), err=True)


def emit_verification(found: "Verification") -> None:
    from gitbench.reports.layout import title, wrap
    from gitbench.reports.verification import account_of

    account = account_of(found)
    emit(title(account.title, account.tone))
    for heading, items in account.sections:
        emit(["", f"{heading}:", *(line for item in items for line in wrap(item, "  - "))])


class _Progress:
    def __init__(self) -> None:
        self.started = self.drawn = 0.0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        self.started = self.started if done else now
        if now - self.drawn >= 0.1 or done == total:
            self.drawn = now
            left = f", {(now - self.started) / done * (total - done):,.0f} s left" if done else ""
            bar = "#" * (_BAR * done // total)
            click.echo(f"\r[{bar:<{_BAR}}] {done:,}/{total:,}{left}".ljust(79), err=True, nl=False)

    def end(self) -> None:
        if self.drawn:
            self.drawn = 0.0
            click.echo("\r" + " " * 79 + "\r", err=True, nl=False)


_progress = _Progress()
end_progress = _progress.end


def progress_bar() -> _Progress | None:
    return _progress if sys.stderr.isatty() else None
