"""The `short_answer` scorer."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gitbench.probes.scorings import ShortAnswer, as_list
from gitbench.records.results import Score
from gitbench.scoring.marks import mark
from gitbench.scoring.phrases import denied, fold, phrase
from gitbench.scoring.reading import plain
from gitbench.scoring.terms import FILLER, TERM, spell_alike, stem, terms

_SLACK = 3
_ASIDE = re.compile(r"\([^()]{0,200}\)")


class _Reply:
    def __init__(self, text: str) -> None:
        self.plain = text
        self.text = spell_alike(text)
        words = list(TERM.finditer(self.text))
        self.words = [word for word in words if word[0] not in FILLER] or words
        self.terms = [stem(word[0]) for word in self.words]
        self.places: dict[str, list[int]] = {}
        for index, term in enumerate(self.terms):
            self.places.setdefault(term, []).append(index)

    def runs(self, wanted: Sequence[str], slack: int) -> Iterator[tuple[int, int]]:
        """First and last index of each short stretch that holds every term, in any order."""
        needed = set(wanted)
        if not needed <= self.places.keys():
            return
        latest: dict[str, int] = {}
        for index in sorted(index for term in needed for index in self.places[term]):
            latest.pop(self.terms[index], None)
            latest[self.terms[index]] = index
            first = next(iter(latest.values())) if len(latest) == len(needed) else None
            if first is not None and index - first < len(wanted) + slack:
                yield first, index

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.words[first].start(), self.words[last].end()


def grade(scoring: ShortAnswer, seen: str, prompt: str) -> Score:
    reply, question = _Reply(plain(seen)), plain(prompt)
    asked: list[str] | None = None
    reason = "the answer is not in the reply"
    for answer in as_list(scoring.answer):
        for wanted, slack, how in _forms(answer):
            for first, last in reply.runs(wanted, slack):
                start, end = reply.span(first, last)
                if asked is None:
                    asked = terms(question)
                    pairs = set(zip(asked, asked[1:], strict=False))
                    known = set(asked)
                if denied(reply.text, start, end):
                    reason = "the reply denies the answer"
                elif known.issuperset(wanted) and _repeats(reply, first, last, pairs, question):
                    reason = "the reply only repeats the question"
                else:
                    return mark(1, reply.text[start:end], f"{how} {answer!r}")
        if not _forms(answer) and phrase(answer) and phrase(answer) in fold(reply.plain):
            return mark(1, answer, f"gives {answer!r}")
    return mark(0, None, reason)


def _repeats(
    reply: _Reply, first: int, last: int, pairs: set[tuple[str, str]], question: str
) -> bool:
    before, after = reply.terms[max(first - 1, 0) : first + 1], reply.terms[last : last + 2]
    return tuple(before) in pairs or tuple(after) in pairs or set(reply.terms) == set()


@lru_cache(maxsize=4096)
def _forms(answer: str) -> list[tuple[list[str], int, str]]:
    text = plain(answer)
    whole = terms(text)
    forms = [(whole, _SLACK, "gives")]
    if "(" in text:
        forms.append((terms(_ASIDE.sub(" ", text)), _SLACK, "gives"))
    return [form for form in forms if form[0]]
