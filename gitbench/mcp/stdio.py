"""The server on stdio: routes tool calls, and turns errors into tool errors."""

import json
import secrets
import threading
from typing import Any

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from pydantic_core import to_jsonable_python

from gitbench.errors import GitbenchError, UsageError
from gitbench.format.user_values import from_user
from gitbench.mcp import tools
from gitbench.mcp.arguments import TOOLS, Measure, Predict
from gitbench.mcp.bounds import bounded
from gitbench.mcp.measurement import Measurement
from gitbench.mcp.sampling import Context, Step
from gitbench.notes import message_of, public_form
from gitbench.providers.deadline import current_scope
from gitbench.text import clip, one_line, with_notes
from gitbench.version import __version__

_INSTRUCTIONS = (
    "Call `register` before a model changes and `compare` afterwards. `benchmark` scores a "
    "persona, and `predict` says beforehand what it will score. Each of those signs a permanent "
    "record into this repository's ledger; the other tools only read. In a result, `exit_code` is "
    "0 if nothing failed, 1 for a regression or a falsified prediction, 3 if undecided or a "
    "benchmark lost a dimension, and 4 if the probes changed. Where a message names a flag such as "
    "--resume, give the argument of that name; flags with no such argument belong to the server's "
    "start-up."
)
_MOST_WAITING = 16
_ERROR_CHARACTERS = 8_000
_UNWIND_SECONDS = 2.0


def serve(setup: tools.Setup) -> None:
    """Serve until the client closes stdin. The SDK diverts any other output to stderr."""
    router = _Router(setup)
    server = Server(
        "gitbench",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=router.call,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    try:
        anyio.run(run)
    finally:
        current_scope.get().cancel()  # Model commands must not outlive the server.
        router.measuring.acquire(timeout=_UNWIND_SECONDS)


async def _list_tools(context: Context, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=arguments.__doc__,
                input_schema=arguments.model_json_schema(),
                annotations=types.ToolAnnotations(
                    read_only_hint=not issubclass(arguments, Measure | Predict),
                    destructive_hint=False,
                ),
            )
            for name, arguments in TOOLS.items()
        ]
    )


class _Router:
    def __init__(self, setup: tools.Setup) -> None:
        self._setup = setup
        self._waiting: dict[str, Measurement] = {}
        """Calls between two rounds, by the state that the client hands back."""
        self._latest: Measurement | None = None
        self.measuring = threading.Lock()
        """One run at a time, so that a cancelled one has let go of its journal before a resume."""

    async def call(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in TOOLS:
            message = f"Unknown tool: {one_line(params.name)}. Use one of {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        try:
            step = await self._step(context, params)
        except GitbenchError as error:
            message = str(error) if self._setup.show_sealed else public_form(message_of(error))
            return _failure(error.exit_code, message, error)
        except OSError as error:
            return _failure(2, f"{error}. Check the path and its permissions.", error)
        if isinstance(step, types.InputRequiredResult):
            return step
        result = bounded(to_jsonable_python(step))
        text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result)

    async def _step(self, context: Context, params: types.CallToolRequestParams) -> Step:
        arguments, fields = TOOLS[params.name], params.arguments or {}
        if unknown := sorted(fields.keys() - arguments.model_fields.keys()):
            raise UsageError(
                f"{params.name} has no argument {unknown[0]!r}. Commands, URLs and keys are "
                f"start-up flags of the server. It takes: {', '.join(arguments.model_fields)}."
            )
        given = from_user(arguments, **fields)
        if isinstance(given, Predict):
            return await anyio.to_thread.run_sync(tools.sign_prediction, self._setup, given)
        if not isinstance(given, Measure):
            return await anyio.to_thread.run_sync(
                tools.read, self._setup, given, abandon_on_cancel=True
            )
        measurement = self._measurement(context, given, params.request_state)

        def run() -> Step:
            with self.measuring:
                return measurement.step(context, params.input_responses or {})

        try:
            step = await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
        except anyio.get_cancelled_exc_class():
            measurement.stop()
            raise
        if isinstance(step, types.InputRequiredResult):
            step.request_state = secrets.token_urlsafe()
            self._waiting[step.request_state] = measurement
            if len(self._waiting) > _MOST_WAITING:  # A client that gives up does not say so.
                del self._waiting[next(iter(self._waiting))]
        return step

    def _measurement(self, context: Context, given: Measure, state: str | None) -> Measurement:
        if state is None:
            earlier, self._latest = self._latest, Measurement(self._setup, given, context)
            if earlier:
                self._latest.follow(earlier)
            return self._latest
        measurement = self._waiting.pop(state, None)
        if measurement is None or measurement.given != given:
            raise UsageError(
                "The server no longer has that call. Call the tool again, with `resume` true if "
                "`status` lists the run as unfinished."
            )
        return measurement


def _failure(code: int, message: str, error: BaseException) -> types.CallToolResult:
    message = with_notes(clip(message, _ERROR_CHARACTERS), error)
    result: dict[str, Any] = {"error": message, "exit_code": code}
    content: list[types.ContentBlock] = [types.TextContent(text=message)]
    return types.CallToolResult(content=content, structured_content=result, is_error=True)
