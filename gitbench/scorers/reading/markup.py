"""Visible text with Markdown, LaTeX and Unicode variation neutralised."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from gitbench.scorers.reading.patterns import pattern

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‘’ʼ′", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff", "")
    | {"—": " — ", "⁄": "/", "。": ". ", "।": ". ", "、": ", ", "،": ","}
)
_COMMANDS = (
    {"times": "×", "cdot": "×", "div": "÷", "approx": "≈", "circ": "°", "pm": "±", "infty": "∞"}
    | {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "neq": "≠", "lt": "<", "gt": ">"}
    | {"left": "", "right": "", "displaystyle": "", "quad": " ", "qquad": " "}
    | {name: name for name in ("log", "ln", "sin", "cos", "tan")}
)
_GROUP = r"\{((?:[^{}]|\{[^{}]{0,200}+\}){0,200}+)\}"
_STYLED = r"\\(?:text[a-z]{0,4}|math[a-z]{2,4}|mbox|boxed|fbox|operatorname) ?" + _GROUP
# Normalising is quadratic in a run of combining marks, so a long run is taken in pieces.
NOT_ASCII = pattern(r"[^\x00-\x7f][^\x00-\x7f]{0,200}")
_BOLD = pattern(r"\*\*(?<![A-Za-z0-9)]\*\*)(?=\S)([^\n*]{1,300}+)\*\*")
_MARKUP = pattern(r"[`\\{$\]#_*^<]")

EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff]"
DIGIT = pattern(r"\d")
SENTENCE_END = pattern(
    r"[.!?\n。！？](?:(?<=[\n。！？])|(?<!\b[A-Z]\.)(?<!\b[DMS][rt]\.)(?<! vs\.)(?<! v\.)"
    r"(?!(?<=\d\.) [A-Z][a-zä]+ \d{4}|(?<=\b(?:Jan|Feb|Mar|Apr|Aug|Sep|Oct|Nov|Dec)\.) \d)"
    r"(?!(?<=\bSept\.) \d)"
    r"[\"')*]{0,3}[ \t]++)"
)
"""The closing mark of a sentence, and the space after it. That of "9. November 1989" is none."""


class Reading(NamedTuple):
    """Plain text, and the spans of it that were bold."""

    text: str
    bold: list[tuple[int, int]]


def read(seen: str) -> Reading:
    if _is_plain(seen):
        return Reading(seen, [])
    text = seen if seen.isascii() else _unicode(seen)
    if "`" not in text:
        return _without_bold(_markdown(_latex(text)))
    # Inside a code span, markup is content.
    pieces = re.split(r"`([^`\n]++)`", re.sub(r"```(?:[\w+-]*+(?=\n))?", "", text))
    for index, piece in enumerate(pieces):
        pieces[index] = piece.replace("*", "\0") if index % 2 else _markdown(_latex(piece))
    text, bold = _without_bold("".join(pieces))
    return Reading(text.replace("\0", "*"), bold)


def plain(seen: str) -> str:
    return seen if _is_plain(seen) else read(seen).text


@lru_cache(maxsize=4)
def lowered(text: str) -> str:
    """Lower case, with every character in its place: only İ has a longer one."""
    return text.replace("İ", "I").lower()


def sentences(text: str) -> list[str]:
    """Each keeps its closing mark."""
    ends = [0, *(end.end() for end in SENTENCE_END.finditer(text)), len(text)]
    return [
        part for at, start in enumerate(ends[:-1]) if (part := text[start : ends[at + 1]].strip())
    ]


def _is_plain(text: str) -> bool:
    return text.isascii() and "  " not in text and "sqrt" not in text and not _MARKUP.search(text)


def _without_bold(text: str) -> Reading:
    if "  " in text:
        text = re.sub("  +", " ", text)
    if "**" not in text:
        return Reading(text, [])
    parts = _BOLD.split(text)
    bold, position = [], 0
    for index, part in enumerate(parts):
        if index % 2:
            bold.append((position, position + len(part)))
        position += len(part)
    return Reading("".join(parts), bold)


def _unicode(text: str) -> str:
    # NFKC alone would turn 1½ into 11/2, and a thin-spaced 1 000 into two numbers.
    text = re.sub(r"[¼-¾⅐-⅞](?<=\d.)", r" \g<0>", text)
    text = re.sub(r"[\u00a0\u2009\u202f](?<=\d.)(?=\d{3}\b)", ",", text)
    text = re.sub("[₀-₉](?<=[0-9].)", r"_\g<0>", text)  # A base, and no further digit.
    text = re.sub("．(?<=[A-H].)", ". ", text)  # An option's letter, and no abbreviation.
    text = NOT_ASCII.sub(lambda run: _usual_form(run[0]), text)
    return (
        re.sub(r"(?s).{1,200}[\u0300-\u036f]{0,9}", _composed, text) if _has_accent(text) else text
    )


@lru_cache(maxsize=2048)
def _usual_form(run: str) -> str:
    run = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), run)
    run = unicodedata.normalize("NFKC", run).translate(_LOOK_ALIKES)
    return re.sub(r"\d", lambda digit: str(int(digit[0])), run)


def _has_accent(text: str) -> bool:
    return not text.isascii() and bool(re.search("[\u0300-\u036f]", text))


def _composed(piece: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", piece[0])


def _latex(text: str) -> str:
    if "sqrt" in text:
        text = re.sub(r"\\sqrt ?(\d)|(?<![A-Za-z.])sqrt\((\d+)\)", r"\\sqrt{\1\2}", text)
    if "\\" in text:
        text = re.sub(r"\$(\\[^$\n]{0,200}+)(?<! )\$(?!\d)", _inside, text)
        text = text.replace("{- ", "{-").replace("{~", "{ ")
        text = re.sub(r"\\([A-Za-z][a-z]*+)(?=\\(?:text|math))", _command, text)  # \mu\text{m}
        for _ in range(3):
            text, found = re.subn(_STYLED, _inside, text)
            if not found:
                break
        if "\\sqrt" in text:
            text = re.sub(r"\\sqrt ?" + _GROUP, lambda root: "√" + _bracketed(root[1]), text)
        text = re.sub(r"\\([A-Za-z][a-z]*+)", _command, text)
        if "frac" in text:
            text = re.sub(r"\\[dt]?frac ?(\d)(\d)", r"\\frac{\1}{\2}", text)
            text = re.sub(r"\\[dt]?frac ?" + _GROUP + _GROUP, _fraction, text)
        text = re.sub(r"\\(?<=\d\\),(?=\d{3})", ",", text)
        text = re.sub(r"\\(?:[()\[\]!]|(?=[%$&#_*]))", "", re.sub(r"\\[,;: ]", " ", text))
    if "{" in text:
        text = re.sub(r"\^\{([^{}]{1,20})\}", _power, text.replace("{,}", ","))
    if "$" in text:
        text = re.sub(r"\$(?:\$|([^\s$][^$\n]{0,200}+)(?<! )\$(?!\d))", _inside, text)
    if "√" in text:
        text = re.sub(r"(?<=\d) ?[*×·]? ?(?=√)", "", text)
    return text.replace("^(°)", "°").replace("^°", "°")


def _inside(found: re.Match[str]) -> str:
    return found[1] or ""


def _command(command: re.Match[str]) -> str:
    name = command[1]
    case = "SMALL" if name.islower() else "CAPITAL"
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {case} LETTER {name.replace('ambda', 'amda')}")
    return _COMMANDS.get(name, command[0])


def _bracketed(part: str) -> str:
    return part if re.fullmatch(r"-?[\w.,√]+", part) else f"({part})"


def _power(power: re.Match[str]) -> str:
    return "^" + _bracketed(power[1])


def _fraction(fraction: re.Match[str]) -> str:
    whole = fraction.string[fraction.start() - 1 : fraction.start()].isdigit()
    return (" " if whole else "") + "/".join(map(_bracketed, fraction.groups()))


def _markdown(text: str) -> str:
    if ">>" in text:
        text = re.sub(r"<<[^<>=\n]{1,80}=[^<>\n]{1,30}>>", "", text)  # A calculator's note.
    if "](" in text:
        text = re.sub(r"\[([^\[\]\n]{1,200}+)\]\([^()\s]{1,500}+\)", _inside, text)
    if "</su" in text:
        text = re.sub(r"<sub>(\w{1,9})</sub>", _inside, text)
        text = re.sub(r"<sup>([-+\w]{1,9})</sup>", _power, text)
    if "# " in text:
        text = re.sub(r"#(?<![^\n]#)#{0,5} ", "", text)
    if "_" in text:
        text = re.sub(
            r"_(?:(?<=[A-Z]_)|(?<=[A-Z][a-z]_))(?:\{(\d+)\}|(?=\d))", _inside, text
        )  # H_2O
        # `__len__` is a name, where `__Rome__` is bold.
        text = re.sub(r"_(?<!\w_)(?!_[a-z]++__)_?([^\s_][^\n_]{0,200}+)__?(?!\w)", _inside, text)
    if "*" in text.replace("**", ""):
        text = text.replace("***", "**")
        text = re.sub(r"\*(?<![\w*)]\*)([^\s*][^\n*]{0,200}+)(?<! )\*(?![\w*(])", _inside, text)
    return text
