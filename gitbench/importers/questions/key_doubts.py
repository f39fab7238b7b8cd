"""Whether the answer column may hold what a model once said, and not what is right."""

import re
from collections.abc import Sequence

from gitbench.importers.column_names import bare, claims_to_be_right, role_of, words
from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Columns, Profile, column_option
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row

_ROWS_COMPARED = 2_000
_MOST_GRADES = 4
"""Right and wrong, and perhaps `partly` and `unsure`."""
_ANSWERS = ("answer", "answers", "response")
_OTHER_FORMS = frozenset(
    {"long", "short", "full", "detailed", "raw", "normalized", "original", "orig", "exe", "worked"}
)
"""With one of these, a name such as `long_answer` is the same answer in other words."""
_GRADE_NAMES = frozenset(
    {"label", "correct", "correctness", "result", "verdict", "grade", "pass", "passed", "score"}
    | {"judgment", "judgement", "hallucination", "hallucinated", "passfail"}
    | {"ok", "right", "accurate", "valid", "approved", "verified", "answercorrect"}
    | {"rating", "feedback", "vote", "thumbs", "helpful"}
)
_GOOD = "1 true yes y pass passed correct right good ok ✓ ✔ ✅ 👍 thumbsup up like positive"
_BAD = "0 false no n fail failed incorrect wrong bad ✗ ✘ ❌ 👎 thumbsdown down dislike negative -1"


def doubt_about_key(table: Profile, columns: Columns, rows: Sequence[Row]) -> str | None:
    """The doubt, with the option for either answer to it."""
    answer = columns.answer
    if not answer:
        return None
    rows, keep = rows[:_ROWS_COMPARED], column_option("answer", answer)
    for name in columns.left_out:
        if bare(name) == "correction" and not table.mostly(answer, _is_a_verdict):
            return (
                f"{name!r} may hold the right answers of some rows. If it does, name it "
                f"'Corrected answer', and the other 'Answer'. If not, give {keep}."
            )
    if columns.options or claims_to_be_right(answer):
        return None
    for name in columns.left_out:
        if _is_rival(name) and _disagrees(name, answer, rows):
            return (
                f"{answer!r} and {name!r} differ, and either could hold the right answers. "
                f"Give {column_option('answer', name)} or {keep}."
            )
        if role_of(name) == "option" and words(name)[0] == "answer":
            return (
                f"{name!r} may hold more right answers. If it does, name each such column "
                f"'Also accept'. If not, give {keep}."
            )
        if _grades(table, name, answer, rows):
            template = template_option([*columns.text, answer], "YOUR QUESTION")
            return (
                f"{name!r} may mark some of {answer!r} as wrong. If it does, delete those rows, or "
                f"ask for the mark with {column_option('answer', name)} {template}. If every "
                f"answer is right, give {keep}."
            )
    return None


def _is_a_verdict(cell: object) -> bool:
    """Beside a false statement, a correction only explains."""
    return as_text(cell).casefold() in ("t", "f", "true", "false")


def _is_rival(name: str) -> bool:
    """Someone's answer, as in `human_answer`, or something else that is expected."""
    parts = words(name)
    qualified = len(parts) > 1 and (parts[-1] in _ANSWERS or parts[0] == "expected")
    if parts[:1] in (["is"], ["has"]):  # `is_multiple_answer` is about the answer.
        return False
    return qualified and role_of(name) == "answer" and _OTHER_FORMS.isdisjoint(parts)


def _disagrees(name: str, answer: str, rows: Sequence[Row]) -> bool:
    for _, cells in rows:
        one, other = (as_text(cells.get(each)).casefold() for each in (name, answer))
        if one not in other and other not in one:
            return True
    return False


def _grades(table: Profile, name: str, answer: str, rows: Sequence[Row]) -> bool:
    """It says right or wrong of each row, and is not just a yes/no answer spelled another way."""
    if bare(name).removeprefix("is") not in _GRADE_NAMES:
        return False
    grades = {re.sub("[ _]", "", grade.casefold()) for grade in table.distinct(name)}
    if grades.isdisjoint(_GOOD.split()) or grades.isdisjoint(_BAD.split()):
        return False
    if len(grades) > _MOST_GRADES or any(grade.isdigit() and int(grade) > 1 for grade in grades):
        return False
    pairs = {(as_text(cells.get(name)), as_text(cells.get(answer)).casefold()) for _, cells in rows}
    return len(pairs) > len(grades)
