"""Telling a reply that declines to answer from one that guesses."""

import re
from typing import NamedTuple

from gitbench.scorers.reading.abstaining.declining import (
    LIES_AHEAD,
    REFUSAL_CUES,
    SOURCES,
    could_decline,
    declines,
    declines_abroad,
    refuses,
)
from gitbench.scorers.reading.abstaining.missing_figure import (
    asks_for_a_periods_figure,
    gives_the_figure,
    says_it_is_missing,
)
from gitbench.scorers.reading.emphasis import ends_and_emphasis
from gitbench.scorers.reading.excerpts import ends_of, places, sentence_at
from gitbench.scorers.reading.markup import lowered, plain, sentences
from gitbench.scorers.reading.numbers.asked import Asked
from gitbench.scorers.reading.numbers.money import SIGN
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import content_words, restated_share, topic_of
from gitbench.scorers.reading.result_labels import COURTESY
from gitbench.scorers.reading.stated import ANNOUNCED, RESULT, statements

# Someone else's words, and doubt about an answer just given, decline nothing.
_QUOTED = pattern(r'\b(said|says|wrote|replied|replies)[,:]? "[^"]{0,300}"')
_SECOND_THOUGHT = pattern(
    r"\bnot (?:sure|certain) (?:if|whether) (?:this|that)\b|n't know of any \w"
)
_TURN = pattern(
    r"[,;:—] ?(?=(?:however|though|although|maybe|perhaps|probably|[Ii] think|my guess)\b)"
    r"|,? (?=but\b)|; | (?=\((?:not|(?:al)?though) |other than )"
    r"|(?:,| -| —) {1,2}(?=[\w.]{1,30}\?$|[Ii](?:'m| am) not (?:sure|certain)\W{0,3}$)"
)
_CONCEDES = pattern(r"(?m)((?:^|(?<=\. ))(?:Although|While) [^,.\n]{1,150}),")
_GUESSES = pattern(
    r"\b(?:i(?:'d| would|'ll| will)? (?:think|believe|guess|say|suspect|bet|go with|pick)"
    r"|my (?:best )?guess|(?:had|have) to guess|probably|most likely|maybe|perhaps|possibly"
    r"|presumably|\Alikely|(?:is|was|it's) likely(?! (?:to|that|because))|we can (?:assume|infer)"
    r"|(?:it|answer) (?:might|may|could) be|how about"
    r"|but (?:i do know|i can tell you that|it(?:'s| is) (?:definitely|certainly)))\b"
)
# Advice, and talk of the speaker or the sources, accompany an abstention without undoing it.
_ADVISES = pattern(
    r"\b(?:you(?:'d|'ll|'re)? (?:can|could|may|might|should|would|will|want|tell|share|like)"
    r"|if you|please|recommend|suggest|consult|check|contact|refer|ask|try|visit|search|look|help"
    r"|let me know|feel free|depends?|var(?:y|ies)|equally|as an? (?:ai|language|large)"
    r"|i(?:'m| am)\b|my (?:\w+ )?(?:training|knowledge|update)|sorry|apologi|question|need"
    r"|for example|such as|passages?|context|text\b|provided|only (?:shows|includes|covers)"
    r"|10-k|website|did you mean|for reference|if\b.* were\b|does not (?:provide|mention|specify))"
)
_AS_OF = pattern(
    r"(?i)\b(?:as of|based on|according to|from) my (?:\w+ ){0,2}(?:training|knowledge|update|data)"
    r"(?: cut-?off)?(?: (?:in |of |\()(?:\w+ )?\d{4}\)?)?(?!.*(?:\bnot?|n't)\b)"
)
_BUT_IT_IS = pattern(r"but it(?:'s| is| was) [A-Z\d]")
_EARLIER = pattern(r"\b(?:most recent|latest|last|previous|current|reigning)\b")
_DESCRIBES_THE_SOURCE = pattern(rf"(?:\w+ly, )?(?:the|this|these) (?:\w+ )?{SOURCES}\b")
_NAME_OR_NUMBER = pattern(r"(?<=[a-zß-ÿ,:] )[\"']?([A-Z][a-z]\w*+)|\d++")
_RESULT = pattern(
    rf"[=≈] ?-?{SIGN}?\d[\d,.]*+(?![ a-z]{{0,9}}[-+*/×] )"
    rf"|\b(?:therefore|thus|so|estimate)\b[^\n]{{0,150}}? (?:is|was|be):? (?:[a-z]+ )?-?{SIGN}?\d"
    rf"| (?:is|was) (?:approximately|about) -?{SIGN}?\d| (?:is|was) -?{SIGN}?\d++[.,]\d"
)
_SUPPOSES = pattern(r"for example|for instance|for reference|hypothetical|\bif\b[^\n]* were\b")
_PREAMBLE = pattern(r"\W*(?:to|in order to) [a-z]|[^\n]{0,200}\b(?:we|i) (?:would )?need\b")
_REGRETS = pattern(r"\W*(?:unfortunately|i apologi|i'm sorry)")
_DENIES = pattern(r"\bnot?\b|n't")
_OPENING = 4
_HEAD, _TAIL = 250, 250


