"""What the parts of an English sentence do: assert, add an aside, lead up, or present a name."""

from gitbench.scorers.reading.patterns import pattern

_ASIDE = pattern(
    r"(?:[;—] ?|, |(?<=,[\"”]) )(?:\w+ly |often |also )?(?!during )"
    r"(?=(?:since|given|which|who|whose|while|whereas|(?:al)?though|unlike|ahead of|after"
    r"|with|the|an?|about"
    r"|\w+ing|\w+ed|not|just|near|(?:\d+ \w+ )?\w+ of) )"
    r"(?![^,]{0,200}, (?:is|are|was|were) )"
    r"|; | (?=because |rather than |such as |close to |\(?similar to )"
)
_OPENING_CLAUSE = pattern(
    r"(?:(?P<contrast>Of|After|Although|While|Unlike|If|Once|Along|Together)"
    r"|In|On|At|For|To|As|When|Since|During|According|Based|\w+ly|Yes|No|So|Thus|Therefore|However)"
    r"\b[^,()]*+(?:\([^()]*\))?(?:,(?=\d)[^,]*+)*+, "
)
_LEADS_UP = pattern(
    r"\b(?:several|various|many|multiple|some|depends|not|neither|never|often|once|former|second"
    r"|third|normally|primarily|originally|includ(?:e|es|ing)|has (?:two|three|four|five))\b"
    r"|: \w+, \w+, |n['’]t|[:?][*\"”]*\Z"
)
_SHORT_SUBJECT = r"(?:^(?:[^,]{1,30}, )?|, while )(?:[^\s,]{1,30} ){0,4}?[^\s,]{1,30}"
_WAYS_TO_PRESENT = (
    # "The capital is", "It was proposed by"
    _SHORT_SUBJECT
    + r"(?: is| was| are| were|['’]s| be| been)(?: (?!followed|inspired|influenced|defeated)\w+ed)?"
    r"(?: (?:by|at|from|(?:an? \w+ )?in))?",
    # "It takes place in"
    r"^(?:it|this|they|s?he) (?:\w+ ){1,2}?(?:in|at|from)",
    # Another name, or a wider or narrower one.
    r"\b(?:known(?: \w+){0,2}|referred to|published|wrote) as|\b(?:called|call this|named|aka)",
    r"\b(?:namely|specifically,?|(?:name|part|type|kind|summit) of|(?:stands|short) for)",
    r",(?= the \w+(?: \w+)?[.,])",
)
_PRESENTS = pattern(
    rf"(?i)(?:{'|'.join(_WAYS_TO_PRESENT)}) (?:the |an? )?"
    r"((?:(?!(?:known|after|when|to|by|from|than|with|as|and|but|for"
    r"|on|of the)\b)[^\s,;]++ ?){1,5})"
)


def main_clause(sentence: str) -> tuple[int, int]:
    """No aside starts inside the clause that opens a sentence, or before its bold phrase."""
    opening = _OPENING_CLAUSE.match(sentence)
    bold_ends = sentence.find("**", sentence.find("**") + 2)
    aside = _ASIDE.search(sentence, max(opening.end() if opening else 0, bold_ends))
    start = opening.end() if opening and opening["contrast"] and "**" not in opening[0] else 0
    return start, aside.start() if aside else len(sentence)


def leads_up(text: str, question: str) -> bool:
    """Whether it only prepares an answer: "There are several", "It was once Melbourne".

    A word that the question holds as well shows nothing.
    """
    return any(word == "?" or word not in question for word in _LEADS_UP.findall(text.lower()))


def presented_in(sentence: str) -> list[str]:
    """The phrases that it puts forward, as "It is known as" and "The capital is" do."""
    return _PRESENTS.findall(sentence)
