"""The three version numbers."""

from typing import Final

__version__ = "0.1.0"

FORMAT: Final = 1
"""The layout of a ledger. Every later release opens every earlier format."""

RULES = 1
"""Scoring and analysis. Raise it whenever the same outputs could give another figure."""
