"""What a picked number is worth, given the words around it and the question."""

import re
from fractions import Fraction
from functools import lru_cache

from gitbench.scorers.reading.languages import DECIMAL_COMMA_LANGUAGE, any_of, words
from gitbench.scorers.reading.numbers.asked import YEAR, Asked
from gitbench.scorers.reading.numbers.money import SIGN, SIGNS
from gitbench.scorers.reading.numbers.numerals import NUMBER, SCALES, scale_of, value_of
from gitbench.scorers.reading.numbers.pick import Picked
from gitbench.scorers.reading.numbers.roles import is_bracketed_amount
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.stated import BOXED

_OR = pattern(rf"(?: or | to | and |-){SIGN}?(?=\d)")
_AND_MORE = pattern(rf",? (?:or|and) (?:[a-z] ?= ?)?{SIGN}?(?=-?\d)|, ?(?:[a-z] ?= ?)?(?=-?\d)")
_ANOTHER_ROOT = pattern(r"\b([a-z]) ?= ?-?[\d./]+ (?:or|and) \1 ?= ?\Z")
_OPERATOR_BEFORE = pattern(
    r"(?:[√^<>≤≥≠±]|(?:\b|(?<=\d))(?:log|ln|sin|cos|tan|sqrt)[_\d]*"
    r"|(?:\b[a-z]|[\dπ)]) ?[+*×/]|(?:\b[a-z]|[\dπ)]) - |\d:)"
    r"(?<![-=]>)(?<![</][bip]>)(?<![a-z]{2}>)[ (]{0,2}-?\Z"
)
_OPERATOR_AFTER = pattern(
    r" ?[√π]|\)?\^|[xyzi]\b(?<!\.\dx)(?<!\.\d\dx)|:(?!1\b)\d| ?(?:\\?sqrt|log|ln|sin|cos|tan)\b"
    r"| ?[+*×/] ?(?:[\d√π(]|[xyn]\b)| - (?:[\d√π]|[xyn]\b)| ?[<>≤≥] ?\w(?!\w+>)"
)
_ASKS_A_MARGIN = pattern("margin|error|uncertainty|tolerance")
_LIMIT = pattern(r"[≤≥] ?\Z")
_ASKS_A_LIMIT = pattern(r"threshold|cut-?off|criteri")
_BOUND = pattern(
    r"(?<!no )(?<!not )(?<!just )(?<!slightly )(?<!little )\b(?:(?P<time>before|after|prior to)"
    r"|(?P<above>(?:more|greater) than|(?:has|have|are|were) over|\Aover)|(?:less|fewer) than"
    rf"|at (?:least|most)) {SIGN}?\Z"
)
_SPEAKS_OF_A_BOUND = pattern(
    r"(?i)\b(?:than|before|after|prior|under|over|above|below|within|least|most|m(?:in|ax)imum"
    r"|limit|threshold|cut-?off|up to|target|qualif|eligib|need|must|requir|should)|[<>≤≥]"
)
_TIMES = pattern(r"x\b")
_MULTIPLE = pattern(
    r"\b(?:multiple|ratio|times|p/e|ebitda|leverage|coverage|turnover|speed-?up|magnification"
    r"|zoom|(?:fast|slow|larg|bigg|small|high)er)\b"
)
_VARIABLE = pattern(r"(?<![A-Za-z\d.])x\b|\dx ?[-+=^/]")
_FALL = (
    r"\b(?:decreased?|declined?|fall(?:en)?|fell|drop(?:ped)?|los[st]|reduction|down|lower"
    r"|shr[aiu]nk|contracted)\b"
)
_FELL = pattern(
    rf"(?:{_FALL} (?:of|by)|\b(?:loss|negative|outflow|cash used) [a-z ]{{0,40}}?(?:was|is|of)"
    rf"|\b(?:down|lost|fell|dropped|declined|decreased|shrank|contracted|used(?= {SIGN})))"
    rf" (?:[a-z]+ )?{SIGN}?\Z"
)
_ROSE = pattern(rf"\b(?:rose|grew|increased?) (?:of |by )?{SIGN}?\Z")
_BELOW_ZERO = pattern(rf"(?: (?:degr|gra|гра)\w+| ?°[cf]?)? {any_of(words('below_zero'))}")
_MINUS = words("minus")
_IN_THOUSANDS = pattern(r"k\b")
_ASKS_FALL = pattern(r"\bhow much\b.*\b(?:fall|drop|decrease|decline)\b")
_FELL_AFTER = pattern(rf"[kmb]? (?:net |year-over-year )?{_FALL}")
_ASKS_SIGNED = pattern(
    r"\bwhat\b.*\b(?:change|growth|income|profit|earnings)\b|\bhow did\b.*\bchange\b"
    r"|\b(?:what|how (?:much|many|fast))\b(?:(?!\b(?:if|when|after)\b).)*"
    r"\b(?:grown?|grew|increased?|risen?|rose|gain(?:ed)?|improved?|go(?:ne)? up)\b"
)
_ASKS_HUNDREDTHS = pattern(r"\b(?:what|in|as a|many) (?:per ?)?cent")
_ASKS_A_PART = pattern(r"\b(?:probability|proportion|fraction|(?<!expense )ratio|decimal)\b")
_ASKS_CENTS = pattern(r"\b(?:in|many) cents\b")
_DECLARES_A_SCALE = pattern(
    r'(?:[Ii]n |\(|"(?:units?|scale)": ?")(?:USD |\$ ?)?([Tt]housand|[MmBb]illion)s?(?:[)".]| USD)'
    r"|[|(] ?\$M ?[|)]"
)
_NAMES = ("thousand", "million", "billion")
_ASKS_SCALE = pattern(
    r"\b(?:in|many)\b[^\d.?]{1,12}?(thousand|million|billion)|\b(thousand|million|billion)s\b"
)


