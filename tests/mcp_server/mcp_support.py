"""The SDK's own client, talking to a real `gitbench mcp` over stdio."""

import json
import os
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters, types

from tests.support import GITBENCH, right

CURRENT, PREVIOUS = "2026-07-28", "2025-11-25"
both_protocols = pytest.mark.parametrize("protocol", [CURRENT, PREVIOUS])


def is_judging(prompt):
    return prompt.startswith("Decide whether")


def sums_and_verdicts(prompt):
    return '{"pass": true, "reason": "fine"}' if is_judging(prompt) else right(prompt)


class HostModel:
    """A sampling callback. `answer` gives the text, or a whole result, for the last message."""

    def __init__(self, answer=sums_and_verdicts):
        self.answer, self.requests, self.name = answer, [], "host-model-1"

    async def __call__(self, context, params):
        self.requests.append(params)
        answer = self.answer(params.messages[-1].content.text)
        if not isinstance(answer, str):
            return await answer if hasattr(answer, "__await__") else answer
        content = types.TextContent(text=answer)
        return types.CreateMessageResult(role="assistant", content=content, model=self.name)


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text


@asynccontextmanager
async def connect(project, protocol, *flags, host=None, name="test-client"):
    server = StdioServerParameters(
        command=GITBENCH[0],
        args=[*GITBENCH[1:], "-C", str(project.path), "mcp", *map(str, flags)],
        env=dict(os.environ),
    )
    mode = "auto" if protocol == CURRENT else "legacy"
    options = {
        "sampling_callback": host,
        "client_info": types.Implementation(name=name, version="1"),
    }
    async with Client(server, mode=mode, read_timeout_seconds=60, **options) as client:
        assert client.protocol_version == protocol
        yield Agent(client)


def judged(n):
    scoring = {"type": "judge", "rubric": "It is a number."}
    return [
        {"id": f"j{i:04}", "prompt": f"What is {i} plus 1 ?", "scoring": scoring} for i in range(n)
    ]
