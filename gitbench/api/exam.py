"""What a comparison is against: the registration, and whether today's run sits the same exam."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gitbench.api.config import Config
from gitbench.api.preflight import signer_for
from gitbench.api.same_exam import check_same_scorers, check_settings
from gitbench.errors import UpgradeNeeded, UsageError
from gitbench.files import StrPath
from gitbench.format.measurements import Baseline, Benchmark
from gitbench.format.probe import FORMAT_2_KEYS, ProbeSet
from gitbench.importers.probe_file import ProbeSource, load_probes
from gitbench.ledger import remotes, sealing
from gitbench.ledger.faults import in_record
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import from_record, locate
from gitbench.notes import Notes, sealed_errors
from gitbench.options import (
    RunOptions,
    as_names,
    refuse_log_options,
)
from gitbench.persona.load import Persona, PersonaSource, load_persona
from gitbench.run.job import Attempt, Job
from gitbench.run.recordings.recording import Recording
from gitbench.run.setup import check_setup
from gitbench.text import listed


@dataclass(frozen=True)
class Exam:
    ledger: Ledger
    signer: Signer
    attempt: Attempt
    persona: Persona | None
    todays_probes: ProbeSet
    notes: Notes
    recording: Recording | None = None
    """The replies, where they come from a file."""

    @property
    def sealed(self) -> sealing.Reasons:
        baseline = self.attempt.baseline
        return sealing.of_attempt(self.ledger, baseline, self.todays_probes, self.changed)

    @property
    def changed(self) -> bool:
        return self.todays_probes.digest != self.attempt.registered.record.probe_set_digest

    def job(self, options: RunOptions) -> Job:
        """Raises UsageError unless these runners can sit the registered exam."""
        registered, persona = self.attempt.registered, self.persona
        baseline = registered.record
        assert isinstance(baseline, Baseline)
        constitution = persona.constitution if persona else None
        with sealed_errors(self.sealed):
            setup = check_setup(
                registered.signed.probes, options, constitution, recording=self.recording
            )
        check_same_scorers(baseline, setup)
        if setup.asks:
            check_settings(baseline, setup, options, self.attempt.candidates)
        facts = persona.facts(self.ledger, setup.probes) if persona else None
        return Job(
            self.ledger,
            self.signer,
            self.attempt,
            setup,
            baseline.plan,
            self.sealed,
            self.notes,
            facts,
        )


def open_exam(
    ledger: Ledger,
    against: str | None,
    source: ProbeSource | None,
    persona_source: StrPath | PersonaSource | None,
    options: Mapping[str, Any],
    config: Config,
) -> Exam:
    notes = Notes(options.get("notify"))
    against = config.against if against is None else against
    if against is None:
        raise UsageError(
            'Name the registration: --against LABEL, or against = "LABEL" in gitbench.toml.'
        )
    remotes.take_in_fetched(ledger, options.get("key"), notes)
    entry = ledger.resolve_baseline(against)
    if ledger.is_late(entry):
        raise UsageError(
            f"{entry.name} is a late record of a removed key, so it is no baseline. Register anew."
        )
    if ledger.is_closed(entry):
        notes(f"{entry.name} is closed. If a newer registration replaces it, compare against that.")
    with in_record(entry.commit):
        contents = ledger.whole(entry)
    baseline = contents.record
    assert isinstance(baseline, Baseline)

    persona = None
    if isinstance(baseline, Benchmark):
        persona = _persona(ledger, baseline, persona_source)
    elif persona_source:
        raise UsageError(f"{entry.name} is not a persona benchmark. Leave out the persona.")
    with sealed_errors(ledger.is_secret(entry)):
        probes = _todays_probes(ledger, baseline, entry.commit, source, persona)
    from_files = persona is None and isinstance(source, str | os.PathLike | None)
    with in_record(entry.commit):
        registered = ledger.checker.examiner.examine(
            entry, contents, probes if from_files else None
        )
    assert registered is not None
    if registered.newer:
        raise UpgradeNeeded(entry.name, registered.newer)
    signer = signer_for(ledger, options.get("key"), notes)

    with sealed_errors(ledger.is_secret(entry)):
        recording = None
        if options.get("source") is None:
            refuse_log_options(options)
        else:
            from gitbench.api.recorded_attempt import recorded_attempt

            recording = recorded_attempt(ledger, registered, probes, options, notes)
    if recording and recording.origin.kind == "log":
        probes = recording.probes
    elif probes is None:
        notes(
            "The sealed probes are not on disk here, so those in the evidence are used."
            if baseline.probes_path
            else "The registration names no path in this repository, so its own probes are used."
        )
        probes = registered.signed.probes
    if baseline.format == 1:
        _mention_former_metadata(registered.signed.probes, notes)
    candidates = max(len(as_names(options.get("use"))), 1)
    attempt = Attempt(entry, registered, candidates)
    return Exam(ledger, signer, attempt, persona, probes, notes, recording)


def _todays_probes(
    ledger: Ledger,
    baseline: Baseline,
    commit: str,
    source: ProbeSource | None,
    persona: Persona | None,
) -> ProbeSet | None:
    if isinstance(source, str | os.PathLike):
        source = locate(ledger.store, source)
    elif source is None:
        source = registered_probes_path(ledger, baseline, commit)
        if source is None and baseline.probes_path:
            return None
    if persona and isinstance(baseline, Benchmark):
        return persona.probes(
            source,
            list(baseline.weights),
            strict=False,
            format=baseline.format,
            judged=baseline.dr_judged,
        )
    return None if source is None else load_probes(source, format=baseline.format)


def registered_probes_path(ledger: Ledger, baseline: Baseline, commit: str) -> Path | None:
    """None where the record's own probes are to be used."""
    if baseline.probes_path is None:
        return None
    path = from_record(ledger, baseline.probes_path)
    if not path.exists():
        if ledger.index[commit].seal:  # Sealed probes are not committed, so no clone has them.
            return None
        raise UsageError(
            "The registered probes are no longer where they were. Give --probes, or get them "
            f"back with `gitbench probes export {commit[:10]} --out FILE`.\n"
            f"  They were at {baseline.probes_path}."
        )
    return path


def _mention_former_metadata(probes: ProbeSet, notes: Notes) -> None:
    if keys := FORMAT_2_KEYS & {key for probe in probes for key in probe.model_extra or ()}:
        notes(
            f"Release 0.1 made this registration, and took {listed(sorted(keys))} in its probes "
            "for metadata. They have no effect here either. Register anew to use them."
        )


def _persona(ledger: Ledger, baseline: Benchmark, given: StrPath | PersonaSource | None) -> Persona:
    source = PersonaSource.of(given)
    if source.folder is None:
        if baseline.persona_path is None:
            raise UsageError("That benchmark's persona is outside the repository. Give --persona.")
        source = source._replace(folder=from_record(ledger, baseline.persona_path))
    return load_persona(ledger, source)
