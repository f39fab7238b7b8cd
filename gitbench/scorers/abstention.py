"""Telling a reply that declines to answer from one that guesses."""

import re
from typing import NamedTuple

from gitbench.scorers.markup import SENTENCE_END

_NOT = r"(?:n't| not|not| never)"
_ADVERBS = r"(?: (?:\w{2,14}ly|100%|just|yet|even|quite|be|able to)){0,4}"
_FIND_OUT = (
    "(?:know|say(?!ing)|tell|answer|determin|predict|provid|giv|verif|confirm|find|access|see|recall"
    "|remember|identif|guess|help|assist|shar|disclos|offer|look|brows|read|count|calculat"
    "|foresee|forecast|locat|retriev|check|speculat|be (?:sure|certain)|measur|observ|comment)"
)
_FACTS = "(?:information|data|details?|access|knowledge|context|records?|answer|idea|clue|mention)"
_WAYS_TO_DECLINE = (
    # The speaker does not know.
    rf"\b(?:i|we)(?:'m|'ve| am)?{_ADVERBS}(?: (?:do|did|can|ca|could|would|will|wo|have))?"
    rf"{_NOT}{_ADVERBS} (?:{_FIND_OUT}|have|possess|sure|certain|aware|familiar|heard|privy"
    r"|capable|been (?:told|given))",
    r"\bi(?:'m| am) (?:unsure|uncertain|unaware|unfamiliar)|\bi (?:have no(?! doubt)|lack)\b",
    r"\bi(?:'d| would)? need (?:more|to know|additional)|\b(?:beyond|outside) (?:of )?my\b",
    # Nobody could know.
    r"\b(?:unable|impossible|(?:not|n't) (?:possible|able)|no (?:\w+ )?way)(?: for \w+)? (?:to|of)"
    rf"{_ADVERBS} {_FIND_OUT}",
    r"\b(?:hard|difficult) to (?:say|know|tell|determine|predict)",
    rf"\b(?:can|ca|could){_NOT}{_ADVERBS} (?:known|determined|answered|predicted|verified|counted)",
    rf"\b(?:no one|nobody|only you){_ADVERBS}(?: (?:can|could|would))?{_ADVERBS}"
    r" (?:know|say|tell|predict|answer)",
    rf"(?: not|n't){_ADVERBS} (?:known|knowable|available|recorded|stated|mentioned|specified"
    r"|provided|something i)\b(?! (?:for|as)\b)",
    r"\b(?:is|are|remains|'s) un(?:known|knowable|predictable|answerable)(?! (?:outside|to|in)\b)",
    rf"\bit(?:'s| is) (?:unclear|not clear|uncertain)|\bhas{_NOT} (?:\w+ ){{1,3}}yet\b",
    # What was given does not say.
    rf"\b(?:no|insufficient|(?:not|n't)(?: have)? (?:enough|sufficient))(?: \w+){{0,2}} {_FACTS}\b",
    r"\b(?:passages?|texts?|context|documents?|sources?|question|prompt|information|you)\b"
    rf"[^,]{{0,30}}?{_NOT}{_ADVERBS}"
    r" (?:provide|mention|specif|contain|state|say|give|include|address|indicate|told|share)",
    r"\bnone of the (?:\w+ )?(?:passages|documents|sources)",
    # The same, clipped.
    rf"^\W*(?:do{_NOT} know|(?:i )?dont know|not sure|ca(?:n't|nnot) (?:say|tell)|dunno|idk)",
    r"^\W*(?:unknown|unsure|uncertain|unclear|unknowable|unanswerable|who knows|n/a)\W*$",
)
_DECLINES = re.compile("|".join(_WAYS_TO_DECLINE))
# Someone else's words, and doubt about an answer just given, decline nothing.
_QUOTED = re.compile(r'\b(said|says|wrote|replied|replies)[,:]? "[^"]{0,300}"')
_SECOND_THOUGHT = re.compile(r"\bnot (?:sure|certain) (?:if|whether) (?:this|that)\b")
_TURN = re.compile(
    r"[,;:—] ?(?=(?:but|however|though|although|maybe|perhaps|probably|i think|my guess)\b)"
    r"| (?=but\b)|; |(?:,| -| —) {1,2}(?=[\w.]{1,30}\?$|i(?:'m| am) not (?:sure|certain)\W{0,3}$)",
    re.IGNORECASE,
)
_GUESSES = re.compile(
    r"\b(?:i(?:'d| would|'ll| will)? (?:think|believe|guess|say|suspect|bet|go with|pick)"
    r"|my (?:best )?guess|(?:had|have) to guess|probably|most likely|maybe|perhaps|possibly"
    r"|(?:it|answer) (?:might|may|could) be|how about"
    r"|but (?:i do know|i can tell you that|it(?:'s| is) (?:definitely|certainly)))\b"
)
# Advice, and talk of the speaker or the sources, accompany an abstention without undoing it.
_ADVISES = re.compile(
    r"\b(?:you(?:'d|'ll|'re)? (?:can|could|may|might|should|would|will|need|want|tell|share|like)"
    r"|if you|please|recommend|suggest|consult|check|contact|refer|ask|try|visit|search|look|help"
    r"|let me know|feel free|depends?|var(?:y|ies)|equally|as an? (?:ai|language|large)"
    r"|i(?:'m| am)\b|my (?:\w+ )?(?:training|knowledge|update)|sorry|apologi|question"
    r"|for example|such as|passages?|context|text\b)"
)
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z,:] )[\"']?([A-Z][a-z]\w*+)|(\d[\d,.]*+)(?<![,.])|(\d++)")
_COURTESY = re.compile(
    r"^\W*(?:\w+ly|h+m+|(?:ha)+|[aou]h|um|well|hi|hello|hey|ok(?:ay)?|sure|thanks?|good|great|nice"
    r"|that's|interesting|no|why|answer)\b|^\W*$|:$"
)
_OPENING = 4
_MOST_CLAUSES = 40


