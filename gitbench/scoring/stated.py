"""Which of a reply's numbers is its answer. Nothing here sees the expected answer."""

import re
from bisect import bisect_right
from typing import NamedTuple

from gitbench.scoring.numerals import NUMBER, value_of
from gitbench.scoring.phrases import denied
from gitbench.scoring.reading import SENTENCE_END, Reading, plain

_MONTH = (
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,5}(?:ry|ch|il|e|y|st|er))?\b"
)
_ANNOUNCED = re.compile(
    r"(?:\banswer\b(?: (?:to|for|in) [^\n:=]{1,60}?)?(?: is\b| would be| will be| should be| ?[:=]|\n)"
    r"|\b(?:final result|correction|i meant?)\b(?: is)?|\bactually,? it(?:'s| is)|^a:|^####)[\s:]{0,9}+",
    re.MULTILINE,
)
_CONCLUDES = re.compile(
    r"\W{0,3}(?:so|therefore|thus|hence|in total|altogether|overall|finally|in conclusion|total"
    r"|result|that (?:leaves|makes|gives))\b"
)
_EXPLAINS = re.compile(
    r"\b(?:because|since|here(?:'s| is) (?:how|why|the)|explanation|reasoning|to see|breakdown"
    r"|this (?:is|comes|follows)|check|verify|note)\b"
)
_OPERATOR_AFTER = re.compile(
    r"[ )]{0,4}(?:[a-z]{1,12} )?(?:(?:[+*×÷/^]|[-x](?= )|plus|minus|times|divided by)[ (]{0,4}-?[$€£]?[\d.(]"
    r"|= ?\S)|[-x]\d[\d.]{0,20} ?="
)
_OPERATOR_BEFORE = re.compile(
    r"(?:[\d)%] ?[-+*×÷/x]|[\^√]|\b(?:plus|times|divided by))[ ($]{0,4}\Z"
)
_LABEL_BEFORE = re.compile(
    rf"(?:\b(?:step|no\.|part|option|figure) |#|[a-z]-|\d[:.]|{_MONTH}\.? (?=\Z))\Z"
)
_LABEL_AFTER = re.compile(rf"(?:st|nd|rd|th)\b|[:.]\d| {_MONTH}| decimal")
_SETTING_BEFORE = re.compile(r"\b(?:out of|as of|per|than|each|every|if|after|given) \$?\Z")
_PRONOUN = re.compile(
    r"(?:(?<=the )|(?<=no )|(?<=this )|(?<=that )|(?<=which ))one|one (?:of|way|can)\b|half"
)
_ASKS_YEAR = re.compile(
    r"^when\b|\b(?:what|which) (?:\w+ )?year\b|\bwhen (?:did|was|is|were|will)\b|\bdate\b"
)
_YEAR = re.compile(r"1\d{3}|20\d\d")


class _Found(NamedTuple):
    number: re.Match[str]
    sentence: int
    doubt: int


def stated_number(reply: Reading, prompt: str) -> tuple[re.Match[str], str] | None:
    """The number given as the answer and the rule that picked it, if there is one."""
    if reply.boxed and (boxed := stated_number(Reading(reply.boxed, [], None), "")):
        return boxed[0], "boxed"
    # One character has a longer lower case, which would move the bold spans.
    text = reply.text.replace("İ", "I").lower()
    numbers = list(NUMBER.finditer(text))
    numbers = [n for n in numbers if not denied(text, *n.span())]
    if len(numbers) < 2:
        return (numbers[0], "the only number") if numbers else None

    ends = [end.end() for end in SENTENCE_END.finditer(reply.text)]
    question = plain(prompt).lower()
    given = {value_of(number) for number in NUMBER.finditer(question)}
    asks_year = bool(_ASKS_YEAR.search(question))
    found = [
        _Found(n, bisect_right(ends, n.start()), _doubt(text, n, value_of(n) in given, asks_year))
        for n in numbers
    ]
    starts = [0, *ends, len(text)]
    if announced := _announced(text, found, ends):
        return announced, "announced as the answer"

    least = min(item.doubt for item in found)
    likely = [item for item in found if item.doubt == least]
    if found[0].sentence == 0 and _stands_alone(text, found[0].number, starts[1]):
        return found[0].number, "stands alone at the start"
    if found[-1].sentence != found[-2].sentence:
        start = starts[found[-1].sentence]
        if "=" in text and _stands_alone(text[start:], found[-1].number, len(text), start):
            return found[-1].number, "stands alone at the end"
    bold = [item for item in found if item.doubt <= max(least, 1) and _within(reply.bold, item)]
    worked = "=" in text or "≈" in text
    if bold:
        return bold[-1 if worked and bold[0].sentence else 0].number, "in bold"
    first = likely[0]
    if first.sentence == 0 and (why := _EXPLAINS.search(text, first.number.end(), starts[1] + 30)):
        if "=" not in text[: why.start()]:
            return first.number, "stated before its explanation"
    concluding = {
        s for s in {item.sentence for item in likely} if _CONCLUDES.match(text, starts[s])
    }
    if concluding and not (worked and "=" in text[starts[max(concluding) + 1] :]):
        return _result(text, [i for i in likely if i.sentence == max(concluding)]), "the conclusion"
    if worked:
        return _result(
            text, [i for i in likely if i.sentence == likely[-1].sentence]
        ), "the last result"
    return _result(
        text, [i for i in likely if i.sentence == first.sentence]
    ), "the first one stated"


