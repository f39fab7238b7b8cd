"""Numbers as people write them, read exactly."""

import re
from collections.abc import Iterator
from fractions import Fraction

from gitbench.scorers.reading.languages import LETTER, any_of, words
from gitbench.scorers.reading.numbers.money import CODE, SCALE_SUFFIX, SCALE_SUFFIXES, SIGN, SIGNS
from gitbench.scorers.reading.patterns import pattern

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth"
_MONTHS = "january february march april may june july august september october november december"
MONTHS = _MONTHS.split()
SMALL = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_POWERS = {
    "thousand": 3,
    "ten_thousand": 4,
    "hundred_thousand": 5,
    "million": 6,
    "ten_million": 7,
    "hundred_million": 8,
    "billion": 9,
    "trillion": 12,
}
SCALES: dict[str, int] = {"dozen": 12, "hundred": 100} | {
    word: 10**power for name, power in _POWERS.items() for word in words(name)
}
_SUFFIX = pattern(rf"(?:\)| (?!t\b|.[-)]))?({SCALE_SUFFIX})(?:({SIGN}| {CODE.lower()}\b)|\b)")
"""A $5 T-shirt does not cost five trillion."""
_CURRENCY_BEFORE = pattern(rf"(?:{SIGN}|\b{CODE.lower()}|\brs\.?) ?[(-]?\Z")
_DIVISORS = {word: n for n, word in enumerate(_PARTS.split(), 2)} | {"fourth": 4}

_MOST_DIGITS = 1000
_DIGIT_WORD = "(?:" + "|".join(_ONES.split()[:10]) + r")\b"
_SMALL = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -]{_DIGIT_WORD})?|{_ONES.replace(' ', '|')})\b"
_LARGE = "dozen hundred thousand million billion trillion"
_SCALE = rf"(?:{_LARGE.replace(' ', '|')})\b"
_ANY_SCALE = rf"{any_of(SCALES)}(?![{LETTER}米克])"
_PART = "(?:" + "|".join(_DIVISORS) + r")s?\b"
_WHOLE = r"\d{1,3}(?:(?:,\d\d){0,9}(?:,\d{3}){1,99}|(?:[\ ']\d{3}){1,99})(?!\d)|\d++"
# What no English number looks like: 1.250.000, 1 250,5, 0,125 and 6,5.
_DECIMAL_COMMA = (
    r"(?:\d{1,3}(?:(?:\.\d{3}){2,9}(?:,\d++)?|(?:[.\ ]\d{3}){1,9},\d\d?)"
    r"|(?<!\d,)(?:0,\d++|\d++,(?:\d\d?|\d{4,}+)))(?![,.]?\d)"
)

NUMBER = pattern(
    rf"""
    (?:(?<![a-z\d_]) | (?<=\ (?:is|of|in))(?=\d))  # Not inside B12, but "is42" only lost a space.
    (?P<sign>(?<![)%\]-])-{SIGN}?|(?:minus|negative)\ {SIGN}?)?
    (?:
        (?:(?P<units>\d{{1,9}})\ (?=\d\d?/\d))?(?P<top>\d++)/(?P<bottom>\d++)(?![./]\d)
      | 10\^\(?(?P<power>[-+]?\d++)\)?
      | (?P<digits>(?P<continental>{_DECIMAL_COMMA})|(?:{_WHOLE})(?:\.\d++)?
          | (?<![.)\u0900-\u0dff])\.\d++)
        (?:(?:e|\ ?[x×*·]\ ?10(?:\^|\*\*)\(?)(?P<exponent>[-+]?\d++))?
        (?:\)?\ ?(?:\((?:in\ )?(?:usd\ |\$\ ?)?)?(?P<scale>{_ANY_SCALE})
            (?:(?<=[万萬만])(?P<more>\d{{1,4}}千?))?)?
      | (?P<words>
            (?:{_SMALL}|a(?=\ {_SCALE}))
            (?:\ {_SCALE}(?:(?:,|\ and)?\ {_SMALL})?){{0,9}}
            (?:\ point(?:\ {_DIGIT_WORD}){{1,20}}|\ and\ a\ half\b|[ -]{_PART})?
          | half\b(?!\ of) | (?:once|twice)(?=[.,!]|\Z|\ (?:in|so\ far)\b))
    )
    (?P<hundredths>\ ?%|\ per\ ?cent(?:age\ points?)?\b|\ cents?\b|¢)?
    """,
    re.VERBOSE | re.ASCII,
)
"""Matches one number in lower-case text."""

