"""Captured traffic as the replies to the probes that were made from it."""

from collections.abc import Iterable
from pathlib import Path

from gitbench.errors import CallError, UsageError
from gitbench.format.origin import Origin
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import Reply
from gitbench.format.scoring import Scoring
from gitbench.importers.logs.document import Document
from gitbench.importers.traffic import RecordedTraffic, recorded_traffic
from gitbench.ledger.sealing import is_private
from gitbench.notes import Notify
from gitbench.run.recordings.recording import Recorded, Recording, model_name, pick_model, storable
from gitbench.scorers.preference import Preference, Reference
from gitbench.text import count

_DIFFERING = "the file has differing replies to it. Capture one run into a new file"


def recording_of_traffic(
    document: Document,
    probes: ProbeSet,
    repeats: int,
    provider: str | None,
    notify: Notify,
    *,
    is_baseline: bool,
) -> Recording:
    """The probes may be a sample, so a turn with no probe is no fault."""
    _check_preference(probes)
    if repeats > 1:
        raise UsageError("Traffic gives one reply to each probe. Use a plan with no --repeats.")
    traffic, model = _of_one_model(document.path, provider)
    answers = {}
    for name, reply in traffic.replies.items():
        if name in probes.by_id:
            try:
                answers[name, 0] = Recorded([storable(reply)])
            except CallError as error:
                answers[name, 0] = Recorded(error=str(error))
    if not answers:
        raise UsageError(
            f"No turn of {document.path} is one of these probes. Make them from it: "
            "`gitbench probes import FILE --scorer preference`."
        )
    if differing := traffic.differing & probes.by_id.keys():
        found = f"{document.path.name} has differing replies to {count(len(differing), 'probe')}."
        if is_baseline:
            notify(f"{found} The first of each is taken, as import takes it for the reference.")
        else:  # Capture appends, so the first may be the old model's under the same name.
            notify(f"{found} Nothing says which to judge, so each counts as unanswered.")
            answers |= {(name, 0): Recorded(error=_DIFFERING) for name in differing}
    origin = Origin(kind="traffic", sha256=document.sha256, date=traffic.date)
    return Recording(origin, probes, answers, repeats, model_name(model))


def _of_one_model(path: Path, provider: str | None) -> tuple[RecordedTraffic, str]:
    traffic = recorded_traffic(path)
    if not traffic.models:
        if provider is not None:
            raise UsageError(f"{path} names no model. Leave out --provider.")
        return traffic, ""
    model = traffic.models[pick_model(traffic.models, provider, path, "model")]
    if len(traffic.models) > 1:
        traffic = recorded_traffic(path, model)
    return traffic, model


def check_fair_baseline(recording: Recording) -> None:
    """Private probes come from traffic, so a file's reply to one may be its very answer key."""
    if recording.origin.kind == "traffic":
        _check_preference(recording.probes)
    elif recording.origin.kind == "outputs":
        _check_preference(p for p in recording.probes if is_private(p.model_extra or {}))


def check_not_the_references(recording: Recording, before: Origin | None) -> None:
    """Each would tie with itself, which says nothing of any new model."""
    if before and before.sha256 == recording.origin.sha256:
        return  # Every report then says that it is the same file on both sides.
    for (name, _), answer in recording.answers.items():
        scoring = recording.probes.by_id[name].scoring
        if answer.replies and not _is_the_reference(scoring, answer.replies[-1]):
            return
    if any(answer.replies for answer in recording.answers.values()):
        raise UsageError(
            "Every reply in that file is its probe's own reference, so this would compare a "
            "recording with itself. Ask the new model, or give its outputs."
        )


def _is_the_reference(scoring: Scoring, reply: Reply) -> bool:
    if not isinstance(scoring, Preference):
        return False
    reference = scoring.reference
    if isinstance(reference, str):
        reference = Reference(text=reference)
    return (reference.text, reference.tool_calls) == (reply.text, list(reply.tool_calls))


def _check_preference(probes: Iterable[Probe]) -> None:
    if others := sum(probe.scoring.type != "preference" for probe in probes):
        raise UsageError(
            f"Traffic and private probes take recorded replies only under `preference`, and "
            f"{count(others, 'probe')} would be scored otherwise. A recorded reply scored "
            "against itself is perfect, and even the same model would fall from that. Ask the "
            "model itself, or import the probes with --scorer preference."
        )
