"""Sealed evidence is printed only to a terminal, or when asked for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gitbench.cli.output import may_show_sealed, note, results_stream

if TYPE_CHECKING:
    from gitbench.api.view import View


def printable(view: "View") -> "View":
    return view if may_show_sealed(results_stream()) else view.published()


def printable_json(view: "View", shown: dict[str, Any]) -> dict[str, Any]:
    from gitbench.api.public_json import public_json

    return shown if may_show_sealed(results_stream()) else public_json(view, shown)


def printable_lines(view: "View", **sizes: Any) -> Iterator[str]:
    from gitbench.reports.terminal import record_lines

    shown = printable(view)
    if shown is not view:
        note("This may be a log, so sealed evidence is left out. --show-sealed prints it.")
    yield from record_lines(shown, **sizes)
