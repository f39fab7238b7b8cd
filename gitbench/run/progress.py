"""Telling the user how far a run is."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from gitbench.notes import Notify
from gitbench.run.setup import Setup

T = TypeVar("T")

_SLOW_SECONDS = 15


def with_progress(finished: Iterable[T], total: int, setup: Setup, notify: Notify) -> Iterator[T]:
    progress = setup.options.get("progress")
    suggest_jobs = setup.jobs(setup.model) == 1 and setup.options.get("jobs") is None
    started = time.monotonic()
    if progress:
        progress(0, total)
    for done, item in enumerate(finished, 1):
        if progress:
            progress(done, total)
        spent = time.monotonic() - started
        if suggest_jobs and spent > 2 and spent / done * total > _SLOW_SECONDS and done < total:
            notify("One probe at a time is slow. If the model can take more, try --jobs 8.")
            suggest_jobs = False
        yield item
