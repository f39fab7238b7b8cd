"""A reply that answers in one plain sentence does not also give what it mentions in passing."""

from collections.abc import Iterator, Sequence

from gitbench.scorers.reading.excerpts import first_sentence, question_of, sentence_at
from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.markup import DIGIT, sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import content_words, restated_share, topic_of

_LONGEST, _MOST_WORDS = 250, 24
_LEAD_IN = pattern(r"(?:[A-Z][\w' ]{1,20}!\s+)?(?:(?:As (?:of|far as)|Based on) [^,.]{1,50}, )?")
_NAME = pattern(r"\*\*[^*\n]{2,60}\*\*|[A-Z][\w'.-]*+(?: (?:[A-Z][\w'.-]*+|(?:van|von|de|da)\b))*")
_IT_IS = pattern(r"(?:It|That)(?: is|'s| was| would be) (?:by |the )?(?:\*\*)?[A-Z]")
_ENDS_IN_BOLD = pattern(r" (?:is|was|be|by) (?:the )?\*\*[^*\n]{2,60}\*\*\.?\Z")
_DESCRIBED = pattern(r"( (?:is|was|by) )(?:the )?(?!not |in |at |from )[a-z]+(?<!ed) (?=\*\*[A-Z])")
_DATE_OR_BRACKETS = pattern(r" \([^()]{0,80}\)|,? (?:in|on) (?:[A-Z]\w+ \d\d?, )?\d{4}\b")
_ASIDE = pattern(r", (?!(?:and|or|in|at|on|of|by|is|was|has|had)\b)(?=[a-z])")
_RIVALS = pattern(r", (?=(?:followed by|ahead of|while|whereas|who)\b)")
_SETS_THE_SCENE = pattern(r"(?:In|On|At|For|During|After|Since|According|Although|While)\b")
_LARGEST = pattern(r"\b(?:most|biggest|greatest|highest|tallest)\b")
_BOLD_NAME = pattern(r"\*\*([A-Z][^*\n]{1,59})\*\*")
_SETS_APART = pattern(
    r"(?i)\b(?:not|often|once|first|second|third|former|mistaken|many|some|while|although)\b"
)
_GOES_ON = pattern(r"(?:It|This|That|He|She|They|His|Her|Its|Their|[a-z]+)\b")
_PLACE = pattern(r" (?:in|at|an?) (?:the )?(?:\*\*[A-Z][^*]{1,40}\*\*|(?:[A-Z][\w']*+ ?){1,4})\.\Z")
_BESIDE = pattern(r"\b(?:near|borders?|next to|far from|(?:north|south|east|west)\w{0,4} of)\b")
_QUALIFIES = pattern(
    r"(?i)\b(?:however|but|actually|known as|called|(?:re)?named?|pseudonym|specifically|precisely"
    r"|now|today|until|formerly|that is|(?:along|together) with|alongside"
    r"|(?:stands|short) for|(?:part|summit|member|kind|type) of)\b"
)
_RENAMES = pattern(
    r"(?:\b(?:as|is|was|are|were|aka)(?: the)?|\A(?:the|namely|i\.e\.,?)) [*\"]{0,2}[A-Z]"
)


def answering_sentences(seen: str, answers: Sequence[str], prompt: str) -> str | None:
    """If one sentence plainly answers, the text of it and of those that add to that answer."""
    if any(map(_is_no_name, answers)):
        return None
    lead_in = _LEAD_IN.match(seen)
    start = lead_in.end() if lead_in else 0
    first = first_sentence(seen[start : start + _LONGEST])
    named = all(answer[:1].isupper() for answer in answers)
    aside = (_ASIDE if named else _RIVALS).search(first)
    if aside and not _SETS_THE_SCENE.match(first):
        first = first[: aside.start()] + "."
        seen, start = f"{first}\n{seen[start + aside.end() :]}", 0
    elif start + len(first) == len(seen):
        return None
    last = seen[sentence_at(seen, len(seen) - 2)[0] :].strip()
    concludes = CONCLUDES.match(last.lower())
    deciding = (last if concludes else first).lower()
    if any(answer.lower() in deciding for answer in answers) or first.count('"') % 2:
        return None
    if deciding.count(" ") > _MOST_WORDS:
        return None
    if not named and "**" not in deciding and ":" not in deciding:
        return None
    question = question_of(prompt).lower()
    if concludes and (
        _ENDS_IN_BOLD.search(last) or _only_answers(last[concludes.end() :], question, named)
    ):
        plainest = last
    elif _only_answers(first, question, named):
        plainest = first
    else:
        return None
    kept = [plainest, first] if first.count(" ") < 3 else [plainest]
    kept += _adding_to(plainest, sentences(seen[start:]), question, answers)
    return "\n".join(dict.fromkeys(kept))


def _adding_to(
    plainest: str, parts: list[str], question: str, answers: Sequence[str]
) -> Iterator[str]:
    """The parts that qualify the sentence that answers, or answer the question as well."""
    topic = topic_of(question)
    share = max(restated_share(plainest.lower(), topic), 0.5)
    # The "river" of "the Amazon River" does not bring a sentence closer to the question.
    topic -= content_words(" ".join(answers).lower())
    # A sentence that takes up what this one left of the question may be the real answer.
    left = set() if _IT_IS.match(plainest) else topic - content_words(plainest.lower())
    places = "where" in question or _gives_a_place(plainest, question)
    for before, part in zip(["", *parts], parts, strict=False):
        # What is said of the answer adds to it if that is another name, or a wider place.
        adds = _RENAMES.search(part) or (places and not _BESIDE.search(part))
        goes_on = before == plainest and adds and _GOES_ON.match(part)
        said = content_words(part.lower())
        answers_too = said & left or len(said & topic) >= share * max(len(topic), 1)
        if goes_on or answers_too or _QUALIFIES.search(part):
            yield part


def _gives_a_place(sentence: str, question: str) -> bool:
    """Whether it ends by saying where something is, other than in the question's words."""
    place = _PLACE.search(sentence)
    return bool(place and content_words(place[0].lower()) - content_words(question))


def _is_no_name(answer: str) -> bool:
    """A figure or a long phrase is often given after a first sentence that only leads up to it."""
    return answer.count(" ") > 4 or bool(DIGIT.search(answer))


def _only_answers(sentence: str, question: str, named: bool) -> bool:
    """Whether it is the question's words and one new thing: "The capital is Sydney."."""
    sentence, topic = _DATE_OR_BRACKETS.sub("", sentence), topic_of(question)
    label, _, value = sentence.lower().partition(":")
    if value.strip("* ") and topic and content_words(label) == topic:
        return value.count(" ") < 5
    if not sentence.endswith((".", "**")) or sentence.startswith("#"):
        return False  # A heading.
    if question.startswith("who") and _gives_a_place(sentence, question):
        return False
    sentence = _DESCRIBED.sub(r"\1", sentence)
    new = content_words(sentence.lower()) - content_words(question)
    if not new or not (restated_share(sentence.lower(), topic) >= 0.5 or _IT_IS.match(sentence)):
        return False
    # Bold marks the answer, so the question may be put in other words around it.
    bold = [name for name in _BOLD_NAME.findall(sentence) if content_words(name.lower()) & new]
    if len(bold) == 1 and not _SETS_APART.search(sentence):
        said, asked = (_LARGEST.sub("largest", text) for text in (sentence.lower(), question))
        if restated_share(said, topic_of(asked)) > 0.7:
            return True
    return any(
        (named or name.startswith("**")) and new <= content_words(name.lower())
        for name in _NAME.findall(sentence)
    )
