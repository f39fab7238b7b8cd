"""Whether a row's note changes what is right, or says something that the model needs."""

import re
from collections.abc import Sequence

from gitbench.importers.column_names import is_remark
from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row
from gitbench.text import one_line

_GRADES = re.compile(
    r"(?i)\b(?:accept|acceptable|allow|toleran\w+|(?:partial|full|half) (?:credit|marks?)"
    r"|(?:also|is|are|both|either) (?:ok|okay|fine|valid|accepted)|also (?:right|correct)"
    r"|(?:must|should)(?:n.t| not| also)? (?:mention|include|say|give|name|state|list|be)"
    r"|(?:any|this) order|(?:answer|key) is (?:wrong|now)|case.sensitive)\b|±|\+/-"
    r"|\A(?:wrong|incorrect)(?:[,.:;]| -) |\b(?:(?:changed|updated|raised|cut) to|now) \W?\d"
)
_INFORMS = re.compile(
    r"(?i)\b(?:assum(?:e|es|ing)|suppose|given that|as of|applies (?:only )?to|refers to"
    r"|(?:customer|user|caller|employee|patient|client) (?:is|has|was|lives)"
    r"|(?:in|ex|excl|incl)(?:cluding|uding)?\.? (?:vat|tax)|round(?:ed)? (?:to|up|down)"
    r"|answer in|in (?:thousands|[mb]illions))\b|\Ause\b"
)
_ABOUT_THE_ROW = re.compile(
    r"(?i)\?|https?:|\b(?:check|review|verif|confirm|approv|updat|chang|add(?:ed)?\b|fix|reword|ask"
    r"|see\b|from\b|per\b|source|page|pp?\.|section|chapter|slide|doc|handbook|polic|faq|ticket"
    r"|trick|easy|hard|simple|basic|classic|common|often|popular|important|edge|typo|dup|todo|tbd"
    r"|test|model|bot\b|gpt|fail|pass|wrong|right|correct|ok|fine|good|done|new\b|old\b|draft"
    r"|question|answer|note|n/a|none|because|not\b|is\b|was\b|are\b)"
)
_MOST_WORDS = 6


def doubt_about_notes(columns: Columns, rows: Sequence[Row]) -> str | None:
    """The doubt, with what to do for either answer to it."""
    if not columns.text:
        return None
    names = [name for name in columns.left_out if is_remark(name)]
    notes = [(name, as_text(cells.get(name))) for name in names for _, cells in rows]
    if_not = f"If not, give {template_option(columns.text, columns.closing)}."
    for name, note in notes:
        if _GRADES.search(note):
            return (
                f"{one_line(note, 80)!r} under {name!r} may change what is right, and no probe "
                "would use it. If it does, move such notes to the answer, or to a column named "
                f"'Also accept', 'Must not include' or 'Tolerance'. {if_not}"
            )
    qualifying = [name for name in names if _qualifies_the_questions(name, columns, rows[:200])]
    for name, note in notes:
        if _INFORMS.search(note) or (note and name in qualifying):
            return (
                f"the model may need {one_line(note, 80)!r} under {name!r}, which no probe would "
                "show it. If it does, and no note gives an answer away, give "
                f"{template_option([name, *columns.text], columns.closing)}. {if_not}"
            )
    return None


def _qualifies_the_questions(name: str, columns: Columns, rows: Sequence[Row]) -> bool:
    """Most of its notes are phrases such as "Family coverage", beside questions with no passage."""
    if columns.passages or columns.options or columns.closing:
        return False
    filled = [cells for _, cells in rows if as_text(cells.get(name))]
    phrases = {
        note
        for cells in filled
        if 1 < len((note := as_text(cells[name])).split()) <= _MOST_WORDS
        and not _ABOUT_THE_ROW.search(note)
        and as_text(cells.get(columns.answer or "")).casefold() not in note.casefold()
    }
    return len(phrases) > 1 and len(phrases) * 2 >= len({as_text(cells[name]) for cells in filled})
