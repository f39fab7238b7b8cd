"""A yes or no that a reply gives by turning the question into a statement: "Penguins can swim"."""

from gitbench.scorers.reading.markup import sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import AUXILIARIES, root

_VERBS = frozenset(AUXILIARIES.split())
_SKIPPED = _VERBS | {"a", "an", "the", "indeed", "certainly", "definitely", "actually", "really"}
_NEGATIONS = frozenset(("not", "never"))
_PRONOUNS = frozenset(("it", "they", "he", "she", "there"))
_WORD = pattern(r"\w+(?:[.,]\d+)*")
_LEAD_IN = pattern(
    r"\A(?:q(?:uestion)?: |(?:based on|according to) [^,]{1,40}, |(?:so|thus|therefore),? |\w+ly, )"
)
_TAKES_IT_BACK = pattern(r"\b(?:if|only|unless|except|or|but|myth|false|wrong|neither|no|not)\b")
_CLAUSE_ENDS = pattern(r"[;:]|, (?!but|or|if|unless|except)| because | since ")


def restated_verdict(text: str, question: str) -> str | None:
    """Both are in lower case. The first and last sentences are read, and must not disagree."""
    asked = _words(question.partition("?")[0])
    if not asked or asked[0] not in _VERBS or not _NEGATIONS.isdisjoint(asked) or "or" in asked:
        return None
    claim, parts = [root(word) for word in asked if word not in _SKIPPED], sentences(text)
    verdicts = {_verdict(part, claim, asked[0]) for part in (*parts[:1], *parts[-1:])} - {None}
    # "So 91 is prime" leaves out the last word of "Is 91 a prime number?".
    shortened = len(claim) > 2 and asked[-3] in ("a", "an") and parts
    if not verdicts and shortened and _words(parts[-1])[-1:] == asked[-2:-1]:
        verdicts = {_verdict(parts[-1], claim[:-1], asked[0])} - {None}
    return verdicts.pop() if claim and len(verdicts) == 1 else None


def _verdict(sentence: str, claim: list[str], verb: str) -> str | None:
    if "?" in sentence:
        return None
    words = _words(_CLAUSE_ENDS.split(_LEAD_IN.sub("", sentence), maxsplit=1)[0])
    said = [word for word in words if word not in _SKIPPED and word not in _NEGATIONS]
    if not (verb in words and len(said) == 1 and said[0] in _PRONOUNS):  # "They can."
        if [root(word) for word in said[: len(claim)]] != claim:
            return None
        if _TAKES_IT_BACK.search(" ".join(said[len(claim) :])):
            return None
        # "Could win" does not answer "did they win", and a later "not" is about something else.
        stated = words[: words.index(said[len(claim)])] if said[len(claim) :] else words
        if {"can", "could", "will", "would", "should"}.intersection(stated) - {verb}:
            return None
        if not _NEGATIONS.isdisjoint(words[len(stated) :]):
            return None
    return "yes" if _NEGATIONS.isdisjoint(words) else "no"


def _words(text: str) -> list[str]:
    text = text.replace("can't", "can not").replace("cannot", "can not")
    text = text.replace("there is no ", "there is not ").replace("there are no ", "there are not ")
    text = text.replace("won't", "will not").replace("n't", " not")
    return _WORD.findall(_LEAD_IN.sub("", text))
