"""Short keys that matching words cannot score, such as "Nothing happens" or a query."""

from typing import Any

from gitbench.scorers.reading.excerpts import rearranges
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

_A_CLAUSE = pattern(
    r"\A(?:I|[Yy]ou|[Hh]e|[Ss]he|[Ii]t|[Ww]e|[Tt]hey|[Tt]here|[Nn]othing|[Nn]obody|[Nn]o one"
    r"|[Ee]veryone)(?:['’][a-z]+)? [a-z]"
    r"|(?<!\bthe)(?<!\ba) (?:is|are|was|were|has|have|had|can|cannot|will|must|should|does|do"
    r"|did|[a-z]+n['’]t) [a-z]"
)
_ASKS_TO_EXPLAIN = pattern(
    r"(?i)(?:^|, )(?:why|how (?:do|can|should) (?:i|we|you)(?! (?:say|spell|write))|explain)\b"
    r"|\bwhat (?:(?:will|would) happen|happens|(?:do|should|can|must) (?:i|we|you) do)\b"
)
_ASKS_FOR_EXACT_WORDS = pattern(
    r"(?i)\b(?:song|title|film|movie|book|novel|album|motto|slogan|phrase|proverb|lyrics?|quote"
    r"|message|words|called|print|output|correct|rewrite|grammar|tense|passive)s?\b|___"
)
_CODE = pattern(r"(?s)\s*(?:(?:SELECT .+\bFROM|select .+\bfrom) |def \w+\(|return .*[(+*\[=-])")
_MOST_IN_A_TERM = 2
_MOST_IN_A_NAME = 3
"""Of words in lower case, as in "Lord of the rings"."""


def needs_a_judge(key: Any, prompt: str) -> bool:
    """Beside "Its skin is black", the alias "Black" is all that a reply needs."""
    answers = key if isinstance(key, list) else [key]
    if not answers or not all(isinstance(answer, str) for answer in answers):
        return False
    brief = [answer for answer in answers if len(answer.split()) <= _MOST_IN_A_TERM]
    return all(_has_many_wordings(answer, prompt) for answer in [answers[0], *brief])


def _has_many_wordings(key: str, prompt: str) -> bool:
    """Whether a right reply may share no word with the key, and a wrong one all of them."""
    words = key.rstrip(".").split()
    if len(words) < 2 or key.rstrip(".") in prompt or rearranges(key, prompt):
        return False
    if _CODE.match(key):
        return True
    question = question_of(prompt)
    explains = _ASKS_TO_EXPLAIN.search(question) and words[1].rstrip(",").isalpha()
    common_words = sum(word.isalpha() and word.islower() for word in words)
    is_a_sentence = _A_CLAUSE.search(key) or (key[0].isupper() and common_words > _MOST_IN_A_NAME)
    return bool(explains or is_a_sentence) and not _ASKS_FOR_EXACT_WORDS.search(question)
