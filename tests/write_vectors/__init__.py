"""Writes the ledgers in `vectors/`. Its README says when to run each module."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support import ROOT, leave_user_config

VECTORS = ROOT / "tests" / "vectors"


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder to work in. The user's name and keys stay out of what is written."""
    with tempfile.TemporaryDirectory() as folder:
        leave_user_config(Path(folder), os.environ.__setitem__, os.environ.pop)
        yield Path(folder)
