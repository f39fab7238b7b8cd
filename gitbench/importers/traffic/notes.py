"""What an import of traffic tells the user."""

import shlex
from collections import Counter
from typing import Any

from gitbench import jsonio
from gitbench.format.run_info import CAP_NAMES
from gitbench.importers.traffic.turns import Tally
from gitbench.text import count, listed, one_line

_FLAGS = {"api": "--api", "temperature": "--temperature", "top_p": "--top-p", "seed": "--seed"}
_SHOWN = 5


def about_skipped(tally: Tally) -> list[str]:
    lines = []
    for reason, places in sorted(tally.skipped.items(), key=lambda item: -len(item[1])):
        more = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
        lines.append(
            f"Left out {count(len(places), 'turn')}: {one_line(reason)} ({places[0]}{more})"
        )
    return lines


def about_traffic(tally: Tally) -> list[str]:
    lines = about_skipped(tally)
    if tally.repeats:
        lines.append(f"Dropped: {count(tally.repeats, 'turn')} with the input of an earlier one")
    if tally.differing:
        inputs = count(len(tally.differing), "input")
        lines.append(f"Replies differ for {inputs}. The first that can be replayed is kept.")
    if tally.unused:
        lines.append(f"Fields that are not replayed: {listed(sorted(tally.unused))}")
    if len(tally.models) > 1:
        models = _by_count(tally.models)
        lines.append(f"Warning: several models gave these replies: {models}. Import each alone.")
    elif model := next(iter(tally.models), ""):
        lines.append(f"Model: {one_line(model)}")
    options = Counter[str]()
    for settings, turns in tally.settings.items():
        options[_as_options(jsonio.loads(settings))] += turns
    if len(options) > 1:
        lines.append(
            "Warning: the calls had different settings, and a run asks every probe with the same: "
            f"{_by_count(options)}. Import each kind of call alone."
        )
    elif only := next(iter(options), ""):
        lines.append(f"To ask as the application did, give register: {one_line(only, 2000)}")
    return lines


def _by_count(names: Counter[str]) -> str:
    shown = [f"{n:,} with {one_line(name) or 'none'}" for name, n in names.most_common(_SHOWN)]
    if len(names) > _SHOWN:
        shown.append(f"and {len(names) - _SHOWN:,} more")
    return "; ".join(shown)


def _as_options(settings: dict[str, Any]) -> str:
    words = []
    for name, value in settings.items():
        if (name, value) in (("api", "chat"), ("tool_choice", "auto")):
            continue
        flag = "--max-tokens" if name in CAP_NAMES else _FLAGS.get(name)
        text = value if isinstance(value, str) else jsonio.dumps(value)
        words += [flag, text] if flag else ["--param", f"{name}={text}"]
    return shlex.join(words)
