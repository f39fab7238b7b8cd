"""`mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from gitbench.cli.app import app, example
from gitbench.cli.options import PATH, flags, keywords, persona_options, take_persona
from gitbench.errors import UsageError
from gitbench.options import RunOptions


@app.command(
    epilog=example(
        "gitbench -C path/to/repository mcp",
        "gitbench mcp --url http://localhost:11434/v1 --model llama3 --persona persona",
    )
)
@flags(RunOptions, leave_out=("substrate", "resume", "allow_errors"))
@persona_options(required=False)
@click.option("--persona-probes", type=PATH, help="In place of the persona's probes/.")
@click.option("--remote-ledger", metavar="PATH|URL", help="Another ledger that `verify` may check.")
@click.option(
    "--host-max-tokens",
    type=click.IntRange(1),
    default=4096,
    metavar="N",
    help="The longest reply asked of the host's model; 4096.",
)
@click.option("--show-sealed", is_flag=True, help="Let the agent read sealed evidence.")
def mcp(
    persona_probes: Path | None,
    remote_ledger: str | None,
    host_max_tokens: int,
    show_sealed: bool,
    **given: Any,
) -> None:
    """Serve gitbench to an agent, over stdio.

    Commands and URLs come only from these flags. Where none names a model or a judge, the host's
    own model is asked, through MCP Sampling.
    """
    if not (find_spec("mcp") and find_spec("mcp_types")):
        raise UsageError(
            "The server needs the MCP SDK, version 2. "
            'In the gitbench source folder, run: pip install ".[mcp]"'
        )
    from gitbench.ledger.store import Store
    from gitbench.mcp.stdio import serve
    from gitbench.mcp.tools import Setup

    persona = take_persona(given)
    if persona_probes and not persona:
        raise UsageError("--persona-probes belongs to a persona. Give --persona as well.")
    options = keywords(RunOptions, given)
    serve(
        Setup.of(
            Store("."),
            options,
            host_max_tokens,
            persona,
            persona_probes,
            remote_ledger,
            show_sealed,
        )
    )
