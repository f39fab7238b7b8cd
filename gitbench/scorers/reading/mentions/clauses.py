"""What the parts of an English sentence do: assert, add an aside, or lead up to an answer."""

from gitbench.scorers.reading.languages import WORD_END, any_of, words
from gitbench.scorers.reading.patterns import pattern

_ASIDE = pattern(
    r"(?:[;—] ?|, |(?<=,[\"”]) )(?:\w+ly |often |also )?(?!during )"
    r"(?=(?:since|given|which|whom?|whose|while|whereas|(?:al)?though|unlike|ahead of|after"
    r"|without|at|to|around|one"
    r"|with|the|an?|about|\w+ing|\w+ed|not|just|near|(?:\d+ \w+ )?\w+ of"
    r"|(?!(?:and|or|but|so|then)\b)(?:(?!is |are |was |were )[a-z]\w* ){2,6}(?:of|from|than)) )"
    r"(?![^,]{0,200}, (?:is|are|was|were) )"
    rf"|, ?(?={any_of(words('sets_apart'))}{WORD_END})"
    r"|; | (?=because |rather than |such as |close to |\(?similar to |beat |defeated )"
    r"| (?=(?:once|before|after|despite|in place of) )"
    r"|(?<=er)(?<!other) (?=than )| (?=\([^()]{1,40} (?:is|was) )"
)
_OPENING_CLAUSE = pattern(
    r"(?:(?P<contrast>Of|After|Although|While|Unlike|If|Once|Along|Together)"
    r"|In|On|At|Before|By|With|For|To|As|When|Since|During|According|Based|\w+ly|Yes|No"
    r"|So|Thus|Therefore|However"
    r"|Overall)\b[^,()]*+(?:\([^()]*\))?(?:,(?=\d)[^,]*+)*+, (?:(?:though|however), )?"
)
_NEXT_STATEMENT = pattern(
    r",(?: and(?= (?:\S+ ){2})| but(?= )| so(?= )| then(?= ))"
    r"|(?<=\w) and(?= (?:[^\s,]+ ){1,4}(?:is|was) )"
)
_LEADS_UP = pattern(
    r"\b(?:several|various|many|multiple|some|depends|not?|neither|never|nothing|often|once|former"
    r"|(?:second|third)(?! of)|normally|primarily|originally|initially|used to|includ(?:e|es|ing)"
    r"|(?:\A|(?<=has )|(?<=have )|(?<=are ))(?:two|three|four|five))\b"
    r"|\w+, \w+, \w+(?:,| and)|n['’]t|[:?][*\"”]*\Z"
)


def statements_of(sentence: str) -> list[str]:
    """Each statement of "The CFO is Ana, and Bo is the CEO". A list stays whole."""
    parts, start = [], 0
    for join in _NEXT_STATEMENT.finditer(sentence):
        if len(sentence[start : join.start()].rpartition(", ")[2].split()) > 2:
            parts.append(sentence[start : join.start()])
            start = join.end() + 1 if join[0].endswith("and") else join.start() + 2
    return [*parts, sentence[start:]]


def main_clause(sentence: str, bold_ends: int = 0) -> tuple[int, int]:
    """No aside starts inside the clause that opens a sentence, or before its bold phrase ends."""
    opening = _OPENING_CLAUSE.match(sentence)
    opening_ends = opening.end() if opening else 0
    aside = _ASIDE.search(sentence, max(opening_ends, bold_ends))
    is_contrast = opening and opening["contrast"] and not 0 < bold_ends <= opening_ends
    return opening_ends if is_contrast else 0, aside.start() if aside else len(sentence)


def leads_up(text: str, question: str) -> bool:
    """Whether it only prepares an answer: "There are several", "It was once Melbourne".

    A word that the question holds as well shows nothing.
    """
    return any(word == "?" or word not in question for word in _LEADS_UP.findall(text.lower()))