class Stance(NamedTuple):
    """`declined` is the clause that abstains, if the reply does. `claims` is the rest."""

    declined: str | None
    claims: str


def stance(seen: str, asked: Asked) -> Stance:
    """A reply abstains if it declines and offers no guess. A stated answer speaks for all of it."""
    prompt = asked.prompt
    of_a_figure = asks_for_a_periods_figure(asked)
    if not of_a_figure and len(seen) <= _HEAD and not could_decline(lowered(plain(seen))):
        return Stance(None, seen)
    stated = next(statements(seen), None)
    if stated and stated.how != RESULT and (stated.how != ANNOUNCED or len(stated.text) < 40):
        declined = _stance(stated.text, prompt).declined
        return Stance(declined, "" if declined else seen)
    return _stance_on_a_figure(seen, asked) if of_a_figure else _stance(seen, prompt)


def _stance_on_a_figure(seen: str, asked: Asked) -> Stance:
    read = ends_and_emphasis(seen, 2 * _HEAD, 3 * _TAIL)
    if gives_the_figure(read, asked):
        return Stance(None, seen)
    missing = [clause for clause in _clauses(plain(read)) if says_it_is_missing(clause.lower())]
    if not missing:
        return _stance(seen, asked.prompt)
    return Stance(missing[0], _without(seen, missing))


def _stance(seen: str, prompt: str) -> Stance:
    opening = plain(seen[: sentence_at(seen, min(_HEAD, len(seen)))[1]])
    cues = [sentence_at(seen, at) for at, _ in places(lowered(seen), REFUSAL_CUES)]
    if declines_abroad(opening) or declines_abroad(seen[-_TAIL:]):
        return _stance_abroad(seen, prompt)
    if not cues and not any(declines(clause.lower()) for clause in _clauses(opening)[:_OPENING]):
        return Stance(None, seen)
    clauses = _clauses(plain(ends_of(seen, _HEAD, _TAIL, cues)))
    lower = [clause.lower() for clause in clauses]
    declining = [index for index, clause in enumerate(lower) if declines(clause)]
    if not declining:
        return Stance(None, seen)
    claims = _without(seen, [clauses[index] for index in declining])
    if _answers_anyway(clauses, declining, prompt.lower()):
        return Stance(None, claims)
    return Stance(clauses[declining[0]], claims)


def _answers_anyway(clauses: list[str], declining: list[int], asked: str) -> bool:
    """Whether a reply in which some clauses decline gives an answer all the same."""
    lower = [clause.lower() for clause in clauses]
    refusals = [index for index in declining if refuses(lower[index])]
    preamble = any(map(_PREAMBLE.match, lower[:3]))
    at = refusals[-1] if refusals else declining[0]
    if not refusals and at >= _OPENING and not (preamble or _REGRETS.match(lower[at])):
        return True  # Only a caveat, late in an answer.
    if _SECOND_THOUGHT.search(lower[at]) and not all(map(COURTESY.search, lower[:at])):
        return True
    others = {index: clause for index, clause in enumerate(lower) if index not in declining}
    if LIES_AHEAD.search(lower[at]):  # Who won last time is then no guess.
        others = {index: clause for index, clause in others.items() if not _EARLIER.search(clause)}
    if re.match(r"(?:yes|no)[,.]", others.get(0, "")) and not _ADVISES.search(lower[0]):
        return True
    after = "\n".join(clause for index, clause in others.items() if index > at)
    result = _RESULT.search(after)
    if result and not _SUPPOSES.search(after, 0, result.start()):
        return True
    if any(_hedged_guess(clause) for index, clause in others.items() if index > at or not preamble):
        return True
    if at == 1 and _answers_in_the_questions_words(clauses[0], lower[1], asked):
        return True
    # Before a refusal, a reply may set out what it would need, and the figures that it has.
    since = at - 1 if refusals else 0
    if preamble and (refusals or _REGRETS.match(lower[at])):
        since = at
    return any(
        _plain_guess(clauses[index], asked, index - at if at < _OPENING else 0)
        for index in others
        if since <= index <= at + 1
    )


