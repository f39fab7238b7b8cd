"""Words for up, down and unchanged, of which an answer may use one and a reply another."""

from gitbench.scorers.reading.patterns import pattern

_WORDS = {
    "increase": "increas(?:es?|ed|ing)|rais(?:es?|ed|ing)|ris(?:es?|en|ing)|rose|high(?:er)?"
    "|greater|elevated|grows|go(?:es)? up|went up",
    "decrease": "decreas(?:es?|ed|ing)|reduc(?:es?|ed|ing)|declin(?:es?|ed|ing)|fall(?:s|en|ing)?"
    "|fell|low(?:er(?:s|ed|ing)?)?|drop(?:s|ped)?|go(?:es)? down|went down",
    "unchanged": "(?:(?:stays?|remains?) )?(?:unchanged|unaffected|the same)|same"
    "|(?:stays?|remains?) constant|no (?:change|effect)|(?:does not|doesn't) change",
}
DIRECTIONS = tuple(_WORDS)
_ANY = pattern(
    r"(?i)\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _WORDS.items()) + r")\b"
)
_ALSO_NOUNS = ("rose", "fall", "drop", "high", "low", "same")


def names_a_direction(answer: str) -> bool:
    """Niagara Falls is a name, and "fall" alone may be a season."""
    if not _ANY.search(answer) or answer.lower().removeprefix("the ") in _ALSO_NOUNS:
        return False
    return " " not in answer or not any(word.istitle() for word in answer.split()[1:])


def with_usual_directions(text: str) -> str:
    return _ANY.sub(lambda word: word.lastgroup or "", text)
