"""The `choice` scorer."""

import re
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.results import Score
from gitbench.format.scoring import Text
from gitbench.scorers.base import TextScorer
from gitbench.scorers.markup import SENTENCE_END, Reading, read
from gitbench.scorers.phrases import denied, fold, occurrences, phrase
from gitbench.scorers.scores import mark

# "A" and "I" before an ordinary word are English, and so is any lower-case letter not set apart.
_LETTER = re.compile(
    r"""(?<![\w'./°&-])(?:
        [B-HJ-Z](?![\w'+#&]|[-.]\w)
      | [AI](?![\w'+#&]|[-.]\w|\ (?!(?:is|or|and|because|since|as|seems|would\ be)\b)\w)
      | (?<=[a-z]\ )A(?=\ ) | (?<=[:=]\ )[a-z](?=[,.]\s)
      | (?<=\()[a-z](?=\)) | (?<!\()[a-z](?=\)|[.!]?\Z) | (?<=ption\ )[a-z]\b
    )""",
    re.VERBOSE,
)
_ANNOUNCED = re.compile(
    r"(?:(?<!other )(?<!wrong )(?<!incorrect )"
    r"\b(?:answers?(?! \(?[a-z]\b)|(?:correct|best|right|likely|appropriate|my) (?:option|choice))"
    r"\b(?:[^\n.:]{0,80}?\b(?:is|are|be)\b|\"? ?[:=-]|\n)"
    r"|\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with))"
    r"(?:[\s:\"'(\[{]|option|choice|letter|likely|most|probably|clearly|either){0,12}+",
    re.IGNORECASE,
)
_APPROVED = re.compile(
    r"(?:[).:][^\n.]{0,80}?)? (?:is|would be|seems) (?:the )?(?:correct|right|best|answer|most)\b"
    r"|[).:][^\n.]{0,80}?(?:[-—:(] ?[Cc]orrect\b|[✓✔✅])"
)
_LABELLED = re.compile(r"(?i)(?<=option )|(?<=choice )|(?<=\()|.\)")
_ANOTHER = re.compile(
    r"\)?(?:,| or| and|, or|, and|/) ?\(?[A-Z](?:[.,\n]|\)(?! is)|\Z| or\b| and\b| are\b)"
    r"|\) [^\n.]{1,80}? (?:or|and) \(?[A-Z]\)(?! is)"
)


class Choice(TextScorer):
    """The reply picks the option with this letter."""

    version = 1

    type: Literal["choice"]
    answer: str = Field(pattern="^[A-Za-z]$")
    choices: list[Text] = Field(default_factory=list, max_length=26)

    @model_validator(mode="after")
    def _answer_is_listed(self) -> Self:
        if self.choices and ord(self.answer.upper()) - ord("A") >= len(self.choices):
            raise ValueError(f"answer is {self.answer}, but there are {len(self.choices)} choices")
        return self

    def grade_text(self, seen: str, prompt: str) -> Score:
        letter, rule = _picked(read(seen), self.choices)
        if not letter:
            return mark(0, None, rule)
        answer = self.answer.upper()
        return mark(
            letter == answer, letter, f"{rule}; {'is' if letter == answer else 'is not'} {answer}"
        )


def _picked(reply: Reading, choices: Sequence[str]) -> tuple[str | None, str]:
    if reply.boxed and (boxed := _picked(Reading(reply.boxed, [], None), choices)[0]):
        return boxed, "boxed"
    text = reply.text
    last = chr(ord("A") + (len(choices) or 26) - 1)
    letters = {m.start(): m for m in _LETTER.finditer(text) if m[0].upper() <= last}
    for cue in reversed(list(_ANNOUNCED.finditer(text))[-20:]):
        if letter := letters.get(cue.end()):
            return _alone(letter, "announced as the answer")
        if named := _named(SENTENCE_END.split(text[cue.end() : cue.end() + 300])[0], choices):
            return named, "announced by its text"

    kept = [m for m in letters.values() if not denied(text, *m.span())]
    if approved := [m for m in kept if _APPROVED.match(text, m.end())]:
        return approved[-1][0].upper(), "called correct"
    heads = [
        m
        for m in kept
        if re.search(
            r"(?:\A|\n)[-*( \[\"]*(?:Option )?\Z", text[max(m.start() - 12, 0) : m.start()]
        )
    ]
    listing = len({m[0] for m in heads}) > 1
    if heads and heads[0].start() < 12 and (not listing or [m[0] for m in heads[:2]] != ["A", "B"]):
        return _alone(heads[0], "opens the reply")
    labelled = [
        m for m in kept if _LABELLED.match(text, m.start()) and not (listing and m in heads[:26])
    ]
    starts = {start for start, _ in reply.bold}
    bold = [m for m in kept if not starts.isdisjoint((m.start(), m.start() - 1))]
    if len({m[0] for m in bold}) == 1:
        return _alone(bold[0], "in bold")
    if labelled and not _ANOTHER.match(text, labelled[0].end()):
        return labelled[-1][0].upper(), "the last option named"
    sentences = [sentence for sentence in SENTENCE_END.split(text) if sentence.strip()]
    for part in () if listing else (text, *sentences[-1:], *sentences[:1]):
        if named := _named(part, choices):
            return named, "named by its text"
    if len({m[0].upper() for m in kept}) == 1:
        return kept[0][0].upper(), "the only option named"
    return None, "the reply picks no single option"


def _alone(letter: re.Match[str], rule: str) -> tuple[str | None, str]:
    if _ANOTHER.match(letter.string, letter.end()):
        return None, "the reply picks several options"
    return letter[0].upper(), rule


def _named(text: str, choices: Sequence[str]) -> str | None:
    """The letter of the one option whose text is here, ignoring any that is part of another's."""
    folded = fold(text)
    present = {
        chr(ord("A") + index): wanted
        for index, wanted in enumerate(map(phrase, choices))
        if any(not denied(folded, *span) for span in occurrences(folded, wanted))
    }
    whole = [
        letter
        for letter, wanted in present.items()
        if not any(wanted in other and wanted != other for other in present.values())
    ]
    return whole[0] if len(whole) == 1 else None
