"""A reply that answers in one plain sentence does not also give what it mentions in passing."""

from collections.abc import Sequence

from gitbench.scorers.reading.excerpts import first_sentence, question_of, sentence_at
from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.markup import sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import content_words, restated_share, topic_of

_LONGEST, _MOST_WORDS = 250, 24
_DIGIT = pattern(r"\d")
_COURTESY = pattern(r"[A-Z][\w' ]{1,20}!\s+")
_NAME = pattern(r"\*\*[^*\n]{2,60}\*\*|[A-Z][\w'.-]*+(?: (?:[A-Z][\w'.-]*+|(?:van|von|de|da)\b))*")
_IT_IS = pattern(r"(?:It|That) (?:is|was) (?:by )?(?:\*\*)?[A-Z]")
_ENDS_IN_BOLD = pattern(r" (?:is|was|be|by) (?:the )?\*\*[^*\n]{2,60}\*\*\.?\Z")
_DESCRIBED = pattern(r"( (?:is|was|by) )(?:the )?(?!not |in |at |from )[a-z]+(?<!ed) (?=\*\*[A-Z])")
_DATE_OR_BRACKETS = pattern(r" \([^()]{0,80}\)|,? (?:in|on) (?:[A-Z]\w+ \d\d?, )?\d{4}\b")
_ASIDE = pattern(r", (?:followed by|ahead of|while|whereas|who)\b")
_GOES_ON = pattern(r"(?:It|This|That|He|She|They|His|Her|Its|Their)\b")
_QUALIFIES = pattern(
    r"(?i)\b(?:however|but|actually|known as|called|named?|pseudonym|specifically|precisely)\b"
)


def answering_sentences(seen: str, answers: Sequence[str], prompt: str) -> str | None:
    """If one sentence plainly answers, the text of it and of those that add to that answer."""
    if any(map(_is_no_name, answers)):
        return None
    courtesy = _COURTESY.match(seen)
    start = courtesy.end() if courtesy else 0
    first = first_sentence(seen[start : start + _LONGEST])
    if aside := _ASIDE.search(first):
        first = first[: aside.start()] + "."
        seen = f"{seen[:start]}{first}\n{seen[start + aside.start() + 2 :]}"
    elif start + len(first) == len(seen):
        return None
    last = seen[sentence_at(seen, len(seen) - 2)[0] :].strip()
    concludes = CONCLUDES.match(last.lower())
    deciding = (last if concludes else first).lower()
    if any(answer.lower() in deciding for answer in answers) or first.count('"') % 2:
        return None
    if deciding.count(" ") > _MOST_WORDS:
        return None
    named = all(answer[:1].isupper() for answer in answers)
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
    topic = topic_of(question)
    share = max(restated_share(plainest.lower(), topic), 0.5)
    kept, parts = [plainest], sentences(seen)
    if first.count(" ") < 3:
        kept.append(first)
    for before, part in zip(["", *parts], parts, strict=False):
        goes_on = before == plainest and _GOES_ON.match(part)
        if goes_on or _QUALIFIES.search(part) or restated_share(part.lower(), topic) >= share:
            kept.append(part)
    return "\n".join(dict.fromkeys(kept))


def _is_no_name(answer: str) -> bool:
    """A figure or a long phrase is often given after a first sentence that only leads up to it."""
    return answer.count(" ") > 4 or bool(_DIGIT.search(answer))


def _only_answers(sentence: str, question: str, named: bool) -> bool:
    """Whether it is the question's words and one new thing: "The capital is Sydney."."""
    sentence, topic = _DATE_OR_BRACKETS.sub("", sentence), topic_of(question)
    label, _, value = sentence.lower().partition(":")
    if value.strip("* ") and topic and content_words(label) == topic:
        return value.count(" ") < 5
    if not sentence.endswith((".", "**")) or sentence.startswith("#"):
        return False  # A heading.
    sentence = _DESCRIBED.sub(r"\1", sentence)
    new = content_words(sentence.lower()) - content_words(question)
    if not new or not (restated_share(sentence.lower(), topic) >= 0.5 or _IT_IS.match(sentence)):
        return False
    return any(
        (named or name.startswith("**")) and new <= content_words(name.lower())
        for name in _NAME.findall(sentence)
    )
