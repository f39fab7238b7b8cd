"""`--markdown` and `--junit`, for the commands that show one record."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gitbench.cli.options import PATH, Given, together
from gitbench.cli.output import emit, emit_json, json_option, results_stream, show_sealed_option
from gitbench.cli.sealed import printable_json, printable_lines
from gitbench.errors import UsageError
from gitbench.files import write_file

if TYPE_CHECKING:
    from gitbench.api.view import View

export_options = together(
    click.option(
        "--markdown", type=PATH, metavar="FILE", help="Also write Markdown; - to print it."
    ),
    click.option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML; - to print it."),
    json_option,
    show_sealed_option,
)

_STDOUT = Path("-")


class Exports:
    """Made before a run, so that a bad path costs no model call."""

    def __init__(self, given: Given) -> None:
        self._json = given.pop("as_json")
        self._files = {name: file for name in ("markdown", "junit") if (file := given.pop(name))}
        if self._json + list(self._files.values()).count(_STDOUT) > 1:
            raise UsageError("Only one of --json, --markdown and --junit can print. Name a file.")
        for file in set(self._files.values()) - {_STDOUT}:
            nearest = next(path for path in (file, *file.absolute().parents) if path.exists())
            if nearest.is_dir() == (nearest == file) or not os.access(nearest, os.W_OK):
                raise UsageError(
                    f"Cannot write {file}. Name a file in a folder that you can write."
                )
        for name, file in self._files.items():
            if file != _STDOUT and (file.is_file() or not file.exists()):  # Not a pipe or device.
                from gitbench.reports.no_verdict import no_verdict

                write_file(file, no_verdict(name).encode(), replace=True)

    def deliver(self, view: "View", json: Callable[[], Any], **sizes: Any) -> None:
        """`sizes` are those of `record_lines`."""
        lines = printable_lines(view, **sizes)
        self.write(lambda name: _render(name, view), lambda: printable_json(view, json()), lines)

    def write(
        self, render: Callable[[str], str], json: Callable[[], Any], lines: Iterable[str]
    ) -> None:
        """`render` is given `markdown` or `junit`."""
        for name, file in self._files.items():
            text = render(name)
            if file == _STDOUT:
                click.echo(text.encode(), results_stream(), nl=False)
            else:
                write_file(file, text.encode(), replace=True)
        if self._json:
            emit_json(json())
        elif _STDOUT not in self._files.values():
            emit(lines)


def _render(name: str, view: "View") -> str:
    if name == "junit":
        from gitbench.reports.junit import junit

        return junit(view)
    from gitbench.reports.markdown import markdown

    return markdown(view)
