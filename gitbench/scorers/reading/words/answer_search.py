"""Whether a text gives one of a `short_answer` key's answers, in any of its wordings."""

import re

from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.passages import HEDGES, paragraphs_with
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.words.bounds import figures_alone, is_a_bound, with_usual_bounds
from gitbench.scorers.reading.words.directions import (
    names_a_direction,
    with_usual_directions,
    without_premises,
)
from gitbench.scorers.reading.words.lists import objection_to_the_list, only_among_rivals
from gitbench.scorers.reading.words.longer_terms import differs_in_a_mark
from gitbench.scorers.reading.words.question_terms import Question, question_in
from gitbench.scorers.reading.words.term_search import Words
from gitbench.scorers.reading.words.wordings import statements_in, whole_wording

_CLAUSE_ENDS = pattern(r"[,;.] |\n| (?:and|but|while|whereas|with|&) ")
_LIST_ITEM = pattern(
    r"(?m)^(?:[-*•]|\d\d?[.)]) \**([^\n*(:]{1,60}?)(?:[*:]| [-–—(]|$)"
    r"(?!.{0,200}(?i:\b(?:no|not|never)\b|n['’]t\b))"
)
"""Its text, without the note that may follow. A note with a denial may take the item back."""


def find_answer(text: str, answers: list[str], prompt: str) -> tuple[str | None, str]:
    """The words that give an answer and which they give, or else any objection to a near miss."""
    if all(map(is_a_bound, answers)):
        text, *answers = map(with_usual_bounds, (plain(text), *answers))
        answers += figures_alone(text, answers, question_of(prompt))
    elif all(map(names_a_direction, answers)):
        text, prompt, *answers = map(with_usual_directions, (text, prompt, *answers))
        asked = question_of(prompt)
        is_open = " or " not in asked
        if is_open and all(without_premises(answer, asked) == answer for answer in answers):
            text, prompt = without_premises(text, asked), without_premises(asked, asked)
    question = question_in(prompt)
    found, reason = _find(text, answers, question)
    lists = [each for each in answers if whole_wording(each).is_a_list]
    if found and len(answers) == 1 and not lists and only_among_rivals(text, answers[0], question):
        return None, HEDGES
    if not lists:
        return found, reason
    if len(items := _LIST_ITEM.findall(text)) > 1:
        listed = plain(f"{', '.join(items[:-1])} and {items[-1]}")
        if found:
            text = f"{text}\n{listed}"
        else:
            text, (found, reason) = listed, _find(listed, lists, question)
    if found and len(lists) == len(answers):
        objections = [objection_to_the_list(text, whole_wording(a), question) for a in lists]
        if all(objections):
            return None, objections[0] or ""
    return found, reason


def _find(text: str, answers: list[str], question: Question) -> tuple[str | None, str]:
    for answer in filter(statements_in, answers):
        if found := _each_in_a_clause(text, answer):
            return found, f"gives each part of {answer!r}"
    # A place such as "Los Angeles, United States" may still be given by its first part alone.
    simple = [each for each in answers if not statements_in(each) or whole_wording(each).is_name]
    return _search(text, simple, question) if simple else (None, "")


def _each_in_a_clause(text: str, answer: str) -> str | None:
    """Parts that a semicolon separates answer the question's parts, and so keep their order."""
    clauses, found = list(dict.fromkeys(_CLAUSE_ENDS.split(text))), []
    for part in statements_in(answer):
        for index, clause in enumerate(clauses):
            if words := _search(clause, [part], question_in(""))[0]:
                found.append(words)
                del clauses[0 if ";" in answer else index : index + 1]
                break
        else:
            return None
    return ", ".join(found)


def _search(text: str, answers: list[str], question: Question) -> tuple[str | None, str]:
    def may_hold(skeleton: str) -> bool:
        return any(form.may_be_in(skeleton) for each in answers for form in question.usable(each))

    if whole_wording(answers[0]).figures:
        text = re.sub(r"(?<=\d),(?!\d{3}\b| )", ", ", text)  # A list, and no decimal comma.
        text = re.sub(r"(?:±|\\pm) ?([\d.]*\d)", r"-\1, \1", text)
    reason = ""
    for paragraph in paragraphs_with(text, may_hold):
        words = Words(paragraph, question, alone=len(text) < 200)
        for answer in answers:
            whole = whole_wording(answer)
            if not words.may_give(answer) or differs_in_a_mark(paragraph, whole):
                continue
            for form in question.usable(answer):
                found, objection = words.find(form, whole)
                if found and question.is_sorted_in(answer, paragraph):
                    return found, f"gives {form.part}{answer!r}"
                reason = objection or reason
    return None, reason
