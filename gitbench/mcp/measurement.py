"""One call of a tool that measures, from its first round to its result."""

import asyncio
import time
from typing import Any

import mcp_types as types

from gitbench.mcp import tools
from gitbench.mcp.arguments import Measure
from gitbench.mcp.sampling import Context, Host, Step, sampler_for
from gitbench.providers.faults import Cancelled

_PROGRESS_SECONDS = 1.0


class Measurement:
    """Made on the event loop. The host takes each role that no start-up flag filled."""

    def __init__(self, setup: tools.Setup, given: Measure, context: Context) -> None:
        self.given, self._setup, self._context = given, setup, context
        self._loop = asyncio.get_running_loop()
        self._sampler = sampler = sampler_for(context, given.resume, given.allow_errors)
        host = Host("model", sampler, setup.host_max_tokens, setup.system)
        self._model = host if given.use_host else setup.runner or host
        self._judge = setup.options["judge"] or Host("judge", sampler, setup.host_max_tokens, None)
        self._workflow: tools.Workflow | None = None
        self._reported = 0.0

    def step(self, context: Context, answers: types.InputResponses) -> Step:
        """Blocks, so it is called in a thread."""
        self._context = context
        return self._sampler.step(self._attempt, answers)

    def stop(self) -> None:
        """End the run at its next reply. What it has stays in the journal."""
        self._sampler.stop()

    def _attempt(self, resume: bool, allow_errors: bool) -> dict[str, Any]:
        self._workflow = self._workflow or tools.workflow(self._setup, self.given)
        own = {"judge": self._judge, "progress": self._progress, "notify": None}
        own |= {"resume": resume, "allow_errors": allow_errors}
        return self._workflow(self._model, self._setup.options | own)

    def _progress(self, done: int, total: int) -> None:
        if self._sampler.stopped.is_set():
            raise Cancelled
        if time.monotonic() - self._reported >= _PROGRESS_SECONDS:
            self._reported = time.monotonic()
            report = self._context.session.report_progress(done, total)
            asyncio.run_coroutine_threadsafe(report, self._loop)
