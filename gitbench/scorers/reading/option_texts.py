"""Which option a reply names by its text, with no letter."""

from collections.abc import Sequence
from string import ascii_uppercase

from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied, fold, may_occur, occurrences, phrase

_COMPARED = pattern(
    r"\b(?:than|as \w+ as|unlike|compared (?:to|with)|followed by|ahead of) (?:the |an? )?\Z"
)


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
