"""A yes or no that a reply gives by turning the question into a statement: "Penguins can swim"."""

from gitbench.scorers.reading.markup import sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import AUXILIARIES, root
from gitbench.scorers.reading.words.directions import DIRECTIONS, with_usual_directions

_VERBS = frozenset(AUXILIARIES.split())
_MODALS = frozenset(("can", "could", "will", "would", "should"))
_SAY_NOTHING = "a an the be to my your indeed certainly definitely actually really generally"
_SKIPPED = _VERBS.union(_SAY_NOTHING.split())
_NEGATIONS = frozenset(("not", "never"))
_PRONOUNS = frozenset(("it", "they", "he", "she", "there", "you"))
_SPELLED_OUT = {
    "won't be able to": "can not",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "there is no ": "there is not ",
    "there are no ": "there are not ",
}
_WORD = pattern(r"\w+(?:[.,]\d+)*")
_LEAD_IN = pattern(
    r"\A(?:q(?:uestion)?: |(?:based on|according to) [^,]{1,40}, |(?:so|thus|therefore),? |\w+ly, )"
)
_TAKES_IT_BACK = pattern(r"\b(?:if|only|unless|except|or|but|myth|false|wrong|neither|no|not)\b")
_ASKS_OF_A_CHANGE = pattern(
    r"(?:did|has|have) (.{1,80}?) (increase|decrease)(?:\?| (?:from|between|in|since|over) ).*"
)
_CLAUSE_ENDS = pattern(r"[;:]|, (?!but|or|if|unless|except)| because | since ")


def restated_verdict(text: str, question: str) -> str | None:
    """Both are in lower case. The first and last sentences are read, and must not disagree."""
    asked = ["you" if word in ("i", "we") else word for word in _words(question.partition("?")[0])]
    if not asked or asked[0] not in _VERBS or not _NEGATIONS.isdisjoint(asked) or "or" in asked:
        return None
    claim, parts = [root(word) for word in asked if word not in _SKIPPED], sentences(text)
    ends = [each for part in (*parts[:1], *parts[-1:]) for each in part.split(", so ")]
    verdicts = {_verdict(each, claim, asked[0]) for each in ends} - {None}
    change = None if verdicts else _ASKS_OF_A_CHANGE.fullmatch(with_usual_directions(question))
    if change and ends:
        return _direction_verdict(with_usual_directions(ends[0]), *change.groups())
    # "So 91 is prime" leaves out the last word of "Is 91 a prime number?".
    shortened = len(claim) > 2 and asked[-3] in ("a", "an") and parts
    if not verdicts and shortened and _words(parts[-1])[-1:] == asked[-2:-1]:
        verdicts = {_verdict(ends[-1], claim[:-1], asked[0])} - {None}
    return verdicts.pop() if claim and len(verdicts) == 1 else None


def _direction_verdict(sentence: str, subject: str, direction: str) -> str | None:
    """To "Did revenue rise in 2023?", the reply "Revenue fell by 3%" is no."""
    claim = [root(word) for word in _words(subject) if word not in _SKIPPED]
    for each in DIRECTIONS:
        if _verdict(sentence, [*claim, root(each)], "did") == "yes":
            return "yes" if each == direction else "no"
    return None


def _verdict(sentence: str, claim: list[str], verb: str) -> str | None:
    if "?" in sentence:
        return None
    words = _words(_CLAUSE_ENDS.split(_LEAD_IN.sub("", sentence), maxsplit=1)[0])
    verdict = "yes" if _NEGATIONS.isdisjoint(words) else "no"
    said = [word for word in words if word not in _SKIPPED and word not in _NEGATIONS]
    if verb in words and len(said) == 1 and said[0] in _PRONOUNS:  # "They can."
        return verdict
    if verdict == "no" and len(said) > 2:
        claim = claim[: len(said)]  # Who cannot return a jacket cannot return a used one.
    if [root(word) for word in said[: len(claim)]] != claim:
        return None
    if _TAKES_IT_BACK.search(" ".join(said[len(claim) :])):
        return None
    # "Could win" does not answer "did they win", and a later "not" is about something else.
    stated = words[: words.index(said[len(claim)])] if said[len(claim) :] else words
    if _MODALS.intersection(stated) - {verb} or not _NEGATIONS.isdisjoint(words[len(stated) :]):
        return None
    return verdict


def _words(text: str) -> list[str]:
    for short, spelled in _SPELLED_OUT.items():
        text = text.replace(short, spelled)
    return _WORD.findall(_LEAD_IN.sub("", text))
