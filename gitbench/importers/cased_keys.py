"""A key whose letter case is a part of the answer: CO is a gas, and Co a metal."""

from collections.abc import Set
from itertools import product
from typing import Any

from gitbench.scorers.reading.options.labels import TRUTH
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

_SYMBOL = pattern(r"(?:[A-Z][a-z]?|[a-z]{1,2}(?=[A-Z]|\Z)){1,4}")
_GENOTYPE = pattern(r"(?i)(?:([a-z])\1){1,3}")
_ASKS_FOR_A_SYMBOL = pattern(
    r"(?i)genotype|chemical (?:symbol|formula)|(?:symbol|formula) (?:for|of) (?!wh)"
)
_COMMAND = pattern(r"[a-z][\w.-]+(?: [a-z][\w.-]*){0,2} -[A-Za-z]{1,6}(?: \S+){0,6}")
_ABOUT_CASE = pattern(r"(?i)(?:upper|lower|title|swap)(?:[ -]?case|\()|capitali[sz]|all caps")
_LONGEST_TASK = 400
_LONGEST = 6
_EDGE = "[^A-Za-z0-9]"
_ANNOUNCES = r"(?:^|[:={]|\b(?:is|be)\b)[ *`$]*"
_ENDS_A_CLAUSE = r"[*`$]*(?:[.,;}\n]| \(|$)"


def case_decides(key: str, prompt: str, column: Set[str]) -> bool:
    """Its own form, the question, or another key of the column shows it."""
    if not (len(key) <= _LONGEST and key.isascii() and key.isalpha()) or key.lower() in TRUTH:
        return False
    is_genotype = _GENOTYPE.fullmatch(key)
    if not (is_genotype or _SYMBOL.fullmatch(key)):
        return False
    if _ASKS_FOR_A_SYMBOL.search(question_of(prompt)):
        return True
    if not (key.isupper() or key.islower()) and (is_genotype or not key.istitle()):
        return len(key) <= 3 or bool(is_genotype)  # As Aa and mW, but not LaTeX.
    # A longer word in two cases is more likely careless typing.
    return (len(key) == 2 or bool(is_genotype)) and not column.isdisjoint(_other_cases(key))


def cased_scoring(key: str) -> dict[str, Any]:
    """The reply gives the key in its own case, and does not state it in another."""
    others = "|".join(_other_cases(key))
    stated_otherwise = {"type": "regex", "pattern": f"{_ANNOUNCES}(?:{others}){_ENDS_A_CLAUSE}"}
    checks = [
        {"type": "short_answer", "answer": key},
        {"type": "regex", "pattern": f"(?:^|{_EDGE}){key}(?:{_EDGE}|$)"},
        {"type": "not", "check": stated_otherwise},
    ]
    return {"type": "all", "checks": checks}


def has_flags(key: str) -> bool:
    """`git branch -D` is not `git branch -d`."""
    return " -" in key and bool(_COMMAND.fullmatch(key))


def changes_case(key: str, prompt: str) -> bool:
    """Whether the task is to turn the prompt's `ab` into `AB`."""
    is_about_case = _ABOUT_CASE.search(prompt[-_LONGEST_TASK:])
    return bool(is_about_case) and key not in prompt and key.lower() in prompt.lower()


def scoring_as_typed(key: str) -> dict[str, Any]:
    text = key.strip("'\"") or key
    checks = [{"type": "exact_match", "answer": text}, {"type": "contains", "text": text}]
    return {"type": "all", "checks": checks}


def _other_cases(key: str) -> list[str]:
    cases = map("".join, product(*zip(key.upper(), key.lower(), strict=True)))
    return [each for each in cases if each != key]
