"""A reply that holds several dates, times or ranges gives the one that the question leads up to."""

import re
from functools import lru_cache

from gitbench.scorers.reading.excerpts import ends_of
from gitbench.scorers.reading.markup import plain, sentences
from gitbench.scorers.reading.mentions.prose import Search
from gitbench.scorers.reading.numbers.numerals import MONTHS
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import restated_share, topic_of

_MONTH = rf"(?:{'|'.join(MONTHS)})"
_KINDS = (
    pattern(
        rf"(?i)\b(?:{_MONTH} \d\d?(?:[a-z]{{2}})?|\d\d?(?:[a-z]{{2}})? {_MONTH})\b(?:,? \d{{4}})?"
        r"|\b\d{4}-\d\d-\d\d\b"
    ),
    pattern(r"(?i)\b\d\d?(?::\d\d)? ?[ap]\.?m\b"),
    pattern(r"(?i)\b\d+(?:-| to )\d+ (?:business |working )?(?:hour|day|week|month)s"),
)
_HEAD, _TAIL = 500, 200


@lru_cache(maxsize=4096)
def _kind_of(answer: str) -> re.Pattern[str] | None:
    has_figures = any(map(str.isdigit, answer))
    return next((kind for kind in _KINDS if has_figures and kind.fullmatch(plain(answer))), None)


def closer_look_alike(seen: str, answer: str, prompt: str, search: Search) -> str | None:
    """As May 2 is in "payable on May 2, to holders on May 9", if the question says payable."""
    if not (kind := _kind_of(answer)):
        return None
    topic, shares = topic_of(question_of(prompt).lower()), dict[str, float]()
    for sentence in sentences(plain(ends_of(seen, _HEAD, _TAIL))):
        done, found = 0, list(kind.finditer(sentence))
        for each in found:
            lead_in = sentence[done : each.start()] if found[1:] else sentence
            share, done = restated_share(lead_in.lower(), topic), each.end()
            shares[each[0]] = max(share, shares.get(each[0], 0))
    own = [share for text, share in shares.items() if search(text)]
    closest = max(shares, key=shares.__getitem__, default="")
    return closest if own and shares[closest] >= max(own) + 0.5 else None
