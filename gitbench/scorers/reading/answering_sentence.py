"""A reply that answers in a plain sentence does not also give what it mentions in passing."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitbench.scorers.reading.clauses import leads_up, main_clause, presented_in
from gitbench.scorers.reading.emphasis import NOT_PROSE, ends_and_emphasis
from gitbench.scorers.reading.excerpts import first_sentence, question_of, sentence_at
from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.markup import DIGIT, plain, sentences
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.restating import content_words, restated_share, topic_of
from gitbench.scorers.reading.result_labels import COURTESY, without_closing_asides
from gitbench.scorers.reading.stated import Statement

_HEAD, _TAIL = 500, 200
_MOST_NEW_WORDS = 7
_GOES_ON = pattern(r"[.,;!\n]\W*\w")
_BOLD_LABEL = pattern(r"\A\*\*([^*]{1,80})(?::\*\*|\*\*:)")
_SPEAKS_OF_IT = pattern(
    r"(?:It|That|This|These)(?: \w+){0,2}?(?: is|['’]s| was| would be| points? to| suggests?) "
    r"|It \w+s |(?:[^,]{1,60}, )?[Yy]our?\b(?! are referring)"
)
_IS_MATHS = pattern(r"(?:[-\d.,/√π() ]| and )*(?:√|π|, | and )[-\d.,/√π() ]*")
_SHAPE = pattern(r"[\d.]*\d|√|π")
_LEADS_TO_A_RESULT = pattern(r"(?i).*\b(?:so|therefore|thus|hence|(?:solutions|roots) are)\b(.+)")
_BOLD = pattern(r"\*\*([^*\n]{1,80})\*\*")
_NAME = pattern(r"\b[A-Z][\w'-]*+")
_IS_A_NAME = pattern(r"\A(?=[A-ZÀ-Þ])(?:.* )?[A-ZÀ-Þ]\S*\Z")
_ONLY_A_NAME = pattern(r"(?:[A-ZÀ-Þ][\w'-]*+ ?){1,4}[.!]?")


class _Sentence(NamedTuple):
    text: str
    main: str
    """Less a contrast that opens it, and any aside that follows."""
    share: float
    """How much of the question it repeats."""
    is_prose: bool


def answering_text(seen: str, answers: Sequence[str], prompt: str) -> Statement | None:
    """If one sentence plainly answers, its main clause and whatever else presents an answer.

    It is None where that would change nothing, as when the first sentence gives the key.
    """
    if not _GOES_ON.search(seen):
        return None
    if result := _result_of_working(seen, answers):
        return Statement(result, "given as the conclusion")
    if _opens_or_concludes_with(seen, answers):
        return None
    question = question_of(prompt).lower()
    topic = topic_of(question)
    read = ends_and_emphasis(seen, _HEAD, _TAIL)
    ends = [each for each in _sentences(read, topic) if each.is_prose]
    lead = _lead(ends, answers, question, topic)
    if not lead or any(answer.lower() in lead.main.lower() for answer in answers):
        return None
    # The "river" of "the Amazon River" does not bring a sentence closer to the question.
    topic -= content_words(" ".join(answers).lower())
    share = max(restated_share(lead.text.lower(), topic), 0.5)
    # After an unmarked answer, a sentence that takes up what it left may be the real one.
    is_marked = "**" in lead.main or bool(_ONLY_A_NAME.fullmatch(lead.main))
    left = set() if is_marked else topic - content_words(lead.text.lower())
    kept, follows = [lead.main], False
    for each in _sentences(seen, topic):
        opens = each.text == ends[0].text and ":" not in each.text
        if each.text == lead.text:
            follows = True
        elif (opens or _answers_too(each, share, left, is_marked)) and not leads_up(
            each.main, question
        ):
            kept.append(each.main)
        if follows and each.is_prose:
            kept += presented_in(each.text[each.text.find(each.main) :])
    return Statement("\n".join(kept), "given in the sentence that answers")


def _result_of_working(seen: str, answers: Sequence[str]) -> str | None:
    """A last "so x = 3 or x = 4", where the key is several figures or a root, as that is."""
    shape = _SHAPE.findall(key) if _IS_MATHS.fullmatch(key := plain(answers[0])) else []
    if len(shape) < 2:
        return None
    last = sentences(plain(without_closing_asides(seen)[-_TAIL:]))[-1:]
    result = _LEADS_TO_A_RESULT.match("".join(last))
    if result and len(_SHAPE.findall(result[1])) >= len(shape):
        return result[1]
    return None


def _opens_or_concludes_with(seen: str, answers: Sequence[str]) -> bool:
    """A quick test, which spares most right replies the rest."""
    first, last = first_sentence(seen), seen[sentence_at(seen, len(seen) - 2)[0] :].strip()
    ends = [first] if ":" not in first and not leads_up(first, "") else []
    if CONCLUDES.match(last.lower()):
        ends.append(last)
    mains = [sentence[slice(*main_clause(sentence))].lower() for sentence in ends]
    return any(answer.lower() in main for main in mains for answer in answers)


def _answers_too(sentence: _Sentence, share: float, left: set[str], is_marked: bool) -> bool:
    """Whether it concludes, or takes up the question as fully.

    A list's item must do better than that, and so must any rival of a marked answer.
    """
    if left & content_words(sentence.main.lower()) or sentence.share > share:
        return True
    if not sentence.is_prose:
        return False
    return (sentence.share == share and not is_marked) or bool(
        CONCLUDES.match(sentence.text.lower())
    )


def _sentences(seen: str, topic: set[str]) -> Iterator[_Sentence]:
    for line in seen.splitlines():
        is_prose = not NOT_PROSE.match(line)
        for text in sentences(_BOLD_LABEL.sub(r"\1:", line)):
            start, end = main_clause(text)
            share = restated_share(text[:end].lower(), topic)
            yield _Sentence(text, text[start:end], share, is_prose)


def _lead(
    prose: list[_Sentence], answers: Sequence[str], question: str, topic: set[str]
) -> _Sentence | None:
    """The sentence that answers: a conclusion or another with a phrase in bold, or the first."""
    if prose and _is_only_another_name(prose[0].main, answers, question):
        return prose[0]
    prose = [each for each in prose if "**" in each.text or not each.text.endswith("!")]
    if not prose:
        return None
    first, last = prose[0], prose[-1]
    likely = []
    if CONCLUDES.match(last.text.lower()) and (last.share >= 0.5 or "**" in last.main):
        likely.append(last)
    bold = [each for each in prose if "**" in each.main]
    if len(bold) > 1:
        bold = [each for each in bold if each is first or each.share > 0.3]
    likely += sorted(bold, key=lambda each: -each.share)
    if restated_share(first.text.lower(), topic) >= 0.5 or _SPEAKS_OF_IT.match(first.main):
        likely.append(first)
    return next((each for each in likely if _offers(each, answers, question)), None)


def _offers(sentence: _Sentence, answers: Sequence[str], question: str) -> bool:
    """Whether it puts forward something new of the key's kind: a figure, a name or a phrase."""
    main = sentence.main
    if leads_up(main, question) or main.count('"') % 2:
        return False
    bold = " ".join(_BOLD.findall(main))
    offered = bold or main
    if _mostly(DIGIT, answers):
        return bool(DIGIT.search(offered))
    new = content_words(offered.lower()) - content_words(question)
    if bold:
        return bool(new or not content_words(bold.lower()) or DIGIT.search(bold))
    if any(answer.count(" ") > 4 for answer in answers) or len(new) > _MOST_NEW_WORDS:
        return False
    if _mostly(_IS_A_NAME, answers):
        return bool(content_words(" ".join(_NAME.findall(main)).lower()) & new)
    return bool(new)


def _is_only_another_name(text: str, answers: Sequence[str], question: str) -> bool:
    """As "Toronto." is, and "Certainly!" is not."""
    if not _ONLY_A_NAME.fullmatch(text) or COURTESY.search(text.lower()) or text[:-1] == "Yes":
        return False
    known = content_words(f"{question} {' '.join(answers).lower()}")
    return _mostly(_IS_A_NAME, answers) and bool(content_words(text.lower()) - known)


def _mostly(kind: re.Pattern[str], answers: Sequence[str]) -> bool:
    return 2 * sum(bool(kind.search(answer)) for answer in answers) >= len(answers)
