"""Each tool, as a call of the library function behind the command of the same name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from gitbench.api.benchmark import benchmark_view
from gitbench.api.compare import comparison_result, comparison_view
from gitbench.api.diff import diff
from gitbench.api.log import log
from gitbench.api.models import config_for, read_system, with_runners
from gitbench.api.predict import predict
from gitbench.api.public_json import public_json
from gitbench.api.register import registration_view
from gitbench.api.results import BenchmarkResult, RegisterResult, as_json
from gitbench.api.show import show
from gitbench.api.status import status
from gitbench.api.telemetry import telemetry
from gitbench.api.verify import verify
from gitbench.api.view import View
from gitbench.errors import UsageError
from gitbench.format.measurements import Benchmark
from gitbench.format.model import Model
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import locate, to_record
from gitbench.ledger.store import Store
from gitbench.mcp import arguments
from gitbench.mcp.paths import log_inside, persona_inside, probes_inside
from gitbench.options import (
    BenchmarkOptions,
    CompareOptions,
    DiffOptions,
    PredictOptions,
    RegisterOptions,
)
from gitbench.persona.load import PersonaSource
from gitbench.persona.tur import wake

Json = dict[str, Any]
Command = Callable[[Json], Json]
"""Given the run's options."""


@dataclass(frozen=True)
class Setup:
    """What the person who started the server chose. No tool argument can add to it."""

    root: Path
    options: dict[str, Any]
    """The library's keywords for a run, as the flags gave them."""
    runners: Mapping[str, Any]
    """The same, with the model and judge ready."""
    system: str | None
    host_max_tokens: int
    persona: PersonaSource | None
    persona_probes: Path | None
    remote_ledger: str | None
    show_sealed: bool = False

    @classmethod
    def of(cls, store: Store, options: Json, *rest: Any) -> "Setup":
        """`gitbench.toml` is read once, so that an agent cannot add a command by editing it."""
        options = options | {"config": config_for(store, options)}
        runners = with_runners(options, options["config"], None)
        return cls(store.root.resolve(), options, runners, read_system(options), *rest)


def _for_agent(setup: Setup, view: View, shown: Json) -> Json:
    """What an agent reads goes to its provider, and it may itself be the model under test."""
    return shown if setup.show_sealed else public_json(view, shown)


def read(setup: Setup, given: Model) -> Json:
    """The tools that call no model and sign nothing."""
    match given:
        case arguments.Log():
            views = log(given.skip + given.max_count, repo=setup.root)
            views = views if setup.show_sealed else [view.published() for view in views]
            return {"records": [view.brief() for view in views[given.skip :]]}
        case arguments.Show():
            view = show(given.ref, repo=setup.root)
            shown = _for_agent(setup, view, view.whole())
            return shown | {k: shown[k][given.skip :] for k in ("results", "flips") if k in shown}
        case arguments.Telemetry():
            persona = _persona(setup, given.persona)[0]
            shown = as_json(telemetry(persona, repo=setup.root, published=not setup.show_sealed))
            return shown | {"substrates": shown["substrates"][given.skip :]}
        case arguments.Diff():
            before = log_inside(setup.root, given.before)
            after = None if given.after is None else log_inside(setup.root, given.after)
            shown = as_json(diff(before, after, **given.keywords(DiffOptions)))
            return shown | {"flips": shown["flips"][given.skip :]}
        case arguments.Verify():
            source = setup.remote_ledger if given.remote else setup.root
            if source is None:
                raise UsageError("To verify another ledger, start the server with --remote-ledger.")
            return verify(source, **given.model_dump(exclude={"remote"})).as_json()
    return as_json(status(repo=setup.root, key=setup.options.get("key")))


def sign_prediction(setup: Setup, given: arguments.Predict) -> Json:
    persona, probes = _persona(setup, given.persona)
    key, options = setup.options.get("key"), given.keywords(PredictOptions)
    view = predict(persona, persona_probes=probes, repo=setup.root, key=key, **options)
    return view.brief() | {"commits": [view.commit], "notes": list(view.notes)}


def command(setup: Setup, given: arguments.Measure) -> Command:
    """The measurement that a tool call asks for. It may be run again to continue it."""
    if isinstance(given, arguments.Register):
        own = setup.options["config"].probes
        named = (
            own
            if given.probes is None and own
            else probes_inside(setup.root, given.probes or "probes")
        )
        return partial(_register, setup, given, named)
    if isinstance(given, arguments.Benchmark):
        return partial(_benchmark, setup, given, *_persona(setup, given.persona))
    assert isinstance(given, arguments.Compare)
    persona, probes = None, None
    if given.persona is not None or _is_about_own_persona(
        setup, given.against or setup.options["config"].against
    ):
        persona, probes = _persona(setup, given.persona)
    probes = probes if given.probes is None else probes_inside(setup.root, given.probes)
    return partial(_compare, setup, given, persona, probes)


def _register(setup: Setup, given: arguments.Register, probes: Path, options: Json) -> Json:
    options = options | given.keywords(RegisterOptions)
    view = registration_view(probes, given.label, setup.root, options)
    return _for_agent(setup, view, as_json(view.result(RegisterResult)))


def _benchmark(
    setup: Setup,
    given: arguments.Benchmark,
    persona: PersonaSource,
    probes: Path | None,
    options: Json,
) -> Json:
    options = options | given.keywords(BenchmarkOptions) | {"persona_probes": probes}
    view = benchmark_view(persona, setup.root, options)
    return _for_agent(setup, view, as_json(view.result(BenchmarkResult)))


def _compare(
    setup: Setup,
    given: arguments.Compare,
    persona: PersonaSource | None,
    probes: Path | None,
    options: Json,
) -> Json:
    options = options | given.keywords(CompareOptions)
    view = comparison_view(given.against, probes, persona, setup.root, options)
    return _for_agent(setup, view, as_json(comparison_result(view)))


def _persona(setup: Setup, named: str | None) -> tuple[PersonaSource, Path | None]:
    """A persona, and its probes if they are not in its folder."""
    if named is not None:
        return PersonaSource(persona_inside(setup.root, named)), None
    persona = setup.persona
    if persona is None:
        raise UsageError("Give `persona`, a folder in the repository.")
    if isinstance(persona.wake_cmd, str):  # Once a tool call, however many rounds that takes.
        persona = persona._replace(wake_cmd=cache(partial(wake, persona.wake_cmd)))
    return persona, setup.persona_probes


def _is_about_own_persona(setup: Setup, against: str | None) -> bool:
    if setup.persona is None or against is None:
        return False
    ledger = Ledger.open(setup.root)
    record = ledger.whole(ledger.resolve_baseline(against)).record
    own = to_record(ledger, locate(ledger.store, setup.persona.folder or "."))
    return isinstance(record, Benchmark) and record.persona_path == own
