"""A yes or no that a reply gives by turning the question into a statement: "Penguins can swim"."""

from collections.abc import Sequence

from gitbench.scorers.reading.markup import sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import AUXILIARIES, root
from gitbench.scorers.reading.words.directions import DIRECTIONS, with_usual_directions

_VERBS = frozenset(AUXILIARIES.split()) | {"am"}
_MODALS = frozenset(("can", "could", "will", "would", "should"))
_PRONOUNS = frozenset(("i", "we", "you", "it", "they", "he", "she", "there"))
_ORDERS = frozenset(("than", "from", "before", "after", "into"))
_NEGATIONS = frozenset(("not", "never"))
_SAY_NOTHING = (
    "by a an the any this that my your be to for of in on indeed certainly definitely"
    " actually really generally still again able eligible currently part member"
)
_SKIPPED = _VERBS.union(_SAY_NOTHING.split(), _PRONOUNS, _NEGATIONS)
_SPELLED_OUT = {
    "won't be able to": "can not",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "european union": "eu",
    "united kingdom": "uk",
    " support": " allow",
    " permitted": " allowed",
    " permit ": " allow ",
    "unable": "not",
    "n't": " not",
    "'re ": " are ",
    "it's ": "it is ",
    "there's ": "there is ",
    " have no ": " do not have ",
    " has no ": " does not have ",
    "there is no ": "there is not ",
    "there are no ": "there are not ",
}
_WORD = pattern(r"\w+(?:[.,]\d+)*")
_LEAD_IN = pattern(
    r"\A(?:q(?:uestion)?: |(?:based on|according to|under|since) [^,]{1,60}, "
    r"|(?:so|thus|therefore),? |\w+ly(?: speaking)?, )|\Aunder (?:this|the|your) \w+ "
)
_YEAR = pattern(r"(?:19|20)\d\d")
_IN_A_YEAR = pattern(r" in (?:fy ?)?(\d{4})\Z")
_ADVERB = pattern(r"\w+ly\b")
_NEGATED = pattern(r"\b(?:un|in|im|non-?)(\w{2,}(?:ble|al|id|ic))\b(?<!inflammable)(?<!invaluable)")
_HAS_A_CONDITION = pattern(r"\b(?:if|only|unless|except|without|or|myth|false|wrong|neither)\b")
_TAKES_IT_BACK = pattern(r"\b(?:but|no|not)\b")
_ASKS_OF_A_CHANGE = pattern(
    r"((?:did|has|have) .{1,80}?) (increase|decrease)(?:\?| (?:from|between|in|since|over) ).*"
)
_IS = ("is", "are", "was", "were")
_CONTRAST = pattern(r"(?:, not|rather than) ([^,.;:]{1,60})[.!]?\s*\Z")
_NEW_CLAUSE = pattern(r", (?:so|but) |; |, (?=(?:it|you|s?he|they)\b)")
_CLAUSE_ENDS = pattern(
    r":|, (?!or|if|unless|except)| because | since | — (?!but|if|unless|except|only)"
)


def restated_verdict(text: str, question: str, bold: Sequence[str] = ()) -> str | None:
    """All is in lower case. The sentences and the phrases in bold must not disagree."""
    claim = question.partition("?")[0]
    if (period := _IN_A_YEAR.search(claim)) and set(_YEAR.findall(text)) <= {period[1]}:
        claim = claim[: period.start()]  # A reply need not repeat it.
    asked = _words(claim)
    if not asked or asked[0] not in _VERBS or not _NEGATIONS.isdisjoint(asked) or "or" in asked:
        return None
    if "change" in asked:
        text = text.replace(" unchanged", " not changed")
    read = [part for part in sentences(text) if "?" not in part]
    read += bold
    verdicts = {verdict for part in read for verdict in _verdicts(part, asked)}
    if not verdicts and (change := _ASKS_OF_A_CHANGE.fullmatch(with_usual_directions(question))):
        # To "Did revenue rise in 2023?", the reply "Revenue fell by 3%" is no.
        verdicts = {
            "yes" if direction == change[2] else "no"
            for direction in DIRECTIONS
            for part in map(with_usual_directions, read[:1])
            if "yes" in _verdicts(part, _words(f"{change[1]} {direction}"))
        }
    if not verdicts and asked[0] in _IS and _sets_the_claim_aside(read[:2], asked):
        return "no"
    return verdicts.pop() if len(verdicts) == 1 else None


