"""A key that is a whole sentence, of which only the part that the question lacks is the answer."""

from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.words.terms import FILLER, terms

_AUXILIARIES = "is are was were has have had can may must should will be been"
_LINKS = """located based headquartered situated found made called named known written held due
    lasts costs takes weighs measures contains equals stands lies opens closes starts begins ends"""
_ONLY_ASKS = "who whom what which when where how many much long do does did i my me you your we our"
_VERBS = frozenset(f"{_AUXILIARIES} {_LINKS}".split())
_NEUTRAL = FILLER | _VERBS | frozenset(_ONLY_ASKS.split())
_PREPOSITIONS = frozenset(("in", "on", "at", "by", "from", "of", "as", "for", "to"))
_ANSWERED_BY = {"where": ("in", "on", "at"), "when": ("in", "on", "at"), "who": ("by",)}
_ASKS_FOR_A_FACT = pattern(
    r"\b(?:who|what|which|when|where|how (?:many|much|long|often|far|old))\b"
)
_OPENS_AN_AMOUNT = pattern(r"\W?\d|(?:within|after|before|every|up)\Z")
_ONE_CLAUSE = pattern(r"[A-Z](?:(?![.;:!?] |, [a-z]| (?:but|because|which|not|no) ).)*")


def focus_of(key: str, prompt: str) -> str:
    """The Leeds of "The office is located in Leeds.", for "Where is the office?". Or the key."""
    words = key.removesuffix(".").split()
    is_a_sentence = key.endswith(".") or not _VERBS.isdisjoint(words)
    if len(words) < 3 or not is_a_sentence or not _ONE_CLAUSE.fullmatch(key):
        return key
    question = question_of(prompt).lower()
    if not (asks := _ASKS_FOR_A_FACT.search(question)):
        return key
    asked = _content(question.rstrip("?").split())
    start = _end_of_lead(words, asked, asks[0])
    if start and _takes_up(words[:start], asked):
        return " ".join(words[start:])
    for n, word in enumerate(words):
        is_a_verb = word in _VERBS or (word.endswith("ed") and word.islower())
        if is_a_verb and _content(words[n:]) <= asked and _takes_up(words[n:], asked):
            return " ".join(words[:n]) if _content(words[:n]) - asked else key
    return key


def _content(words: list[str]) -> set[str]:
    return set(terms(" ".join(word for word in words if word.lower() not in _NEUTRAL)))


def _takes_up(words: list[str], asked: set[str]) -> bool:
    return 2 * len(asked.intersection(terms(" ".join(words)))) >= len(asked) > 0


def _end_of_lead(words: list[str], asked: set[str], asks: str) -> int:
    """How many words only restate the question, up to a verb or a preposition. 0 if all do."""
    end, has_a_verb = 0, False
    for n, word in enumerate(words):
        following = words[n + 1] if n + 1 < len(words) else ""
        is_a_participle = word.endswith("ed") and following in _ANSWERED_BY.get(asks, ())
        is_a_first_name = not n and following.istitle() and _content([following]) <= asked
        if not (_content([word]) <= asked or (has_a_verb and is_a_participle) or is_a_first_name):
            return n if n and _OPENS_AN_AMOUNT.match(word) and words[n - 1].islower() else end
        has_a_verb = has_a_verb or word in _VERBS
        if word in _VERBS or (word in _PREPOSITIONS and following not in ("least", "most")):
            end = n + 1
    return 0
