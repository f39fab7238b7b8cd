"""Hoeffding's bound on a mean difference. It is exact where a few probes all fall."""

import math
from collections import Counter
from collections.abc import Sequence

from gitbench.verdict.pairs import Pair
from gitbench.verdict.roots import solve


def highest_mean(pairs: Sequence[Pair], alpha: float) -> float:
    """The high end of a two-sided interval. Each group counts as if it were the largest."""
    independent = len(pairs) / max(Counter([pair.group for pair in pairs]).values())
    seen = (1 + math.fsum([pair.best for pair in pairs]) / len(pairs)) / 2
    if seen > 1 - 1e-9:  # No room is left for a root.
        return 1.0
    needed = math.log(2 / alpha) / independent

    def excess(true: float) -> float:
        """The Kullback-Leibler distance between two coins, less what rules `true` out."""
        heads = seen * math.log(seen / true) if seen > 0 else 0.0
        return heads + (1 - seen) * math.log((1 - seen) / (1 - true)) - needed

    return 2 * solve(excess, seen, 1, (seen + 1) / 2) - 1
