"""The ways to say "I do not know". A clause is given in lower case."""

import re

from gitbench.scorers.reading.languages import any_of, words
from gitbench.scorers.reading.markup import lowered
from gitbench.scorers.reading.patterns import pattern

_NOT = r"(?:n't| not|not| never)"
_ADVERBS = r"(?: (?:\w{2,14}ly|100%|just|yet|even|quite|be|able to)){0,4}"
_WORK_OUT = "answer|determin|calculat|comput|estimat"
_FIND_OUT = (
    f"(?:{_WORK_OUT}|know|say(?!ing)|tell|predict|provid|giv|verif|confirm|find|access|see|recall"
    "|remember|identif|guess|help|assist|shar|disclos|offer|look|brows|read|count"
    "|complete|proceed|perform|foresee|forecast|locat|retriev|check|speculat|be (?:sure|certain)"
    "|measur|observ|comment|state\\b)"
)
_FACTS = (
    "(?:info(?:rmation)?|data|details?|access|knowledge|context|records?|idea|clue|mention"
    "|figures?)"
)
SOURCES = (
    "(?:passages?|texts?|context|documents?|sources?|question|prompt|information|you|data"
    "|statements?|excerpts?|filing|report|evidence|articles?|faq|documentation)"
)
_TEXTS = (
    "(?:passage|text|context|document(?:ation)?|excerpt|article|source|handbook|manual|guide|faq"
    "|knowledge base)s?"
)
_TOLD = "(?:stated|mentioned|specified|provided|given|identified|named|indicated|addressed)"
_NOT_YET = rf"has{_NOT} (?:(?:\w+ ){{1,3}}yet\b|(?:yet )?(?:taken place|happened|occurred))"
LIES_AHEAD = pattern(_NOT_YET)
_WAYS_TO_DECLINE = (
    # The speaker does not know.
    rf"(?:i|we)(?:'m|'ve| am)?{_ADVERBS}(?: (?:do|did|can|ca|could|would|will|wo|have))?"
    rf"{_NOT}{_ADVERBS} (?:{_FIND_OUT}|have(?! any doubt| a doubt| to\b)|possess|sure|certain|aware"
    r"|familiar|heard|privy|capable|been (?:told|given))",
    r"i(?:'m| am) (?:unsure|uncertain|unaware|unfamiliar)",
    rf"i (?:have no(?! doubt)|have nothing|lack|[^.]{{1,60}} and do{_NOT} (?:know|have access))\b",
    rf"(?:rather not|decline to) {_FIND_OUT}|i(?:'m| am) missing (?:\w+ ){{1,2}}{_FACTS}",
    r"i(?:'d| would)? need (?:more|to know|additional)|(?:beyond|outside) (?:of )?my\b",
    # Nobody could know.
    rf"(?:unable|impossible|no (?:\w+ )?way)(?: for \w+)? (?:to|of){_ADVERBS} {_FIND_OUT}",
    r"(?:hard|difficult) to (?:say|know|tell|determine|predict)",
    rf"(?:can|ca|could){_NOT}{_ADVERBS} (?:known|determined|answered|predicted|verified|counted"
    r"|calculated|computed|worked out|found)",
    rf"(?:no one|nobody|only you){_ADVERBS}(?: (?:can|could|would))?{_ADVERBS}"
    r" (?:know|say|tell|predict|answer)",
    rf"(?:not|\w+n't){_ADVERBS} (?:(?:possible|able)(?: for \w+)? to{_ADVERBS} {_FIND_OUT}"
    rf"|(?:{_TOLD}|listed|known|knowable|available|recorded|included|something i)\b"
    r"(?! (?:for|as)\b))",
    r"(?:is|are|remains|\w+'s) un(?:known|knowable|predictable|answerable|specified)"
    r"(?! (?:outside|to|in)\b)",
    r"it(?:'s| is) (?:unclear|not clear|uncertain)",
    # There is nothing to know.
    _NOT_YET,
    rf"do(?:es)?{_NOT} (?:appear|seem) to (?:exist|be an? (?:real|actual|known|recogni[sz]ed))",
    r"there(?:'s| is| was) no such\b",
    # What was given does not say.
    rf"(?:no|insufficient|(?:not|\w+n't)(?: have)? (?:enough|sufficient))"
    rf"(?: \w+){{0,2}} {_FACTS}\b",
    rf"{SOURCES}\b[^,]{{0,40}}?{_NOT}{_ADVERBS}"
    r" (?:provide|mention|specif|contain|state|say|give|include|address|indicate|told|share)",
    # A policy that does not cover floods is an answer. A passage that does not is none.
    rf"{_TEXTS}\b[^,]{{0,40}}?{_NOT}{_ADVERBS} (?:name|list|identif|cover|discuss|show|reveal)",
    rf"(?:(?:the|this|our|your) (?:\w+ ){{1,3}}|it |but )do(?:es)?{_NOT}{_ADVERBS}"
    r" (?:say|mention|specify|state|give an?)\b",
    rf"{_TEXTS} (?:\w+ )?(?:lacks?|is silent|says? nothing|(?:makes?|gives?|offers?) no"
    rf"|only mentions?|do(?:es)?{_NOT} (?:go into|answer|explain|describe))",
    rf"(?:not|\w+n't|nothing|none|missing|absent)(?: \w+){{0,2}} (?:in|from|of) (?:the|this|these)"
    rf" (?:\w+ )?{_TEXTS}\b",
    rf"(?:not|\w+n't) something the {_TEXTS}",
    rf"no (?:\w+ ){{1,3}}(?:is|are|was) (?!provided|given){_TOLD}\b",
    rf"polic(?:y|ies)\b[^,]{{0,40}}?{_NOT}{_ADVERBS} (?:mention|specif|state|say|address|indicate"
    rf"|(?:provide|contain|include|give)(?: \w+){{0,2}} {_FACTS})",
    rf"{SOURCES} lacks?\b|more information is needed|{_FACTS} (?:is|are) missing",
    rf"(?:(?:not|\w+n't)(?: \w+)? in|missing from) the (?:\w+ )?{SOURCES}",
)
_DECLINES = pattern(r"\b(?=[a-z])(?:" + "|".join(_WAYS_TO_DECLINE) + ")")
_CLIPPED = pattern(
    rf"\W*(?:do{_NOT} know|(?:i )?dont know|not sure|ca(?:n't|nnot) (?:say|tell)|dunno|idk"
    r"|(?:could|can) you (?:please )?(?:provide|share|specify|clarify)\b|please (?:provide"
    r"|share) the"
    r"|i need the [^.]{1,60} to answer"
    r"|(?:unknown|unsure|uncertain|unclear|unknowable|unanswerable|not answerable|who knows|n/a"
    r"|not found|no answer|null|insufficient_\w+|(?:data|information) unavailable)"
    r"\W*$)"
)
_COULD_DECLINE = pattern(
    r"n(?:ot\b|'t|ever|o\b|one|obody|eed|othing|ull)|un[aksucfp]|impossible|insufficient|lack"
    r"|missing| my\b|silent|absent|only mention|decline"
    r"|(?:hard|difficult) to|only you|dont|dunno|idk|who knows|n/a|(?:you|please) (?:prov|sha|spec"
    r"|clar)"
)
"""Every way to decline holds one of these, and most clauses hold none."""

