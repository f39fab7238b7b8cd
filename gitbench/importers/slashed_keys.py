"""Whether `a/b` is a fraction, or two figures such as a blood pressure, a split or a date."""

import math

from gitbench.importers.worded_keys import alternatives
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

_SLASHED = pattern(r"(\d{1,9}) ?/ ?(\d{1,9})( [A-Za-z]{1,12})?")
_ASKS_FOR_A_FRACTION = pattern(
    r"(?i)\b(?:fraction|probab|chance|simplif|solve|slope|evaluate|compute|calculate)|[=+^\\]"
)
_ASKS_FOR_A_PAIR = pattern(
    r"(?i)^\W*when\b(?!.*,)|\b(?:what|which) (?:\w+ )?(?:day|year)\b"
    r"|\b(?:date|birthday|deadline|season|split|blood pressure|signature|score|vision)\b"
)


def pair_wordings(key: str, prompt: str) -> list[str]:
    """The ways to write a key that is two figures. A fraction has none."""
    found = _SLASHED.fullmatch(key)
    if not found or _is_fraction(int(found[1]), int(found[2]), prompt):
        return []
    first, second = found[1], found[2]
    if len(first) == 4:  # The season 1998/99 has wordings of its own.
        return alternatives(key, prompt)
    if key == "24/7":
        return [key, "24x7", "24 hours a day, 7 days a week", "around the clock"]
    if int(first) + int(second) == 100:
        return [key, f"{first}% and {second}%"]
    return list(dict.fromkeys([key, f"{first}/{second}", f"{first} over {second}"]))


def _is_fraction(top: int, bottom: int, prompt: str) -> bool:
    question = question_of(prompt)
    if _ASKS_FOR_A_FRACTION.search(question):
        return True
    if _ASKS_FOR_A_PAIR.search(question) or math.gcd(top, bottom) > 1:
        return False
    # Two large figures come of a calculation only where the prompt has figures to work on.
    return max(top, bottom) <= 10 or top == 1 or any(map(str.isdigit, prompt))
