"""One call of a tool that measures, from its first round to its result."""

import asyncio
import time
from typing import Any

import mcp_types as types

from gitbench.api.models import with_runners
from gitbench.errors import UsageError
from gitbench.mcp import tools
from gitbench.mcp.arguments import Benchmark, Measure
from gitbench.mcp.sampling import Context, Host, Sampler, Step, sampler_for
from gitbench.options import ModelOptions, declared
from gitbench.persona.probes import DEFAULT_DIMENSIONS, parse_dimensions
from gitbench.providers.faults import Cancelled

_PROGRESS_SECONDS = 1.0


class Measurement:
    """Made on the event loop. The host takes each role that no start-up flag filled."""

    def __init__(self, setup: tools.Setup, given: Measure, context: Context) -> None:
        self.given, self._setup, self._context = given, setup, context
        self._loop = asyncio.get_running_loop()
        self._sampler = sampler = sampler_for(
            context, bool(dict(given)["resume"]), bool(dict(given)["allow_errors"])
        )
        self._options = _runners(setup, given, sampler)
        self._command: tools.Command | None = None
        self._reported = 0.0

    def step(self, context: Context, answers: types.InputResponses) -> Step:
        """Blocks, so it is called in a thread."""
        self._context = context
        return self._sampler.step(self._attempt, answers)

    def follow(self, earlier: "Measurement") -> None:
        """A run that only ran out of rounds goes on in the next tool call, as the same part."""
        asked = [each.given.model_dump(exclude={"resume"}) for each in (earlier, self)]
        self._sampler.under_way = earlier._sampler.out_of_rounds and asked[0] == asked[1]

    def stop(self) -> None:
        """End the run at its next reply. What it has stays in the journal."""
        self._sampler.stop()

    def _attempt(self, resume: bool, allow_errors: bool) -> dict[str, Any]:
        self._command = self._command or tools.command(self._setup, self.given)
        own: dict[str, Any] = {"progress": self._progress, "notify": None}
        own |= {
            "resume": resume,
            "allow_errors": allow_errors,
            "same_part": self._sampler.under_way,
        }
        return self._command(self._options | own)

    def _progress(self, done: int, total: int) -> None:
        if self._sampler.stopped.is_set():
            raise Cancelled
        if time.monotonic() - self._reported >= _PROGRESS_SECONDS:
            self._reported = time.monotonic()
            report = self._context.session.report_progress(done, total)
            asyncio.run_coroutine_threadsafe(report, self._loop)


def _runners(setup: tools.Setup, given: Measure, sampler: Sampler) -> dict[str, Any]:
    options = dict(setup.runners)
    if named := dict(given)["use"]:
        if given.use_host:
            raise UsageError("Give either `use` or `use_host`, not both.")
        # The start-up flags describe another model, so only the rest of them apply.
        rest = {k: v for k, v in setup.options.items() if k not in declared(ModelOptions)}
        options = dict(with_runners(rest | {"use": named}, setup.options["config"], None))
    if given.use_host or options["runner"] is None:
        for name in ("substrate", "table_name", "input_price", "output_price"):
            options.pop(name, None)
        options["runner"] = Host("model", sampler, setup.host_max_tokens, setup.system)
    if options["judge"] is None and (sampler.offered or not _can_do_without_a_judge(given)):
        options["judge"] = Host("judge", sampler, setup.host_max_tokens, None)
    return options


def _can_do_without_a_judge(given: Measure) -> bool:
    """Drift uses a judge if there is one, so a client without Sampling must not seem to be one."""
    if not isinstance(given, Benchmark):
        return False
    return "aa" not in (parse_dimensions(dict(given)["probes"]) or DEFAULT_DIMENSIONS)