_REFUSES = pattern(
    rf"(?:can ?not|can't|unable to|not able to|possible to|no way to){_ADVERBS}"
    rf" (?:{_WORK_OUT}|complete|proceed|(?:provide|give)(?: you)?(?: with)? (?:an?|the) )"
    r"(?!\w* ?(?:the )?(?:whether|if|why|more|further|exact|precise)\b)"
    r"|(?:not|n't)(?: have)? enough|insufficient|(?:not|n't) be (?:calculated|determined|computed"
    r"|answered|derived)"
)
REFUSAL_CUES = (
    *("cannot", "can't", "can’t", "unable", "possible to", "enough", "sufficient", "nfortunately"),
    *("t have", "not provide", "not include", "not contain", "not available"),
    *("can not", "not able", "no way"),
)
"""What is looked for past a reply's opening, to find the sentences that may decline."""

_ABROAD = pattern(any_of(words("declines")))
_GUESSES_ABROAD = words("but")


def could_decline(lower: str) -> bool:
    """A quick test, which every text that declines passes."""
    return bool(_COULD_DECLINE.search(lower) or _ABROAD.search(lower))


def declines(clause: str) -> bool:
    if _CLIPPED.match(clause):
        return True
    hint = _COULD_DECLINE.search(clause)
    return bool(hint and _DECLINES.search(clause, max(hint.start() - 60, 0), hint.start() + 300))


def refuses(clause: str) -> bool:
    """Whether a clause that declines gives up on the question, and is no mere caveat."""
    return bool(_REFUSES.search(clause))


def declines_abroad(text: str) -> bool:
    """Whether text in any case declines in another language, and offers no guess."""
    lower = lowered(text)
    if not _ABROAD.search(lower):
        return False
    return not any(cue in lower for cue in _GUESSES_ABROAD) and not re.search(r"[=≈] ?\d", lower)
