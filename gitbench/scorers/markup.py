"""Visible text with Markdown, LaTeX and Unicode variation neutralised."""

import re
import unicodedata
from typing import NamedTuple

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("‘’ʼ′", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff", "")
    | {"—": " — ", "⁄": "/", "。": ". "}
)
_SYMBOLS = {"times": "×", "cdot": "×", "div": "÷", "approx": "≈", "circ": "°", "pi": "π"}
_SPACING = {"left": "", "right": "", "displaystyle": "", "quad": " ", "qquad": " "}
_GROUP = r"\{((?:[^{}]|\{[^{}]{0,200}+\}){0,200}+)\}"
_STYLED = r"\\(?:text[a-z]{0,4}|math[a-z]{2,4}|mbox|boxed|fbox|operatorname) ?" + _GROUP
_BOXED = (
    r"\\(?:boxed|fbox) ?\{((?:[^{}]|" + _GROUP + r"){0,200}+)\}|<answer>([^<]{0,500}+)</answer>"
)
_MARKUP = re.compile(r"[*_`\\$#<\[{]")

SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DMS][rt]\.)[\"')]?[ \t]++|\n")


class Reading(NamedTuple):
    """A reply's plain text, and the parts that its markup singled out."""

    text: str
    bold: list[tuple[int, int]]
    boxed: str | None


def read(seen: str) -> Reading:
    """Neutralise the markup of a visible reply, remembering what was bold or boxed."""
    text = seen if seen.isascii() else _unicode(seen)
    if not _MARKUP.search(text):
        return Reading(text, [], None)
    boxes = re.findall(_BOXED, text) if "box" in text or "<answer>" in text else []
    boxed = _latex(boxes[-1][0] or boxes[-1][2]).replace("**", "").strip() if boxes else None
    parts = re.split(r"(?<![\w)])\*\*(?=\S)([^\n*]{1,300}+)\*\*", _markdown(_latex(text)))
    bold, position = [], 0
    for index, part in enumerate(parts):
        if index % 2:
            bold.append((position, position + len(part)))
        position += len(part)
    return Reading("".join(parts), bold, boxed)


def plain(seen: str) -> str:
    """The text alone."""
    return read(seen).text


def _unicode(text: str) -> str:
    # NFKC alone would turn 10² into 102, 1½ into 11/2 and a thin-spaced 1 000 into two numbers.
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda run: "^" + run[0].translate(_SUPERSCRIPTS), text)
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)", ",", text)
    # Normalising is quadratic in a run of combining marks, so long runs are cut into pieces.
    pieces = re.findall(r"(?s).{1,200}[^\x00-\x7f\w]{0,50}", text)
    return "".join([unicodedata.normalize("NFKC", piece) for piece in pieces]).translate(
        _LOOK_ALIKES
    )


def _latex(text: str) -> str:
    if "\\" in text:
        for _ in range(3):
            text = re.sub(_STYLED, r"\1", text)
        text = re.sub(r"\\[dt]?frac ?(\d)(\d)", r"\\frac{\1}{\2}", text)
        text = re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", text)
        text = re.sub(r"\\[dt]?frac ?" + _GROUP + _GROUP, _fraction, text)
        text = re.sub(r"(?<=\d)(?:,\\!|\\,)(?=\d{3})", ",", text)
        text = re.sub(r"\\sqrt ?" + _GROUP, r"√(\1)", text)
        text = re.sub(r"\\([a-z]++)", _command, text)
        text = re.sub(r"\\[()\[\]!]|\\(?=[%$&#_*])", "", re.sub(r"\\[,;: ]", " ", text))
    if "{" in text:
        text = re.sub(r"\^\{([^{}]{1,20})\}", r"^\1", text.replace("{,}", ","))
    if "$" in text:
        text = re.sub(r"\$\$|\$([^\s$][^$\n]{0,200}+)(?<! )\$(?!\d)", r"\1", text)
    return text.replace("^°", "°")


def _command(command: re.Match[str]) -> str:
    return _SYMBOLS.get(command[1]) or _SPACING.get(command[1], command[0])


def _fraction(fraction: re.Match[str]) -> str:
    parts = (
        part if re.fullmatch(r"-?[\w.,]+", part) else f"({part})" for part in fraction.groups()
    )
    return "/".join(parts)


def _markdown(text: str) -> str:
    if "[" in text:
        text = re.sub(r"\[([^\[\]\n]{1,200}+)\]\([^()\s]{1,500}+\)", r"\1", text)
        text = re.sub(r"\[\^\d{1,3}\^?\]|(?<=[\w.\]])\[\d{1,3}\]", "", text)
    if "<" in text:
        text = re.sub(r"</?(?:b|strong)>", "**", text)
        text = re.sub(r"</?(?:answer|i|em|u|p|code|br ?/?)>", " ", text)
    if "`" in text or "#" in text:
        text = re.sub(r"(?m)^```[\w+-]*+$|`|^#{1,6} (?![-$]?[\d,.]++$)", "", text)
    if "_" in text:
        text = re.sub(r"(?<!\w)_{1,2}([^\s_][^\n_]{0,200}+)_{1,2}(?!\w)", r"\1", text)
    if "*" in text:
        text = text.replace("***", "**")
        text = re.sub(r"(?<![\w*)])\*([^\s*][^\n*]{0,200}+)(?<! )\*(?![\w*(])", r"\1", text)
    return text
