"""The root command, and the one place where errors become exit codes."""

import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from gitbench.cli import interrupts
from gitbench.cli.output import JSON_WANTED, emit_json, end_progress, printable_text, results_stream
from gitbench.errors import GitbenchError
from gitbench.notes import message_of
from gitbench.text import with_notes
from gitbench.version import __version__

_SECTIONS = {
    "Start": "demo init selftest",
    "Measure": "diff try register compare probes hook close",
    "Read": "status log show report",
    "Share and check": "verify push pull owners signers stamp reveal",
    "Personas": "benchmark predict telemetry export",
    "Connect": "capture mcp completion",
}
_MODULES = (
    *("measure", "hook", "read", "verify", "share", "diff", "try_probes", "persona"),
    *("probes_import", "init", "setup", "owners", "signers", "stamp", "reveal", "capture", "serve"),
)
"""Each adds its commands to `app` as it is imported. Those in daily use come first."""


def example(*lines: str) -> str:
    """An epilog that click does not rewrap."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)


def _fail(context: click.Context, code: int, message: str, error: BaseException) -> NoReturn:
    end_progress()
    click.echo(f"gitbench: {with_notes(printable_text(message, sys.stderr), error)}", err=True)
    if context.meta.get(JSON_WANTED):
        shown = with_notes(printable_text(message, results_stream()), error)
        emit_json({"error": shown, "exit_code": code})
    sys.exit(code)


class _App(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in _MODULES:
            import_module(f"gitbench.cli.{module}")
            if cmd_name in self.commands:
                break
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        for module in _MODULES:
            import_module(f"gitbench.cli.{module}")
        return sorted(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except GitbenchError as error:
            _fail(ctx, error.exit_code, message_of(error), error)
        except (KeyboardInterrupt, click.Abort) as error:
            _fail(ctx, 130, "Interrupted.", error)
        except BrokenPipeError:  # The reader has seen enough, as `head` does.
            os.dup2(os.open(os.devnull, os.O_WRONLY), results_stream().fileno())
            sys.exit(141)
        except OSError as error:
            _fail(ctx, 2, f"{error}. Check the path, its permissions and the free space.", error)
        except MemoryError as error:
            _fail(ctx, 2, "Out of memory. Use a smaller probe set, or allow more.", error)
        except Exception as error:
            if interrupts.received:
                _fail(ctx, 130, "Interrupted.", error)
            if os.environ.get("GITBENCH_DEBUG"):
                raise
            advice = "Please report it; GITBENCH_DEBUG=1 shows where it happened."
            _fail(ctx, 70, f"This is a bug: {type(error).__name__}: {error}\n{advice}", error)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.list_commands(ctx)
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                rows = [
                    (f"{n:<10}", self.commands[n].get_short_help_str(64)) for n in names.split()
                ]
                formatter.write_dl(rows)


@click.group(
    cls=_App,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=example(
        'gitbench register --label before --cmd "ollama run big" --margin 0.05',
        'gitbench compare --against before --cmd "ollama run small"',
    ),
)
@click.version_option(__version__, message="gitbench %(version)s")
@click.option(
    "-C", "folder", type=click.Path(exists=True, file_okay=False), help="Run as if started here."
)
def app(folder: str | None) -> None:
    """Measure a model before and after a change, and sign the verdict into git."""
    if folder:
        os.chdir(folder)
