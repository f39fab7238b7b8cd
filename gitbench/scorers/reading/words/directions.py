"""Words for up, down and unchanged, of which an answer may use one and a reply another."""

import re

from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.words.terms import terms

_WORDS = {
    "increase": "increas(?:es?|ed|ing)|rais(?:es?|ed|ing)|ris(?:es?|en|ing)|rose|high(?:er)?"
    "|greater|elevated|grows|grew|go(?:es)? up|went up|up(?= \\d)",
    "decrease": "decreas(?:es?|ed|ing)|reduc(?:es?|ed|ing)|declin(?:es?|ed|ing)|fall(?:s|en|ing)?"
    "|fell|low(?:er(?:s|ed|ing)?)?|drop(?:s|ped)?|go(?:es)? down|went down|down(?= \\d)",
    "unchanged": "(?:(?:stays?|remains?) )?(?:unchanged|unaffected|the same)|same"
    "|(?:stays?|remains?) constant|no (?:change|effect)|(?:does not|doesn't) change",
}
DIRECTIONS = tuple(_WORDS)
_ANY = pattern(
    r"(?i)\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _WORDS.items()) + r")\b"
)
_USUAL = pattern("|".join(DIRECTIONS))
_CLAUSE_ENDS = pattern(r"[.,;?\n]")
_ALSO_NOUNS = ("rose", "fall", "drop", "high", "low", "same")


def names_a_direction(answer: str) -> bool:
    """Niagara Falls is a name, and "fall" alone may be a season."""
    if not _ANY.search(answer) or answer.lower().removeprefix("the ") in _ALSO_NOUNS:
        return False
    return " " not in answer or not any(word.istitle() for word in answer.split()[1:])


def with_usual_directions(text: str) -> str:
    return _ANY.sub(lambda word: word.lastgroup or "", text)


def without_premises(text: str, question: str) -> str:
    """Less the "price rises" of "What if the price rises?". Both have the usual directions."""
    subjects, objects = set(), set()
    for found in _USUAL.finditer(question):
        before, after = _neighbours(found)
        subjects |= {(found[0], word) for word in before[-1:]}
        objects |= {(found[0], word) for word in before[-1:] + after[:2]}

    def kept(found: re.Match[str]) -> str:
        before, after = _neighbours(found)
        follows = before and (found[0], before[-1]) in (subjects if after else objects)
        return "" if follows or (after and (found[0], after[0]) in objects) else found[0]

    return _USUAL.sub(kept, text)


def _neighbours(found: re.Match[str]) -> tuple[list[str], list[str]]:
    """The terms before and after it in its clause."""
    text, (start, end) = found.string, found.span()
    before = _CLAUSE_ENDS.split(text[max(start - 40, 0) : start])[-1]
    after = _CLAUSE_ENDS.split(text[end : end + 40])[0]
    return terms(before), terms(after)
