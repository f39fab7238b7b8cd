"""Replies to scores. Each scorer is a function of its inputs; a judge or embedder is handed in."""

from gitbench.scorers.base import Helpers
from gitbench.scorers.grading import score, score_replies
from gitbench.scorers.metadata import metadata_notes
from gitbench.scorers.problems import check_helpers, echo_passes, scoring_problems
from gitbench.scorers.protocols import Embedder, Judge
from gitbench.scorers.registry import SCORERS, parse_scoring, scorer_class, versions
from gitbench.scorers.terminal_output import visible

__all__ = [
    "SCORERS",
    "Embedder",
    "Helpers",
    "Judge",
    "check_helpers",
    "echo_passes",
    "metadata_notes",
    "parse_scoring",
    "score",
    "score_replies",
    "scorer_class",
    "scoring_problems",
    "versions",
    "visible",
]
