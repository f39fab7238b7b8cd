"""`mcp`."""

from gitbench.cli.app import app


@app.command()
def mcp() -> None:
    """Serve gitbench to an agent, over stdio."""