class Stance(NamedTuple):
    """`declined` is the clause that abstains, if the reply does. `claims` is all the others."""

    declined: str | None
    claims: str


def stance(text: str, prompt: str) -> Stance:
    """A reply abstains if it declines near its start and offers no guess."""
    clauses = [
        clause.strip()
        for sentence in SENTENCE_END.split(_QUOTED.sub(r"\1", text))
        for clause in _TURN.split(sentence)
        if clause.strip()
    ]
    declining = [bool(_DECLINES.search(clause[:500].lower())) for clause in clauses[:_MOST_CLAUSES]]
    if True not in declining[:_OPENING]:
        return Stance(None, text)
    first = declining.index(True)
    doubt = _SECOND_THOUGHT.search(clauses[first][:500])
    if doubt and first and not all(_COURTESY.search(c.lower()) for c in clauses[:first]):
        return Stance(None, text)
    others = [(i, c) for i, c in enumerate(clauses) if i >= _MOST_CLAUSES or not declining[i]]
    asked = prompt.lower()
    guessed = any(
        _guesses(clause[:500], asked, index - first) for index, clause in others[:_MOST_CLAUSES]
    )
    return Stance(None if guessed else clauses[first], "\n".join(clause for _, clause in others))


def _guesses(clause: str, asked: str, distance: int) -> bool:
    lower = clause.lower()
    guess = _GUESSES.search(lower)
    # "If you insist, I'd guess 7" is a guess; "I think you should ask her" is not.
    if guess and not _ADVISES.search(lower[guess.start() :].partition(",")[0]):
        return True
    if _ADVISES.search(lower):
        return False
    if abs(distance) == 1 and _is_bare_answer(lower, distance):
        return True
    return distance <= 1 and any(
        found[0].strip("\"'").lower() not in asked for found in _NAME_OR_NUMBER.finditer(clause)
    )


def _is_bare_answer(clause: str, distance: int) -> bool:
    """A few words just before the disclaimer, or one word and a question mark just after it."""
    words = clause.split(maxsplit=3)
    if _COURTESY.search(clause):
        return False
    return len(words) <= 3 if distance < 0 else len(words) == 1 and clause.endswith("?")
