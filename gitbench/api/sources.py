"""`--from`: the file or record that a run takes its replies from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gitbench.errors import UpgradeNeeded, UsageError
from gitbench.format.probe import ProbeSet
from gitbench.importers.logs import find_logs
from gitbench.importers.logs.document import Document
from gitbench.importers.logs.log import Log
from gitbench.importers.traffic import is_traffic
from gitbench.ledger.index import NEWER, Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.paths import locate
from gitbench.ledger.verify.audit import Audited
from gitbench.notes import Notify
from gitbench.options import SERVER_ONLY, WAYS, flag_of, refuse_log_options
from gitbench.run.recordings.from_log import pick_provider
from gitbench.run.recordings.from_outputs import recording_of_outputs
from gitbench.run.recordings.from_traffic import recording_of_traffic
from gitbench.run.recordings.recording import Recording

_ASKING = (*WAYS, *SERVER_ONLY, "cmd_json", "system", "use", "runner")


@dataclass(frozen=True)
class SourceFile:
    document: Document
    log: Log | None
    """Where another tool wrote it. It then brings its own probes."""
    is_traffic: bool
    provider: str | None

    @property
    def path(self) -> Path:
        return self.document.path

    def refuse_probes(self, probes: object) -> None:
        if probes is not None:
            raise UsageError(f"{self.path} is a log, which brings its own probes. Drop --probes.")

    def replies_to(
        self, probes: ProbeSet, repeats: int, notify: Notify, *, is_baseline: bool
    ) -> Recording:
        """Of a file that is no log."""
        if self.is_traffic:
            return recording_of_traffic(
                self.document, probes, repeats, self.provider, notify, is_baseline=is_baseline
            )
        return recording_of_outputs(self.document, probes, repeats, notify)


@dataclass(frozen=True)
class SourceRecord:
    entry: Entry
    audited: Audited


def open_source(ledger: Ledger, options: Mapping[str, Any]) -> SourceFile | SourceRecord:
    given = options["source"]
    if not isinstance(given, str | os.PathLike) or not os.fspath(given):
        raise UsageError("`source` is a file, a label or a record's `.commit`, as a string.")
    path = locate(ledger.store, given)
    labelled = isinstance(given, str) and given.isprintable() and ledger.index.labelled(given)
    if labelled and path.is_file():
        raise UsageError(
            f"{given} is both a file and a label. Write ./{given}, or the record's ID."
        )
    source: SourceFile | SourceRecord
    if labelled or (isinstance(given, str) and given.isalnum() and not path.exists()):
        source = _record(ledger, os.fspath(given))
    elif not path.exists():
        raise UsageError(f"{given} is neither a file nor a label. Check the spelling.")
    else:
        source = _file(path, options)
    if isinstance(source, SourceFile) and source.is_traffic:
        refuse_log_options({**options, "provider": None})
    elif not (isinstance(source, SourceFile) and source.log):
        refuse_log_options(options)
    return source


def _file(path: Path, options: Mapping[str, Any]) -> SourceFile:
    for name in _ASKING:
        if options.get(name) is not None:
            raise UsageError(f"With --from FILE no model is asked. Leave out {flag_of(name)}.")
    document = Document(path)
    provider = options.get("provider")
    if logs := find_logs(document):
        return SourceFile(document, pick_provider(logs, provider, path), False, provider)
    return SourceFile(document, None, "output" not in document.first and is_traffic(path), provider)


def _record(ledger: Ledger, ref: str) -> SourceRecord:
    entry = ledger.resolve(ref)
    if entry.kind == NEWER:
        raise UpgradeNeeded(entry.name, "it cannot be read here")
    baseline = ledger.index[entry.target or ""] if entry.kind == "comparison" else entry
    if baseline.kind != "registration":
        raise UsageError(
            f"{entry.name} is neither a registration nor a comparison against one, so its replies "
            "cannot be kept. `gitbench log` lists the records."
        )
    if ledger.is_late(entry) or ledger.is_late(baseline):
        raise UsageError(f"{entry.name} rests on a late record of a removed key. Register anew.")
    ledger.whole(baseline)
    audited = ledger.checker.examiner.examine(entry, ledger.whole(entry))
    assert audited is not None
    if audited.newer:
        raise UpgradeNeeded(entry.name, audited.newer)
    return SourceRecord(entry, audited)