def _doubt(text: str, number: re.Match[str], given: bool, asks_year: bool) -> int:
    """0 for a number that could be the answer; more, the less it looks like one."""
    start, end = number.span()
    reach = max(start - 14, 0)
    before = text[reach:start]
    year = bool(_YEAR.fullmatch(number[0]))
    if (not start or before[-1] == "\n") and re.match(r"[.)] \S", text[end : end + 3]) and not year:
        return 4
    if (
        not year and (_LABEL_BEFORE.search(text, reach, start) or _LABEL_AFTER.match(text, end))
    ) or (number["words"] and _PRONOUN.match(text, start)):
        return 4
    if _OPERATOR_AFTER.match(text, end) or _OPERATOR_BEFORE.search(text, reach, start):
        return 3
    if before.rstrip(" $€£").endswith(("=", "≈")):
        return 0
    if asks_year != year and (asks_year or before.endswith(("in ", "of ", ", ", "since ", "the "))):
        return 2
    in_brackets = before.rfind("(") > before.rfind(")")
    return int(given or in_brackets or bool(_SETTING_BEFORE.search(text, reach, start)))


def _announced(text: str, found: list[_Found], ends: list[int]) -> re.Match[str] | None:
    """The number after the last "the answer is" that has one in its sentence."""
    starts = [item.number.start() for item in found]
    for cue in reversed(list(_ANNOUNCED.finditer(text))):
        index, sentence = bisect_right(starts, cue.end() - 1), bisect_right(ends, cue.end())
        after = [item for item in found[index : index + 20] if item.sentence == sentence]
        if after and after[0].doubt < 3 and after[0].number.start() - cue.end() < 3:
            return after[0].number
        if after and (least := min(item.doubt for item in after)) < 4:
            return _result(text, [item for item in after if item.doubt == least])
    return None


def _result(text: str, sentence: list[_Found]) -> re.Match[str]:
    """Of one sentence's numbers, the one it arrives at, or else its first."""
    for item in reversed(sentence):
        start = item.number.start()
        if re.search(
            r"(?:=|\b(?:so|leaves|leaving|gives|making)\b[a-z' ]*)[ $€£]*\Z",
            text[max(start - 30, 0) : start],
        ):
            return item.number
    return sentence[0].number


def _stands_alone(text: str, number: re.Match[str], end: int, offset: int = 0) -> bool:
    before, after = text[: number.start() - offset], text[number.end() - offset : end]
    if after.startswith(". ") and re.search(r"(?m)^2\. ", text) and number[0] == "1":
        return False
    return not before.strip("$€£~ ") and bool(
        re.fullmatch(r"(?: ?[a-z°/]{1,20}){0,2}[.!]?\s*", after[:80])
    )


def _within(spans: list[tuple[int, int]], item: _Found) -> bool:
    index = bisect_right(spans, item.number.start(), key=lambda span: span[0])
    return index > 0 and item.number.start() < spans[index - 1][1]
