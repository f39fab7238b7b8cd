"""An answer cell that stands for other words: Y for yes, `Bern / Berne` for either name."""

import re
from collections.abc import Set
from typing import Any

from gitbench.importers.option_keys import labels_in
from gitbench.scorers.reading.excerpts import question_of
from gitbench.scorers.reading.labels import TRUTH
from gitbench.scorers.reading.languages import DECIMAL_COMMA_LANGUAGE, words
from gitbench.scorers.reading.numerals import MONTHS
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.stated import BOXED, statements

_YES_AND_NO = frozenset((*words("yes"), *words("no")))
_PAIRS = (("Y", "N"), ("T", "F"), ("1", "0"))
_OPENS_WITH_A_VERB = pattern(
    r"(?:(?:question|q): )?(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)"
    r" (?!you\b)"
)
_OFFERS_YES_OR_NO = pattern(r"\b(?:yes ?(?:or|/) ?no|true ?(?:or|/) ?false)\b")
_NUMBERED_OPTION = pattern(r"(?m)^[ \t]*\(?(\d\d?)[.)] +(\S[^\n]{0,80}?)[ \t]*$")
_ASKS_FOR_AN_OPTION = pattern(r"(?i)\?|\b(?:options?|choices?|choose|select|pick)\b")
_VERDICT_AND_REASON = pattern(r"(?i)(yes|no)(?:[,.;!]| [-—]) \D+")
_TIME = pattern(r"(?i)([01]?\d|2[0-3]):([0-5]\d)(?: ?([ap])\.?m\.?)?")
_NAME = r"[A-ZÀ-Þ][\w.'-]*+(?: [\w.'-]++){0,4}"
_LONGEST_ALTERNATIVES = 200
_ASKS_FOR_A_VERSION = pattern(r"(?i)\b(?:what|which)(?:'s| is| was)?(?: [\w.+#-]+){0,3} version\b")
_ENDS_A_SOLUTION = pattern(
    r"(?:(?:^|\s)#### ?(\S[^\n]{0,200})"
    r"|[\s,][Tt]he (?:final )?answer is:? ((?:(?!\. )[^\n]){1,60}?)\.?)\s*\Z"
)


def result_of(key: str) -> str:
    """The result that ends a worked solution, or else the whole key."""
    if ("####" in key or "answer is" in key) and (result := _ENDS_A_SOLUTION.search(key)):
        key = (result[1] or result[2]).strip()
    boxed = next(statements(key), None) if "\\boxed{" in key else None
    if boxed and boxed.how == BOXED and (inside := re.fullmatch(r"\\boxed\{(.*)\}", boxed.text)):
        return inside[1]
    return key


def exact_keys(key: str, column: Set[str], prompt: str) -> dict[str, Any] | None:
    """The keys of `exact_match`, where the prompt shows what a cell stands for."""
    if labels := _yes_no_labels(key, column, prompt):
        return {"answer": key, "labels": labels_in(prompt, key) or labels}
    if verdict := _verdict_of(key, prompt):
        return {"answer": verdict}
    if "." in key and re.fullmatch(r"\d+\.\d+", key) and _ASKS_FOR_A_VERSION.search(prompt):
        return {"answer": [key, f"v{key}"]}
    return _numbered_option(key, prompt)


def _asks_yes_or_no(prompt: str) -> bool:
    question = question_of(prompt).lower()
    if re.search(r"\bhow (?:many|much)\b", question):
        return False
    if _OFFERS_YES_OR_NO.search(prompt.lower()):
        return True
    return bool(_OPENS_WITH_A_VERB.match(question)) and " or " not in question


def _yes_no_labels(key: str, column: Set[str], prompt: str) -> list[str]:
    """The two labels, if a key means yes or no. `column` holds every key in upper case."""
    for pair in _PAIRS:
        if key.upper() in pair:
            # A column of sums may happen to hold only 1 and 0, so there the question decides.
            whole_column = column == set(pair) and not key.isdigit()
            if whole_column or _asks_yes_or_no(prompt):
                return list(pair)
    if key.lower() in TRUTH or key.lower() not in _YES_AND_NO:
        return []
    yes, no = ([word for word in words(kind) if word.upper() in column] for kind in ("yes", "no"))
    return [*yes, *no] if len(yes) == len(no) == 1 else []


