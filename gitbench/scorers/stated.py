"""Which of a reply's numbers is its answer. Nothing here sees the expected answer."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from gitbench.scorers.markup import SENTENCE_END, Reading, plain
from gitbench.scorers.number_context import Role, asks_year, role_of
from gitbench.scorers.numerals import NUMBER, value_of
from gitbench.scorers.phrases import denied

_AT_EACH_END = 5_000
_ANNOUNCES = re.compile(
    r"(?:\banswer\b(?: (?:to|for|in) [^\n:=]{1,60}?)?"
    r'(?: is\b| (?:would|will|should) be|"? ?[:=]|\n)'
    r"|\b(?:final result|correction|i meant?)\b(?: is)?|\b(?:actually|wait),? it(?:'s| is)"
    r"|^a:|^####)[\s:]{0,9}+",
    re.MULTILINE,
)
_CONCLUDES = re.compile(
    r"\W{0,3}(?:so|therefore|thus|hence|in total|altogether|overall|finally|in conclusion|total"
    r"|result|that (?:leaves|makes|gives))\b"
)
_EXPLAINS = re.compile(
    r"\b(?:because|here(?:'s| is) (?:how|why|the)|explanation|reasoning|to see|breakdown"
    r"|this (?:is|comes|follows)|check|verify|note)\b"
)
_AFTERTHOUGHT = re.compile(
    r"\W{0,3}(?:check|verif(?:y|ication)|to (?:check|verify)|let me know|note)\b"
)
_OPENING_PHRASE = re.compile(r"(?:with|for|at|since|if|after|[a-z]{2,12}ing) [^=\n]{1,80}?, ")
_ARRIVES = re.compile(
    r"(?:=|(?:, (?:and )?so|\b(?:leaves|leaving|gives|making|get|total of))\b[a-z' ]*)[ $€£]*\Z"
)
_COUNTED = re.compile(r"\bhow many (\w+(?: \w+)?)")
_UNIT_ONLY = re.compile(r"(?: ?[a-z°/]{1,20}){0,2}[.!]?\s*")
_CALCULATES = re.compile(r"[=≈]|\d (?:[-+*×x/÷]|plus|minus|times|divided by) \$?\d")


class Stated(NamedTuple):
    """A match in the lower-cased reply, and the rule that picked it."""

    number: re.Match[str]
    rule: str


class _Found(NamedTuple):
    number: re.Match[str]
    sentence: int
    role: Role


def stated_number(reply: Reading, prompt: str) -> Stated | None:
    """The number that the reply gives as its answer, if it holds any that it does not deny."""
    if reply.boxed and (boxed := stated_number(Reading(reply.boxed, [], None), "")):
        return Stated(boxed.number, "boxed")
    # This one letter has a longer lower case, which would shift every position after it.
    text = reply.text.replace("İ", "I").lower()
    numbers = list(NUMBER.finditer(text))
    del numbers[_AT_EACH_END:-_AT_EACH_END]
    numbers = [number for number in numbers if not denied(text, *number.span())]
    if len(numbers) < 2:
        return Stated(numbers[0], "the only number") if numbers else None
    candidates = _Candidates(reply, text, numbers, plain(prompt).lower())
    for pick, rule in (
        (candidates.announced, "announced as the answer"),
        (candidates.alone, "stands alone"),
        (candidates.bold, "in bold"),
        (candidates.explained, "stated before its explanation"),
        (candidates.concluded, "the conclusion"),
    ):
        if number := pick():
            return Stated(number, rule)
    return Stated(candidates.first(), "the first one claimed")


class _Candidates:
    """A reply's numbers. Each public method is one rule for picking among them."""

    def __init__(
        self, reply: Reading, text: str, numbers: list[re.Match[str]], question: str
    ) -> None:
        self._text, self._bold, self._question = text, reply.bold, question
        self._bounds = [0, *(end.end() for end in SENTENCE_END.finditer(reply.text)), len(text) + 1]
        given = {value_of(number) for number in NUMBER.finditer(question)}
        year_asked = asks_year(question)
        self._found: list[_Found] = []
        for number in numbers:
            sentence = self._sentence(number.start())
            role = role_of(number, bool(given) and value_of(number) in given, year_asked)
            if sentence and _AFTERTHOUGHT.match(text, self._bounds[sentence]):
                role = max(role, Role.OPERAND)
            elif setting := _OPENING_PHRASE.match(text, self._bounds[sentence]):
                role = max(role, Role.SETTING) if number.end() < setting.end() else role
            self._found.append(_Found(number, sentence, role))
        self._likely = _likeliest(self._found)

    def announced(self) -> re.Match[str] | None:
        for cue in reversed(list(_ANNOUNCES.finditer(self._text))):
            index, sentence = self._index(cue.end()), self._sentence(cue.end())
            after = [item for item in self._found[index : index + 20] if item.sentence == sentence]
            after = [item for item in after if item.role < Role.LABEL]
            if after and after[0].role < Role.OPERAND and after[0].number.start() - cue.end() < 3:
                return after[0].number
            if after:
                return self._arrived_at(_likeliest(after))
        return None

    def alone(self) -> re.Match[str] | None:
        """A first or last sentence that is only a number and its unit."""
        last = self._sentence(len(self._text.rstrip()) - 1)
        for item in (self._found[0], self._found[-1]):
            start, end = self._bounds[item.sentence : item.sentence + 2]
            if (
                item.sentence in (0, last)
                and not (item.role is Role.LABEL and item.number[0] == "1")
                and not self._text[start : item.number.start()].strip("$€£~ ")
                and _UNIT_ONLY.fullmatch(self._text, item.number.end(), end)
            ):
                return item.number
        return None

    def bold(self) -> re.Match[str] | None:
        """In a worked solution the steps are often bold too, and the answer comes last."""
        bold = [
            item
            for start, end in self._bold
            for item in self._found[self._index(start) : self._index(end)]
            if item.role <= max(self._likely[0].role, Role.SETTING)
        ]
        if not bold:
            return None
        if bold[0].sentence == 0 and not _CALCULATES.search(self._text, 0, self._bounds[1]):
            return bold[0].number
        return self._arrived_at([item for item in bold if item.sentence == bold[-1].sentence])

    def explained(self) -> re.Match[str] | None:
        """An opening claim that the reply goes on to justify, or to work out."""
        first = self._likely[0].number
        why = _EXPLAINS.search(self._text, first.end(), self._bounds[1] + 30)
        if why and not _CALCULATES.search(self._text, 0, why.start()):
            return first
        if first.end() > self._bounds[1] or _CALCULATES.search(self._text, 0, self._bounds[1]):
            return None
        result = self._index(self._text.rfind("="))
        worked_out = "=" in self._text and result < len(self._found)
        return first if worked_out and self._found[result].number[0] == first[0] else None

    def concluded(self) -> re.Match[str] | None:
        """The last sentence that concludes or calculates, or the one that follows it up."""
        for item in reversed(self._likely):
            if _CONCLUDES.match(self._text, self._bounds[item.sentence]):
                if not _CALCULATES.search(self._text, self._bounds[item.sentence + 1]):
                    return self._result_of(item.sentence)
                break
        if _CALCULATES.search(self._text):
            return self._result_of(self._likely[-1].sentence)
        return None

    def first(self) -> re.Match[str]:
        """Where the question counts something, a number of that thing goes before the others."""
        if counted := _COUNTED.search(self._question):
            things = {word.removesuffix("s") for word in counted[1].split() if len(word) > 3}
            for item in self._likely:
                following = re.findall(
                    "[a-z]+", self._text[item.number.end() : item.number.end() + 30]
                )[:2]
                if item.sentence == self._likely[0].sentence and not things.isdisjoint(
                    word.removesuffix("s") for word in following
                ):
                    return item.number
        return self._result_of(self._likely[0].sentence)

    def _result_of(self, sentence: int) -> re.Match[str]:
        return self._arrived_at([item for item in self._likely if item.sentence == sentence])

    def _arrived_at(self, sentence: list[_Found]) -> re.Match[str]:
        """Of one sentence's numbers, the last that it works out, or else its first."""
        for item in reversed(sentence):
            start = item.number.start()
            if _ARRIVES.search(self._text, max(start - 30, 0), start):
                return item.number
        return sentence[0].number

    def _sentence(self, position: int) -> int:
        return bisect_right(self._bounds, position) - 1

    def _index(self, position: int) -> int:
        return bisect_left(self._found, position, key=lambda item: item.number.start())


def _likeliest(found: list[_Found]) -> list[_Found]:
    best = min(item.role for item in found)
    return [item for item in found if item.role == best]
