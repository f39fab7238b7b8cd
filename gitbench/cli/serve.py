"""`mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from gitbench import limits
from gitbench.cli.app import app, example
from gitbench.cli.options import persona_options, runner_options, take_persona, take_runners
from gitbench.cli.persona import persona_probes_option
from gitbench.errors import UsageError


@app.command(
    epilog=example(
        "gitbench -C path/to/repository mcp",
        "gitbench mcp --url http://localhost:11434/v1 --model llama3 --persona persona",
    )
)
@runner_options
@persona_options(required=False)
@persona_probes_option
@click.option("--remote-ledger", metavar="PATH|URL", help="Another ledger that `verify` may check.")
@click.option(
    "--host-max-tokens",
    type=click.IntRange(1),
    default=4096,
    metavar="N",
    help="The longest reply asked of the host's model; 4096.",
)
def mcp(
    persona_probes: Path | None, remote_ledger: str | None, host_max_tokens: int, **given: Any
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
    from gitbench.files import read_text
    from gitbench.ledger.store import Store
    from gitbench.mcp.stdio import serve
    from gitbench.mcp.tools import Setup

    system = given["system"] and read_text(given["system"], limits.PROMPT_FILE_BYTES)
    persona, runner = take_persona(given), take_runners(given)
    if persona_probes and not persona:
        raise UsageError("--persona-probes belongs to a persona. Give --persona as well.")
    root = Store(".").root.resolve()
    serve(
        Setup(root, runner, given, system, host_max_tokens, persona, persona_probes, remote_ledger)
    )
