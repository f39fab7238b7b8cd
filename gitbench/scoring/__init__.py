"""Replies to scores. Each scorer is a function of its inputs; a judge or embedder is handed in."""

from gitbench.scoring.checks import echo_passes, scoring_problems
from gitbench.scoring.dispatch import score, score_replies
from gitbench.scoring.protocols import Embedder, Judge
from gitbench.scoring.screen import visible

__all__ = [
    "Embedder",
    "Judge",
    "echo_passes",
    "score",
    "score_replies",
    "scoring_problems",
    "visible",
]
