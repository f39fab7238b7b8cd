"""The model that a server says it used, which must stay the same through a run."""

import threading
from collections import Counter
from collections.abc import Iterable

from gitbench.errors import UsageError
from gitbench.format.measurements import Measured
from gitbench.format.reply import Reply
from gitbench.providers.secrets import publishable
from gitbench.run.journal import Journal
from gitbench.text import listed, one_line

MOST_NAMES = 100


class OneModel:
    """Refuses a reply from another model than the one that gave the rest, unless `mixed`."""

    def __init__(self, journal: Journal, *, mixed: bool) -> None:
        self._journal, self._mixed = journal, mixed
        self._lock = threading.Lock()

    def check(self, role: str, reply: Reply) -> None:
        if not reply.served_model:
            return
        with self._lock:
            if self._journal.facts.get(f"served {role}") is None:
                self._journal.note(f"served {role}", reply.served_model)
        first = self._journal.facts[f"served {role}"]
        if reply.served_model.casefold() != first.casefold() and not self._mixed:
            raise UsageError(
                f"The served {role} changed from {one_line(first)} to "
                f"{one_line(reply.served_model)}, and one run never blends two unasked. Serve the "
                "first again and use --resume, or start afresh without it. If a router is meant "
                "to mix them, add --allow-mixed-models."
            )


def check_served_before(reply: Reply, earlier: Measured) -> None:
    """Refuse a reply that is to join this record's, from a model that gave none of those."""
    names = list(earlier.served_models) or list(filter(None, [earlier.served_model]))
    served = publishable(reply.served_model or "")
    if names and served and served.casefold() not in map(str.casefold, names):
        raise UsageError(
            f"The kept replies were served by {listed(names, 3)}, but this is {one_line(served)}. "
            "One baseline never blends two. Serve the first again, or register without --from."
        )


def served_counts(replies: Iterable[Reply]) -> dict[str, int]:
    """How many replies came under each name, most first, as a record may hold them."""
    names = Counter(reply.served_model for reply in replies if reply.served_model)
    counts: Counter[str] = Counter()
    for place, (name, n) in enumerate(names.most_common()):
        counts[publishable(name) if place < MOST_NAMES else "(others)"] += n
    return dict(counts)
