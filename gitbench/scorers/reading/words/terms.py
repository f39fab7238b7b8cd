"""Text as a list of terms, in which the usual spellings of a word are one term."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from gitbench.scorers.reading.languages import UNSPACED, numbered
from gitbench.scorers.reading.markup import DIGIT
from gitbench.scorers.reading.numbers.numerals import MONTHS, SCALES, SMALL, numbers_in, value_of
from gitbench.scorers.reading.passages import skeleton
from gitbench.scorers.reading.patterns import pattern

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii"
_SAME = (
    {month[:3]: month for month in MONTHS}
    | {word: str(n) for n, word in enumerate(_ORDINALS.split(), 1)}
    | {numeral: str(n) for n, numeral in enumerate(_ROMAN.split(), 1) if len(numeral) > 1}
    | {"sept": "september", "saint": "st", "mount": "mt", "doctor": "dr", "versus": "vs"}
    | {"men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth"}
    | {"grey": "gray", "aluminium": "aluminum", "defence": "defense", "tyre": "tire"}
    | {"mice": "mouse", "geese": "goose", "beneath": "under", "below": "under", "bce": "bc"}
    | {"each": "every", "et": "eastern", "est": "eastern", "pt": "pacific", "pst": "pacific"}
    | {"ce": "ad", "since": "because", "ft": "foot", "lb": "pound", "lbs": "pound", "mi": "mile"}
    | {
        f"{prefix}{unit}{plural}": short + unit[0]
        for prefix, short in (("", ""), ("kilo", "k"), ("centi", "c"), ("milli", "m"))
        for unit in ("meter", "metre", "gram", "liter", "litre")
        for plural in ("", "s")
    }
)
_FILLER = (
    "the a an of and in on at to by for from with as is was are were be or it its his her their"
)
FILLER = frozenset(_FILLER.split())
_ASCII_TERM = pattern(r"[a-zA-Z]++(?:\+\+?(?![\w+])|#)?|(?:(?<!\w)-)?\d++(?:\.\d++)?")
_TERM = pattern(
    rf"(?:(?<!\w)-)?\d++(?:\.\d++)?|[{UNSPACED}]|[^\W\d_{UNSPACED}]++(?:\+\+?(?![\w+])|#)?"
)
_LETTER_A = pattern(
    r" (?<=[a-z] )(?:A\b(?! [A-Z]|\.\w)|a(?=[.,!?]?\Z))|(?<=\d)A\b(?!\.M)"
    r"|(?:\A|(?<=[,:]) )A(?=, | and [A-Z]\b)"
)
_PLURAL = pattern(r"(?:(?<=[iox])|(?<=ch|sh|ss))es$|(?<!s)s$")
_BRITISH_ISE = pattern(r"is(?<=......)(?=(?:e[dr]?|ing|ation)$)")
_ENDING = pattern(
    r"(?<=.{4})(?:ing|ed)$|(?<=.{6})(?:at(?:ion|ing|ed?)|ion(?:al)?|nes{1,2}|en(?:t|ce)|(?:al)?ly|[ey])$"
    r"|(?<=.{7})(?:er|al)$"
)
_ROMAN_ONE = pattern(r" i\b(?:(?<=\bwar i)|(?<=\b(?:type|part) i)|(?<=\b(?:class|phase|stage) i))")
_INITIALS = pattern(r"\b(?:[a-z]\.){2,9}")
_ORDINAL_ENDING = pattern(r"(?<=\d)(?:st|nd|rd|th)\b(?: day(?= of ))?")
_POSSESSIVE = pattern(r"(?<!\d0)'s\b")
_ON_THE_HOUR = pattern(r":00(?= ?[ap]m\b)")
_NO_LATER = pattern(r"\bnot? later than(?= \S+ (?:\w+ )?(?:hour|day|week|month))")
_PART_OF_THE_DAY = pattern(r"(?<=\d)(?: o'clock)? in the (?:(morning)|afternoon|evening)\b")
_EXCEPT = pattern(r"\b(?:excluding|other than|apart from)\b")
_TIMES_A_DAY = pattern(r"\b(once|twice|times) (?:a|per) day\b")
_YEAR_FIRST = pattern(r"(\d(?<!\d\d)\d{3})[-/年] ?(\d\d?)[-/月] ?(\d\d?)(?!\d)日?")
_YEAR_LAST = pattern(r"(\d(?<!\d\d)\d?)([./])(\d\d?)\2(\d{4})\b")
_SPAN_OF_YEARS = pattern(r"\b(1[0-9]|20)(\d\d)-(\d\d)\b(?!-)")
_DAY_AND_WORD = pattern(r"(\d(?<!\d\d)\d?)(?:\.|er)? (?:de )?([^\W\d]++)(?: de(?= \d))?")
_RESPELLED = (("i", "y"), ("e", "ae"), ("in", "in-"))
"""What a term has, and what the word may have had: "days", "anaemia" and "in-order"."""
_FOREIGN_MONTHS = {skeleton(month): number for month, number in numbered("months", 1).items()}


def spell_alike(text: str) -> str:
    """Plain text in lower case without accents, with numbers and dates written one way."""
    # The A of "vitamin A" stays a capital, so that it is not dropped as an article.
    if "A" in text[1:] or text.startswith(("A,", "A and")) or " a" in text[-3:]:
        text = " A".join([skeleton(part) for part in _LETTER_A.split(text)])
    else:
        text = skeleton(text)
    if "in-" in text:
        text = re.sub(r"(?<![\w-])in-(?=[a-z])", "in", text)  # In-order is not pre-order.
    if " i" in text:
        text = _ROMAN_ONE.sub(" 1", text)
    if "." in text[:-1]:
        text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), text)
    if "later than" in text:
        text = _NO_LATER.sub("within", text)
    if DIGIT.search(text):
        text = _PART_OF_THE_DAY.sub(lambda part: " am" if part[1] else " pm", text)
        text = _with_english_dates(_ORDINAL_ENDING.sub("", _ON_THE_HOUR.sub("", text)))
        text = _SPAN_OF_YEARS.sub(_whole_years, text)
    if "clud" in text or "r than" in text or "apart" in text:
        text = _EXCEPT.sub("except", text)
    if " day" in text:
        text = _TIMES_A_DAY.sub(r"\1 daily", text)
    parts, done = [], 0
    for number in numbers_in(text):
        if not number[0].isdigit() or number[0][0] == "0" or "$" in text:
            parts += [text[done : number.start()], _digits(number)]
            done = number.end()
    text = "".join(parts) + text[done:]
    return _POSSESSIVE.sub("", text) if "'" in text else text


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """The term that a word shares with its plural, its British spelling and its derived forms."""
    word = _SAME.get(word, word)
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith(("ie", "ies")):
        word = word.rpartition("ie")[0] + "y"
    word = _PLURAL.sub("", word) if word[-1] == "s" else word
    if word.endswith(("rion", "rium")):
        word = word[:-2] + "a"  # Criterion, bacterium.
    word = word.replace("sulph", "sulf").replace("aem", "em")
    if "is" in word:
        word = _BRITISH_ISE.sub("iz", word)
    if len(word) > 5 and word.endswith("our"):
        word = word[:-3] + "or"
    elif len(word) > 4 and word.endswith(("tre", "bre")):
        word = word[:-2] + "er"
    if len(word) > 5:
        word = _ENDING.sub("", word)
    return word[:-1] + "i" if word[-1] == "y" else word


def term_pattern(text: str) -> re.Pattern[str]:
    """The pattern for all scripts is slow to compile and to run, and most text needs only one."""
    return _ASCII_TERM if text.isascii() else _TERM


def words_in(text: str) -> list[str]:
    return term_pattern(text).findall(text)


def terms(text: str) -> list[str]:
    """The terms of plain text, less filler words unless it has no others."""
    words = words_in(spell_alike(text))
    return [stem(word) for word in [word for word in words if word not in FILLER] or words]


@lru_cache(maxsize=4096)
def traces(term: str) -> tuple[str, ...]:
    """Wherever a reply gives this term, its `skeleton` holds one of these."""
    if term == "except":
        return ("exc", "other than", "apart")
    if term == stem("daily"):
        return ("daily", " day")
    if term in MONTH_TERMS:
        return ("",)  # A date may be all figures, or in another language.
    spellings = _spellings().get(term, ())
    if "." in term or term.endswith("000"):
        return ("",)  # It may be rounded, or have a power.
    if not (digits := term.lstrip("-").partition(".")[0]).isdigit():
        # A compound may be split after three letters, and initials may have dots.
        start = term[:3].lower()
        respelled = [start.replace(*pair)[:3] for pair in _RESPELLED if pair[0] in start]
        return (start, ".".join(term[:2]), *respelled, *spellings)
    if len(digits) > 2:
        return (digits[-3:], f"-{digits[-2:]}", *SCALES)
    words = [word for word, n in SMALL.items() if n in (int(digits), int(digits) // 10 * 10) and n]
    if digits == "1":
        words.append(" i")
    return (digits, "dozen", "zero", "once", "twice", *words, *spellings)


def rounds_alike(key: str, figure: str) -> bool:
    """Whether one is the other rounded. A key may keep two digits, and a reply must keep three."""
    if len(key) + len(figure) > 40:
        return False
    exact, given = Decimal(key), Decimal(figure)
    rough = max(exact, given, key=lambda number: number.as_tuple().exponent)
    _, digits, exponent = rough.as_tuple()
    if len(digits) < (2 if rough is exact else 3):
        return False
    return abs(exact - given) * 2 <= Decimal(10) ** int(exponent)


@cache
def _spellings() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word, same in _SAME.items():
        found.setdefault(stem(same), []).append(word)
    return found


def _with_english_dates(text: str) -> str:
    text = _YEAR_LAST.sub(_year_last, _YEAR_FIRST.sub(_year_first, text))
    return _DAY_AND_WORD.sub(_foreign, text)


def _date(written: str, day: int, month: int, year: str) -> str:
    return f"{day} {MONTHS[month - 1]} {year}" if 1 <= month <= 12 and 1 <= day <= 31 else written


def _year_first(date: re.Match[str]) -> str:
    return _date(date[0], int(date[3]), int(date[2]), date[1])


def _year_last(date: re.Match[str]) -> str:
    """03/04/2020 could be in March or in April, so it stays in figures."""
    day, month = int(date[1]), int(date[3])
    if date[2] == "/":
        if max(day, month) <= 12 and day != month:
            return f"{day} {month} {date[4]}"
        month, day = sorted((day, month))
    return _date(date[0], day, month, date[4])


def _whole_years(span: re.Match[str]) -> str:
    century, first, last = span.groups()
    return f"{century}{first}-{century}{last}" if first < last else span[0]


def _foreign(date: re.Match[str]) -> str:
    return _date(date[0], int(date[1]), _FOREIGN_MONTHS.get(date[2], 0), "")


def _digits(number: re.Match[str]) -> str:
    value = value_of(number)
    if value is None or abs(value.numerator) > 10**20 or value.denominator > 10**20:
        return number[0].replace(",", "")
    if value.denominator > 1:
        if not number["digits"]:
            return number[0]
        return f"{Decimal(value.numerator) / value.denominator:f}{number['hundredths'] or ''}"
    return f"{value}{number['hundredths'] or ''}"


MONTH_TERMS = frozenset(map(stem, MONTHS))
