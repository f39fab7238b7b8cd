"""Numbers as people write them, read exactly."""

import re
from fractions import Fraction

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
SCALES = {"dozen": 12, "hundred": 100} | {
    word: 1000**n for n, word in enumerate(("thousand", "million", "billion", "trillion"), 1)
}
_DIVISORS = {word: n for n, word in enumerate(_PARTS.split(), 2)} | {"fourth": 4}

_MOST_DIGITS = 1000
_DIGIT_WORD = "(?:" + "|".join(_ONES.split()[:10]) + r")\b"
_SMALL = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -]{_DIGIT_WORD})?|{_ONES.replace(' ', '|')})\b"
_SCALE = "(?:" + "|".join(SCALES) + r")\b"
_PART = "(?:" + "|".join(_DIVISORS) + r")s?\b"
_WHOLE = r"\d{1,3}(?:(?:,\d\d){0,9}(?:,\d{3}){1,99}|(?:\ \d{3}){1,99})(?!\d)|\d++"

NUMBER = re.compile(
    rf"""(?=[-.\dmnzotfseah])
    (?:(?<![a-z\d_]) | (?<=\ (?:is|of|in))(?=\d))  # Not inside B12, but "is42" only lost a space.
    (?P<sign>(?<![)%\]-])-[$€£]?|minus\ |negative\ )?
    (?:
        (?:(?P<units>\d{{1,9}})\ (?=\d\d?/\d))?(?P<top>\d++)/(?P<bottom>\d++)(?![./]\d)
      | 10\^\(?(?P<power>[-+]?\d++)\)?
      | (?P<digits>(?<!\d,)\d++,\d\d?(?![,.]?\d)|(?:{_WHOLE})(?:\.\d++)?|(?<![.)])\.\d++)
        (?:(?:e|\ ?[x×*·]\ ?10\^\(?)(?P<exponent>[-+]?\d++))?
        (?:\ (?P<scale>{_SCALE}))?
      | (?P<words>
            (?:{_SMALL}|a(?=\ {_SCALE}))
            (?:\ {_SCALE}(?:(?:,|\ and)?\ {_SMALL})?){{0,9}}
            (?:\ point(?:\ {_DIGIT_WORD}){{1,20}}|\ and\ a\ half\b|[ -]{_PART})?
          | half\b(?!\ of) | (?:once|twice)(?=[.,!]|\Z|\ (?:in|so\ far)\b))
    )
    (?P<hundredths>\ ?%|\ per\ ?cent\b|\ cents?\b|¢)?
    """,
    re.VERBOSE | re.ASCII,
)
"""Matches one number in lower-case text."""

Value = int | Fraction


def value_of(number: re.Match[str]) -> Value | None:
    """What a match of NUMBER is worth, or None if it is absurdly large or divides by zero."""
    if len(number[0]) > _MOST_DIGITS:
        return None
    if number[0].isdigit():
        return int(number[0])
    value: Value
    if number["words"]:
        value = _spelled(number["words"])
    elif number["top"]:
        if not int(number["bottom"]):
            return None
        value = int(number["units"] or 0) + Fraction(int(number["top"]), int(number["bottom"]))
    else:
        value = _decimal(number["digits"] or "1") * SCALES.get(number["scale"], 1)
        if exponent := int(number["exponent"] or number["power"] or 0):
            if abs(exponent) > _MOST_DIGITS:
                return None
            value *= Fraction(10) ** exponent
    return -value if number["sign"] else value


def _decimal(digits: str) -> Value:
    if "," in digits[-3:] and "." not in digits:
        digits = digits.replace(",", ".")
    whole, _, decimals = digits.replace(",", "").replace(" ", "").partition(".")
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
