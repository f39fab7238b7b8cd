"""The Manifestation Fidelity Score: a weighted mean of a persona's dimensions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from gitbench.errors import UsageError
from gitbench.format.figures import Dimension, Fidelity
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.verdict.scores import mean_of, scores_of

DEFAULT_WEIGHTS: Mapping[Dimension, float] = MappingProxyType({"aa": 0.40, "dr": 0.35, "dmr": 0.25})


def normalise_weights(
    weights: Mapping[Dimension, float], dimensions: Iterable[object]
) -> dict[Dimension, float]:
    """The weights of these dimensions, scaled to sum to 1. One not given has its default."""
    wanted = list(dimensions)
    kept = {name: weights.get(name, w) for name, w in DEFAULT_WEIGHTS.items() if name in wanted}
    if not kept:
        raise UsageError('No probe has a dimension. Give each one "aa", "dr" or "dmr".')
    for name, weight in kept.items():
        if not 0 <= weight < 1e300:
            raise UsageError(f"The weight of {name} is {weight}. Give a finite number, 0 or more.")
    total = math.fsum(kept.values())
    if not total:
        raise UsageError(f"Every dimension run has weight 0. Raise that of {' or '.join(kept)}.")
    return {name: weight / total for name, weight in kept.items()}


def fidelity(
    probes: ProbeSet, results: Sequence[Result], weights: Mapping[Dimension, float]
) -> Fidelity:
    """Each dimension's mean on the 0-1 scale, and their weighted mean if all were answered."""
    shares = normalise_weights(weights, (probe.dimension for probe in probes))
    run = scores_of(probes.by_id, results)
    scored = [(probe.dimension, unit) for probe, unit in zip(run.probes, run.units, strict=True)]
    means = {name: mean_of(unit for kind, unit in scored if kind == name) for name in shares}
    terms = [shares[name] * mean for name, mean in means.items() if mean is not None]
    return Fidelity(
        aa=means.get("aa"),
        dr=means.get("dr"),
        dmr=means.get("dmr"),
        mfs=min(math.fsum(terms), 1.0) if len(terms) == len(shares) else None,
        partial=len(shares) < len(DEFAULT_WEIGHTS),
        weights=shares,
        dr_judged="dr" in shares
        and all(probe.scoring.uses("judge") for probe in probes if probe.dimension == "dr"),
    )