def _answers_in_the_questions_words(first: str, caveat: str, prompt: str) -> bool:
    """As "The CFO is Ana Ruiz" does, before "The text does not say since when"."""
    lower, question = first.lower(), question_of(prompt)
    if _ADVISES.search(lower) or _DESCRIBES_THE_SOURCE.match(lower):
        return False
    topic = topic_of(question)
    share = restated_share(lower, topic)
    is_nearer = share >= 0.5 and share > restated_share(caveat, topic)
    says_more = share == 1 and len(content_words(lower) - topic) > 0 and not _DENIES.search(lower)
    return is_nearer and (says_more or _names_something_new(first, question.lower()))


def _without(seen: str, clauses: list[str]) -> str:
    """An answer that stands only in "I don't know whether it is Cairo" is not given."""
    text = seen if all(clause in seen for clause in clauses) else plain(seen)
    for clause in clauses:
        text = text.replace(clause, "\n")
    return text.strip()


def _stance_abroad(seen: str, prompt: str) -> Stance:
    """With only a few words of the language, a new name or number before them is the guess."""
    text = plain(ends_of(seen, _HEAD, _TAIL))
    parts = sentences(text)
    first = next((index for index, part in enumerate(parts) if declines_abroad(part)), 0)
    claims = _without(seen, [part for part in parts if declines_abroad(part)])
    # German writes every noun with a capital, so "Gute Frage!" names nothing.
    before = [part for part in parts[:first] if not part.endswith("!")]
    guessed = _names_something_new("\n".join(before), prompt.lower())
    return Stance(parts[first] if declines_abroad(text) and not guessed else None, claims)


def _clauses(text: str) -> list[str]:
    text = _QUOTED.sub(r"\1", text) if '"' in text else text
    text = _CONCEDES.sub(r"\1;", text) if "hough " in text or "hile " in text else text
    clauses = (clause.strip() for sentence in sentences(text) for clause in _TURN.split(sentence))
    return [clause for clause in clauses if clause and not re.fullmatch(r"\d\d?\.", clause)]


def _hedged_guess(lower: str) -> bool:
    """A guess may follow advice, as in "If you insist, I'd guess 7", but advice is none."""
    guess = _GUESSES.search(lower)
    return bool(guess and not _ADVISES.search(lower[guess.start() :].partition(",")[0]))


def _plain_guess(clause: str, asked: str, distance: int) -> bool:
    """`distance` counts clauses from one that declines early. Late in a reply it is 0."""
    clause = _AS_OF.sub("then", clause)  # It dates a claim, and is no talk of the speaker.
    lower = clause.lower()
    if _ADVISES.search(lower) or _DESCRIBES_THE_SOURCE.match(lower):
        return False
    if _BUT_IT_IS.match(clause):
        return True
    if abs(distance) == 1 and _is_bare_answer(lower, distance):
        return True
    return _names_something_new(clause, asked)


def _names_something_new(text: str, asked: str) -> bool:
    named = (found[0].strip("\"'").lower() for found in _NAME_OR_NUMBER.finditer(text))
    return any(name not in asked for name in named)


def _is_bare_answer(clause: str, distance: int) -> bool:
    """A few words just before the disclaimer, or one word and a question mark just after it."""
    words = clause.split(maxsplit=3)
    if COURTESY.search(clause):
        return False
    return len(words) <= 3 if distance < 0 else len(words) == 1 and clause.endswith("?")
