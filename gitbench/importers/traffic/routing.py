"""Whether `probes import` reads a file as traffic, or as questions with answers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.traffic import ImportedTraffic, import_traffic, is_traffic
from gitbench.importers.traffic.capture_file import is_capture
from gitbench.importers.traffic.chat_log import read_chat_log

_OWN = ("scorer", "sample", "seed", "group")
_OF_AN_ANSWER_KEY = {"answer", "prompt", "template", "tolerance", "sheet"}


def import_if_traffic(path: Path, options: Mapping[str, Any]) -> ImportedTraffic | None:
    """None for questions with answers. `options` are all of the command's, given or not."""
    given = {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != ()
    }
    if not (path.is_file() and _is_meant_as_traffic(path, given)):
        return None
    # What cannot be replayed is always skipped.
    if given.keys() - {*_OWN, "skip_faulty"}:
        raise UsageError(
            f"{path} is read as traffic, which has no columns to choose. "
            "Give only --scorer preference, --sample, --seed or --group-column."
        )
    return import_traffic(path, **{name: given.get(name) for name in _OWN})


def _is_meant_as_traffic(path: Path, given: Mapping[str, Any]) -> bool:
    if is_capture(path) or "sample" in given or "seed" in given:
        return True
    if given.get("scorer") == "preference":
        return read_chat_log(path) is not None
    return "scorer" not in given and _OF_AN_ANSWER_KEY.isdisjoint(given) and is_traffic(path)