def several(picked: Picked) -> str | None:
    """The text of "3 or 4", "3-4" or "between 3 and 4". "1/2 or 0.5" is one number twice."""
    number, text = picked.number, picked.number.string
    if roots := _ANOTHER_ROOT.search(text, max(number.start() - 30, 0), number.start()):
        return text[roots.start() : number.end()]
    bare = picked.stated and len(text) < 30
    join = _OR.match(text, number.end()) or (bare and _AND_MORE.match(text, number.end()))
    other = NUMBER.match(text, join.end()) if join else None
    if not join or not other or re.match(r"-\d", text[other.end() : other.end() + 2]):
        return None
    if any(number[part] and not other[part] for part in ("top", "hundredths")):
        return None
    if other["top"] or (number["scale"] and number["scale"] != other["scale"]):
        return None
    if join[0].startswith(" or") and any(
        other[p] and not number[p] for p in ("hundredths", "scale")
    ):
        return None
    before = text[max(number.start() - 9, 0) : number.start()].rstrip(f"{SIGNS} ")
    if before.endswith("from") or (" and " in join[0] and not (bare or before.endswith("between"))):
        return None
    return text[number.start() : other.end()]


def is_only_a_bound(number: re.Match[str], asked: Asked) -> bool:
    """As in "before 1998" and "fewer than 50", unless the prompt speaks of such a bound.

    "Over 800" is a usual way to round, and "more than 803" is not.
    """
    bound = _BOUND.search(number.string, max(number.start() - 20, 0), number.start())
    digits = number["digits"] or "100"
    is_round = number["scale"] or (len(digits) > 2 and digits.endswith("0"))
    if not bound or (bound["above"] and is_round):
        return False
    if bound["time"] and not (asked.wants_a_year and YEAR.fullmatch(number[0])):
        return False
    return not _SPEAKS_OF_A_BOUND.search(asked.prompt)


def in_expression(picked: Picked, asked: Asked) -> bool:
    """Whether the numeral is only part of something, as 3 is of 3√2, and 4 of x > 4."""
    text, (start, end) = picked.number.string, picked.number.span()
    if picked.rule == BOXED and text.startswith("!", end):
        return True
    if _is_a_multiple(picked.number, asked):
        end += 1
    if text.endswith("±", 0, start) and _ASKS_A_MARGIN.search(asked.question):
        start -= 1
    if (limit := _LIMIT.search(text, max(start - 3, 0), start)) and _ASKS_A_LIMIT.search(
        asked.question
    ):
        start = limit.start()
    return bool(
        _OPERATOR_BEFORE.search(text, max(start - 9, 0), start) or _OPERATOR_AFTER.match(text, end)
    )


def _is_a_multiple(number: re.Match[str], asked: Asked) -> bool:
    """Whether it is the 8 of an 8x that means eight times, where x is no variable."""
    text, (start, end) = number.string, number.span()
    if not _TIMES.match(text, end):
        return False
    if asked.unit.name in ("x", "times"):
        return True
    about = f"{asked.question} {text[max(start - 60, 0) : end + 20]}"
    return bool(_MULTIPLE.search(about)) and not _VARIABLE.search(asked.prompt)


