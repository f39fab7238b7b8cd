"""Which option a reply names by its text, with no letter."""

from collections.abc import Sequence
from string import ascii_uppercase

from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.markup import sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied, fold, may_occur, occurrences, phrase
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import restated_share, topic_of

_COMPARED = pattern(
    r"\b(?:than|as \w+ as|unlike|compared (?:to|with)|followed by|ahead of) (?:the |an? )?\Z"
)
_CLAUSE_ENDS = pattern(r"[,;.，；。\n]| (?:and|while|with) ")
_RUNNER_UP = pattern(r"(?i)\b(?:second|runner-up|next)\b|第二|其次|次之")
_NEGATED = pattern(r"(?i)\bnot\b|n't")


def option_in_prose(text: str, choices: Sequence[str], prompt: str, list_ends: int) -> str | None:
    """`list_ends` is a position in the last line of any list that goes through the options."""
    if list_ends:
        # Only a sentence after the list counts, and only if it says what the question asks.
        closing = "".join(sentences(text[list_ends:].partition("\n")[2])[-1:])
        question = question_of(prompt).lower()
        agrees = bool(_NEGATED.search(closing)) == bool(_NEGATED.search(question))
        share = restated_share(closing.lower(), topic_of(question))
        restates = agrees and (share > 0.6 or CONCLUDES.match(closing.lower()))
        return named_option(closing, choices) if restates else None
    parts = sentences(text)
    for part in dict.fromkeys((text, *parts[-1:], *parts[:1])):
        if letter := named_option(part, choices):
            return letter
    if not _RUNNER_UP.search(text) or _RUNNER_UP.search(prompt):
        return None
    clauses = [clause for clause in _CLAUSE_ENDS.split(text) if not _RUNNER_UP.search(clause)]
    return named_option(" ; ".join(clauses), choices)


def named_option(text: str, choices: Sequence[str]) -> str | None:
    """The letter of the one option whose text is here, ignoring any that is part of another's."""
    folded = fold(text)
    present = {
        letter: wanted
        for letter, wanted in zip(ascii_uppercase, map(phrase, choices), strict=False)
        if may_occur(folded, wanted)
        and any(
            not denied(folded, start, end)
            and not _COMPARED.search(folded, max(start - 30, 0), start)
            for start, end in occurrences(folded, wanted)
        )
    }
    whole = [
        letter
        for letter, wanted in present.items()
        if not any(wanted in other and wanted != other for other in present.values())
    ]
    return whole[0] if len(whole) == 1 else None
