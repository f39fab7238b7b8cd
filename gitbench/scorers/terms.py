"""Text as a list of terms, in which the usual spellings of a word are one term."""

import re
import unicodedata

from gitbench.scorers.numerals import MONTHS, NUMBER, SMALL, value_of
from gitbench.scorers.phrases import UNSPACED

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SAME = (
    {month[:3]: month for month in MONTHS}
    | {word: str(n) for n, word in enumerate(_ORDINALS.split(), 1)}
    | {"sept": "september", "saint": "st", "mount": "mt", "doctor": "dr"}
    | {"men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth"}
    | {"mice": "mouse", "geese": "goose", "beneath": "under", "below": "under"}
    | {
        f"{prefix}{unit}{plural}": short + unit[0]
        for prefix, short in (("kilo", "k"), ("centi", "c"), ("milli", "m"))
        for unit in ("meter", "metre", "gram", "liter", "litre")
        for plural in ("", "s")
    }
)
_FILLER = (
    "the a an of and in on at to by for from with as is was are were be or it its his her their"
)
FILLER = frozenset(_FILLER.split())
TERM = re.compile(rf"(?:(?<!\w)-)?\d++(?:\.\d++)?|[{UNSPACED}]|[^\W\d_{UNSPACED}]++(?:\+\+|#)?")
_LETTER_A = re.compile(r"(?<=[a-z] )(?:A\b(?! [A-Z]|\.\w)|a(?=[.,!?]?\Z))")
_PLURAL = re.compile(r"(?:(?<=[iox])|(?<=ch|sh|ss))es$|(?<!s)s$")
# Colour and color, centre and center, Bennett and Bennet, Shostakovitch and Shostakovich.
_VARIANT = re.compile(r"(?<=...o)u(?=r$)|(?<=..)([a-z])(?=\1$)|(?<=...)t(?=ch$)")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


def spell_alike(text: str) -> str:
    """Plain text in lower case without accents, with numbers and dates written one way."""
    # The A of "vitamin A" stays a capital, so that it is not dropped as an article.
    text = "A".join([part.casefold() for part in _LETTER_A.split(text)])
    if not text.isascii():
        letters = (unicodedata.normalize("NFD", letter) for letter in text.translate(_UNACCENTED))
        text = re.sub("[\u0300-\u036f]", "", "".join(letters))
    if "." in text:
        text = re.sub(r"\b(?:[a-z]\.){2,9}", lambda initials: initials[0].replace(".", ""), text)
    if "-" in text:
        text = re.sub(r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b", _date, text)
    if re.search(r"\d", text) or not SMALL.keys().isdisjoint(re.findall("[a-z]+", text)):
        text = NUMBER.sub(_digits, re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))
    return re.sub(r"'s\b", "", text) if "'" in text else text


def stem(word: str) -> str:
    """The term that a word shares with its plural and its other spellings."""
    word = _SAME.get(word, word)
    if len(word) < 4 or not word.isalpha():
        return word
    word = _PLURAL.sub("", word) if word[-1] == "s" else word
    if len(word) > 5:
        word = word[:-2] + "er" if word.endswith(("tre", "bre")) else _VARIANT.sub("", word)
    return word[:-1] + "i" if word[-1] == "y" else word[:-1] if word[-2:] == "ie" else word


def terms(text: str) -> list[str]:
    """The terms of plain text, less filler words unless it has no others."""
    words = TERM.findall(spell_alike(text))
    return [stem(word) for word in [word for word in words if word not in FILLER] or words]


def _date(date: re.Match[str]) -> str:
    return f"{int(date[3])} {MONTHS[int(date[2]) - 1]} {date[1]}"


def _digits(number: re.Match[str]) -> str:
    value = value_of(number)
    if value is None or value.denominator > 1 or abs(value.numerator) > 10**20:
        return number[0].replace(",", "")
    return f"{value}{number['hundredths'] or ''}"
