"""A reply may say the key of the opposite of what was asked: what is given off, not taken in."""

from gitbench.scorers.reading.excerpts import ends_of
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.mentions.prose import Search
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import content_words, root

_PAIRS = (
    ("absorb consume inhale", "release emit exhale"),
    ("import", "export"),
    ("input reactant", "output product"),
    ("open start begin depart", "close end finish arrive"),
    ("born", "die died"),
    ("largest biggest highest longest maximum", "smallest lowest shortest minimum"),
    ("oldest eldest", "youngest newest"),
    ("win winner", "lose loser"),
    ("debit", "credit"),
    ("oxidised oxidized", "reduced"),
    ("dependent", "independent"),
)
_SIDES = {
    root(word): (number, side)
    for number, pair in enumerate(_PAIRS)
    for side in (0, 1)
    for word in pair[side].split()
}
_CLAUSE_ENDS = pattern(r"[.;] |\n|,? (?:and|but|while|whereas) ")
_HEAD, _TAIL = 500, 200


def clause_that_is_asked_for(seen: str, prompt: str, search: Search) -> str | None:
    """Of "they absorb oxygen and release water", the first half, if only the second has the key."""
    asked = _sides_in(question_of(prompt))
    opposite = {(pair, 1 - side) for pair, side in asked}
    if len(asked) != 1 or not opposite <= _sides_in(seen[:_HEAD]):
        return None
    clauses = _CLAUSE_ENDS.split(plain(ends_of(seen, _HEAD, _TAIL)))
    with_the_key = [_sides_in(clause) for clause in clauses if search(clause)]
    if with_the_key and all(sides == opposite for sides in with_the_key):
        return next((clause for clause in clauses if _sides_in(clause) == asked), None)
    return None


def _sides_in(text: str) -> set[tuple[int, int]]:
    """Each as its pair's place in the list, and 0 or 1."""
    return {_SIDES[word] for word in content_words(text.lower()) & _SIDES.keys()}
