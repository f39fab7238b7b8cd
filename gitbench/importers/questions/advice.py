"""Refusals where the columns leave a probe in doubt, each with the option that settles it."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.column_names import bare, is_hint, is_title, role_of, words
from gitbench.importers.option_keys import MOST_LABELS, could_be_a_label, offer_of
from gitbench.importers.questions.bookkeeping import is_bookkeeping, is_id, is_of_its_makers
from gitbench.importers.questions.cells import (
    as_text,
    is_prose,
    is_request,
    is_sentence,
    sets_a_task,
    structured,
)
from gitbench.importers.questions.columns import Columns, Profile, column_option, quoted
from gitbench.importers.questions.options import Options, are_marked, from_columns
from gitbench.importers.questions.positions import readings
from gitbench.importers.questions.template import template_option

_FOR_A_PROGRAM = frozenset({"id", "ids", "args", "kwargs", "params", "parameters", "tests"})


def names_options(table: Profile, answer: str, columns: Sequence[str], by_number: bool) -> bool:
    """Whether most answers name one of these columns, by its letter, its text or its number."""

    seen = [set(table.distinct(name)) for name in columns]

    def names_one(key: Any) -> bool:
        texts = [as_text(key) if as_text(key) in cells else "" for cells in seen[:26]]
        found = readings(key, Options(texts))
        return any(texts) or "letter" in found or (by_number and bool(found))

    return table.mostly(answer, names_one)


def confirm_options(table: Profile, columns: Columns) -> list[str]:
    """Columns `a` and `b` can be a sum's terms. They are options if the answers can name them."""
    answer, run = columns.answer or "", columns.options
    numbers = table.samples[answer] and table.mostly(answer, lambda cell: str(cell).isdigit())
    if not numbers or names_options(table, answer, run, by_number=True):
        return run
    if set(run) <= set(columns.text):
        return []
    hints = table.hints()
    raise UsageError(
        f"{table.source}: {quoted(run)} look like options, but {answer!r} does not name them. "
        "Give another --answer-column or, if they are part of the question, "
        f"{template_option([*(columns.text or table.ranked('prompt')[:1]), *run, *hints])}."
    )


def lists_options(table: Profile, name: str, picks: Sequence[str]) -> bool:
    """Whether a column such as `answers` holds lists, from which one of `picks` picks an entry."""
    if table.mostly(name, are_marked):
        return True
    if bare(name) != "alternatives" and (role_of(name) != "answer" or "correct" in bare(name)):
        return False
    if not table.mostly(name, lambda cell: isinstance(structured(cell), list | dict)):
        return False
    try:
        lists = [from_columns({name: cell}, [name]) for cell in table.samples[name]]
    except ValueError:
        return False
    for other in picks:
        named = [
            readings(key, each) for key, each in zip(table.samples[other], lists, strict=False)
        ]
        # A list of accepted spellings starts with the answer itself.
        spellings = all(found.get("text") == "A" for found in named)
        chooses = not spellings or "correct" in bare(other) or bare(name) == "alternatives"
        if other != name and all(named) and chooses and any(len(each.texts) > 1 for each in lists):
            return True
    return False


def labels_or_numbers(table: Profile, names: list[str]) -> UsageError:
    """For a file with no header whose first column holds small numbers, and that asks nothing."""
    first, *rest = names
    return UsageError(
        f"{table.source}: there is no header, and column {first} could number the rows or their "
        f"classes. For classes, give {column_option('answer', first)} "
        f"{template_option(rest, 'YOUR QUESTION')}. Otherwise give "
        f"{column_option('prompt', rest[0])} {column_option('answer', rest[-1])}."
    )


