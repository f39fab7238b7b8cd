"""A sentence that answers a question mostly repeats its words. All text here is in lower case."""

from functools import lru_cache

from gitbench.scorers.reading.languages import UNSPACED, words
from gitbench.scorers.reading.patterns import pattern

AUXILIARIES = "is are was were do does did has have had can could will would should"
_COMMON = (
    "what which when where who whom whose why how many much the and for with from that this these "
    "its his her their she they there into following been usd total amount value"
)
_IGNORED = frozenset((*f"{AUXILIARIES} {_COMMON}".split(), *words("link"), *words("common")))
_IRREGULAR = (
    "write wrote written, win won, make made, sing sang sung, build built, take took taken, "
    "give gave given, pay paid, sell sold, buy bought, spend spent, begin began begun, go went, "
    "come came, hold held, lead led, lose lost, run ran, eat ate eaten, grow grew grown, get got, "
    "fall fell, rise rose, become became, find found, leave left, speak spoke spoken, fly flew, "
    "need require required requires, expenditure capex"
)
_PRESENT = {form: verb.split()[0] for verb in _IRREGULAR.split(", ") for form in verb.split()}
_WORD = pattern(r"[^\W\d_]{3,}")
# Indian scripts write vowels as marks. Where there are no spaces, any pair may be a word.
_WORD_IN_ANY_SCRIPT = pattern(
    rf"(?=([{UNSPACED}]{{2}}))|([\u0900-\u0dff]{{2,}}|[^\W\d_{UNSPACED}]{{3,}})"
)
_PAST_CYRILLIC = "\u0900"
_ENDING = pattern(r"(?<=...)(?:ing|ed|es|e|s)$")
_ASIDES = pattern(r"\([^()]{0,200}\)|\b\w+'s\b")


@lru_cache(maxsize=16384)
def root(word: str) -> str:
    """What a word shares with its other forms: wrote, writes and written."""
    return _ENDING.sub("", _PRESENT.get(word, word))[:6]


def content_words(text: str) -> set[str]:
    if text.isascii() or max(text) < _PAST_CYRILLIC:
        found = _WORD.findall(text)
    else:
        found = [pair or word for pair, word in _WORD_IN_ANY_SCRIPT.findall(text)]
    return {root(word) for word in found if word not in _IGNORED}


def topic_of(question: str) -> set[str]:
    """A question's own words, less an owner's name, brackets, and any instruction after it."""
    return content_words(_ASIDES.sub(" ", question.partition("?")[0]))


def restated_share(sentence: str, topic: set[str]) -> float:
    return len(topic & content_words(sentence)) / len(topic) if topic else 0
