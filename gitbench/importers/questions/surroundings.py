"""Whether the model may need what stands around the table: a note, a footnote or another sheet."""

import re
from collections.abc import Sequence

from gitbench.importers.column_names import CONDITIONS, THINGS, bare
from gitbench.importers.questions.cells import as_text, is_request
from gitbench.importers.questions.columns import Columns, Profile
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Table
from gitbench.scorers.reading.numbers.money import SIGN

_SETS_THE_SCENE = re.compile(
    r"(?i)\b(?:assume|(?:all|the|these) (?:questions|answers|prices|amounts)(?: below)? "
    r"(?:are (?:for|about|in|based)|refer|relate|apply))\b"
    rf"|\bin (?:\S+ )?(?:thousands|[mb]illions)\b|{SIGN} ?(?:['’]?000|m|bn)s?\b"
    r"|\bto (?:the nearest|\w+ (?:decimal|significant|d\.?p\b|s\.?f\b))"
)
_INSTRUCTS = re.compile(
    r"(?i)(?:^|[.:] )(?:add|subtract|multiply|divide|estimate|convert|translate|simplify|solve"
    r"|expand|factori[sz]e|differentiate|integrate|calculate|find|work out|write|rewrite|give|name"
    r"|put|change|spell|express) (?!your name|neatly|clearly|in (?:pen|ink))"
)
_NAMES_A_THING = re.compile(rf"(?i)(?:{'|'.join(THINGS)})(?: name)?: (.+)")
_GIVES_A_FIGURE = re.compile(rf"([^\d:]{{2,40}}?):? (?:{SIGN}[\d.,]+|[\d.,]+ ?%)")


def doubt_about_surroundings(table: Table, profile: Profile, columns: Columns) -> str | None:
    """The doubt, with the option for either answer to it."""
    if not columns.text:
        return None
    asked = "\n".join(as_text(cell) for name in columns.text for cell in profile.samples[name])
    rows_ask = columns.options or profile.mostly(columns.text[-1], is_request)
    notes = [
        note
        for note in table.notes
        if _bears_on(note, asked) or (_INSTRUCTS.search(note) and not rows_ask)
    ]
    for name in side_columns(profile, columns.left_out):
        notes += map(as_text, profile.samples[name][:5])
    sheets = [
        name for name in table.other_sheets if name in table.lookups or _is_named_in(name, asked)
    ]
    if not (notes or sheets):
        return None
    needed = [
        *map(repr, notes),
        *(repr(name) if name in table.lookups else f"the sheet {name!r}" for name in sheets),
    ]
    with_them = template_option([*sheets, *columns.text], columns.closing, first=r"\n".join(notes))
    return (
        f"the model may need {' and '.join(needed)}, outside the table. If it does, give "
        f"{with_them}. If not, give {template_option(columns.text, columns.closing)}."
    )


def _bears_on(note: str, asked: str) -> bool:
    if thing := _NAMES_A_THING.fullmatch(note):
        return thing[1].casefold() not in asked.casefold()
    if figure := _GIVES_A_FIGURE.fullmatch(note):
        return any(word in asked.casefold() for word in re.findall(r"\w{3,}", figure[1].casefold()))
    return bool(_SETS_THE_SCENE.search(note)) or (note.startswith("*") and "*" in asked)


def side_columns(profile: Profile, left_out: Sequence[str]) -> list[str]:
    """Those such as `Assumptions` whose few cells belong to no one row."""
    names = [name for name in left_out if bare(name).removesuffix("s") in CONDITIONS]
    return [name for name in names if profile.filled[name] * 2 <= profile.size]


def _is_named_in(sheet: str, asked: str) -> bool:
    name = re.escape(sheet)
    return bool(
        re.search(rf"(?i)\b(?:{name}\W? (?:tab|sheet)|(?:to|in|from|using) the {name})\b", asked)
    )
