"""Whether a question asks for several things."""

from gitbench.scorers.reading.patterns import pattern

_NO_NOUN = r"(?!(?:is|was|has|do|does|did|can|will)\b)"
_ASKS_FOR_SEVERAL = pattern(
    r"(?i)\b(?:which|what|name|give|are|were) (?:the )?(?:all|both|two|three|four|five|six|[2-9])\b"
    r"|(?:^|[.?!] )(?:list|find all)\b|\b(?:who|what|which|where) (?:are|were)\b"
    rf"|\b(?:which|what|name the)(?: of)?(?: the| our| your)? (?:{_NO_NOUN}[\w-]+ )?"
    rf"{_NO_NOUN}(?:\w{{2,}}[^\Wsuia]s|people|children)\b"
)
_ASKS_WHICH_ONE = pattern(
    r"[Ww]hich (?!of |two |three )[a-z]+(?<!s) (?:is|was|has|will|[a-z]+s|[a-z]+ed)"
    r" (?!are|were|do|have|can)"
)


def asks_for_several(question: str) -> bool:
    return bool(_ASKS_FOR_SEVERAL.search(question)) and not asks_which_one(question)


def asks_which_one(question: str) -> bool:
    """In "Which plan includes it?", the word that ends in s is a verb."""
    return bool(_ASKS_WHICH_ONE.match(question))
