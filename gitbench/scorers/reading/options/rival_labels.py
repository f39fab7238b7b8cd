"""Which label a reply means, where it names several. All text is in lower case."""

from gitbench.scorers.reading.excerpts import first_sentence
from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.markup import sentences
from gitbench.scorers.reading.options.label_mentions import Mention
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import content_words, restated_share, topic_of

_ASSERTED = pattern(r"(?: is| are|'s| as| to) (?:an? |the )?\Z")
_TURNS = pattern(r"\b(?:but|however|overall|actually|yet)\b")
_CLAUSE_STARTS = pattern(r"[.;!\n] ?|, (?!yes|no\b)| (?=but |while |whereas )")
_MORE = "larger|bigger|greater|higher|longer|taller|heavier|older|faster|hotter|more"
_LESS = "smaller|lower|shorter|lighter|younger|newer|slower|colder|less|fewer"
_DEGREE = pattern(rf"\b(?:(?P<more>{_MORE})|(?P<less>{_LESS}))\b")
_COMPARES = pattern(r" (?:is|was|has) (?:much |slightly )?(\w+)(?: \w+)? than ")


def told_apart(text: str, mentions: list[Mention], question: str) -> tuple[str, str] | None:
    """The label that is said of what was asked about, or the one that the reply opens by giving."""
    first = first_sentence(text)
    later = sentences(text[len(first) :])
    if any(CONCLUDES.match(part) or _TURNS.search(part) for part in later):
        return None
    topic = topic_of(question) - content_words(" ".join(text[m.start : m.end] for m in mentions))
    shares = [
        restated_share(_CLAUSE_STARTS.split(text[max(m.start - 80, 0) : m.start])[-1], topic)
        for m in mentions
    ]
    highest = max(shares, default=0.0)
    best = {m.label for m, share in zip(mentions, shares, strict=True) if share == highest}
    if len(best) == 1 and highest > 0.3:
        return best.pop(), "follows the question's words"
    asserted = {m.label for m in mentions if m.end <= len(first) and _is_asserted(text, m)}
    return (asserted.pop(), "asserted in the first sentence") if len(asserted) == 1 else None


def _is_asserted(text: str, mention: Mention) -> bool:
    return bool(_ASSERTED.search(text, max(mention.start - 12, 0), mention.start))


def lesser_of_two(
    text: str, mentions: list[Mention], spellings: dict[str, str], prompt: str
) -> str | None:
    """To "Which is larger?", the reply "Saturn is smaller than Jupiter" gives Jupiter."""
    compares = _COMPARES.match(text, mentions[0].end) if len(mentions) == 1 else None
    others = set(spellings.values()) - {mentions[0].label}
    if not compares or len(others) != 1:
        return None
    said, asked = _DEGREE.match(compares[1]), _DEGREE.search(question_of(prompt).lower())
    return others.pop() if said and asked and said.lastgroup != asked.lastgroup else None
