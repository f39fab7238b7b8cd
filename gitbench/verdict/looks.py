"""The order of a sequential run, and the alpha that its looks at the results may spend."""

import hashlib
from collections.abc import Iterable

from gitbench.format.figures import Plan


def ordered_ids(ids: Iterable[str], seed: str) -> list[str]:
    """In ascending order of the SHA-256 of `SEED:ID`. It is part of the format."""
    return sorted(ids, key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())


def early_share(plan: Plan, total: float, most: float = 0.9) -> float:
    """The share of alpha spent on stopping early, among `total` independent probes.

    A small set has few calls to save and needs its power at the end; a large one is the reverse.
    """
    return min(max(total / 1000, 0.3), most) if plan.sequential else 0.0
