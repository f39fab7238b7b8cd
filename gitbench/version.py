"""The versions of this release, and of the ledger format that it writes."""

from typing import Final

__version__ = "0.2.0"

FORMAT: Final = 2
"""Every later release opens every earlier format."""
