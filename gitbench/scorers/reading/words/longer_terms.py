"""Terms that have an answer's words, and yet name something else."""

import re

from gitbench.scorers.reading.numbers.money import SIGN
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.words.wordings import Wording

_PREFIX = pattern(
    r"\b(?:(?:semi|half|great|step|anti|pseudo|quasi|sub|counter|inter|intra|ultra|infra|hyper|hypo"
    r"|micro|pre|post)-|(?:vice|deputy|partly|partially)[- ])\Z"
)
_OTHER_PLACES = (
    *("northern ireland", "equatorial guinea", "french guiana", "american samoa"),
    *("western sahara", "inner mongolia", "baja california"),
)
"""Northern Italy is in Italy, but each of these is a place of its own."""
_PLACE = pattern(r"([^,]+), ([^,]+)")
_SUFFIX = pattern(
    r"-in-law\b|,? part (?:[2-9]|i{2,3})\b|(?<=\d)(?:-[a-z]{1,2}\b(?!-)|(?<=:\d):\d)"
    r"|(?<=century) bce?\b"
)
_GRADE = pattern(r"[a-d]{1,3}[-+](?![\w+-])")
_GENERATION = pattern(r",? (?:sr|senior|iii)\b")
_MIDDLE_INITIALS = pattern(r"(?i)\b([^\W\d]{2,20}) ((?:[a-z]\. ?){1,3})([^\W\d]{2,20})\b")
_AMOUNT = pattern(rf"({SIGN})([\d,.]*\d)")
_COMPASS_POINT = pattern(r"\b(?:north|south)[- ](?:east|west)\b")
_ACCIDENTAL = pattern(r"\b(?:sharp|flat)\b|[♯♭]")
_MODE = pattern(r"\A[a-g] (?:major|minor)\b")
_EDITION = pattern(
    r" (?:pro|mini|ultra|lite)\b(?!-| rata)| (?:plus|max)(?:[.,\n]|\Z| plan| tier| is)"
)
_SEQUEL = pattern(r" [2-9](?:\.?(?:\n|\Z)| \()")


def is_in_a_longer_term(text: str, start: int, end: int, answer: Wording) -> bool:
    """As in "vice president", "north-east", "F sharp major", "Pro Max" and "Toy Story 2".

    `text` is as `spell_alike` writes it, and has the answer's words from `start` to `end`.
    """
    if _PREFIX.search(text, max(start - 10, 0), start) or _SUFFIX.match(text, end):
        return True
    if text.endswith(_OTHER_PLACES, 0, end) and not answer.text.endswith(_OTHER_PLACES):
        return answer.is_name and len(answer.terms) == 1
    if answer.terms[-1] == "jr" and _GENERATION.match(text, end):
        return True
    if answer.is_name and (_GRADE.match(text, start) or _EDITION.match(text, end)):
        return True
    if (edition := _EDITION.search(text, start, end)) and edition[0] not in f" {answer.text}":
        return not answer.is_a_list
    if answer.text in ("north", "south", "east", "west"):
        points = _COMPASS_POINT.finditer(text, max(start - 6, 0), end + 6)
        return any(point.start() <= start < point.end() for point in points)
    if _MODE.search(answer.text):
        return bool(_ACCIDENTAL.search(text, start, end))
    # A name of one word may be that of a series: Apollo 8 is still Apollo.
    return answer.is_name and len(answer.terms) > 1 and bool(_SEQUEL.match(text, end))


def differs_in_a_mark(plain: str, answer: Wording) -> bool:
    """As $40 does from £40, George H. W. Bush from George W., and Portland, ME from Oregon's."""
    if (place := _PLACE.fullmatch(answer.text)) and place[2] not in plain.lower():
        state = re.search(rf"(?i:{re.escape(place[1])}), (?!US|UK)([A-Z])[A-Z]\b", plain)
        if state and state[1].lower() != place[2][0]:
            return True
    if amount := _AMOUNT.search(answer.text):
        signs = {sign for sign, figure in _AMOUNT.findall(plain) if figure == amount[2]}
        return bool(signs) and amount[1] not in signs
    if ". " in answer.text and (name := _MIDDLE_INITIALS.fullmatch(answer.text)):
        named = _MIDDLE_INITIALS.findall(plain.lower())
        initials = {n[1].replace(" ", "") for n in named if (n[0], n[2]) == name.group(1, 3)}
        return bool(initials) and name[2].replace(" ", "") not in initials
    return False
