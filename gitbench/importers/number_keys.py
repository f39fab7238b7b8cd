"""An answer cell that is a number or a quantity. Each ValueError names the remedy."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from gitbench import jsonio
from gitbench.importers.notations import SCALE_NAMES, names_unit, plain_notation
from gitbench.scorers.numeric_tolerance import NAMES_PRECISION
from gitbench.scorers.reading.languages import LETTER, numbered
from gitbench.scorers.reading.markup import DIGIT, plain
from gitbench.scorers.reading.numbers.money import SIGN, SIGNS
from gitbench.scorers.reading.numbers.numerals import MONTHS, SCALES
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of

_NUMBER = pattern(
    rf"(?P<sign>[-+]?){SIGN}? ?(?P<digits>[\d.,]*\d(?:[ ']\d{{3}})*(?:[.,]\d+)?)"
    rf"(?P<power>[eE][-+]?\d+)? ?[%{SIGNS}]?",
    re.ASCII,
)
_INTEGER = pattern(r"-?[1-9][0-9]{0,14}|0")
_MARKS = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+)|\d*)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?"),
}
_QUANTITY = pattern(
    r"(?P<about>(?i:about|approximately|approx\.|around|roughly) |[~≈] ?)?"
    rf"(?P<figure>[-+]?{SIGN}? ?[\d.,]*\d)"
    r"(?:(?: ?[x×*] ?10\^\(?|[eE])(?P<power>[-+]?\d{1,3})\)?|/(?P<divisor>[1-9]\d{0,8}))?"
    rf"(?: (?P<scale>{'|'.join(SCALE_NAMES)}))?"
    r"(?P<unit>%(?:/[a-z]{3,7})?| ?° ?[CF]?| ?/[a-z]{1,6}| \([a-z ]{1,30}\)"
    r"| (?:square |cubic |sq |degrees |percentage |basis )?"
    rf"(?:[{LETTER}%円元원][{LETTER}]{{0,14}}|[\u3040-\u9fff]{{1,6}})"
    r"(?:[/·*-]\(?[A-Za-z°]{1,6}\)?[23]?|\^?-\d|\^\d| per [a-z]{1,12}"
    r"| [A-Za-z]{1,3}(?=\^|-\d)){0,4})?\.?",
    re.ASCII,
)
_SYMBOL = pattern(r"[^\W\d][^\s=≈]{0,11} ?(?:= ?|(?=≈))(?=[^=]+$)")
_ONLY_DESCRIBES = pattern(r" (?:(?:per|an?|each|of(?: the)?) \w+|old|\([a-z ]{1,30}\))\.?\Z")
_SAYS_IT_IS_ROUNDED = pattern(rf" \((?:approx\w*\.?|rounded)\)\Z|(?<= {SIGN})\.\Z")
_SCIENTIFIC = pattern(r"\d[.,](\d{1,20})(?:[eE]| ?[x×*] ?10\^\(?)([-+]?\d{1,3})")
_BRACKETED = pattern(
    rf"\(({SIGN}?\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|{SIGN}\d+(?:\.\d+)?|\d+\.\d+%?)\)"
)
_OF_A_POINT = r"(?i)\b(?:points?|coordinates?|pairs?|intervals?|vertex|intersect\w*|x, ?y)\b"
_ASKS_PERCENT = pattern(r"\b(?:what|in|as a)(?: (?:is|was) the)? per ?cent(?:age)?\b")
_BELOW_ONE = pattern(r"-?0?\.\d{1,20}")
_TWO_PLACES = pattern(rf"(?i){SIGN}|\b(?:two|2) (?:decimal|places)")
_SHOWS_ITS_ZEROS = pattern(r"-?\d+[.,](?:\d*[1-9]0+|\d+ ?%)")
_NINES = pattern(r"99[.,]9+5? ?%")
"""A promise such as 99.9% uptime, beside which 99.95% is another promise."""
_TO_WHOLE = pattern(r"(?i)nearest (?:whole|integer)")
_ENGLISH = pattern(r"(?i)\b(?:the|what|how)\b")
_NO_UNITS = (*MONTHS, *numbered("months", 1), *SCALES, "am", "pm", "uhr", "bc", "bce", "ad", "ce")
_DIRECTIONS = (
    "increase decrease gain loss profit surplus deficit up down north south east west left right"
    " favourable favorable unfavourable unfavorable adverse debit credit dr cr"
)
"""A reply with the opposite word would pass, if these were taken for units."""
_NO_UNITS += tuple(_DIRECTIONS.split())


def readings(cell: Any) -> dict[str, int | float]:
    """A cell's value under each decimal mark that makes it a number."""
    if type(cell) in (int, float):
        return dict.fromkeys(_MARKS, cell)
    if not isinstance(cell, str) or len(cell) > 400 or cell[:1].isalpha():
        return {}
    if _INTEGER.fullmatch(cell):
        return dict.fromkeys(_MARKS, int(cell))
    number = _NUMBER.fullmatch(" ".join(cell.replace("−", "-").split()))
    if not number or re.match(r"0\d", number["digits"]):  # 007 is a code, not a quantity.
        return {}
    digits = re.sub("[ ']", "", number["digits"])
    found = {}
    for mark, form in _MARKS.items():
        # No one groups the thousands of 6.022e23.
        if form.fullmatch(digits) and not (number["power"] and digits.strip(f"0123456789{mark}")):
            bare = re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".")
            literal = number["sign"].strip("+") + ("0" if bare[0] == "." else "") + bare
            with suppress(ValueError):
                found[mark] = jsonio.loads(literal + (number["power"] or ""))
    return found


