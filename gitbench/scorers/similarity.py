"""The `similarity` scorer."""

import math
from collections.abc import Sequence
from typing import Literal

from gitbench.errors import CallError, UsageError
from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.format.scoring import Text
from gitbench.scorers.base import Helpers, Scorer
from gitbench.scorers.protocols import Embedder
from gitbench.scorers.scores import mark
from gitbench.scorers.terminal_output import visible


class Similarity(Scorer):
    """Cosine similarity to `reference`, or to the system prompt where there is none."""

    version = 2
    needs = "embedder"
    pass_fail = False

    type: Literal["similarity"]
    reference: Text | None = None

    def missing_helper(self, probe: Probe, helpers: Helpers) -> str | None:
        if not (self.reference or probe.system or helpers.system):
            return "needs a scoring.reference, or a system prompt"
        return None

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        return self.grade_all([reply], probe, helpers)

    def grade_all(self, replies: Sequence[Reply], probe: Probe, helpers: Helpers) -> Score:
        reference = self.reference or probe.system or helpers.system
        if helpers.embedder is None:
            raise UsageError("A similarity probe needs an embedder. Pass one from load_embedder().")
        if not reference:
            raise UsageError("A similarity probe needs scoring.reference or a system prompt.")
        return closeness(helpers.embedder, reference, [visible(reply.text) for reply in replies])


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
