"""Labels that are numbers or initials. A model can give a class's name, but cannot know those."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from gitbench.errors import UsageError
from gitbench.importers.column_names import is_label, words
from gitbench.importers.questions.cells import as_text, asks
from gitbench.importers.questions.columns import Columns, Profile
from gitbench.importers.questions.settings import Settings
from gitbench.importers.tables import Row, Table
from gitbench.importers.tables.table import is_blank

_UNLABELLED = "-1"
_CLASS_NUMBER = re.compile(r"-1|\d{1,3}")
_INITIAL = re.compile("[a-z]")
_NAMED = re.compile(r"(?:^|,)\s*(-?\d+|[A-Za-z])\s*=")
_YES_OR_NO_QUESTION = re.compile(
    r"(?i)(?:is|are|was|were|do|does|did|can|could|has|have|had|will|would|should)\b"
)
_OPTION_IN_PROMPT = re.compile(r"(?m)(?:^|\s)\(?[Bb][.)]\s")


def name_classes(table: Table, profile: Profile, columns: Columns, settings: Settings) -> None:
    """Puts names in the rows' answer cells, and in `columns` a line that tells the model them."""
    answer = columns.answer
    if not answer or columns.options or columns.wrong:
        if settings.labels:
            raise UsageError("--labels needs an answer column, and no options. Leave it out.")
        return
    if is_label(answer) and all(map(_is_word_or_dash, profile.distinct(answer))):
        _empty_dashes(table.rows, profile, answer)
    if settings.labels:
        names = _parsed(settings.labels)
        _replace(table.rows, answer, names)
        columns.classes = list(dict.fromkeys(names.values()))
    elif any(len(name) > 1 and not name.isdigit() for name in table.classes.get(answer, ())):
        columns.classes = table.classes[answer]
    elif numbers := _class_numbers(table.rows, profile, columns):
        if not settings.scorer and not _are_explained(numbers, profile, columns, settings):
            raise _refusal(profile.source, answer, numbers)
        if not settings.scorer:
            _replace(table.rows, answer, {number: int(number) for number in numbers})
    elif _are_initials(profile, columns) and not settings.scorer:
        initials = profile.distinct(answer)
        if not _are_explained(initials, profile, columns, settings):
            raise _refusal(profile.source, answer, initials)
    if columns.classes:
        told = all(_says(settings.template or "", name) for name in columns.classes)
        columns.closing = "" if told else f"Answer with one of: {', '.join(columns.classes)}."


def _is_word_or_dash(label: str) -> bool:
    return label == "-" or label[:1].isalpha()


def _empty_dashes(rows: Sequence[Row], profile: Profile, answer: str) -> None:
    """Among words, a dash marks a row that has no label."""
    profile.samples[answer] = [cell for cell in profile.samples[answer] if cell != "-"]
    for _, cells in rows:
        if cells.get(answer) == "-":
            cells[answer] = None


def _parsed(option: str) -> dict[str, str]:
    before, *rest = _NAMED.split(option)
    names = dict(zip(rest[::2], map(str.strip, rest[1::2]), strict=True))
    if before or len(names) < 2 or len(names) * 2 != len(rest) or not all(names.values()):
        raise UsageError(
            f"--labels is {option!r}. Name each number once, as in '0=negative,1=positive'."
        )
    return names


def _replace(rows: Sequence[Row], answer: str, names: dict[str, Any]) -> None:
    for place, cells in rows:
        number = as_text(cells.get(answer))
        if number not in (*names, _UNLABELLED, ""):
            raise UsageError(f"{place}: --labels has no name for {number!r}. Add one.")
        cells[answer] = names.get(number)


def _class_numbers(rows: Sequence[Row], profile: Profile, columns: Columns) -> list[str]:
    """The answers, if they are small numbers under a name such as `label`, or answer nothing."""
    answer = columns.answer or ""
    if not all(_CLASS_NUMBER.fullmatch(as_text(cell)) for cell in profile.samples[answer]):
        return []
    found = {as_text(cell) for _, cells in rows if not is_blank(cell := cells.get(answer))}
    if not all(map(_CLASS_NUMBER.fullmatch, found)):
        return []
    numbers = sorted(found - {_UNLABELLED}, key=int)
    if len(numbers) < 2:
        return []
    run = int(numbers[0]) < 2 and int(numbers[-1]) - int(numbers[0]) == len(numbers) - 1
    repeat = len(numbers) * 2 <= len(rows)
    asking = bool(columns.messages) or any(profile.mostly(name, asks) for name in columns.text)
    if words(answer)[:1] in (["is"], ["has"]):
        are_classes = numbers == ["0", "1"]
    elif is_label(answer) or not {"label", "class"}.isdisjoint(words(answer)):
        are_classes = (run and repeat) or (not asking and int(numbers[-1]) < 10)
    else:
        are_classes = run and repeat and not asking and not columns.asking
    return numbers if are_classes else []


def _are_initials(profile: Profile, columns: Columns) -> bool:
    """As e, n and c are. Y and N, T and F, and A to D explain themselves."""
    answer = columns.answer or ""
    labels = {label.lower() for label in profile.distinct(answer)}
    if not is_label(answer) or not all(map(_INITIAL.fullmatch, labels)):
        return False
    return not any(labels <= set(known) for known in ("yn", "tf", "abcdefghij"))


def _are_explained(
    numbers: list[str], profile: Profile, columns: Columns, settings: Settings
) -> bool:
    """The prompts list the numbers or options, ask how many, or are answered by yes and no."""

    def explains(cell: Any) -> bool:
        text = as_text(cell)
        listed = all(_says(text, number) for number in numbers)
        return listed or _says(text, "how many") or bool(_OPTION_IN_PROMPT.search(text))

    def asks_yes_or_no(cell: Any) -> bool:
        return bool(_YES_OR_NO_QUESTION.match(as_text(cell)))

    if explains(re.sub(r"\\n|\{[^}]*}", " ", settings.template or "")):
        return True
    shown = filter(None, [*columns.text, columns.system, columns.messages])
    if any(profile.mostly(name, explains) for name in shown):
        return True
    return numbers == ["0", "1"] and any(profile.mostly(n, asks_yes_or_no) for n in columns.text)


def _says(text: str, word: str) -> bool:
    return bool(re.search(rf"(?i)(?<!\w){re.escape(word)}(?!\w)", text))


def _refusal(source: str, answer: str, codes: list[str]) -> UsageError:
    option = shlex.quote(",".join(f"{code}=NAME OF {code}" for code in codes))
    are_numbers = codes[0].isdigit()
    return UsageError(
        f"{source}: {answer!r} holds the {'numbers' if are_numbers else 'initials'} of classes, "
        f"and nothing tells the model what they stand for. Name them, as in --labels {option}."
        + (" If they are quantities, give --scorer numeric_tolerance." if are_numbers else "")
    )
