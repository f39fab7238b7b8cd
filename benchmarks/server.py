"""A `register` call to the MCP server from the SDK's client, with a host that answers at once.

python benchmarks/server.py
"""

import asyncio
import os
import statistics
import time
from pathlib import Path

import mcp_types as types
from harness import GITBENCH, header, repository, row, scratch, sums
from mcp import Client, StdioServerParameters

MODES = {"2026-07-28": "auto", "2025-11-25": "legacy"}


async def host(context: object, request: object) -> types.CreateMessageResult:
    return types.CreateMessageResult(
        role="assistant", content=types.TextContent(text="42"), model="instant"
    )


async def seconds(folder: Path, mode: str) -> float:
    server = StdioServerParameters(command=GITBENCH, args=["mcp"], cwd=folder, env={**os.environ})
    spans = []
    async with Client(server, sampling_callback=host, mode=mode) as client:
        for number in range(6):
            started = time.perf_counter()
            result = await client.call_tool("register", {"label": f"{mode}-{number}"})
            assert not result.is_error, result.content
            spans.append(time.perf_counter() - started)
    return statistics.median(spans[1:])


def main() -> None:
    header("MCP `register`", *(f"Protocol {version}" for version in MODES))
    with scratch() as folder:
        for n in (30, 1000):
            repository(folder / str(n), sums(n))
            costs = (asyncio.run(seconds(folder / str(n), mode)) for mode in MODES.values())
            row(f"{n:,} probes", *(f"{cost:.2f} s" for cost in costs))


if __name__ == "__main__":
    main()