_FIRST_WORDS = frozenset((*SMALL, "minus", "negative", "a", "half", "once", "twice"))
_COULD_START = pattern(rf"-{SIGN}?\.?\d|\.?\d++|[{LETTER}]++")
_FIGURE_STARTS = pattern(rf"[-.\d](?:(?<=-){SIGN}?\.?\d|(?<=\.)\d++|(?<=\d)\d*+)")
_WORDS = pattern("[a-z]+")
_SPELLED = _FIRST_WORDS.union(_LARGE.split()) - {"a"}

Value = int | Fraction


def numbers_in(text: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
    """Like `NUMBER.finditer`, which is slow because it tries every position."""
    done = 0
    end = len(text) if end is None else end
    only_figures = _SPELLED.isdisjoint(_WORDS.findall(text, start, end))
    for token in (_FIGURE_STARTS if only_figures else _COULD_START).finditer(text, start, end):
        word = token[0]
        if (word in _FIRST_WORDS or not word.isalpha()) and token.start() >= done:
            number = NUMBER.match(text, token.start())
            if not number and word[0] in "-.":
                number = NUMBER.match(text, token.end() - len(word.lstrip(f"-{SIGNS}.")))
            if number:
                done = number.end()
                yield number


def scale_of(number: re.Match[str]) -> int:
    """What a word or suffix after the digits multiplies them by."""
    if number["scale"]:
        return SCALES[number["scale"]]
    suffix = scale_suffix(number)
    return SCALE_SUFFIXES[suffix[1]] if suffix else 1


def scale_suffix(number: re.Match[str]) -> re.Match[str] | None:
    """The m of $5m, USD 5 m or 5 m€."""
    text, (start, end) = number.string, number.span()
    if number["scale"] or not (suffix := _SUFFIX.match(text, end)):
        return None
    start += len(number["sign"] or "")
    is_money = suffix[2] or _CURRENCY_BEFORE.search(text, max(start - 6, 0), start)
    return suffix if is_money else None


def value_of(number: re.Match[str]) -> Value | None:
    """What a match of NUMBER is worth, or None if it is absurdly large or divides by zero."""
    if len(number[0]) > _MOST_DIGITS:
        return None
    if number[0].isdigit():
        return int(number[0]) * scale_of(number)
    value: Value
    if number["words"]:
        value = _spelled(number["words"])
    elif number["top"]:
        if not int(number["bottom"]):
            return None
        value = int(number["units"] or 0) + Fraction(int(number["top"]), int(number["bottom"]))
    else:
        digits = number["digits"] or "1"
        if number["continental"]:
            digits = digits.replace(".", "").replace(",", ".")
        value = _decimal(digits) * scale_of(number)
        value += int((number["more"] or "0").replace("千", "000"))
        if exponent := int(number["exponent"] or number["power"] or 0):
            if abs(exponent) > _MOST_DIGITS:
                return None
            value *= Fraction(10) ** exponent
    return -value if number["sign"] else value


def _decimal(digits: str) -> Value:
    whole, _, decimals = digits.replace(",", "").replace(" ", "").replace("'", "").partition(".")
    return Fraction(int(whole + decimals), 10 ** len(decimals)) if decimals else int(whole)


def _spelled(text: str) -> Value:
    if text in ("once", "twice"):
        return 1 if text == "once" else 2
    if text.endswith(" and a half"):
        return _spelled(text.removesuffix(" and a half")) + Fraction(1, 2)
    whole, _, decimals = text.partition(" point ")
    total = group = 0
    for word in re.findall("[a-z]+", whole):
        if word in SMALL:
            group += SMALL[word]
        elif word == "hundred":
            group = (group or 1) * 100
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        elif divisor := _DIVISORS.get(word.removesuffix("s")):
            return Fraction(total + group or 1, divisor)
    return _decimal(f"{total + group}." + "".join(str(SMALL[word]) for word in decimals.split()))
