"""The `short_answer` scorer."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal

from gitbench.format.results import Score
from gitbench.format.scoring import Answers, as_list
from gitbench.scorers.base import TextScorer
from gitbench.scorers.exact_match import key_problems
from gitbench.scorers.markup import plain
from gitbench.scorers.numerals import MONTHS
from gitbench.scorers.phrases import denied, fold, phrase
from gitbench.scorers.scores import mark
from gitbench.scorers.terms import FILLER, TERM, spell_alike, stem, terms
from gitbench.scorers.wordings import OPTIONAL, Wording, wordings

_SLACK = 2
_OPTIONS = re.compile(
    r"(\w++),(?= [^,.?]{1,30}(?:,[^,.?]{1,30}){0,5}?,? or )|(\w++),? or (?:an? |the )?(\w++)"
)


class ShortAnswer(TextScorer):
    """The reply gives the answer to a factual question, in any usual wording."""

    version = 1

    type: Literal["short_answer"]
    answer: Answers

    def problems(self) -> Iterator[str]:
        return key_problems(as_list(self.answer), [])

    def grade_text(self, seen: str, prompt: str) -> Score:
        text = plain(seen)
        reply, question = _Reply(text), _Question(prompt)
        reason = "the answer is not in the reply"
        for answer in as_list(self.answer):
            forms = wordings(answer)
            if not forms and phrase(answer) and phrase(answer) in fold(text):
                return mark(1, answer, f"gives {answer!r}")
            if forms and FILLER.issuperset(forms[0].terms) and _stands_out(answer, text):
                return mark(1, answer, f"gives {answer!r}")
            for form in _usable(forms, reply, question):
                for first, last in reply.runs(form):
                    start, end = reply.words[first].start(), reply.words[last].end()
                    if denied(reply.text, start, end):
                        reason = "the reply denies the answer"
                    elif question.known.issuperset(form.terms) and question.echoed(
                        reply, first, last
                    ):
                        reason = "the reply only repeats the question"
                    elif not reply.names_another(first, last, form, forms[0]):
                        return mark(1, reply.text[start:end], f"gives {form.part}{answer!r}")
        return mark(0, None, reason)


def _stands_out(answer: str, text: str) -> bool:
    """An answer such as "IS" or "in" counts in capitals, in quotes, or closing "the word is in"."""
    word = re.escape(answer.strip(" .").upper())
    pattern = rf'\b{word}\b(?<=\w\w)|(?i:"{word}\.?"|\bis:? {word}(?:\.|$))'
    return bool(re.search(pattern, text))


class _Reply:
    def __init__(self, text: str) -> None:
        self._plain, self.text = text, spell_alike(text)
        words = list(TERM.finditer(self.text))
        self.words = [word for word in words if word[0] not in FILLER] or words
        self.terms = [stem(word[0]) for word in self.words]
        self.places: dict[str, list[int]] = {}
        for index, term in enumerate(self.terms):
            self.places.setdefault(term, []).append(index)

    def runs(self, form: Wording) -> Iterator[tuple[int, int]]:
        """First and last index of each short stretch that holds every term, in any order."""
        needed = set(form.terms)
        if not needed <= self.places.keys():
            if len(needed) == 1 and not form.part:
                yield from self._split(form.terms[0])
            return
        # A stray short number could be anything, so it must sit beside the rest of the answer.
        slack = 0 if any(term.isdigit() and len(term) < 4 for term in needed) else _SLACK
        latest: dict[str, int] = {}
        for index in sorted(index for term in needed for index in self.places[term]):
            latest.pop(self.terms[index], None)
            latest[self.terms[index]] = index
            first = next(iter(latest.values()))
            if len(latest) == len(needed) and index - first < len(form.terms) + slack:
                yield first, index

    def _split(self, term: str) -> Iterator[tuple[int, int]]:
        """Where a compound is written as two words: sea horse."""
        for cut in range(3, min(len(term) - 2, 20)):
            for index in self.places.get(stem(term[:cut]), ()):
                if stem("".join(word[0] for word in self.words[index : index + 2])) == term:
                    yield index, index + 1

    def names_another(self, first: int, last: int, form: Wording, whole: Wording) -> bool:
        """Whether a neighbouring word stands where part of the answer was left out.

        Martha Washington is not George, and white blood cells are not red.
        """
        if not form.part:
            return False
        if form.proper and form.terms[0] not in self._capitalised:
            return True
        before, after = self._neighbour(first, -1, whole), self._neighbour(last, 1, whole)
        if before and (before in self._capitalised or form.terms[0] not in self._capitalised):
            return form.tail or before in self._capitalised
        return after in self._capitalised and form.terms[-1] in self._capitalised

    def _neighbour(self, index: int, step: int, whole: Wording) -> str | None:
        if not 0 <= index + step < len(self.terms):
            return None
        left, right = sorted((index, index + step))
        gap = self.text[self.words[left].end() : self.words[right].start()]
        term = self.terms[index + step]
        joined = gap == " " or (gap == ", " and step > 0 and whole.qualified)
        return term if joined and term not in OPTIONAL and term not in whole.terms else None

    @cached_property
    def _capitalised(self) -> set[str]:
        return set(
            terms(" ; ".join({word for word in TERM.findall(self._plain) if word.istitle()}))
        )


class _Question:
    def __init__(self, prompt: str) -> None:
        self._prompt = prompt

    @cached_property
    def _terms(self) -> list[str]:
        return terms(plain(self._prompt))

    @cached_property
    def known(self) -> set[str]:
        return set(self._terms)

    @cached_property
    def _pairs(self) -> set[tuple[str, ...]]:
        return set(pairwise(self._terms))

    @cached_property
    def _options(self) -> set[str]:
        """The words that a question such as "tea or coffee?" sets against each other."""
        offered = (
            _OPTIONS.findall(spell_alike(plain(self._prompt))) if " or " in self._prompt else []
        )
        return {stem(word) for words in offered for word in words if word}

    def echoed(self, reply: _Reply, first: int, last: int) -> bool:
        """Whether words that the question also holds are repeated here, not chosen."""
        if self._options.isdisjoint(reply.terms[first : last + 1]):
            before = reply.terms[max(first - 1, 0) : first + 1]
            return not self._pairs.isdisjoint((tuple(before), tuple(reply.terms[last : last + 2])))
        earliest = min(reply.places[term][0] for term in self._options & reply.places.keys())
        end = reply.words[last].end()
        return earliest < first or bool(re.match(r"(?:,[^,.]+)*,? or ", reply.text[end : end + 80]))


def _usable(forms: tuple[Wording, ...], reply: _Reply, question: _Question) -> Iterator[Wording]:
    """The whole answer, then each shorter wording that says something the question does not."""
    yield from forms[:1]
    for form in forms:
        if reply.places.keys().isdisjoint(form.terms):
            continue
        fresh = tuple(term for term in form.terms if term not in question.known)
        if OPTIONAL.issuperset(fresh) or (form.year and any(m in reply.text for m in MONTHS)):
            continue
        if form.part:
            yield form
        if fresh != form.terms and not form.tail:
            yield Wording(fresh, "what the question leaves open of ", tail=True)
