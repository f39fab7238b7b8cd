"""An application's traffic, as probes and as recorded replies. It is a capture or a chat log."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gitbench import jsonio, limits
from gitbench.errors import ProbeError, UsageError
from gitbench.files import StrPath
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import Reply
from gitbench.importers.logs.fields import utc
from gitbench.importers.probe_file import collect
from gitbench.importers.traffic import notes
from gitbench.importers.traffic.capture_file import is_capture, read_capture
from gitbench.importers.traffic.chat_log import ends_in_answers, logged_exchanges, read_chat_log
from gitbench.importers.traffic.conversations import digest
from gitbench.importers.traffic.exchange import Exchange
from gitbench.importers.traffic.probes import probe_fields
from gitbench.importers.traffic.turns import Tally, Turn, distinct_turns
from gitbench.scorers import scoring_problems
from gitbench.text import count, listed


@dataclass(frozen=True)
class ImportedTraffic:
    probes: ProbeSet
    notes: list[str]


@dataclass(frozen=True)
class RecordedTraffic:
    replies: dict[str, Reply]
    """The first to each input, by its probe's id. A sample has only some of them."""
    differing: set[str]
    """The ids that got another reply too."""
    models: list[str]
    """All that the file names."""
    date: str | None
    """Of the earliest call."""


def is_traffic(path: StrPath) -> bool:
    """Whether the file is a capture, or a log of conversations with no answer key."""
    if not os.path.isfile(path):
        return False
    if is_capture(Path(path)):
        return True
    table = read_chat_log(Path(path))
    return table is not None and not ends_in_answers(table)


def recorded_traffic(path: StrPath, model: str | None = None) -> RecordedTraffic:
    """What the file's calls were answered, or only its calls to `model`."""
    models, dates, tally = set[str](), set[str](), Tally()

    def chosen() -> Iterator[Exchange]:
        for exchange in _reader(Path(path))():
            models.add(exchange.model)
            if model in (None, exchange.model):
                dates.add(utc(exchange.time) or "")
                yield exchange

    replies = {turn.id: turn.reply for turn in distinct_turns(chosen(), tally)}
    date = min(dates - {""}, default=None)
    return RecordedTraffic(replies, tally.differing, sorted(models - {""}), date)


def import_traffic(
    path: StrPath,
    *,
    scorer: str | None = None,
    sample: int | None = None,
    seed: int | None = None,
    group: str | None = None,
) -> ImportedTraffic:
    """A private probe for each turn of the assistant, in all conversations or `sample` of them."""
    if scorer not in (None, "preference"):
        raise UsageError("Traffic has no answer key. Give --scorer preference, or leave it out.")
    if sample is not None and sample < 1:
        raise UsageError(f"--sample is {sample}. Give a number of conversations, 1 or more.")
    if seed is not None and sample is None:
        raise UsageError("--seed chooses a sample. Give --sample too, or leave it out.")
    exchanges, tally = _reader(Path(path), group), Tally()
    turns = distinct_turns(exchanges(), tally)
    lines = []
    if sample is not None:
        groups = {turn.group for turn in distinct_turns(exchanges(), Tally())}
        chosen = set(sorted(groups, key=lambda name: digest(seed or 0, name))[:sample])
        turns = (turn for turn in turns if turn.group in chosen)
        lines.append(f"Sampled {len(chosen):,} of {count(len(groups), 'conversation')}.")
    probes = _probes(turns, scorer, path, tally)
    scorers = Counter(probe.scoring.type for probe in probes)
    lines.append(
        f"Traffic: {count(len(probes), 'turn')} of the assistant in "
        f"{count(len({probe.group for probe in probes}), 'conversation')}, scored by "
        f"{listed([f'{name} ({n:,})' for name, n in scorers.items()])}. The probes are private."
    )
    return ImportedTraffic(probes, lines + notes.about_traffic(tally))


def _reader(path: Path, group: str | None = None) -> Callable[[], Iterator[Exchange]]:
    if is_capture(path):
        if group:
            raise UsageError("A capture's calls have no columns. Leave --group-column out.")
        return lambda: read_capture(path)
    table = read_chat_log(path)
    if table is None:
        raise UsageError(
            f"{path} is neither a file of `gitbench capture` nor a log of conversations in "
            "OpenAI's `messages` shape. Leave out --sample, --seed and --scorer preference."
        )
    if group and not any(group in row.cells for row in table.rows):
        raise UsageError(f"{path}: no conversation has the key {group!r}. Check --group-column.")
    return lambda: logged_exchanges(table, group)


def _probes(turns: Iterator[Turn], scorer: str | None, path: StrPath, tally: Tally) -> ProbeSet:
    """Those that `probes check` accepts. The others are added to the tally."""
    sound: list[Probe] = []
    size = 0
    for turn in turns:
        line = jsonio.dumps(probe_fields(turn, scorer))
        size += len(line)
        if size > limits.SET_BYTES or len(sound) == limits.SET_PROBES:
            raise UsageError(f"{path} gives more probes than a set can hold. Give --sample N.")
        try:
            alone = collect([(turn.place, line)], turn.place)
        except ProbeError:
            tally.skipped["the turn is too large or deeply nested for a probe"].append(turn.place)
            continue
        if scoring_problems(alone):
            tally.skipped["a tool call does not fit the tool's parameters"].append(turn.place)
        else:
            sound.append(alone[0])
    if not sound:
        lines = [f"{path}: no turn can be replayed. Capture calls that hold only text and tools."]
        raise UsageError("\n".join(lines + notes.about_skipped(tally)))
    return ProbeSet(sound)