def decimal_mark(cells: Sequence[Any]) -> str | None:
    """The mark that a column's unambiguous numbers show, if they agree."""
    marked = [cell for cell in cells if isinstance(cell, str) and ("," in cell or "." in cell)]
    figures = [quantity["figure"] if (quantity := _quantity(cell)) else cell for cell in marked]
    shown = {mark for values in map(readings, figures) if len(values) == 1 for mark in values}
    return shown.pop() if len(shown) == 1 else None


def is_quantity(cell: Any) -> bool:
    """A number, perhaps with a unit, a power of ten or a divisor."""
    return bool(readings(cell) or _quantity(cell))


def bare_quantity(key: str, prompt: str) -> str:
    """The quantity in "x = 5", "$30 per share", or "81% yield" where the question says yield."""
    text = " ".join(plain(key).split())
    if symbol := _SYMBOL.match(text):
        key = text = text[symbol.end() :]
    about = "~" if text.startswith("~") else ""
    figures = _SAYS_IT_IS_ROUNDED.sub("", text.removeprefix(about))
    if is_quantity(spelled := about + plain_notation(figures, prompt)) and spelled != text:
        return spelled
    if is_quantity(key):
        return key
    words, asked = _ONLY_DESCRIBES.sub("", text).split(), question_of(prompt).lower().split()
    while len(words) > 1 and not is_quantity(" ".join(words)):
        if words.pop().lower() not in (word.strip("?.,") for word in asked):
            return key
    shortened = " ".join(words)
    is_a_title = re.fullmatch(r"\d+(?: [A-Z][a-z]{3,})?", shortened)  # "12 Years a Slave"
    return shortened if is_quantity(shortened) and not is_a_title else key


def as_negative(cell: Any, prompt: str, mark: str | None) -> Any:
    """Accounts write -1,234 as (1,234). A point on a plane looks the same."""
    bracketed = _BRACKETED.fullmatch(cell) if isinstance(cell, str) else None
    if not bracketed or re.search(_OF_A_POINT, prompt):
        return cell
    return "-" + (bracketed[1] if mark == "," else bracketed[1].replace(",", ""))


def as_percentage(cell: Any, prompt: str) -> Any:
    """A spreadsheet stores 20% as 0.2, so that is 20% where the question asks for percent."""
    if not _BELOW_ONE.fullmatch(str(cell)):
        return cell
    question = question_of(prompt).lower()
    if not _ASKS_PERCENT.search(question) or has_small_percentages(prompt):
        return cell
    return f"{Decimal(str(cell)).scaleb(2):f}%"


def has_small_percentages(prompt: str) -> bool:
    """Where the question's own figures are parts of one percent, so is the answer."""
    return bool(re.search(r"(?<!\d)0?\.\d+ ?(?:%|per ?cent)", prompt))


