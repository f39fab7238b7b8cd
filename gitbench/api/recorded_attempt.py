"""`compare --from`: the replies after the change, from a file."""

from collections.abc import Mapping
from typing import Any

from gitbench.api.sources import SourceFile, open_source
from gitbench.errors import UsageError
from gitbench.format.probe import ProbeSet
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.verify.audit import Audited
from gitbench.notes import Notes
from gitbench.run.recordings.from_log import check_reached, metric_of, recording_of_log
from gitbench.run.recordings.from_traffic import check_not_the_references
from gitbench.run.recordings.recording import Recording
from gitbench.text import count


def recorded_attempt(
    ledger: Ledger,
    registered: Audited,
    todays: ProbeSet | None,
    options: Mapping[str, Any],
    notes: Notes,
) -> Recording | None:
    """`todays` are the probes on disk. None if those have changed, so that nothing is compared."""
    source = open_source(ledger, options)
    if not isinstance(source, SourceFile):
        raise UsageError(
            "A comparison takes its replies from a file, never from a record: a result that is "
            "known cannot be judged by a rule that was signed in advance."
        )
    if options.get("without"):
        raise UsageError("A file does not say which settings it was made with. Drop --without.")
    probes, repeats = registered.signed.probes, registered.record.plan.repeats
    if source.log is None:
        if todays is not None and todays.digest != probes.digest:
            return None
        recording = source.replies_to(probes, repeats, notes, is_baseline=False)
        check_not_the_references(recording, registered.record.origin)
        return recording

    metric, origin = metric_of(probes), registered.record.origin
    if metric is None or origin is None or origin.tool != source.log.tool:
        raise UsageError(
            f"{source.path} is a log of {source.log.tool}, and the registration was not made from "
            "one. Register that tool's earlier log with --from, or give plain outputs."
        )
    source.refuse_probes(todays)
    recording = recording_of_log(source.log, source.path, metric, notes).completed_by(probes)
    if recording.probes.digest == probes.digest:
        check_reached(recording, source.path)
        if recording.repeats != repeats:
            raise UsageError(
                f"The plan has {count(repeats, 'repeat')} of each question, and {source.path} has "
                f"{recording.repeats}. Run it again with the plan's number."
            )
    return recording
