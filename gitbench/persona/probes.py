"""A persona's probes: which fit a dimension, and the set that a run asks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gitbench import jsonio
from gitbench.errors import ProbeError, UsageError
from gitbench.format.figures import DIMENSION_NAMES, Dimension
from gitbench.format.probe import Probe, ProbeSet
from gitbench.importers.probe_file import ProbeSource, load_probes
from gitbench.persona.drift import drift_probe

PERSONA_FILE = "persona.yaml"
"""A folder that has it is a persona's, and keeps its probes in `probes/`."""

Dimensions = str | Sequence[str] | None
DEFAULT_DIMENSIONS: list[Dimension] = ["aa", "dmr"]
"""Drift needs an extra, so it runs only when it is asked for."""


def parse_dimensions(given: Dimensions) -> list[Dimension] | None:
    words = (given if isinstance(given, str) else ",".join(given or ())).replace(",", " ")
    names = set(words.lower().split())
    if unknown := names - {"all", *DIMENSION_NAMES}:
        raise UsageError(
            f"Here --probes names dimensions (aa, dr, dmr or all), and {unknown.pop()!r} is none. "
            "For a path, use --persona-probes."
        )
    return [name for name in DIMENSION_NAMES if names & {name, "all"}] or None


def choose_probes(
    folder: Path,
    source: ProbeSource | None,
    dimensions: Sequence[Dimension],
    *,
    strict: bool,
    format: int,
) -> list[Probe]:
    """Those of these dimensions, from `source` or else `folder`. With `strict`, each has some."""
    if source is None and not folder.exists() and list(dimensions) != ["dr"]:
        raise UsageError(
            f"{folder} does not exist. Add it, or name the probes: --persona-probes for "
            "benchmark, --probes for compare."
        )
    own = ProbeSet([])
    if source or folder.exists():
        own = load_probes(source or folder, format=format)
    if problems := dimension_problems(own):
        raise ProbeError(problems)
    chosen = [probe for probe in own if probe.dimension in dimensions]
    if "dr" in dimensions and not any(probe.dimension == "dr" for probe in chosen):
        chosen.append(drift_probe())
    missing = [name for name in dimensions if not any(p.dimension == name for p in chosen)]
    if not chosen or (strict and missing):
        raise UsageError(
            f'No probe has "dimension": "{missing[0]}". Add some, or choose with --probes.'
        )
    return chosen


def digests_by_dimension(probes: ProbeSet) -> set[str]:
    """One for each, since a run may leave a dimension out."""
    parts = ([probe for probe in probes if probe.dimension == name] for name in DIMENSION_NAMES)
    return {ProbeSet(part).digest for part in parts if part}


def with_persona_check(probe: Probe, name: str) -> Probe | dict[str, Any]:
    """A drift probe, with a judge to ask whether each reply disowns the persona of this name."""
    if probe.dimension != "dr":
        return probe
    fields: dict[str, Any] = jsonio.loads(probe.canonical())
    return fields | {"scoring": {"persona": name} | fields["scoring"]}


def dimension_problems(probes: ProbeSet) -> list[str]:
    """One line for each probe that no dimension can use."""
    places = probes.places
    return [
        f"{places[probe.id] + ': ' if places else ''}probe {probe.id!r}: {fault}"
        for probe in probes
        if (fault := _misfit(probe))
    ]


def _misfit(probe: Probe) -> str | None:
    if probe.dimension not in list(DIMENSION_NAMES):
        return 'dimension: must be "aa", "dr" or "dmr".'
    if probe.dimension == "dr":
        return None if probe.scoring.type == "similarity" else "scoring.type: dr needs similarity."
    return None if probe.scoring.pass_fail else "scoring.type: aa and dmr need a pass/fail scorer."
