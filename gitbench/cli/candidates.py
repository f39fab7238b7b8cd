"""`compare` with several `--use`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from gitbench.cli.exports import Exports
from gitbench.cli.options import Given

if TYPE_CHECKING:
    from gitbench.api.view import View
    from gitbench.persona.load import PersonaSource


def compare_several(
    against: str | None,
    probes: Path | None,
    persona: "PersonaSource | None",
    options: Given,
    exports: Exports,
) -> "View":
    """Prints the table and exits. It returns only a refusal, which is shown as for one model."""
    from gitbench.api.candidates import Contest, contest
    from gitbench.reports.candidates import contest_junit, contest_lines, contest_markdown

    found = contest(against, probes, persona, ".", options)
    if not isinstance(found, Contest):
        return found
    renderers = {"markdown": contest_markdown, "junit": contest_junit}
    exports.write(lambda name: renderers[name](found), lambda: found.result, contest_lines(found))
    sys.exit(found.result.exit_code)
