"""What import tells the user: each choice that it made, and one finished probe."""

import re
from collections import Counter

from gitbench import jsonio
from gitbench.format.chat import text_of, tool_names
from gitbench.format.probe import Probe, ProbeSet
from gitbench.importers.questions.answers import Answers
from gitbench.importers.questions.columns import Columns, Profile, quoted
from gitbench.importers.tables import Table
from gitbench.text import clip, count, inert, one_line

_READINGS = {
    "letter": "letters",
    "text": "the options' texts",
    "from-0": "positions that count from 0",
    "from-1": "positions that count from 1",
}
_PROMPT_SHOWN = 800
_NUMBER = re.compile(r"[^a-z]{0,5}\d")


_PRIVATE = (
    "with no answer column this may be a log of customers' text, so the probes are private. "
    'If it is not, remove "private" from them, or give register --public.'
)


def _labelled(notes: dict[str, str]) -> list[str]:
    return [f"{label}: {one_line(text, 400)}" for label, text in notes.items() if text]


def about_file(table: Table) -> list[str]:
    return _labelled(
        {
            "Header": "none, so the columns are numbered" if table.header == "none" else "",
            "Above the table": quoted(table.titles),
            "Below the table": quoted(table.footnotes),
            "Headings, read as the column 'heading'": quoted(table.headings),
            "Not read": quoted(table.unread),
        }
    )


def about_columns(table: Profile, columns: Columns, answers: Answers) -> list[str]:
    single = dict(columns.single)
    ids, marked = single.pop("id", None), answers.options.marked
    reading = " or ".join(_READINGS[name] for name in answers.positions.readings)
    source = quoted(
        [columns.answer, *columns.accepted, *columns.units, *columns.limits, *columns.checks]
    )
    keys = table.distinct(columns.answer) if columns.answer else []
    if not source and columns.may_lack_answers:
        source = "none, so a judge checks each reply against its prompt"
    elif not source and "forbidden" not in single:
        source = "the assistant's last turns" if columns.messages else "marked in the options"
    return _labelled(
        {
            "Prompts": quoted([columns.messages, columns.turns, *columns.text]),
            "Empty in some rows, which are asked without it": quoted(
                [name for name in columns.passages if table.filled[name] < table.size]
            ),
            "Empty or ditto cells, filled from above": quoted(columns.from_above),
            "Added to each prompt": columns.closing,
            "System prompts": quoted([columns.system]),
            "Tools": quoted([columns.tools]),
            "Answers": source + (f", read as {reading}" if reading else ""),
            "Numbers are in": answers.header_unit if any(map(_NUMBER.match, keys)) else "",
            "Marks removed from the options": count(len(marked), "question") if marked else "",
            "Private": _PRIVATE if columns.may_be_a_log else "",
            "Ids": repr(ids) if ids else "made from each prompt",
            "Tags": quoted(columns.tags),
            "Options, listed after each prompt": quoted([*columns.options, *columns.wrong])
            + (", shuffled with the right one" if answers.options.shuffled else ""),
            "Also kept": quoted([*single.values(), columns.match_type]),
            "Columns left out": quoted([n for n in columns.left_out if n != columns.answer]),
        }
    )


def about_set(probes: ProbeSet) -> list[str]:
    scorers = Counter(probe.scoring.type for probe in probes)
    groups = Counter(probe.group for probe in probes if probe.group is not None)
    judged = sum(probe.scoring.uses("judge") for probe in probes)
    return _labelled(
        {
            "Scorers": ", ".join(f"{name} ({n:,})" for name, n in sorted(scorers.items())),
            "Groups": f"{len(groups):,}, of {count(groups.total(), 'probe')}" if groups else "",
            "Needs a judge": f"{count(judged, 'probe')}. Run with --judge-cmd or --judge-url."
            if judged
            else "",
        }
    )


def example(probe: Probe) -> str:
    """As the model will see it. A long text keeps its end, where the question is."""
    parts = [("system", probe.system or "")]
    parts += [(m["role"], text_of(m) or "(calls a tool)") for m in (probe.messages or [])[-4:]]
    parts += [("earlier turn", turn) for turn in (probe.turns or [])[-4:]]
    parts += [("prompt", probe.prompt), ("tools", ", ".join(tool_names(probe.tools or [])))]
    scoring = probe.scoring.model_dump(exclude_defaults=True, by_alias=True)
    parts.append(("scoring", clip(jsonio.dumps(scoring), 400)))
    lines = [f"Probe {one_line(probe.id)}:"]
    for label, text in parts:
        if len(text) > _PROMPT_SHOWN:
            text = f"{text[: _PROMPT_SHOWN // 2]} ... {text[-_PROMPT_SHOWN // 2 :]}"
        if text:
            lines.append(f"  {label}:")
            lines += [f"    {line}".rstrip() for line in inert(text).split("\n")]
    return "\n".join(lines)