def values_of(number: re.Match[str], asked: Asked) -> list[Fraction]:
    """Each value that a key could have for this number, in the question's own units."""
    value = value_of(number)
    if value is None:
        return []
    values = _by_language(number, Fraction(value), asked)
    text, (start, end) = number.string, number.span()
    fell = _FELL.search(text, max(start - 70, 0), start) or _FELL_AFTER.match(text, end)
    if fell or (is_bracketed_amount(number) and values[0] > 0):
        signed = _ASKS_SIGNED.search(asked.question) and not re.search(_FALL, asked.question)
        values = [-abs(values[0])] if signed else [*values, -values[0]]
    elif _ROSE.search(text, max(start - 30, 0), start) and _asks_only_for_a_fall(asked.question):
        values = [-values[0]]
    if _BELOW_ZERO.match(text, end) or text[max(start - 12, 0) : start].rstrip().endswith(_MINUS):
        values = [-abs(values[0])]
    elif _IN_THOUSANDS.match(text, end) and scale_of(number) == 1:
        values.append(values[0] * 1000)
    in_cents = _ASKS_CENTS.search(asked.question) and not asked.unit.terms
    if in_cents and text.endswith(("$", "€"), 0, start):
        return values if number["hundredths"] else [each * 100 for each in values]
    if number["hundredths"]:
        if _ASKS_HUNDREDTHS.search(asked.question):
            return values
        parts = [Fraction(each, 100) for each in values]
        return parts if abs(values[0]) < 1 and _asks_for_a_part(asked) else [*values, *parts]
    if scale_of(number) == 1 and (scale := _asked_scale(asked)):
        values.append(values[0] * scale)
    if abs(values[0]) >= 1000:
        values += [
            Fraction(each, unit) for unit in _units(number, values[0], asked) for each in values
        ]
    return values


def declared_scale(seen: str) -> int:
    """That of a reply's bare figures, where a table's header or a JSON field gives one."""
    is_cued = "illion" in seen or "housand" in seen or "$M" in seen
    declared = _DECLARES_A_SCALE.search(seen) if is_cued else None
    return SCALES[declared[1].lower() if declared[1] else "million"] if declared else 1


def _asks_for_a_part(asked: Asked) -> bool:
    """Then 0.25% is no way to write 0.25. An expense ratio is always a percentage."""
    in_percent = asked.unit.terms or "%" in asked.prompt or "percent" in asked.lower
    return not in_percent and bool(_ASKS_A_PART.search(asked.question))


def _asks_only_for_a_fall(question: str) -> bool:
    return bool(_ASKS_FALL.search(question)) and " or " not in question


def _by_language(number: re.Match[str], value: Fraction, asked: Asked) -> list[Fraction]:
    """In German 12.500 is twelve thousand five hundred, and 3,142 may be near π."""
    if not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number["digits"] or ""):
        return [value]
    if not _has_a_decimal_comma(asked.prompt[-400:], number.string):
        return [value]
    if "," in number["digits"]:
        return [value] if number["digits"].endswith("0") else [value, Fraction(value, 1000)]
    return [value * 1000] if number["digits"].endswith("0") else [value, value * 1000]


@lru_cache(maxsize=1)
def _has_a_decimal_comma(question: str, reply: str) -> bool:
    return bool(DECIMAL_COMMA_LANGUAGE.search(f"{question.lower()} {reply}"))


def _asked_scale(asked: Asked) -> int | None:
    scale = _ASKS_SCALE.search(asked.question)
    return SCALES[scale[1] or scale[2]] if scale else None


def _units(number: re.Match[str], value: Fraction, asked: Asked) -> list[int]:
    """The scale that the question asks for, or else one that the prompt's figures are in."""
    if unit := _asked_scale(asked):
        return [unit] if scale_of(number) > 1 or abs(value) >= unit else []
    own = scale_of(number)
    prompt = asked.lower
    if own == 1:
        names = [name for name in _NAMES if abs(value) >= SCALES[name]]
        return [SCALES[name] for name in names if f"in {name}s" in prompt]
    named = [SCALES[name] for name in _NAMES if f"{name}s" in prompt]
    if "," in (digits := number["digits"] or "") and digits in prompt:
        # A table's 1,200 in thousands is not 1,200 million, whatever scale the key has.
        named = [unit for unit in named if unit == own]
    foreign = (
        number["scale"] and not number["scale"].isascii() and number["scale"] in asked.question
    )
    return [own] if foreign else named