def numeric_keys(cell: Any, prompt: str, mark: str | None, unit: str = "") -> dict[str, Any]:
    """The keys of a `numeric_tolerance` rule. A decimal counts as rounded.

    `unit` stands in another cell, and makes a bare number a measurement.
    """
    if _INTEGER.fullmatch(str(cell)) and "earest" not in prompt.lower() and not unit:
        return {"answer": int(cell), "tolerance": 0}
    quantity = None if readings(cell) else _quantity(cell)
    parts = quantity.groupdict("") if quantity else dict.fromkeys(_QUANTITY.groupindex, "")
    question = question_of(prompt)
    # A bare 1,250 may be a spreadsheet's decimal comma, whatever language the question is in.
    is_unclear = not quantity and "," in str(cell) and str(cell) not in prompt
    if not mark and not is_unclear and _ENGLISH.search(question):
        mark = "."
    figure = number_of(parts["figure"] or cell, mark)
    power = int(parts["power"] or 0) + len(str(SCALES.get(parts["scale"], 1))) - 1
    answer = float(Decimal(repr(figure)).scaleb(power)) if power else figure
    # The zero of 1.20 shows how it is rounded, where a program may write 18 as 18.0.
    is_typed = isinstance(cell, str) and (unit or _SHOWS_ITS_ZEROS.fullmatch(cell))
    typed = parts["figure"] or (cell.rstrip("% ") if is_typed else "")
    about = re.sub(SIGN, "", question) if power else f"{plain(str(cell))} {question}"
    places = _places(figure, typed, about)
    digits = len(str(int(abs(Decimal(repr(figure))).scaleb(places))))
    # 0.5, 45 and 25% are likely exact, where 2.5, 45 K, $450 and 14% are likely rounded.
    if places or parts["about"] or (parts["unit"] or unit).strip()[:1] not in ("", "(", "%"):
        rounded = digits > 1
    elif str(cell).endswith("%") or unit == "%":
        rounded = digits > 1 and bool(figure % 5)
    else:
        # With no figures to work from, $199 is a price that was looked up.
        is_worked_out = re.search(SIGN, str(cell)) and DIGIT.search(prompt)
        rounded = digits > 2 and bool(power or is_worked_out)
    if _NINES.fullmatch(str(cell)):
        rounded = False
    if NAMES_PRECISION.search(question) and (places or _TO_WHOLE.search(question)):
        rounded = True
    if parts["about"] and not places:
        rounded, places = True, max(len(str(abs(int(figure))).rstrip("0")), 2) - digits
    if parts["divisor"]:
        answer /= int(parts["divisor"])
        places, rounded = 9, not (answer * 10**6).is_integer()
    shown = _SCIENTIFIC.search(plain(str(cell)))
    keys: dict[str, Any] = {"answer": answer, "tolerance": 0}
    if shown and not parts["scale"]:
        keys["decimals"] = len(shown[1]) - int(shown[2])  # The zeros of 3.00e8 count.
    elif rounded:
        keys["decimals"] = places - power
    if own := "%" if str(cell).endswith(("%", "percent")) else parts["unit"].strip(" ()"):
        keys["unit"] = own
    if own[:1] in ("", "/") and not unit and (currency := re.search(SIGN, plain(str(cell)))):
        keys["unit"] = currency[0] + own
    return keys


def _places(value: int | float, figure: str, about: str) -> int:
    """A spreadsheet drops the zero of 12.50, so money, and "to two places", have at least two.

    `figure` is that of a quantity. Its zeros were typed, where a program may write 18 as 18.0.
    """
    typed = re.search(r"[.,](\d+)\Z", figure)
    places = len(typed[1]) if typed and int(re.sub(r"\D", "", figure)) != abs(value) else 0
    if value == int(value):
        return places
    places = max(places, -int(Decimal(repr(value)).as_tuple().exponent))
    return max(places, 2) if _TWO_PLACES.search(about) else places


def _quantity(cell: Any) -> re.Match[str] | None:
    if not isinstance(cell, str) or len(cell) > 100 or not any(map(str.isdigit, cell)):
        return None
    quantity = _QUANTITY.fullmatch(
        re.sub(r"^10\^", "1 × 10^", " ".join(plain(cell).split())).replace(" / ", "/")
    )
    if not quantity or not readings(quantity["figure"]):
        return None
    unit = (quantity["unit"] or "").strip()
    # "12 Monkeys" is a name, and "14 Tage" is not.
    is_name = unit.istitle() and unit.isalpha() and len(unit) > 3 and not names_unit(unit)
    return None if is_name or unit.lower() in _NO_UNITS else quantity


def number_of(cell: Any, mark: str | None) -> int | float:
    values = readings(cell)
    if mark in values:
        return values[mark]
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if values and str(cell).lstrip("-").startswith(("$", "£")):
        return values["."]
    if values:
        raise ValueError(
            f"the answer {cell!r} could be {values['.']} or {values[',']}. "
            "Give --decimal-mark . or --decimal-mark , to say which. In a list, put a space after "
            "each comma"
        )
    raise ValueError(f"the answer {cell!r} is not a number. Correct it, or use another --scorer")
