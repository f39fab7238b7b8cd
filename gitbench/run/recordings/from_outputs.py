"""Plain outputs by probe id, as JSON Lines or a table. gitbench scores them."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gitbench import jsonio
from gitbench.errors import CallError, UsageError
from gitbench.format.origin import Origin
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.reply import Reply
from gitbench.importers.logs.document import Document
from gitbench.importers.tables import Row, Source, read_tables
from gitbench.importers.tables.table import is_blank
from gitbench.notes import Notify
from gitbench.providers.faults import Fault
from gitbench.providers.returned import as_reply
from gitbench.run.recordings.recording import Recorded, Recording, model_name, shown_names, storable
from gitbench.text import listed, without_spaces

_AS_JSON = ("tool_calls", "usage", "input_tokens", "output_tokens", "truncated", "refused")
_OF_THE_REPLY = (*_AS_JSON, "model", "finish_reason")
_COLUMNS = {"id", "repeat", "prompt", "output", "earlier", "error", *_OF_THE_REPLY}
_SHOWN = 20
_NO_VALUE = {
    *("NULL", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"),
    *("#SPILL!", "#CALC!", "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!"),
    *("#GETTING_DATA", "#PYTHON!", "#TIMEOUT!", "#EXTERNAL!", "\\N", "<NA>"),
}
"""What spreadsheets and databases export where a cell has no value."""


def recording_of_outputs(
    document: Document, probes: ProbeSet, repeats: int, notify: Notify
) -> Recording:
    rows, faults = _rows(document)
    if unused := sorted({name for row in rows for name in row.cells} - _COLUMNS):
        notify(f"{document.path.name}: These columns are not used: {listed(unused)}.")
    answers: dict[tuple[str, int], Recorded] = {}
    seen: Counter[str] = Counter()
    is_json = document.path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    models: set[str] = set()
    for place, cells in rows:
        given = {k: v for k, v in cells.items() if _has_value(k, v, is_json)}
        if given.get("model"):
            models.add(str(given["model"]))
        try:
            probe = _probe(given, probes)
            repeat = _value(given.get("repeat", seen[probe.id]))
            if (
                type(repeat) is not int
                or not 0 <= repeat < repeats
                or (probe.id, repeat) in answers
            ):
                raise ValueError(
                    f"{probe.id!r} has more replies than the plan's {repeats}, or a `repeat` that "
                    "does not count them from 0. Remove it, or register with --repeats"
                )
            seen[probe.id] += 1
            answers[probe.id, repeat] = _recorded(given, probe)
        except ValueError as error:
            faults.append(f"{place}: {error}.")
    if faults:
        rest = [f"... and {len(faults) - _SHOWN:,} more."] if len(faults) > _SHOWN else []
        raise UsageError("\n".join(faults[:_SHOWN] + rest))
    if len(models) > 1:
        names = listed(shown_names(sorted(models)), 3)
        raise UsageError(f"{document.path} holds replies of {names}. Keep one model's.")
    origin = Origin(kind="outputs", sha256=document.sha256)
    return Recording(origin, probes, answers, repeats, model_name(min(models, default="")))


def _has_value(column: str, cell: Any, is_json: bool) -> bool:
    """A table cannot tell an empty reply from none, and a zero would flatter the next model."""
    if is_json:
        return cell == "" or not is_blank(cell)
    if isinstance(cell, str) and column not in ("id", "prompt"):
        return cell.strip().upper() not in _NO_VALUE and not is_blank(cell)
    return not is_blank(cell)


def _rows(document: Document) -> tuple[list[Row], list[str]]:
    found = []
    for table in read_tables(Source(document.path, named=("id", "output"))):
        rows = [
            Row(at, {"_".join(k.lower().split()): v for k, v in c.items()}) for at, c in table.rows
        ]
        if any("id" in cells and cells.keys() & {"output", "tool_calls"} for _, cells in rows):
            found.append((rows, list(table.faults)))
    if len(found) > 1:
        raise UsageError(f"{document.path} has outputs on several sheets. Keep one.")
    if not found:
        raise UsageError(
            f"{document.path} is no log of Inspect, promptfoo or lm-eval, no captured traffic, and "
            'no list of outputs. Write a line {"id": "...", "output": "..."} for each probe, or a '
            "table with those two columns."
        )
    return found[0]


def _probe(given: dict[str, Any], probes: ProbeSet) -> Probe:
    if "id" not in given:
        raise ValueError("it has no id. Add the probe's")
    probe = probes.by_id.get(_text(given["id"]))
    if probe is None:
        raise ValueError(f"no probe has the id {_text(given['id'])[:80]!r}. Correct or remove it")
    if without_spaces(_text(given.get("prompt", probe.question))) != without_spaces(probe.question):
        raise ValueError(f"its prompt is not that of probe {probe.id!r}. Check the ids")
    return probe


def _recorded(given: dict[str, Any], probe: Probe) -> Recorded:
    if _value(given.get("error")):
        return Recorded(error="the file records an error")
    fields = {
        k: _value(given[k]) if k in _AS_JSON else given[k] for k in _OF_THE_REPLY if k in given
    }
    if any(type(fields.get(flag, False)) is not bool for flag in ("truncated", "refused")):
        raise ValueError("`truncated` and `refused` must be true or false")
    if "output" in given:
        fields["output"] = _text(given["output"])
    elif not any(map(fields.get, ("tool_calls", "truncated", "refused"))):
        return Recorded(error="the file has no output for it")
    earlier, turns = _value(given.get("earlier", [])), len(probe.script()) - 1
    if not (isinstance(earlier, list) and len(earlier) == turns):
        raise ValueError(f"`earlier` must list the {turns} replies before the last to {probe.id!r}")
    ending = fields.pop("finish_reason", None)
    try:
        last = as_reply(fields)
    except Fault as fault:
        raise ValueError(f"it has {str(fault).removeprefix('the runner returned ')}") from None
    try:
        last = as_reply(replace(last, ending=ending))
        return Recorded([*(storable(Reply(_text(text))) for text in earlier), storable(last)])
    except CallError as error:
        return Recorded(error=str(error))


def _text(cell: Any) -> str:
    return cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)


def _value(cell: Any) -> Any:
    """A table's cell holds a number, a flag or a list as text."""
    if isinstance(cell, str):
        with suppress(ValueError):
            return jsonio.loads(cell.lower() if cell.lower() in ("true", "false") else cell)
    return cell
