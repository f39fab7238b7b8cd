"""What a run asks and scores with, checked as far as that is possible without a model."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gitbench import scorers
from gitbench.errors import ProbeError, UsageError
from gitbench.format.measurements import UNNAMED
from gitbench.format.probe import ProbeSet
from gitbench.format.run_info import Prices, RunnerInfo
from gitbench.format.user_values import checked_name, from_user
from gitbench.options import RunOptions
from gitbench.providers.runner import Runner, as_runner
from gitbench.providers.secrets import publishable
from gitbench.run.functions import bind_functions
from gitbench.run.masking import RunSecrets
from gitbench.run.recordings.recording import NoModel, Recording
from gitbench.text import one_line


@dataclass(frozen=True)
class Setup:
    probes: ProbeSet
    options: RunOptions
    model: Runner
    model_info: RunnerInfo
    substrate: str
    prices: Prices | None
    constitution: str | None
    """A persona's, which is then the system prompt."""
    judge: Runner | None
    judge_info: RunnerInfo | None
    embedder: scorers.Embedder | None
    functions: Mapping[str, Callable[..., Any]]
    function_hashes: dict[str, str]
    recording: Recording | None = None
    """Replies that are not to be asked for."""

    @property
    def asks(self) -> bool:
        """Whether there is a model to ask."""
        return not isinstance(self.model, NoModel)

    @property
    def system(self) -> str | None:
        return self.constitution or self.model.system

    @property
    def embedder_name(self) -> str | None:
        return self.embedder.name if self.embedder else None

    @cached_property
    def secrets(self) -> RunSecrets:
        runners = filter(None, (self.model, self.judge))
        return RunSecrets([s for runner in runners for s in runner.known_secrets()], self.probes)

    def jobs(self, runner: Runner) -> int:
        given = self.options.get("jobs")
        return runner.default_jobs if given is None else given

    def helpers(self, judge: scorers.Judge | None) -> scorers.Helpers:
        return scorers.Helpers(judge, self.embedder, self.functions, self.system)


def substrate_name(given: str) -> str:
    """As a record may hold it: people name a model by the path of its file."""
    return publishable(checked_name("substrate", given))[:200]


def check_setup(
    probes: ProbeSet,
    options: RunOptions,
    constitution: str | None = None,
    *,
    recording: Recording | None = None,
) -> Setup:
    """`options` holds the model as `runner`, and any judge as `judge`."""
    runner = options["runner"]
    model = NoModel(recording) if recording and runner is None else as_runner(runner)
    model_info = model.describe()
    if constitution and model.system:
        raise UsageError("The constitution is the system prompt here. Leave out --system.")
    if problems := scorers.scoring_problems(probes):
        raise ProbeError(problems)
    if not model.takes_tools and (offering := next((p for p in probes if p.tools), None)):
        raise UsageError(
            f"Probe {offering.id!r} offers tools, which this runner cannot pass on. Use --url, "
            "--cmd with --cmd-json, or a Python function that takes `messages` and `tools`."
        )

    needs = {rule.needs for probe in probes for rule in probe.scoring.rules()}
    judge = None
    if "judge" in needs and options.get("judge") is not None:
        judge = as_runner(options["judge"])
    functions, hashes = bind_functions(probes, options.get("scorers") or {})
    any_judge = judge.run if judge else None
    system = constitution or model.system
    to_score = probes
    if recording and recording.origin.kind == "log":
        to_score = ProbeSet(probe for probe in probes if probe.scoring.needs != "log")
    scorers.check_helpers(to_score, scorers.Helpers(any_judge, None, functions, system))
    name = options.get("substrate") or options.get("table_name")
    return Setup(
        probes=probes,
        options=options,
        model=model,
        model_info=model_info,
        substrate=substrate_name(name or one_line(model_info.name) or UNNAMED),
        prices=_prices(options),
        constitution=constitution,
        judge=judge,
        judge_info=judge.describe_exactly(probes.digest) if judge else None,
        embedder=_load_embedder(options) if "embedder" in needs else None,
        functions=functions,
        function_hashes=hashes,
        recording=recording,
    )


def _prices(options: RunOptions) -> Prices | None:
    prices = {"input": options.get("input_price"), "output": options.get("output_price")}
    if all(price is None for price in prices.values()):
        return None
    if None in prices.values():
        raise UsageError("Give both --input-price and --output-price, or neither.")
    return from_user(Prices, **prices)


def _load_embedder(options: RunOptions) -> scorers.Embedder:
    from gitbench.scorers.embedding import load_embedder

    folder = options.get("embedding_model")
    return load_embedder(os.fspath(folder) if folder else None)
