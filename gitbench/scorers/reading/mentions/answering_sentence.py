"""A reply that answers in a plain sentence does not also give what it mentions in passing.

The key's best mention is weighed against the best sentence without it. The weights are a rounded
logistic fit to the benchmarks' tuning rows and the tests.
"""

from collections.abc import Sequence

from gitbench.scorers.reading.excerpts import first_sentence, sentence_at
from gitbench.scorers.reading.languages import CONCLUDES
from gitbench.scorers.reading.markup import plain, sentences
from gitbench.scorers.reading.mentions.clauses import leads_up, statements_of
from gitbench.scorers.reading.mentions.look_alikes import closer_look_alike
from gitbench.scorers.reading.mentions.mention_cues import MENTION_WEIGHTS
from gitbench.scorers.reading.mentions.opposites import clause_that_is_asked_for
from gitbench.scorers.reading.mentions.prose import Mention, Prose, Search, Sentence
from gitbench.scorers.reading.mentions.rival_cues import RIVAL_WEIGHTS
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.result_labels import without_closing_asides
from gitbench.scorers.reading.stated import Statement

_HEAD_START = 12
"""By how much a rival must outweigh a mention."""
_TAIL = 200
_GOES_ON = pattern(r"[.,;!\n，。]\W*\w| (?:beat|defeated|than|and|once|before|after|despite) | \(")
_MAY_TURN = pattern(r":|, (?:but|so) |, \w+(?: \w+)?,? and ")
_IS_MATHS = pattern(r"(?:[-\d.,/√π() ]| and )*(?:√|π|, | and )[-\d.,/√π() ]*")
_SHAPE = pattern(r"[\d.]*\d|√|π")
_LEADS_TO_A_RESULT = pattern(r"(?i).*\b(?:so|therefore|thus|hence|(?:solutions|roots) are)\b(.+)")


def answering_text(
    seen: str, answers: Sequence[str], prompt: str, search: Search, found: str
) -> Statement | None:
    """The text to read in place of a reply in which `search` has `found` the key, if any."""
    if not _GOES_ON.search(seen):
        return None
    if result := _result_of_working(seen, answers):
        return Statement(result, "given as the conclusion")
    other = closer_look_alike(seen, answers[0], prompt, search)
    if other := other or clause_that_is_asked_for(seen, prompt, search):
        return Statement(other, "given after the question's words")
    if _opens_or_concludes_with(seen, answers):
        return None
    reply = Prose(seen, answers, prompt, search, found)
    rival = _heavier_rival(reply) or _closer_item(reply)
    return Statement(rival.main, "given in the sentence that answers") if rival else None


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
    says_what_it_is = any(first.startswith(f"{answer} is the ") for answer in answers)
    may_turn = _MAY_TURN.search(first) or leads_up(first, "")
    ends = [] if may_turn or says_what_it_is else [first]
    if CONCLUDES.match(last.lower()):
        ends = [last]
    mains = [f" {Sentence(statements_of(text)[0]).main.lower()}" for text in ends]
    return any(f" {answer.lower()}" in main for main in mains for answer in answers)


def _heavier_rival(reply: Prose) -> Sentence | None:
    """None also where the key runs over several sentences, and so no one of them mentions it."""
    rivals = {
        each: sum([weight * holds(reply, each) for holds, weight in RIVAL_WEIGHTS.items()])
        for each in reply.sentences
        if not reply.gives_the_key(each.main)
    }
    if not rivals:
        return None
    rival, is_mentioned = max(rivals, key=rivals.__getitem__), False
    for mention in reply.mentions():
        if _weight_of(mention, reply) + _HEAD_START >= rivals[rival]:
            return None
        is_mentioned = True
    return rival if is_mentioned else None


def _closer_item(reply: Prose) -> Sentence | None:
    """Where only a list names the key, another item that has more of the question's words."""
    with_the_key = [each for each in reply.items if reply.gives_the_key(each.text)]
    if not with_the_key or any(each.sentence.is_prose for each in reply.mentions()):
        return None
    closest = max([*with_the_key, *reply.items], key=reply.quarters_of_the_question)
    return None if closest in with_the_key else closest


def _weight_of(mention: Mention, reply: Prose) -> int:
    return sum([weight * holds(reply, mention) for holds, weight in MENTION_WEIGHTS.items()])
