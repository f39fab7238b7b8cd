"""Finding one wording of an answer among a reply's terms."""

import re
from collections.abc import Iterator
from functools import cached_property

from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied
from gitbench.scorers.reading.words.directions import DIRECTIONS
from gitbench.scorers.reading.words.longer_terms import is_in_a_longer_term
from gitbench.scorers.reading.words.question_terms import RELATIVES, Question
from gitbench.scorers.reading.words.terms import (
    FILLER,
    MONTH_TERMS,
    rounds_alike,
    spell_alike,
    stem,
    term_pattern,
    terms,
    words_in,
)
from gitbench.scorers.reading.words.wordings import (
    GRAMMAR,
    NEGATIONS,
    OPTIONAL,
    Wording,
    whole_wording,
)

_SLACK, _SLACK_ALONE = 2, 4
_REGIONS = frozenset(("north", "south", "east", "west", "new"))
"""West Virginia is not Virginia, nor New Mexico Mexico."""
_RANKS = "general admiral captain emperor empress prince senator governor minister professor"
_NEUTRAL = OPTIONAL.union(GRAMMAR, map(stem, _RANKS.split()))
"""Words beside a name that do not make it another's."""
_DIRECTIONS = frozenset(map(stem, DIRECTIONS))
_ESSENTIAL = _DIRECTIONS | NEGATIONS | {"sharp", "flat", "through"}
_DENIALS = frozenset(("not", "no", "non", "never", "without", "even"))
_EXCEPT = pattern(r"\bexcept (?:for )?(?:the )?\Z")
_DOES_NOT = pattern(r"(?: \w+)? (?:does|did|will|can)(?: not|n't) (\w+)")
_ONLY_DOES_NOT = pattern(r"(?: plan)? (?:does|did|is|has|can)(?: not|n't)(?:[.;]|\Z)")
_NOTHING_ELSE = pattern(r"(?:\b(?:no|none|nothing|nobody|not|cannot|never)|n't)\b[^.,;]*\Z")
_OPPOSITES = {
    "with": ("without ",),
    "from": ("to the ",),
    "within": ("after ", "more than ", "at least ", "over "),
}
"""What must not stand in the place of the word that an answer opens with."""
_STARTS_A_RANGE = pattern(r"\b\d{1,2}(?:-| to )\Z")
_CONTRACTED = pattern("[a-z]'[dmt]")
"""The d of "I'd" is no vitamin."""
_ENDS_A_CLAUSE = pattern(r"[.,;!\n]|\Z")
_ENDS_A_SENTENCE = pattern(r"[a-z]{4}[.!?] ")
_DAY_BEFORE = pattern(r"\b\d\d? (?:of )?\Z")
_RELATIVE = pattern(rf" {RELATIVES}\b")
_RELATIVE_OF = pattern(rf"\b{RELATIVES} of (?:the )?\Z")