def _sets_the_claim_aside(opening: Sequence[str], asked: list[str]) -> bool:
    """As "They are mammals, not fish" does for "Is a whale a fish?"."""
    claim = [root(word) for word in asked if word not in _SKIPPED]
    for contrast in filter(None, map(_CONTRAST.search, opening)):
        other = [root(word) for word in _words(contrast[1]) if word not in _SKIPPED]
        if other and len(other) < len(claim) and other == claim[-len(other) :]:
            return True
    return False


def _verdicts(sentence: str, asked: list[str]) -> list[str]:
    """That of each clause. After "It can swim, but", the yes may be only half of the answer."""
    clauses = [] if sentence.startswith(("if ", "unless ")) else _NEW_CLAUSE.split(sentence)
    found = [verdict for clause in clauses if (verdict := _verdict(clause, asked))]
    return [] if found == ["yes"] and ", but " in sentence else found


def _verdict(clause: str, asked: list[str]) -> str | None:
    lead_in = _LEAD_IN.match(clause)
    said = _NEGATED.sub(lambda word: f"not {word[1]}" if word[1] in asked else word[0], clause)
    words = _words(_CLAUSE_ENDS.split(_LEAD_IN.sub("", said), maxsplit=1)[0])
    adverbs = _ADVERB.findall(lead_in[0]) if lead_in else []
    claim = [root(word) for word in asked if word not in _SKIPPED and word not in adverbs]
    if words[:1] == ["no"]:  # "No card is needed."
        words[0] = "not"
    # Where one side is the speaker, or the question is passive, the order swaps no roles.
    is_free = asked[1:2] in (["i"], ["we"], ["you"]) or "by" in asked
    stated, matched = _restated(words, claim, not is_free or not _ORDERS.isdisjoint(asked))
    rest = " ".join(words[len(stated) :])
    # "Could win" does not answer "did they win", and a later "not" is about something else.
    if _MODALS.intersection(stated) - {asked[0]} or _HAS_A_CONDITION.search(rest):
        return None
    denies = not _NEGATIONS.isdisjoint(stated)
    if not matched:  # "They can."
        is_bare = not rest and asked[0] in words and words[0] in _PRONOUNS
        return ("no" if denies else "yes") if is_bare else None
    if _TAKES_IT_BACK.search(rest):
        return None
    if denies:
        # Who cannot return a jacket cannot return a used one, but may return a hat.
        has_most = 2 * len(matched) > len(claim) and not rest[:1].isdigit()
        return "no" if has_most or not rest else None
    # "So 91 is prime" leaves out the last word of "Is 91 a prime number?".
    is_shortened = not rest and matched == claim[:-1] and asked[-3:-2] in (["a"], ["an"])
    # "It does converge" and "It is a dwarf planet" leave out only the subject.
    is_enough = len(matched) > 1 or len(claim) == 2 or words[1:2] in (["does"], ["do"], ["did"])
    gives_its_end = not rest and words[0] in _PRONOUNS and matched == claim[-len(matched) :]
    return "yes" if matched == claim or is_shortened or (gives_its_end and is_enough) else None


def _restated(words: list[str], claim: list[str], in_order: bool) -> tuple[list[str], list[str]]:
    """The opening words that keep to the claim, and which of the claim's they are."""
    left, end = iter(claim) if in_order else claim, 0
    matched: list[str] = []
    for at, word in enumerate(words, 1):
        if word not in _SKIPPED:
            if root(word) not in left:
                words = words[:end]
                break
            matched.append(root(word))
            end = at
    return words, matched if in_order else [word for word in claim if word in matched]


def _words(text: str) -> list[str]:
    for short, spelled in _SPELLED_OUT.items():
        text = text.replace(short, spelled)
    return _WORD.findall(_LEAD_IN.sub("", text))