def labels_its_text(table: Profile, first: str, second: str) -> bool:
    """Whether a few single words, such as `ham` and `spam`, stand before longer texts."""
    labels = table.distinct(first)
    few = len(labels) <= max(2, len(table.samples[first]) // 2)
    single_words = all(label.replace("_", "").isalpha() and label.isascii() for label in labels)
    return few and single_words and table.mostly(second, lambda cell: is_prose(cell, 3))


def labels_first(table: Profile, first: str, second: str) -> UsageError:
    return UsageError(
        f"{table.source}: there is no header, and column {first} looks like labels. If it is, give "
        f"{column_option('answer', first)} {template_option([second], 'YOUR QUESTION')}. "
        f"Otherwise give {column_option('prompt', first)}."
    )


def require_one_pair(table: Profile) -> None:
    """Raises UsageError for `Question 1, Answer 1, Question 2, Answer 2` and its like."""
    names = [name for name in table.samples if table.filled[name]]
    pairs = [
        f"{column_option('prompt', question)} {column_option('answer', answer)}"
        for question, answer in pairwise(names)
        if "question" in words(question)
        and role_of(question) == "prompt"
        and "answer" in words(answer)
        and role_of(answer) in ("answer", "option")
    ]
    if len(pairs) > 1:
        raise UsageError(
            f"{table.source}: each row has {len(pairs)} questions with their answers. Import "
            f"each to a file of its own, with {' and then with '.join(pairs)}."
        )


def require_parts(table: Profile, columns: Columns) -> None:
    """Raises UsageError unless there is something to ask, and something to judge a reply by."""
    prompts = columns.text or columns.messages
    judges = columns.answer or columns.checks or columns.messages or len(columns.options) == 1
    if columns.answer in columns.text:
        raise UsageError(
            f"{table.source}: {columns.answer!r} is both the answer and part of the prompt. "
            "Name another column for one of them."
        )
    has_a_task = columns.asking or columns.in_template
    only_prompts = has_a_task and not _could_hold_answers(table)
    needs_no_answer = columns.may_lack_answers or "forbidden" in columns.single
    if prompts and (judges or (needs_no_answer and only_prompts)):
        return
    role = "answer" if prompts else "prompt"
    if empty := [n for n in table.samples if role_of(n) == role and not table.filled[n]]:
        raise UsageError(
            f"{table.source}: the column {empty[0]!r} is empty in every row. "
            f"Fill it in, or name another with --{role}-column."
        )
    remedy = f"Name one with --{role}-column"
    if guesses := _guesses(table, columns, need_prompt=not prompts, need_answer=not judges):
        joint = "or give" if guesses[0].startswith("--prompt-template") else "as in"
        remedy += f", {joint} {' '.join(guesses)}"
    free = table.free()
    if prompts and len(table.samples) == 1:
        remedy = "Add a column of answers"
    elif table.header == "none":
        remedy = f"There is no header, so the columns are numbered. {remedy}"
        if len(free) > 2:
            remedy += (
                f". For options, add {' '.join(column_option('option', n) for n in free[:-1])}"
            )
    elif table.header == "row" and all(role_of(name) == "unknown" for name in table.samples):
        remedy = f"If the first row is a question, give --no-header. If not, n{remedy[1:]}"
    if only_prompts:
        remedy += ". To have a judge check each reply against its prompt alone, give --scorer judge"
    raise table.missing(f"{role} column", remedy + ".")


def is_row_key(table: Profile, name: str) -> bool:
    """A `key` that opens each row, and never repeats, is the row's and not an answer key."""
    opens = bare(name) == "key" and name == next(iter(table.samples))
    return opens and len(table.distinct(name)) == len(table.samples[name])


def holds_tests(table: Profile, name: str) -> bool:
    return table.mostly(name, lambda cell: bool(re.search(r"\bassert\b.*[(=]", as_text(cell))))


def _could_hold_answers(table: Profile) -> bool:
    names = [name for name in table.free() if role_of(name) != "aside"]
    return not all(is_no_reply(table, name) for name in names)


def is_no_reply(table: Profile, name: str) -> bool:
    """Such as an id, tests, or the names and settings of checks that a program runs."""
    if is_row_key(table, name):
        return True
    has_lists = table.mostly(name, lambda cell: isinstance(structured(cell), list))
    return holds_tests(table, name) or (has_lists and not _FOR_A_PROGRAM.isdisjoint(words(name)))


def _guesses(table: Profile, columns: Columns, need_prompt: bool, need_answer: bool) -> list[str]:
    """Options that would work: sentences for the prompt, and the last column for the answer."""
    usable = [name for name in table.free() if not is_id(table, name)]
    if not need_answer:
        usable = [name for name in usable if not is_of_its_makers(name)] or usable
    free = [n for n in usable if role_of(n) != "aside" and table.filled[n] * 2 >= table.size]
    facts = [name for name in free if not is_bookkeeping(table, name)]
    if need_prompt and need_answer and len(facts) > 1 and not _any_prose(table, free):
        free = facts
    if any(table.mostly(name, sets_a_task) for name in columns.text):
        free += [name for name in columns.passages if bare(name) == "code"]
    if len(free) < need_prompt + need_answer:
        free = usable
    free = [name for name in free if need_prompt or not is_no_reply(table, name)]
    if not free and not need_prompt:  # A `category`, or the first of `answer 1` and `answer 2`.
        free = [*columns.tags, *(name for name in columns.options if role_of(name) == "option")][:1]
    guesses, answer = [], columns.answer
    if need_answer and len(free) > need_prompt:
        last = _likeliest_answers(table, free, need_prompt)
        if len(free) == 2 and need_prompt:
            last = free[0] if labels_its_text(table, *free) else free[1]
        guesses.append(column_option("answer", last))
        free.remove(answer := last)
    if need_prompt and free:
        prose = [name for name in free if columns.checks or table.mostly(name, is_sentence)]
        if hints := [name for name in free if is_hint(name) and name not in prose]:
            prose = [*(prose or free[:1]), *hints]
        if titles := [name for name in table.free() if is_title(name) and name not in prose]:
            prose = [*titles, *prose] if prose else prose
        question = _question_for(table, answer)
        is_a_word_list = not any(table.mostly(name, lambda c: is_prose(c, 2)) for name in free)
        if not prose and (len(free) > 1 or is_a_word_list):  # No column is the question.
            guesses.insert(0, template_option(free, question, with_names=free if free[1:] else ()))
        elif len(prose) > 1 or columns.checks:
            told = columns.checks or any(table.mostly(name, is_request) for name in prose)
            guesses.insert(0, template_option(prose, "" if told else question))
        else:
            guesses.insert(0, column_option("prompt", (prose or free)[0]))
    return guesses


def _likeliest_answers(table: Profile, free: list[str], need_prompt: bool) -> str:
    """The last column that passes most tests. A flash card has its tags after its answer."""
    tests: list[Callable[[str], bool]] = [
        lambda name: not table.mostly(name, lambda cell: isinstance(cell, list)),
        lambda name: need_prompt or not is_bookkeeping(table, name),
        lambda name: not table.mostly(name, is_sentence),
        lambda name: role_of(name) != "aside",
    ]
    for test in tests:
        free = [name for name in free if test(name)] or free
    return free[0 if table.header == "none" and len(free) == 2 and not need_prompt else -1]


def _any_prose(table: Profile, names: Sequence[str]) -> bool:
    return any(table.mostly(name, is_sentence) for name in names)


def _question_for(table: Profile, answer: str | None) -> str:
    """Import adds nothing to a template, so it must list any labels that the answers repeat."""
    labels = table.distinct(answer) if answer else []
    repeat = answer and 1 < len(labels) <= min(len(table.samples[answer]) // 2, MOST_LABELS)
    if repeat and all(map(could_be_a_label, labels)):
        return f"YOUR QUESTION {offer_of(labels)}"
    return "YOUR QUESTION"
