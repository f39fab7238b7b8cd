"""Whether a run's record will fit every limit, whatever the model replies."""

import io
from collections.abc import Iterable
from heapq import nlargest

from gitbench import jsonio, limits
from gitbench.errors import UsageError
from gitbench.format.figures import Plan
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.run_info import RunnerInfo
from gitbench.ledger.figures import STORED_FLIPS

_FOR_NAMES = 24 * limits.MIB
"""Of `record.json`. The rest is for excerpts of replies, which are bounded where they are made."""
_FOR_SETTINGS = limits.MIB
_LINE = 8
_GROUP = 80
_CHECK = 500


def check_record_fits(probes: ProbeSet, plan: Plan, runners: Iterable[RunnerInfo]) -> None:
    """A baseline is held to what a comparison against it needs, which is more."""
    if len(probes) * plan.repeats > limits.RUN_REPLIES:
        raise UsageError(
            f"That is over the limit of {limits.RUN_REPLIES:,} replies a run. "
            "Use fewer probes or repeats."
        )
    _check_stored_probes(probes.canonical)
    for runner in runners:
        _check_settings(runner)
    needed = _bytes_for_names(probes, plan)
    if sum(needed.values()) > _FOR_NAMES:
        most = max(needed, key=needed.__getitem__)
        raise UsageError(
            f"The probes' {most} could take a record past its limit of "
            f"{limits.RECORD_BYTES // limits.MIB} MiB. Use fewer or shorter {most}."
        )


def _check_stored_probes(canonical: bytes) -> None:
    """Their stored form can be longer than their file: `1e300` is written out."""
    too_long = len(canonical) > limits.PROBE_BYTES and any(
        len(line) > limits.PROBE_BYTES for line in io.BytesIO(canonical)
    )
    if too_long or len(canonical) > limits.SET_BYTES:
        raise UsageError(
            f"As stored, these probes are over the limit of {limits.SET_BYTES // limits.MIB} MiB "
            f"a set or {limits.PROBE_BYTES // limits.MIB} MiB a probe. Split them."
        )


def _check_settings(runner: RunnerInfo) -> None:
    stored = runner.model_dump_json(indent=1)
    try:
        jsonio.loads(f"[[[{stored}]]]")  # As deep as a record holds it.
    except ValueError as error:
        raise UsageError(f"A record cannot hold this runner's parameters: {error}.") from None
    if len(stored.encode()) > _FOR_SETTINGS:
        raise UsageError("The runner's parameters are over the limit of 1 MiB. Shorten them.")


def _bytes_for_names(probes: ProbeSet, plan: Plan) -> dict[str, int]:
    tags = [_size(tag) for tag in {tag for probe in probes for tag in probe.tags}]
    ids = [_size(probe.id) + _LINE for probe in probes]
    # Before, after and their difference each list every tag. The worst are also gates and rows.
    for_tags = 3 * (sum(tags) + _GROUP * len(tags)) + 4 * sum(nlargest(200, tags))
    for_tags += sum(4 * _size(tag) + 1000 for tag in plan.tag_margins)
    for_ids = sum(nlargest(STORED_FLIPS, ids)) + sum(nlargest(100, ids))
    if plan.repeats > 1 or any(probe.dimension for probe in probes):
        for_ids += 2 * sum(ids)  # Every one could be unstable on both sides, or a control's.
    checks = sum(nlargest(STORED_FLIPS, map(_bytes_for_checks, probes)))
    return {"tags": for_tags, "ids": for_ids, "checks": checks}


def _bytes_for_checks(probe: Probe) -> int:
    rules = sum(1 for _ in probe.scoring.rules())
    if rules == 1:
        return _CHECK
    return min(rules * _CHECK, 2 * len(probe.scoring.model_dump_json().encode()))


def _size(name: str) -> int:
    return len(jsonio.dumps(name).encode())
