"""Whether a question asks for several things."""

from gitbench.scorers.reading.patterns import pattern

_NO_NOUN = r"(?!(?:is|was|has|do|does|did|can|will)\b)"
_ASKS_FOR_SEVERAL = pattern(
    r"(?i)\b(?:which|what|name|give|are|were) (?:the )?(?:all|both|two|three|four|five|six|[2-9])\b"
    r"|(?:^|[.?!] )(?:list|find all)\b|\b(?:who|what|which|where) (?:are|were)\b"
    rf"|\b(?:which|what|name the)(?: of)?(?: the| our| your)? (?:{_NO_NOUN}[\w-]+ )?"
    rf"{_NO_NOUN}(?:\w{{2,}}[^\Wsuia]s|people|children)\b"
)


def asks_for_several(question: str) -> bool:
    return bool(_ASKS_FOR_SEVERAL.search(question))