def _verdict_of(key: str, prompt: str) -> str | None:
    """The "No" of "No, sale items are final." A figure in the rest is part of the answer."""
    verdict = _VERDICT_AND_REASON.fullmatch(key)
    return verdict[1] if verdict and _asks_yes_or_no(prompt) else None


def _numbered_option(key: str, prompt: str) -> dict[str, Any] | None:
    """The `answer` and `labels` for a key that is the number of an option that ends the prompt."""
    if not key.isdigit() or not (lines := list(_NUMBERED_OPTION.finditer(prompt))):
        return None
    options = {line[1]: line[2] for line in lines}
    lead, rest = prompt[: lines[0].start()].rstrip().rpartition("\n")[2], prompt[lines[-1].end() :]
    if (
        [line[1] for line in lines] != [str(n) for n in range(1, max(len(lines), 2) + 1)]
        or key not in options
        or "?" in rest
        or not _ASKS_FOR_AN_OPTION.search(lead + rest)
        or re.search(r"(?i)\bhow (?:many|much)\b", lead + rest)
        or any(re.search(r"\d|\?", text) for text in options.values())
    ):
        return None
    return {"answer": [key, options[key]], "labels": [*options, *options.values()]}


def alternatives(key: str, prompt: str) -> list[str]:
    """Each answer that a cell accepts. Titles such as "Trick or Treat" and AC/DC stay whole."""
    if len(key) > _LONGEST_ALTERNATIVES:
        return [key]
    if time := _TIME.fullmatch(key):
        return list(dict.fromkeys([key, *_other_clocks(time, prompt)]))
    if figures := _other_figures(key, prompt):
        return [key, *figures]
    if "|" not in key and " / " not in key and " or " not in key:
        return [key]
    if re.fullmatch(rf"\w[\w .'-]*+(?<! )(?:\|\w[\w .'-]*+(?<! ))+|{_NAME}(?: \| {_NAME})+", key):
        return [part.strip() for part in key.split("|")]
    parts = re.split(" / | or ", key)
    if len(parts) > 1 and all(re.fullmatch(_NAME, part) and len(part) > 2 for part in parts):
        spellings = len({part[:3] for part in parts}) == 1
        full_names = all(re.fullmatch(r"(?:[A-Z][\w.'-]{2,}+ ?){2,}", part) for part in parts)
        if " or " not in key or spellings or full_names:
            return parts
    return [key]


def as_utf8(text: str) -> str:
    """Keys such as "DÃ¡in" are common: UTF-8 that was once opened as Windows-1252."""
    try:
        return text.encode("cp1252").decode()
    except UnicodeError:
        return text


def _other_figures(key: str, prompt: str) -> list[str]:
    """Other ways to write a span of years, a telephone number, or a European date or time."""
    if not key[:1].isdigit():
        return []
    if years := re.fullmatch(r"((1[5-9]|20)(\d\d))[-–/](\d\d)", key):
        follows = int(years[4]) > max(int(years[3]), 12) or int(years[4]) == int(years[3]) + 1
        return [f"{years[1]}-{years[2]}{years[4]}"] if follows else []
    if re.fullmatch(r"0\d{1,4}(?: \d{2,4}){2,4}", key):
        return [key.replace(" ", "-"), key.replace(" ", "")]
    date = re.fullmatch(r"(\d\d?)/(0?[1-9]|1[0-2])/(\d{4})", key)
    if date and DECIMAL_COMMA_LANGUAGE.search(prompt.lower()) and " the " not in prompt:
        return [f"{int(date[1])} {MONTHS[int(date[2]) - 1].title()} {date[3]}"]
    if time := re.fullmatch(r"(\d\d?)[.:](\d\d) Uhr", key):
        return [f"{time[1]}:{time[2]}", f"{time[1]}.{time[2]}"]
    return []


def _other_clocks(time: re.Match[str], prompt: str) -> list[str]:
    """17:30 is 5:30 PM, and 9:00 AM is 9 AM. A bare 13:45 may also be a ratio or a verse."""
    hour, minutes, half = int(time[1]), time[2], (time[3] or "").upper()
    if not half and not (hour > 12 and re.search(r"(?i)\bwhen\b|\btime\b", prompt)):
        return []
    if hour > 12:
        hour, half = hour - 12, "P"
    forms = [f"{hour}:{minutes} {half}M"]
    if minutes == "00":
        forms.append(f"{hour} {half}M")
    if half == "P" and hour < 12:
        forms.append(f"{hour + 12}:{minutes}")
    return forms
