"""Replies to scores. Each scorer is a function of its inputs; a judge or embedder is handed in."""

from gitbench.scorers.problems import echo_passes, scoring_problems
from gitbench.scorers.protocols import Embedder, Judge
from gitbench.scorers.registry import score, score_replies
from gitbench.scorers.terminal_output import visible

__all__ = [
    "Embedder",
    "Judge",
    "echo_passes",
    "score",
    "score_replies",
    "scoring_problems",
    "visible",
]
