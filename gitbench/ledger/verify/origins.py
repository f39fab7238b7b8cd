"""Which replies a registration keeps from an earlier record. Writers and verifiers both ask here.

The rule leaves no choice, so that nobody can keep the replies that suit them and ask for the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gitbench.format.evidence import Evidence
from gitbench.format.measurements import Measured, Registration
from gitbench.format.origin import Origin
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.format.settings import settings_of
from gitbench.ledger.contents import Reader
from gitbench.ledger.faults import Fault
from gitbench.ledger.index import Entry, Index

_REPLY = ("output", "tool_calls", "earlier", "truncated", "refused", "masked")


class Kept(NamedTuple):
    result: Result
    same_rule: bool
    """The probe that it answered was scored as the new one is."""


def kept_results(source: Evidence, probes: ProbeSet, repeats: int) -> dict[tuple[str, int], Kept]:
    """By id and repeat, every reply to the same input: the probe's own, or else the first."""
    replied = {(r.id, r.repeat): r for r in source.results if r.output is not None}
    by_input: dict[str, Probe] = {}
    for probe in source.probes:
        by_input.setdefault(probe.model_input(), probe)
    kept = {}
    for probe in probes:
        asked, twin = probe.model_input(), source.probes.by_id.get(probe.id)
        if twin is None or twin.model_input() != asked:
            twin = by_input.get(asked)
        if twin is None:
            continue
        same_rule = twin.scoring.model_dump() == probe.scoring.model_dump()
        for repeat in range(repeats):
            result = replied.get((twin.id, repeat))
            if result and (same_rule or not result.masked):  # A mask cannot be scored anew.
                kept[probe.id, repeat] = Kept(result, same_rule)
    return kept


def origin_in(commit: str, source: Measured) -> Origin:
    """Of replies kept from this record. Those that it had from a file still name the file."""
    if source.origin is None:
        return Origin(kind="run", record=commit)
    return source.origin.model_copy(update={"record": commit, "replies": 0, "identical": None})


def check_origin(
    record: Measured, results: Sequence[Result], before: Sequence[Result] | None = None
) -> None:
    """What follows from the record's own results, and its baseline's."""
    origin = record.origin
    if origin is None:
        if record.runner.kind == "recorded" or "logged" in record.scorers:
            raise Fault(6, "its replies are recorded, but it names no origin")
        return
    if origin != origin.counted(results, before):
        raise Fault(6, "its origin miscounts the recorded replies")
    if origin.record and not isinstance(record, Registration):
        raise Fault(6, "only a registration keeps another record's replies")


def _check_kept(record: Measured, stored: Evidence, source: Measured, theirs: Evidence) -> None:
    """`source` is the record that its origin names."""
    origin = record.origin
    assert origin and origin.record
    name = origin.record[:10]
    if origin != origin_in(origin.record, source).counted(stored.results):
        raise Fault(6, f"it misstates where the replies of {name} came from")
    if _model(record) != _model(source):
        raise Fault(6, f"it does not have the model and settings of {name}, whose replies it kept")
    kept = kept_results(theirs, stored.probes, record.plan.repeats)
    for result in stored.results:
        twin = kept.get((result.id, result.repeat))
        if result.recorded != (twin is not None):
            raise Fault(6, f"it must keep exactly the replies of {name} whose input is unchanged")
        if twin is None:
            continue
        if any(getattr(result, field) != getattr(twin.result, field) for field in _REPLY):
            raise Fault(6, f"the reply to {result.id} is not that of {name}")
        logged = stored.probes.by_id[result.id].scoring.uses("log")
        if logged and result.score != (twin.result.score if twin.same_rule else None):
            raise Fault(6, f"the score of {result.id} is not that of {name}")


def _model(record: Measured) -> object:
    runner = record.runner
    return record.substrate, runner.kind, runner.name, runner.url, runner.api, settings_of(runner)


def check_source(
    reader: Reader, index: Index, entry: Entry, record: Measured, stored: Evidence
) -> str | None:
    """Check the replies that a record says it kept. Returns what is too new for that, if any.

    Where the source is sealed and out of reach, they are the signer's word, as live replies are.
    """
    if record.origin is None or record.origin.record is None:
        return None
    source, name = index.get(record.origin.record), record.origin.record[:10]
    if source is None or source.commit == entry.commit or not entry.follows(source):
        raise Fault(5, f"it keeps the replies of {name}, which is not among its ancestors")
    if source.kind not in ("registration", "comparison"):
        raise Fault(5, f"it keeps the replies of {name}, which is no registration or comparison")
    revealed = any(map(entry.follows, index.about(source.commit, "reveal")))
    if source.seal and not revealed and entry.seal is None:
        raise Fault(5, f"it is not sealed, though the replies of {name} are")
    contents = reader.whole(source)
    if contents is None:
        return None
    if contents.newer or not isinstance(contents.record, Measured):
        return f"so does {name}, whose replies it kept"
    theirs, newer = reader.evidence(contents, reader.probes(contents))
    _check_kept(record, stored, contents.record, theirs)
    return newer
