"""Recorded replies and their origin, in words."""

from gitbench.format.origin import Origin
from gitbench.format.summary import SHORT
from gitbench.text import count

_FILES = {"outputs": "a file of outputs", "traffic": "captured traffic"}


def origin_words(origin: Origin, record_name: str | None = None) -> str:
    """To follow the word `from`."""
    places = []
    if origin.record:
        places.append(f"record {record_name or origin.record[:SHORT]}")
    if origin.sha256:
        dated = f"dated {origin.date}" if origin.date else "undated"
        file = _FILES.get(origin.kind, f"a log of {origin.tool}")
        edited = f", {count(origin.edited, 'score')} edited after the run" if origin.edited else ""
        places.append(f"{file} (sha256 {origin.sha256[:SHORT]}, {dated}{edited})")
    return ", and first from ".join(places)


def recorded_words(origin: Origin, record_name: str | None = None) -> str:
    return f"{count(origin.replies, 'reply', 'replies')} from {origin_words(origin, record_name)}"


def trust_words(tool: str, metric: str) -> str:
    name, _, scale = metric.rpartition("=")
    worst, _, best = scale.partition("..")
    return f"{tool}'s own {name}, from {worst} (worst) to {best} (best): taken on trust"


def sameness(before: Origin | None, after: Origin) -> str | None:
    """Whether a recording may have been compared with itself, in a few words."""
    same = after.same_as(before)
    return f"the same {same} on both sides" if same else None


def sameness_warning(before: Origin | None, after: Origin) -> list[str]:
    same = sameness(before, after)
    if same is None:
        return []
    return [
        f"This has {same}. Check that they are two runs: one compared with itself shows nothing."
    ]


def timing_warning(origin: Origin, registered_at: str | None) -> list[str]:
    if origin.predates(registered_at):
        return [
            f"Its log is dated before the registration ({origin.date}, and {registered_at}), so "
            "the rule may have been chosen with the result in view."
        ]
    if origin.date is None:
        return ["Its replies are undated, so they may be older than the rule that judges them."]
    return []


def origin_marks(
    origin: Origin | None, before: Origin | None, registered_at: str | None, kept_from: str | None
) -> list[str]:
    """The same facts, short enough for a list. `before` and its time belong to a comparison."""
    marks = []
    if before:
        marks.append(f"baseline recorded: {origin_words(before)}")
    if origin:
        marks.append(f"recorded: {origin_words(origin, kept_from)}")
        if origin.predates(registered_at):
            marks.append("log dated before its registration")
        if same := sameness(before, origin):
            marks.append(same)
    return marks
