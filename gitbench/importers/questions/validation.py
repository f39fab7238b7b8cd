"""Drafts as a probe set. A faulty row stops the import, unless the user asks to skip it."""

from collections.abc import Sequence
from itertools import accumulate

from gitbench import jsonio
from gitbench.errors import ProbeError
from gitbench.format.probe import ProbeSet
from gitbench.importers.probe_file import collect
from gitbench.importers.questions.cells import structured
from gitbench.importers.questions.drafts import Draft
from gitbench.importers.tables import Row
from gitbench.scorers import scoring_problems
from gitbench.text import count

_FAULTS_SHOWN = 20


def as_probe(row: Row) -> Draft:
    """A row that is a probe already. In a spreadsheet, its lists and objects are JSON text."""
    place, cells = row
    if isinstance(cells["scoring"], str):
        nested = ("scoring", "tags", "messages", "tools", "turns", "ask_after")
        cells = {k: structured(v) if k in nested else v for k, v in cells.items() if v != ""}
    return Draft(place, cells)


def validate(
    drafts: Sequence[Draft], faults: list[str], source: str, skip_faulty: bool
) -> tuple[ProbeSet, list[str]]:
    """The sound probes, and the faults of the rest."""
    while drafts:
        try:
            probes = collect(((each.place, jsonio.dumps(each.fields)) for each in drafts), source)
        except ProbeError as error:
            found = error.problems
        else:
            if not (found := scoring_problems(probes)):
                if faults and not skip_faulty:
                    break
                return probes, faults
        places = {place for fault in found for place in accumulate(fault.split(": "), _joined)}
        sound = [draft for draft in drafts if draft.place not in places]
        if len(sound) == len(drafts):  # The fault is the whole set's, such as its size.
            raise ProbeError(found)
        drafts, faults = sound, faults + found
        if not skip_faulty:
            break
    raise refusal(faults, len(drafts))


def _joined(start: str, more: str) -> str:
    return f"{start}: {more}"


def refusal(faults: Sequence[str], sound: int) -> ProbeError:
    lines = list(faults[:_FAULTS_SHOWN])
    if len(faults) > _FAULTS_SHOWN:
        lines.append(f"... and {len(faults) - _FAULTS_SHOWN:,} more.")
    if sound and not all("Give --" in fault for fault in faults):
        lines.append(f"To import the {count(sound, 'other row')}, give --skip-faulty.")
    if sound and all("the answer is empty" in fault for fault in faults):
        lines.append("If those questions have no answer, give --scorer calibration.")
    return ProbeError(lines)
