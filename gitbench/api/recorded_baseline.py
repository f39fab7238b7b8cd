"""`register --from`: a baseline whose replies, or most of them, exist already."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from gitbench.api.background import baseline_record
from gitbench.api.config import Config
from gitbench.api.exam import registered_probes_path
from gitbench.api.models import with_runners
from gitbench.api.preflight import plan_from, probes_from
from gitbench.api.sources import SourceFile, SourceRecord, open_source
from gitbench.errors import UsageError
from gitbench.format.figures import Plan
from gitbench.format.measurements import Baseline, Comparison
from gitbench.format.probe import ProbeSet
from gitbench.format.summary import plan_words
from gitbench.importers.probe_file import ProbeSource, parse_probes
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealing import Reasons
from gitbench.notes import Notes, sealed_errors
from gitbench.options import as_names, overlay, refuse_without
from gitbench.providers.runner import as_runner
from gitbench.run.identities import runner_of
from gitbench.run.recordings.from_log import check_reached, recording_of_log
from gitbench.run.recordings.from_record import check_same_model, recording_of_record
from gitbench.run.recordings.from_traffic import check_fair_baseline
from gitbench.run.setup import Setup, check_setup, substrate_name
from gitbench.text import count, listed, one_line
from gitbench.verdict.study import find_tags


class Prepared(NamedTuple):
    setup: Setup
    plan: Plan
    sealed: Reasons = ()
    """Why the replies themselves are sealed, whatever the probes are."""


def recorded_baseline(
    ledger: Ledger,
    given: ProbeSource | None,
    options: Mapping[str, Any],
    config: Config,
    notes: Notes,
) -> Prepared:
    source = open_source(ledger, options)
    if isinstance(source, SourceFile):
        return _from_file(ledger, source, given, options, config, notes)
    with sealed_errors(ledger.is_secret(source.entry)):
        return _from_record(ledger, source, given, options, config, notes)


def _from_file(
    ledger: Ledger,
    source: SourceFile,
    given: ProbeSource | None,
    options: Mapping[str, Any],
    config: Config,
    notes: Notes,
) -> Prepared:
    refuse_without(options)
    plan = plan_from(options)
    if source.log:
        source.refuse_probes(given)
        recording = recording_of_log(source.log, source.path, options.get("metric"), notes)
        check_reached(recording, source.path)
        if options.get("repeats") not in (None, recording.repeats):
            raise UsageError(f"The repeats are the log's own, {recording.repeats}. Drop --repeats.")
        plan = plan_from({**options, "repeats": recording.repeats})
    else:
        probes = probes_from(ledger.store, given, config)
        recording = source.replies_to(probes, plan.repeats, notes, is_baseline=True)
        check_fair_baseline(recording)
    runners = with_runners(options, config, recording.probes)
    setup = check_setup(recording.probes, runners, recording=recording)
    private = recording.origin.kind == "traffic" and not options.get("public")
    return Prepared(setup, plan, ("private",) if private else ())


def _from_record(
    ledger: Ledger,
    source: SourceRecord,
    given: ProbeSource | None,
    options: Mapping[str, Any],
    config: Config,
    notes: Notes,
) -> Prepared:
    entry, audited = source.entry, source.audited
    record = audited.record
    sealed = _inherited_seal(ledger, source, options, notes)
    probes = _probes(ledger, source, given, config)
    plan = _plan(record.plan, probes, options, notes, entry.name)
    runners = with_runners(options, config, probes)
    if substrate_name(runners.get("substrate") or record.substrate) != record.substrate:
        raise UsageError(
            f"{entry.name} calls its model {record.substrate!r}, and its replies keep that name. "
            "Give the same model, with that --substrate or none."
        )
    runners["substrate"] = record.substrate
    if record.prices and not runners.keys() & {"input_price", "output_price"}:
        runners["input_price"], runners["output_price"] = record.prices.input, record.prices.output

    judge = as_runner(runners["judge"]) if runners["judge"] is not None else None
    known = runner_of(ledger, entry.commit)
    recording = replace(recording_of_record(audited, probes, plan.repeats, judge), runner=known)
    check_fair_baseline(recording)
    missing = count(len(probes) * plan.repeats - len(recording.answers), "reply", "replies")
    if not recording.answers:
        raise UsageError(f"{entry.name} has no reply to any of these probes. Leave out --from.")
    if runners["runner"] is not None:
        check_same_model(as_runner(runners["runner"]), audited, entry.name, known)
        if known is None and record.runner.kind != "http" and not recording.is_whole:
            notes(f"Only its name shows that this is the model of {entry.name}.")
    elif not (
        recording.is_whole or options.get("allow_errors") or record.runner.kind == "recorded"
    ):
        raise UsageError(
            f"{entry.name} lacks {missing} to these probes. Say how to reach its model, "
            f"{record.substrate}, or add --allow-errors to leave them unanswered."
        )
    return Prepared(check_setup(probes, runners, recording=recording), plan, sealed)


def _inherited_seal(
    ledger: Ledger, source: SourceRecord, options: Mapping[str, Any], notes: Notes
) -> Reasons:
    if not ledger.is_secret(source.entry):
        return ()
    if options.get("public"):
        raise UsageError(
            f"The replies of {source.entry.name} are sealed, and stay so. Reveal that first, or "
            "leave out --public."
        )
    notes(f"The replies of {source.entry.name} are sealed, so this is too.")
    for_good = "credential" in source.audited.record.sealed_because
    return ("sealed_replies", "credential") if for_good else ("sealed_replies",)


def _probes(
    ledger: Ledger, source: SourceRecord, given: ProbeSource | None, config: Config
) -> ProbeSet:
    """By default as they are today, where they were registered from."""
    if given is None:
        record = source.audited.record
        entry = ledger.index[record.against] if isinstance(record, Comparison) else source.entry
        baseline = baseline_record(ledger, entry)
        assert isinstance(baseline, Baseline)
        given = registered_probes_path(ledger, baseline, entry.commit)
    if given is None:  # Read again, since a key of format 1's may have an effect now.
        return parse_probes({source.entry.name: source.audited.signed.probes.canonical})
    return probes_from(ledger.store, given, config)


def _plan(
    theirs: Plan, probes: ProbeSet, options: Mapping[str, Any], notes: Notes, name: str
) -> Plan:
    """The earlier rule, but for the options that the user gives."""
    given = {key: value for key, value in options.items() if value is not None}
    tags = find_tags(probes)
    changes = {key: given[key] for key in Plan.model_fields if key in given}
    without = _left_out(theirs, changes, as_names(options.get("without")), name)
    inherited = theirs.model_dump(exclude={"hypothesis"}) | {
        "margin": theirs.margin or 0.0,
        "max_cost": None if "max-cost" in without else theirs.max_cost,
        "tag_margins": {
            tag: margin
            for tag, margin in theirs.tag_margins.items()
            if tag in tags and f"tag:{tag}" not in without
        },
    }
    plan = plan_from(overlay(inherited, changes))
    but = ", but for what you gave" if without or changes.keys() - {"hypothesis"} else ""
    notes(f"Keeping the plan of {name}{but}: {plan_words(plan)}.")
    return plan


def _left_out(theirs: Plan, changes: Mapping[str, Any], named: list[str], name: str) -> set[str]:
    """The parts of the earlier plan that `--without` names."""
    without = {"max-cost" if part == "max_cost" else part for part in named}
    parts = _optional_parts(dict(theirs))
    if unknown := without - parts:
        remedy = f"It has {listed(sorted(parts))}." if parts else "Drop it."
        raise UsageError(
            f"--without {one_line(min(unknown), 60)}: the plan of {name} has no such part. {remedy}"
        )
    if both := without & _optional_parts(changes):
        raise UsageError(
            f"{one_line(min(both), 60)} is both given and named by --without. Drop one."
        )
    return without


def _optional_parts(plan: Mapping[str, Any]) -> set[str]:
    parts = {f"tag:{tag}" for tag in plan.get("tag_margins", ())}
    return parts | {"max-cost"} if plan.get("max_cost") else parts
