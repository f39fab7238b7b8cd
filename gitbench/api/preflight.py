"""What commands check before they call a model or write: the key, label, plan and probes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gitbench import verdict
from gitbench.api.config import FILE, Config, read_config
from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.format.figures import Plan
from gitbench.format.probe import ProbeSet
from gitbench.format.run_info import RunnerInfo
from gitbench.format.user_values import checked_name, from_user
from gitbench.importers.probe_file import ProbeSource, load_probes, probe_files, starters_left_out
from gitbench.ledger import seen_heads
from gitbench.ledger.keys import Signer
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import locate, nearest
from gitbench.ledger.store import Store
from gitbench.notes import Notify
from gitbench.options import DEFAULT_MARGIN


def signer_for(ledger: Ledger, key: StrPath | None, notify: Notify) -> Signer:
    """The admitted key for a ledger that exists, or that may safely be started."""
    if ledger.index.head is None and (remotes := ledger.store.remotes()):
        raise UsageError(
            f"This clone has no ledger, but {remotes[0]} may. Run `gitbench pull` to continue "
            "that one, or `gitbench init` to start one."
        )
    if ledger.index.head is None:
        seen_heads.check(ledger.store, ledger.index, None)
    ledger.update(lambda: ledger.advance(None))
    signer = ledger.signer(key)
    if signer.generated:
        notify(f"Made a signing key at {signer.origin}. Back it up: it owns your ledgers.")
    return signer


def check_label(ledger: Ledger, label: str) -> None:
    if used := ledger.index.labelled(checked_name("label", label)):
        raise UsageError(
            f"The label {label!r} is already used, by {used[0].commit[:10]}. Choose another."
        )


def plan_from(options: Mapping[str, Any]) -> Plan:
    given = {name: options[name] for name in Plan.model_fields if options.get(name) is not None}
    if isinstance(given.get("tag_margins"), Mapping):
        given["tag_margins"] = dict(given["tag_margins"])
    return from_user(Plan, **{"margin": DEFAULT_MARGIN} | given)


def check_plan(probes: ProbeSet, plan: Plan) -> None:
    if problems := verdict.plan_problems(probes, plan):
        raise UsageError("\n".join(problems))


def check_cost_is_known(plan: Plan, model: RunnerInfo) -> None:
    """A plain command and an MCP host give only text, so no cost gate could ever pass."""
    only_text = model.kind == "mcp" or (model.kind == "cmd" and model.api is None)
    if plan.max_cost is not None and only_text:
        raise UsageError(
            "--max-cost needs token counts, and this model reports none. Leave it out, or reach "
            "the model with --url, --python or --cmd-json."
        )


def default_probes(store: Store, config: Config | None = None) -> Path:
    """Those that `gitbench.toml` names, or else the nearest `probes/`."""
    config = config or read_config(nearest(store, FILE))
    return config.probes or nearest(store, "probes") or store.root / "probes"


def probes_from(
    store: Store, source: ProbeSource | None, config: Config, notify: Notify | None = None
) -> ProbeSet:
    if source is None:
        source = default_probes(store, config)
    elif isinstance(source, str | os.PathLike):
        source = locate(store, source)
    probes = load_probes(source)
    files = starters_left_out(probe_files(source)) if isinstance(source, Path) else []
    if files and notify is not None:
        names = " and ".join(file.name for file in files)
        notify(f"Only your own probes are used. The starters in {names} are left out.")
    return probes
