"""Each tool, as a call of the workflow behind the command of the same name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from gitbench.api.benchmark import benchmark_view
from gitbench.api.compare import comparison_result, comparison_view
from gitbench.api.log import log
from gitbench.api.register import registration_view
from gitbench.api.results import BenchmarkResult, RegisterResult, as_json
from gitbench.api.show import show
from gitbench.api.status import status
from gitbench.api.verify import verify
from gitbench.errors import UsageError
from gitbench.format.model import Model
from gitbench.importers.probe_file import probe_files
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import locate, to_record
from gitbench.mcp import arguments
from gitbench.persona.load import CONSTITUTIONS, PERSONA_FILE, PersonaSource
from gitbench.persona.tur import wake
from gitbench.providers.runner import Runner

Json = dict[str, Any]
Workflow = Callable[[Runner, dict[str, Any]], Json]
"""Given the model and the run's options."""


@dataclass(frozen=True)
class Setup:
    """What the person who started the server chose. No tool argument can add to it."""

    root: Path
    runner: Runner | None
    options: dict[str, Any]
    """The library's keywords for a run, the judge among them."""
    system: str | None
    host_max_tokens: int
    persona: PersonaSource | None
    persona_probes: Path | None
    remote_ledger: str | None


def read(setup: Setup, given: Model) -> Json:
    """The tools that call no model."""
    match given:
        case arguments.Log():
            views = log(given.skip + given.max_count, repo=setup.root)
            return {"records": [view.brief() for view in views[given.skip :]]}
        case arguments.Show():
            shown = show(given.ref, repo=setup.root).whole()
            return shown | {k: shown[k][given.skip :] for k in ("results", "flips") if k in shown}
        case arguments.Verify():
            source = setup.remote_ledger if given.remote else setup.root
            if source is None:
                raise UsageError("To verify another ledger, start the server with --remote-ledger.")
            return verify(source, **given.model_dump(exclude={"remote"})).as_json()
    return as_json(status(repo=setup.root, key=setup.options["key"]))


def workflow(setup: Setup, given: arguments.Measure) -> Workflow:
    """The measurement that a tool call asks for. It may be run again to continue it."""
    if isinstance(given, arguments.Register):
        return partial(_register, setup, given, _probes_inside(setup, given.probes))
    if isinstance(given, arguments.Benchmark):
        return partial(_benchmark, setup, given, *_persona(setup, given.persona))
    assert isinstance(given, arguments.Compare)
    persona, probes = None, None
    if given.persona is not None or _is_about_own_persona(setup, given.against):
        persona, probes = _persona(setup, given.persona)
    probes = probes if given.probes is None else _probes_inside(setup, given.probes)
    return partial(_compare, setup, given, persona, probes)


def _register(
    setup: Setup, given: arguments.Register, probes: Path, runner: Runner, options: Json
) -> Json:
    own = given.model_dump(exclude={"use_host", "label", "probes", "sealed"})
    merged = cast(Any, own | options)
    view = registration_view(probes, given.label, runner, setup.root, given.sealed, merged)
    return as_json(view.result(RegisterResult))


def _benchmark(
    setup: Setup,
    given: arguments.Benchmark,
    persona: PersonaSource,
    probes: Path | None,
    runner: Runner,
    options: Json,
) -> Json:
    own = given.model_dump(exclude={"use_host", "persona"}) | {"persona_probes": probes}
    view = benchmark_view(persona, runner, setup.root, cast(Any, own | options))
    return as_json(view.result(BenchmarkResult))


def _compare(
    setup: Setup,
    given: arguments.Compare,
    persona: PersonaSource | None,
    probes: Path | None,
    runner: Runner,
    options: Json,
) -> Json:
    merged = cast(Any, {"substrate": given.substrate} | options)
    view = comparison_view(given.against, runner, probes, persona, setup.root, merged)
    return as_json(comparison_result(view))


def _persona(setup: Setup, named: str | None) -> tuple[PersonaSource, Path | None]:
    """A persona, and its probes if they are not in its folder."""
    if named is not None:
        for part in (PERSONA_FILE, *CONSTITUTIONS):
            _inside(setup, Path(named, part))
        _probes_inside(setup, Path(named, "probes"))
        return PersonaSource(_inside(setup, named)), None
    persona = setup.persona
    if persona is None:
        raise UsageError("Give `persona`, a folder in the repository.")
    if isinstance(persona.wake_cmd, str):  # Once a tool call, however many rounds that takes.
        persona = persona._replace(wake_cmd=cache(partial(wake, persona.wake_cmd)))
    return persona, setup.persona_probes


def _is_about_own_persona(setup: Setup, against: str) -> bool:
    if setup.persona is None:
        return False
    ledger = Ledger.open(setup.root)
    record = ledger.whole(ledger.resolve_baseline(against)).record
    own = to_record(ledger, locate(ledger, setup.persona.folder or "."))
    return record.kind == "benchmark" and record.persona_path == own


def _inside(setup: Setup, path: str | Path) -> Path:
    if not str(path).isprintable() or not (setup.root / path).resolve().is_relative_to(setup.root):
        raise UsageError(
            f"{str(path)!r} is outside the repository. A tool's paths are read from the top of "
            "the repository and stay inside it; anything else is a start-up flag of the server."
        )
    return setup.root / path


def _probes_inside(setup: Setup, path: str | Path) -> Path:
    found = _inside(setup, path)
    for file in probe_files(found) if found.exists() else ():
        _inside(setup, file)
    return found