class Words:
    """A paragraph of a reply, as terms. `alone` says that it is the whole of a short answer."""

    def __init__(self, plain: str, question: Question, alone: bool) -> None:
        self._plain, self._text = plain, spell_alike(plain)
        self._question, self._alone = question, alone
        words = list(term_pattern(self._text).finditer(self._text))
        self._words = [word for word in words if word[0] not in FILLER] or words
        self._terms = [stem(word[0]) for word in self._words]
        self._objections: dict[int, str] = {}
        self._places: dict[str, list[int]] = {}
        for index, term in enumerate(self._terms):
            self._places.setdefault(term, []).append(index)
        self._starts = {term[:2] for term in self._places}

    def may_give(self, answer: str) -> bool:
        """A quick test: every wording shares a term with the answer, or the start of one."""
        wanted = whole_wording(answer).terms
        return any(term[:2] in self._starts or "." in term or term in FILLER for term in wanted)

    def find(self, form: Wording, whole: Wording) -> tuple[str | None, str | None]:
        """The words that give this wording, or else why those that seem to do not count."""
        if FILLER.issuperset(form.terms) and self._stands_out(form.terms[0]):
            return form.terms[0], None
        if form.year and not MONTH_TERMS.isdisjoint(self._places):
            return None, None
        if form.part and whole.ordered and self._places.keys() >= set(whole.terms):
            return None, None  # Nothing is left out: it is all there, in another order.
        form, objection = form if whole.is_a_numbered_name else self._as_rounded(form), None
        for first, last in self._runs(form, whole):
            start, end = self._words[first].start(), self._words[last].end()
            negates = _DENIALS.intersection(self._terms[first:last]).difference(whole.terms)
            run = range(first, last + 1)
            if first in self._objections:  # Where "George Eliot" is denied, so is its "Eliot".
                objection = self._objections[first]
            elif negates or denied(self._text, start, end) or self._is_left_out(start, end, whole):
                objection = "the reply denies the answer"
                self._objections.update(dict.fromkeys(run, objection))
            elif self._is_a_relative(start, end, whole):
                objection = "the reply names a relative of the answer"
                self._objections.update(dict.fromkeys(run, objection))
            elif is_in_a_longer_term(self._text, start, end, whole):
                objection = "the answer's words are part of another term"
                self._objections.update(dict.fromkeys(run, objection))
            elif self._says_the_opposite(first, last, whole):
                objection = "the reply says the opposite"
            elif self._echoes(form, first, last) or self._borrows(whole, first, last):
                objection = "the reply only repeats the question"
            elif not (
                self._spans_sentences(start, end, whole)
                or self._names_another(first, last, form, whole)
            ):
                return self._text[start:end], None
        return None, objection

    def _is_left_out(self, start: int, end: int, whole: Wording) -> bool:
        """As in "all except Pro" and "Pro doesn't have it", unless the question asks for that."""
        opposite = _OPPOSITES.get(whole.text.partition(" ")[0], ())
        if self._text.endswith(opposite, 0, start):
            return True
        lacks = _DOES_NOT.match(self._text, end)
        lacks_what_is_asked = lacks and stem(lacks[1]) in self._question.known
        if lacks_what_is_asked or _ONLY_DOES_NOT.match(self._text, end):
            return not self._question.asks_for_an_exception
        if not _EXCEPT.search(self._text, max(start - 20, 0), start):
            return False
        is_the_only_one = _NOTHING_ELSE.search(self._text, max(start - 80, 0), start)
        return not (is_the_only_one or self._question.asks_for_an_exception)

    def _is_a_relative(self, start: int, end: int, whole: Wording) -> bool:
        """As "Curie's daughter" and "the son of Zeus" are, unless the question is about family."""
        after = _RELATIVE.match(self._text, end) and f"'s{self._text[end : end + 4]}" in self._plain
        is_related = after or _RELATIVE_OF.search(self._text, max(start - 24, 0), start)
        return bool(is_related) and whole.is_name and not self._question.asks_about_family

    def _is_an_ordinary_word(self, index: int) -> bool:
        """As "bell" is in a reply that gives names their capitals."""
        word = self._words[index][0]
        has_capitals = not self._plain.islower()
        return (
            has_capitals and word in words_in(self._plain) and stem(word) not in self._capitalised
        )

    def _spans_sentences(self, start: int, end: int, whole: Wording) -> bool:
        """As "Settings > Profile. For security" does. A longer answer may, and so may a list."""
        is_one_name = (
            (whole.is_name or whole.is_compound) and not whole.is_a_list and ". " not in whole.text
        )
        return is_one_name and bool(_ENDS_A_SENTENCE.search(self._text, start, end))

    def _as_rounded(self, form: Wording) -> Wording:
        """With each decimal as the reply writes it, where one of the two rounds to the other."""
        if not any("." in term for term in form.terms):
            return form
        figures = [term for term in self._places if term[-1].isdigit()]
        written = (
            next((figure for figure in figures if rounds_alike(term, figure)), term)
            if "." in term and term not in self._places
            else term
            for term in form.terms
        )
        return form._replace(terms=tuple(written))

    def _stands_out(self, word: str) -> bool:
        """An answer such as "IS" or "in" counts in capitals, in quotes, or after a closing "is"."""
        word = re.escape(word.upper())
        pattern = rf'\b{word}\b(?<=\w\w)|(?i:"{word}\.?"|\bis:? {word}(?:\.|$))'
        return bool(re.search(pattern, self._plain))

    def _runs(self, form: Wording, whole: Wording) -> Iterator[tuple[int, int]]:
        """First and last index of each short stretch that holds the terms, in any order."""
        needed = set(form.terms)
        present = needed & self._places.keys()
        if len(present) < len(needed) - form.spare:
            if len(needed) == 1 and not form.part:
                yield from self._split(form.terms[0])
            return
        if form.spare and not self._leaves_out(form, present):
            return
        numbers = [term for term in form.terms if term[-1].isdigit()]
        # A stray short number could be anything, so it must sit beside the rest of the answer.
        slack = _SLACK_ALONE if self._alone and not whole.is_name else _SLACK
        if whole.is_compound:
            slack = 1
        if form.tail or any(len(number) < 4 for number in numbers):
            slack = 0
        in_order = numbers if len(numbers) > 1 and MONTH_TERMS.isdisjoint(needed) else []
        if form.figures and self._question.asks_for_roots:
            in_order, slack = [], len(numbers) - 1  # Each may follow its "x =".
        if form.ordered:
            in_order = [term for term in form.terms if term in present]
        longest = len(form.terms) + slack
        latest: dict[str, int] = {}
        for index in sorted(index for term in present for index in self._places[term]):
            latest.pop(self._terms[index], None)
            latest[self._terms[index]] = index
            first = next(iter(latest.values()))
            if len(latest) < len(present) or index - first >= longest:
                continue
            stretch = self._terms[max(index + 1 - longest, 0) : index + 1] if in_order else []
            if [term for term in stretch if term in in_order][-len(in_order) :] == in_order:
                yield first, index

    def _leaves_out(self, form: Wording, present: set[str]) -> bool:
        """Whether the reply only shortens the answer: no word stands for one that is missing."""
        missing = set(form.terms) - present
        if any(term[-1].isdigit() or term in _ESSENTIAL for term in missing):
            return False
        if present <= self._question.known:
            return False
        return self._alone and self._places.keys() <= present | self._question.known | OPTIONAL

    def _split(self, term: str) -> Iterator[tuple[int, int]]:
        """Where a compound is written as two words: sea horse."""
        for cut in range(3, min(len(term) - 2, 20)):
            for index in self._places.get(stem(term[:cut]), ()):
                pair = self._words[index : index + 2]
                if len(pair) == 2 and stem(pair[0][0] + pair[1][0]) == term:
                    yield index, index + 1

    def _says_the_opposite(self, first: int, last: int, whole: Wording) -> bool:
        """As "it decreases when the heat increases" does, where the answer is that it increases."""
        if len(named := _DIRECTIONS.intersection(whole.terms)) != 1:
            return False
        others = _DIRECTIONS - named
        if not others.isdisjoint(self._terms[first:last]):
            return True
        if self._terms[last] not in named and not others.isdisjoint(
            self._terms[last + 1 : last + 2]
        ):
            return True
        return not (others - self._question.known).isdisjoint(self._terms[:first][-8:])

    def _echoes(self, form: Wording, first: int, last: int) -> bool:
        """Whether words that the question also holds are repeated here, not chosen."""
        question = self._question
        if not question.holds(form):
            return False
        if question.options.isdisjoint(self._terms[first : last + 1]):
            before = self._terms[max(first - 1, 0) : first + 1] if first else []
            return not question.pairs.isdisjoint(
                (tuple(before), tuple(self._terms[last : last + 2]))
            )
        earliest = min(self._places[term][0] for term in question.options & self._places.keys())
        end = self._words[last].end()
        return earliest < first or bool(re.match(r"(?:,[^,.]+)*,? or ", self._text[end : end + 80]))

    def _borrows(self, whole: Wording, first: int, last: int) -> bool:
        """Whether terms in another order end inside one of the question's own phrases.

        "Bonds in hydrogen sulfide" are no hydrogen bonds.
        """
        if not whole.is_compound or self._terms[last] != whole.terms[0] or first == last:
            return False
        return tuple(self._terms[last : last + 2]) in self._question.pairs

    def _names_another(self, first: int, last: int, form: Wording, whole: Wording) -> bool:
        """Whether a neighbouring word stands where part of the answer was left out.

        Martha Washington is not George, and white blood cells are not red.
        """
        if form.figures:
            start, end = self._words[first].start(), self._words[last].end()
            has_others = sum(t[-1].isdigit() for t in self._terms[first : last + 1]) > len(
                form.terms
            )
            return has_others or bool(
                re.search(r"[/^()+]|\d[:-]\d", self._text[start:end])
                or re.search(r"\d ?[,/] ?\Z", self._text[max(start - 4, 0) : start])
                or re.match(r" ?(?:[,/]|,? and) ?-?\d", self._text[end : end + 8])
            )
        if not form.part:
            start, end = self._words[first].start(), self._words[last].end()
            if end - start < 3 and self._text[end : end + 1].isdigit():
                return True  # CO2 is not CO.
            if end - start == 1 and _CONTRACTED.fullmatch(self._text, max(start - 2, 0), end):
                return True
            word = self._words[first][0]
            if word.isdigit() and _STARTS_A_RANGE.search(self._text, max(start - 6, 0), start):
                return True  # 3-5 days are not 5 days.
            if (
                word.endswith("ing")
                and word not in whole.text
                and " " in whole.text
                and whole.is_name
            ):
                return True  # A name has no other forms.
            if " and " in self._text[start:end] and re.search("^(?!.* and ).* to ", whole.text):
                return not self._text.endswith("between ", 0, start)  # Monday and Friday.
            if whole.is_name and f"{word.title()}-" in self._plain and self._is_hyphenated(last):
                return True
            is_a_name_here = whole.is_name and self._question.passage_has(f" {word.title()}")
            if is_a_name_here and first == last and self._is_an_ordinary_word(first):
                return self._question.known.isdisjoint(self._terms[last + 1 : last + 2])
            region = self._neighbour(first, -1, whole)
            if whole.single and region and region.isdigit() and region != "1":
                return True
            return region in _REGIONS and {region, form.terms[0]} <= self._capitalised
        if form.capital and self._is_an_ordinary_word(last):
            return True
        if form.month and _DAY_BEFORE.search(self._text, 0, self._words[first].start()):
            return True
        before, after = self._neighbour(first, -1, whole), self._neighbour(last, 1, whole)
        first_name = next((term for term in whole.terms if term not in OPTIONAL), whole.terms[0])
        if first == last > 1 and self._terms[first - 2].startswith(first_name):
            before = None  # A middle name.
        if before and (before in self._capitalised or form.terms[0] not in self._capitalised):
            return form.tail or before in self._capitalised
        if after and self._ends_in_place_of(last + 1, form, whole):
            return True
        return after in self._capitalised and form.terms[-1] in self._capitalised

    def _is_hyphenated(self, last: int) -> bool:
        """To another name, as Guinea is in Guinea-Bissau."""
        following = self._terms[last + 1 : last + 2]
        is_joined = self._text.startswith("-", self._words[last].end())
        return is_joined and bool(self._capitalised.intersection(following) - self._question.known)

    def _ends_in_place_of(self, index: int, form: Wording, whole: Wording) -> bool:
        """As "pods" does in "kubectl get pods", where the question supplies the key's "nodes"."""
        is_supplied = whole.terms[-1] not in form.terms and whole.terms[-1] in self._question.known
        ends = _ENDS_A_CLAUSE.match(self._text, self._words[index].end())
        return is_supplied and bool(ends) and self._terms[index] not in self._question.known

    def _neighbour(self, index: int, step: int, whole: Wording) -> str | None:
        if not 0 <= index + step < len(self._terms):
            return None
        left, right = sorted((index, index + step))
        gap = self._text[self._words[left].end() : self._words[right].start()]
        term = self._terms[index + step]
        joined = gap == " " or (step > 0 and self._words[index][0] + gap in whole.text)
        # B. R. Ambedkar is Bhimrao Ramji, and Will Friedle is William.
        own = any(term.startswith(part) or part.startswith(term) for part in whole.terms[:-1])
        is_neutral = own or term in _NEUTRAL or term in whole.terms
        return term if joined and not is_neutral else None

    @cached_property
    def _capitalised(self) -> set[str]:
        return set(terms(" ; ".join({word for word in words_in(self._plain) if word.istitle()})))
