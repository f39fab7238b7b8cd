"""The sentences of a reply that mention a key, and those that may give another answer."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from gitbench.scorers.reading.emphasis import NOT_PROSE, ends_and_emphasis
from gitbench.scorers.reading.markup import lowered, read, sentences
from gitbench.scorers.reading.mentions.clauses import main_clause, statements_of
from gitbench.scorers.reading.passages import skeleton
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.restating import content_words, topic_of

Search = Callable[[str], str | None]
"""The words with which a text gives the key, if it does."""

_HEAD, _TAIL = 500, 200
_MOST_SEARCHES = 16
_MOST_PLACES = 3
_MOST_ITEMS = 12
_BOLD_LABEL = pattern(r"\A\*\*([^*]{1,80})(?::\*\*|\*\*:)")
_ITEM = pattern(r"(?m)^[ \t]{0,9}(?:[-*•+] |\d\d?[.)] |\|(?!.*+\n\| ?:?--)).{1,200}")
_IS_A_NAME = pattern(r"\A(?=[A-ZÀ-Þ])(?:.* )?[A-ZÀ-Þ]\S*\Z")
_WORD = pattern(r"\w+")


class Sentence:
    """`text` is plain, and `main` is that less a contrast that opens it and any later aside."""

    def __init__(self, raw: str, is_prose: bool = True) -> None:
        self.is_prose = is_prose
        self.text, self.bold = read(raw)
        self.lower = lowered(self.text)
        self.main_span = main_clause(self.text, self.bold[0][1] if self.bold else 0)
        self.main = self.text[slice(*self.main_span)]


class Mention(NamedTuple):
    sentence: Sentence
    start: int
    end: int

    @property
    def before(self) -> str:
        return self.sentence.lower[max(self.start - 60, 0) : self.start]

    @property
    def after(self) -> str:
        return self.sentence.lower[self.end : self.end + 60]


class Prose:
    """A reply that states no answer, and in which `search` has `found` one of `answers`."""

    def __init__(
        self, seen: str, answers: Sequence[str], prompt: str, search: Search, found: str
    ) -> None:
        self.answers, self._prompt, self._seen, self._search = answers, prompt, seen, search
        self.question = question_of(prompt).lower()
        self.asked = content_words(self.question)
        self.key_words = content_words(" ".join(answers).lower())
        # The "river" of "the Amazon River" does not bring a sentence closer to the question.
        self._topic = topic_of(self.question) - self.key_words
        words = _WORD.findall(" ".join([*answers, found]).lower())
        self._starts = {word[:4] for word in words if len(word) > 3} or set(words) or {""}

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Those in which a reply is likely to answer: at its ends, or with a phrase in bold."""
        lines = ends_and_emphasis(self._seen, _HEAD, _TAIL).splitlines()
        prose = [text for line in lines if not NOT_PROSE.match(line) for text in _split(line)]
        return list(map(Sentence, prose))

    @cached_property
    def items(self) -> list[Sentence]:
        """The first few items of lists and rows of tables."""
        lines = islice(_ITEM.finditer(self._seen), _MOST_ITEMS)
        return [Sentence(line[0], is_prose=False) for line in lines]

    @cached_property
    def wants_a_name(self) -> bool:
        return self.answers_mostly_have(_IS_A_NAME)

    def answers_mostly_have(self, kind: re.Pattern[str]) -> bool:
        return 2 * sum(bool(kind.search(answer)) for answer in self.answers) >= len(self.answers)

    def new_words(self, text: str) -> set[str]:
        return content_words(text.lower()) - self.asked - self.key_words

    def quarters_of_the_question(self, sentence: Sentence) -> int:
        repeated = self._topic & content_words(sentence.lower[: sentence.main_span[1]])
        return round(4 * len(repeated) / len(self._topic)) if repeated else 0

    def has_as_a_name(self, word: str) -> bool:
        """Whether the prompt has it, and only with its capital."""
        return word in self._prompt and word.lower() not in self._prompt

    def gives_the_key(self, text: str) -> bool:
        return self._may_give(text) and bool(self._search(text))

    def mentions(self) -> Iterator[Mention]:
        """The first few."""
        likely = (
            (line, text)
            for line in filter(self._may_give, self._seen.splitlines())
            for text in filter(self._may_give, _split(line))
        )
        for line, text in islice(likely, _MOST_SEARCHES):
            if found := self._search(text):
                yield from _places(Sentence(text, is_prose=not NOT_PROSE.match(line)), found)

    def _may_give(self, text: str) -> bool:
        lower = text.lower()
        return any(start in lower for start in self._starts)


def _split(line: str) -> list[str]:
    return [
        part for text in sentences(_BOLD_LABEL.sub(r"\1:", line)) for part in statements_of(text)
    ]


def _places(sentence: Sentence, found: str) -> Iterator[Mention]:
    """`found` may be respelled, so only the starts of its first and last words are looked for."""
    first, *others = (re.escape(word[:5]) for word in _WORD.findall(skeleton(found)) or [found])
    last = rf".{{0,{len(found)}}}?{others[-1]}" if others else ""
    places = re.finditer(rf"(?<![a-z]){first}{last}\w*", skeleton(sentence.lower))
    for span in [each.span() for each in islice(places, _MOST_PLACES)] or [sentence.main_span]:
        yield Mention(sentence, *span)
