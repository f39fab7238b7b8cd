"""Where a reply writes an option's letter, and which others it joins to it."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from gitbench.scorers.reading.languages import LETTER
from gitbench.scorers.reading.markup import EMOJI, plain
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import denied, phrase

_WORD = rf"{LETTER}\d_"
_APART = rf"(?![{_WORD}'+#&]|[-.][{_WORD}])"
# "A" and "I" before an ordinary word are English, and so is any lower-case letter not set apart.
_CAPITAL = pattern(
    rf"""[A-Z]{_APART}(?<![{_WORD}'./°&-].)
    (?: (?<![AI]) | (?!\ (?!(?:is|or|and|because|since|as|seems|would\ be|[B-H])\b)[{_WORD}])
      | (?<=[a-z]\ A) )""",
    re.VERBOSE,
)
_SMALL = pattern(r"(?<![\w'./°&-])(?:[a-z](?=\)|[.!]?\Z)|(?<=ption )[a-z]\b|\A[a-z](?=[,.]\s))")
_LEAD = pattern(
    r"(?:[\s:\"'(\[{*【「]|option|choice|letter|likely|most|probably|clearly|either|选项){0,12}+",
    re.IGNORECASE,
)
_JOINS = (
    r"(?:[)\"']| \([^()\n]{1,40}\)(?= and| or|,))?"
    r"(?:[,;] *(?:or |and (?:also )?)?| or | and |/| ?(?:[&+和或与]|以?及) ?"
    r"| ?<eoa> ?| (?=[A-Z](?: [A-Z])* *(?:<|\Z)))(?:[Oo]ption |选项)?[(\"']?"
)
_IS_NO_SUBJECT = (
    rf"[.,/<\n!*\]\"\u2600-\u9fff]|'(?!\w)| [-—和或&+]| ?{EMOJI}"
    r"|(?: \([^()\n]{1,40})?\)(?! is)"
    r"| *(?:<|\Z)| (?:or|and|are|[A-Z])\b"
)
"""What follows a letter that is picked too. The C of "B, C is wrong" is not."""
_ANOTHER = pattern(
    rf"{_JOINS}([A-Z]|[a-h](?=,|\.?\Z| and [a-h]\b))(?={_IS_NO_SUBJECT})"
    r"|[.)] [^\n.]{1,80}? (?:or|and|和) \(?([A-Z])(?=\)(?! is)|\. [^\n.]{1,40}\.?\Z)"
)
_STARTS_A_REJECTION = pattern(
    r"(?:,| ?<eoa> ?| )(?:选项)?[A-H](?:(?:, |[和与])[A-H])*+[^,.;<\nA-H]{0,12}(?:错|不|排除)"
)
"""The rest of 故选B，A、C错误. In plain text, only 、 has a space after it."""
_NAMED_BY_A_LETTER = pattern(r"[A-Za-z]{4,} [A-Z]\Z")
_WRITTEN_OUT = pattern(r"(?:[-*] )?\(?([A-Z])[.)] ?(.+)")
_RUN = pattern(r"(?:([A-H])(?![A-H]*\1)){2,8}(?=\W*(?:<|\Z)| [-—(])")


def letters_in(text: str, choices: Sequence[str]) -> list[re.Match[str]]:
    """Lower-case letters count only where there are no capitals."""
    last = ascii_uppercase[len(choices) - 1]
    found = list(_CAPITAL.finditer(text)) or list(_SMALL.finditer(text))
    return [each for each in found if each[0].upper() <= last and not _is_in_a_name(each, choices)]


def _is_in_a_name(letter: re.Match[str], choices: Sequence[str]) -> bool:
    """The C of "vitamin C" is no option's letter, if an option's text has those words."""
    name = _NAMED_BY_A_LETTER.search(letter.string, max(letter.start() - 20, 0), letter.end())
    return name is not None and any(name[0].lower() in phrase(choice) for choice in choices)


def is_denied(letter: re.Match[str], choices: Sequence[str]) -> bool:
    """Also where its text comes between: "B (Venus) is wrong"."""
    text, (start, end) = letter.string, letter.span()
    if denied(text, start, end) or text.startswith(" is false", end):
        return True
    own = choices[ascii_uppercase.index(letter[0].upper())] if choices else ""
    forms = (f". {own}", f") {own}", f" ({own})")
    return any(
        text.startswith(form, end) and denied(text, start, end + len(form)) for form in forms
    )


def contradicts_its_text(seen: str, letter: str, choices: Sequence[str]) -> bool:
    """Whether the reply ends with the letter and the text of another option: "B. Oxygen"."""
    if not choices:
        return False
    end = plain(seen[-90:]).removesuffix("<eoa>")
    written = re.search(rf"\b{letter}[.)] ([^\n]{{1,80}})\Z", end)
    if not written:
        return False
    text, texts = phrase(written[1].strip("*")), list(map(phrase, choices))
    return text in texts and text != texts[ascii_uppercase.index(letter)]


def options_written_out(text: str, choices: Sequence[str]) -> str | None:
    """The letters of "A. iron; C. zinc", where a text opens with some of the options, whole."""
    texts, letters = dict(zip(ascii_uppercase, choices, strict=False)), set()
    for item in re.split(r"[;\n]|<eoa>", text):
        written = _WRITTEN_OUT.fullmatch(item.strip())
        if not written or not (own := texts.get(written[1])) or phrase(written[2]) != phrase(own):
            break
        letters.add(written[1])
    return "".join(sorted(letters)) if 1 < len(letters) < len(choices) else None


def letters_at(text: str, position: int, choices: Sequence[str]) -> str | None:
    """The letters that stand at a position, unless a list of all the options starts there."""
    lead = _LEAD.match(text, position)
    start = lead.end() if lead else position
    last = ascii_uppercase[len(choices) - 1]
    letter = _CAPITAL.match(text, start) or _SMALL.match(text, start)
    if letter and letter[0].upper() <= last:
        listing = letter[0] == "A" and re.search(r"\n[-* (]*B[.)]", text)
        return None if listing else with_others(letter)
    run = _RUN.match(text, start)
    if run and max(run[0]) <= last and phrase(run[0]) not in map(phrase, choices):
        return "".join(sorted(run[0]))
    return None


def with_others(letter: re.Match[str]) -> str:
    """With those that are joined to it. "B or C" is written B/C, which no key matches."""
    picked, end, hedged = {letter[0].upper()}, letter.end(), False
    while other := _ANOTHER.match(letter.string, end):
        if _STARTS_A_REJECTION.match(letter.string, end):
            break
        picked.add((other[1] or other[2]).upper())
        end, hedged = other.end(), hedged or bool(re.search(" or |/|或", other[0]))
    return ("/" if hedged else "").join(sorted(picked))


def has_others(letter: re.Match[str]) -> bool:
    return bool(_ANOTHER.match(letter.string, letter.end()))
