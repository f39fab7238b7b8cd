"""What a question's own words mean for a `short_answer` reply."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from gitbench.scorers.reading.excerpts import rearranges
from gitbench.scorers.reading.passages import skeleton
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.plurals import asks_for_several, asks_which_one
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.words.terms import (
    spell_alike,
    stem,
    terms,
    words_in,
)
from gitbench.scorers.reading.words.wordings import (
    CITY,
    GRAMMAR,
    OPTIONAL,
    Wording,
    whole_wording,
    wordings,
)

RELATIVES = "(?:son|daughter|wife|husband|brother|sister|father|mother|nephew|successor|moon)"

_ASKS_ABOUT_FAMILY = pattern(
    rf"(?i){RELATIVES}|\b(?:whose|parent|child|baby|born|birth|marri|wed|relat|succeed|orbit)"
)
_ASKS_WHAT_IS_NEEDED = pattern(r"(?i)\b(?:need|requir|must|both)")
_ASKS_FOR_ROOTS = pattern(r"(?i)\b(?:solve|solutions|roots|all (?:\w+ ){0,2}values)\b")
_ASKS_FOR_ONE = pattern(r"(?i)\b(?:where|who|whom|whose|which|what|when|name)\b|\A\Z")
_ASKS_WHAT_IS_OFFERED = pattern(
    r"(?i)\b(?:where|when|who|what|which)\b.{0,30}\b(?:do|can) (?:you|we|I)\b"
)
"""As "Where do you ship?" does, which may have several answers."""
_ASKS_FOR_AN_EXCEPTION = pattern(r"(?i)\b(?:no|only|odd|without|lack|miss|exc[el]|non|un)|n[o']t\b")
_ASKS_FOR_AN_ORDER = pattern(
    r"(?i)\b(?:in (?:(?!any)\w+ ){0,2}(?:order(?! to)|sequence)|(?:order|sequence) of)\b"
    r"|\A(?:rank|order|sort|arrange) |\bfrom (?:\w+est|first|most|least)\b.{0,20} to "
)
_SAY_NOTHING = OPTIONAL | GRAMMAR
_SMALL_NUMBER = pattern(r"\d{1,3}")
_OPTIONS = pattern(
    r"\b(\w++),(?= [^,.?]{1,30}(?:,[^,.?]{1,30}){0,5}?,? or )|\b(\w++),? or (?:an? |the )?(\w++)"
)


class Question:
    """The words of a question, which earn a reply nothing when it only repeats them."""

    def __init__(self, prompt: str) -> None:
        self._prompt = prompt

    @cached_property
    def _text(self) -> str:
        return question_of(self._prompt)

    @cached_property
    def _terms(self) -> list[str]:
        return terms(self._text)

    @cached_property
    def known(self) -> set[str]:
        return set(self._terms)

    @cached_property
    def asks_for_roots(self) -> bool:
        return bool(_ASKS_FOR_ROOTS.search(self._prompt[-400:]))

    @cached_property
    def asks_for_several(self) -> bool:
        return asks_for_several(self._text) or bool(_ASKS_WHAT_IS_OFFERED.search(self._text))

    @cached_property
    def asks_for_an_exception(self) -> bool:
        return bool(_ASKS_FOR_AN_EXCEPTION.search(self._text))

    @cached_property
    def asks_what_is_needed(self) -> bool:
        return bool(_ASKS_WHAT_IS_NEEDED.search(self._text))

    @cached_property
    def asks_about_family(self) -> bool:
        return bool(_ASKS_ABOUT_FAMILY.search(self._text))

    @cached_property
    def _asks_for_an_order(self) -> bool:
        return bool(_ASKS_FOR_AN_ORDER.search(self._text))

    @cached_property
    def _asks_for_one(self) -> bool:
        return bool(_ASKS_FOR_ONE.search(self._text)) and not self.asks_for_several

    @cached_property
    def asks_which_one(self) -> bool:
        return asks_which_one(self._text)

    def passage_has(self, name: str) -> bool:
        return name in self._prompt and name not in self._text

    def holds(self, form: Wording) -> bool:
        """Few questions do, and a glance shows that sooner than reading them as terms."""
        return form.may_be_in(skeleton(self._text)) and self.known.issuperset(form.terms)

    @cached_property
    def pairs(self) -> set[tuple[str, ...]]:
        return set(pairwise(self._terms))

    @cached_property
    def options(self) -> set[str]:
        """The words that a question such as "tea or coffee?" sets against each other."""
        offered = _OPTIONS.findall(spell_alike(self._text)) if " or " in self._text else []
        return {stem(word) for words in offered for word in words if word}

    def is_sorted_in(self, answer: str, paragraph: str) -> bool:
        """Where the task is to sort words, "the" and "with" have their place like any other."""
        if not rearranges(answer, self._prompt):
            return True
        given = iter(words_in(skeleton(paragraph)))
        return all(word in given for word in words_in(skeleton(answer)) if word.isalpha())

    def _wants_more_of_a_date(self, form: Wording) -> bool:
        if "date" in self.known or "day" in self.known:
            return form.year or form.month
        return form.year and "month" in self.known

    def usable(self, answer: str) -> Iterator[Wording]:
        """The whole answer, then each shorter wording that says something the question does not."""
        whole = whole_wording(answer)
        if not whole.terms:
            return
        if rearranges(answer, self._prompt) or (whole.is_a_list and self._asks_for_an_order):
            yield whole._replace(ordered=True)
            return
        yield whole
        yield from _shorter_wordings(self, answer)

    def shorter(self, answer: str) -> Iterator[Wording]:
        whole = whole_wording(answer)
        for form in wordings(answer) if len(whole.terms) > 1 else ():
            if form.first_item and not self._asks_for_one:
                continue
            # The 1 of 1-butene, in a question, is not the 1 of 1-butanol.
            fresh = tuple(
                term
                for term in form.terms
                if term not in self.known or _SMALL_NUMBER.fullmatch(term)
            )
            if _SAY_NOTHING.issuperset(fresh) or self._wants_more_of_a_date(form):
                continue
            if form.part:
                yield form
            shortens = len(form.terms) / 3 <= len(fresh) < len(form.terms)
            if whole.is_compound and fresh == form.terms[1:]:
                continue  # "Bonds" are not hydrogen bonds, even in a question about hydrogen.
            if shortens and not (form.tail or form.spare or form.figures or form.terms[-1] == CITY):
                yield form._replace(
                    terms=fresh, part="what the question leaves open of ", tail=True
                )


@lru_cache(maxsize=64)
def _shorter_wordings(question: Question, answer: str) -> tuple[Wording, ...]:
    return tuple(question.shorter(answer))


@lru_cache(maxsize=4)
def question_in(prompt: str) -> Question:
    """One reply is searched several times, a sentence at a time."""
    return Question(prompt)
