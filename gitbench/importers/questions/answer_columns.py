"""Which columns hold the options, and what a reply is judged by."""

from gitbench.importers.column_names import (
    Role,
    bare,
    claims_to_be_right,
    is_plural,
    meaning,
    role_of,
)
from gitbench.importers.questions import advice
from gitbench.importers.questions.assertions import is_shorthand
from gitbench.importers.questions.columns import Columns, Profile
from gitbench.importers.questions.options import run_of_columns

_COULD_BE_A_MODELS = ("answer", "answers", "output", "outputs", "response", "completion")
_SCORER_OF: dict[Role, str] = {"rubric": "judge", "pattern": "regex"}


def choose_answers(table: Profile, columns: Columns) -> None:
    """The options, and what a reply is judged by: assertions, or an answer."""
    listed = [name for name in table.samples if role_of(name) == "options" and table.filled[name]]
    listed.sort(key=lambda name: meaning(name).rank)
    run = run_of_columns([name for name in table.samples if name != columns.answer])
    columns.options = columns.options or table.take(listed[:1] or run)
    if not columns.answer:
        columns.checks = table.take([name for name in table.samples if role_of(name) == "checks"])
        if columns.checks:
            return
    if not columns.options:  # Options can be called `answers` or `alternatives`.
        picks = [columns.answer] if columns.answer else table.ranked("answer")
        lists = [
            n for n in table.free("answer", "accepted") if advice.lists_options(table, n, picks)
        ]
        columns.options = table.take(lists[:1])
    if not columns.answer:
        _find_answer(table, columns)
    if not columns.answer:
        return
    if not columns.scorer and table.mostly(columns.answer, is_shorthand):
        columns.checks, columns.answer = [columns.answer], None
    elif run and columns.options == run:
        columns.options = advice.confirm_options(table, columns)
    elif not columns.options:
        columns.accepted = table.take([n for n in table.free() if _lists_right_answers(n)])
        one_is_right = not columns.accepted and not is_plural(columns.answer)
        if one_is_right and columns.scorer in (None, "choice"):
            columns.wrong = table.take(table.free("wrong"))


def _find_answer(table: Profile, columns: Columns) -> None:
    found = table.ranked("answer") or [name for name in table.free() if bare(name) == "a"]
    if "silver" in map(bare, table.samples):  # Gold is then a plan or a tier.
        found = [name for name in found if bare(name) != "gold"]
    if not columns.options:
        found = [name for name in found if not advice.is_row_key(table, name)]
    fullest = max((table.filled[name] for name in found), default=0)
    found = [name for name in found if table.filled[name] * 2 >= fullest]
    if found and bare(found[0]) in _COULD_BE_A_MODELS and not columns.options:
        found.sort(key=lambda name: not _is_reference(name))
    columns.answer = table.take_first(_spelled_out(table, found) or table.free("accepted"))
    columns.other_answers = [name for name in found if name != columns.answer]
    if not columns.answer and (rule := table.take_first(table.free(*_SCORER_OF))):
        columns.answer, columns.scorer = rule, columns.scorer or _SCORER_OF[role_of(rule)]
    if not columns.answer and columns.scorer == "calibration":  # No question may have an answer.
        columns.answer = table.take_first([n for n in table.samples if role_of(n) == "answer"])


def _is_reference(name: str) -> bool:
    """A list of right answers only adds to the answer column, and `correct` is a mark."""
    return claims_to_be_right(name) and not _lists_right_answers(name) and bare(name) != "correct"


def _lists_right_answers(name: str) -> bool:
    others = ("correctanswers", "acceptedanswer", "acceptableanswer")
    return role_of(name) == "accepted" or bare(name) in others


def _spelled_out(table: Profile, answers: list[str]) -> list[str]:
    """`label_text` says more than `label`."""
    names = [bare(name) + ending for name in answers[:1] for ending in ("text", "name")]
    return [name for name in table.free() if bare(name) in names] or answers
