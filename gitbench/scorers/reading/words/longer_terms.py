"""Terms that hold all of an answer's words, and yet name something else."""

from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.words.wordings import Wording

_PREFIX = pattern(
    r"\b(?:(?:semi|half|great|step|anti|pseudo|quasi|sub|counter|inter|intra|ultra|infra|hyper|hypo"
    r"|micro|pre|post)-|(?:vice|deputy)[- ])\Z"
)
_SUFFIX = pattern(r"-in-law\b|,? part (?:[2-9]|i{2,3})\b")
_COMPASS_POINT = pattern(r"\b(?:north|south)[- ](?:east|west)\b")
_ACCIDENTAL = pattern(r"\b(?:sharp|flat)\b|[♯♭]")
_MODE = pattern(r"\A[a-g] (?:major|minor)\b")
_EDITION = pattern(r" (pro|plus|max|mini|ultra|lite)\b")
_SEQUEL = pattern(r" [2-9](?:\.?\Z| \()")


def is_in_a_longer_term(text: str, start: int, end: int, answer: Wording, plain: str) -> bool:
    """As in "vice president", "north-east", "F sharp major", "Pro Max" and "Toy Story 2".

    `text` is `plain` as `spell_alike` writes it, and has the answer's words from `start` to `end`.
    """
    if _PREFIX.search(text, max(start - 8, 0), start) or _SUFFIX.match(text, end):
        return True
    if answer.text in ("north", "south", "east", "west"):
        points = _COMPASS_POINT.finditer(text, max(start - 6, 0), end + 6)
        return any(point.start() <= start < point.end() for point in points)
    if _MODE.search(answer.text):
        return bool(_ACCIDENTAL.search(text, start, end))
    if (edition := _EDITION.match(text, end)) and f" {edition[1].title()}" in plain:
        return True
    # A name of one word may be that of a series: Apollo 8 is still Apollo.
    return answer.is_name and len(answer.terms) > 1 and bool(_SEQUEL.match(text, end))
