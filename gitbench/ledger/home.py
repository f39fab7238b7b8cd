"""The user's gitbench folder: the generated key, and the ledgers seen before."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def home() -> Path:
    chosen = os.environ.get("GITBENCH_HOME")
    return Path(chosen or platformdirs.user_config_dir("gitbench", appauthor=False))


@contextmanager
def staged(target: Path, data: bytes) -> Iterator[Path]:
    """A private, durable copy of `data` beside `target`, to be moved or linked into place."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=target.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
