"""The `similarity` scorer."""

import math
from collections.abc import Sequence

from gitbench.errors import CallError
from gitbench.format.results import Score
from gitbench.scorers.protocols import Embedder
from gitbench.scorers.scores import mark


def closeness(embedder: Embedder, reference: str, replies: Sequence[str]) -> Score:
    """1 minus the mean cosine distance of the visible replies from `reference`, within 0 to 1."""
    target = embedder.embed(reference)
    cosines = [_cosine(target, embedder.embed(seen)) if seen else 0.0 for seen in replies]
    mean = math.fsum(cosines) / len(cosines)
    if not math.isfinite(mean):
        raise CallError("the embedding model gave a vector that is not finite")
    listed = ", ".join(f"{cosine:.3f}" for cosine in cosines)
    return mark(min(max(mean, 0), 1), None, f"cosine similarity {listed}")


def _cosine(left: Sequence[float], right: Sequence[float]) -> float:
    lengths = math.hypot(*left) * math.hypot(*right)
    return math.fsum(a * b for a, b in zip(left, right, strict=True)) / lengths if lengths else 0.0
