"""The options of a multiple-choice question, from any of the ways that files hold them."""

import hashlib
import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from gitbench.importers.column_names import bare, option_label, role_of
from gitbench.importers.questions.cells import as_text, split, structured
from gitbench.importers.tables.table import is_blank

_TEXT_FIELDS = ("text", "choices", "options", "content", "option", "choice", "answer", "value")
_LABEL_FIELDS = ("label", "labels", "key", "letter", "id")
_MARK_FIELDS = ("correct", "iscorrect", "score", "label", "labels")
_LABELLED = re.compile(r"\(?([A-Za-z]) ?[.):]\s*(.+)|\(?(\d\d?) ?(?:\)\s*|[.:]\s+)(.+)", re.DOTALL)
_LABEL_WITHIN = re.compile(r"(?:^|(?<=[\s,;|]))\(?([A-Za-z]) ?[.):]")


class Options(NamedTuple):
    texts: list[str]
    labels: Sequence[str] = ()
    """The file's own names for them, where it has any."""
    right: int | None = None
    """Which is right, where the options say so themselves."""
    in_prompt: bool = False
    """They were read from the prompt, and not from a column."""

    def named(self, letters: str) -> str:
        return ", ".join(self.texts[ascii_uppercase.index(letter)] for letter in letters)

    def listing(self) -> str:
        return "\n".join(f"{a}. {b}" for a, b in zip(ascii_uppercase, self.texts, strict=False))

    def shuffled(self, question: str) -> "Options":
        """In an order that says nothing of which is right, and is the same in every import."""
        assert self.right is not None
        texts = sorted(self.texts, key=lambda t: hashlib.sha256((question + t).encode()).digest())
        return Options(texts, right=texts.index(self.texts[self.right]))

    def stand_in(self, prompt: str) -> bool:
        """Whether the prompt lists them already, under the same letters."""
        return all(text in prompt for text in self.texts) and all(
            re.search(rf"(?i)\b{letter} ?[.):]\s*$", prompt[max(at - 8, 0) : at])
            for letter, at in zip(ascii_uppercase, map(prompt.rfind, self.texts), strict=False)
        )


NO_OPTIONS = Options([])


def from_columns(cells: dict[str, Any], columns: Sequence[str]) -> Options:
    """One column that lists the options, or a column for each."""
    if len(columns) == 1:
        cell = cells.get(columns[0])
        found = NO_OPTIONS if is_blank(cell) else _from_cell(structured(cell))
    else:
        found = Options([as_text(cells.get(column)) for column in columns])
    texts = list(found.texts)
    while texts and not texts[-1]:
        texts.pop()
    if "" in texts:
        raise ValueError(f"option {texts.index('') + 1} is empty. Fill it in, or close the gap")
    if len(texts) > len(ascii_uppercase):
        raise ValueError(f"{len(texts)} options, and letters name only 26. Remove some")
    return _without_labels(found._replace(texts=texts))


def from_right_and_wrong(right: Any, wrong: list[Any]) -> Options:
    texts = list(dict.fromkeys(map(as_text, [right, *wrong])))
    return Options(texts, right=0) if len(texts) > 1 and texts[0] else NO_OPTIONS


def run_of_columns(names: Sequence[str]) -> list[str]:
    """The longest run such as `A, B, C`, `choice0, choice1` or `Option 1, Option 2`."""
    stems: dict[str, dict[str, str]] = {}
    for name in names:
        if role_of(name) not in ("wrong", "accepted", "aside") and (found := option_label(name)):
            stems.setdefault(found[0], {})[found[1]] = name
    runs: list[list[str]] = [[]]
    for labelled in stems.values():
        for labels in (ascii_uppercase.lower(), map(str, range(26)), map(str, range(1, 27))):
            runs.append([])
            for label in labels:
                if label not in labelled:
                    break
                runs[-1].append(labelled[label])
    longest = max(runs, key=len)
    return longest if len(longest) > 1 else []


def are_marked(cell: Any) -> bool:
    """Whether a list's entries each say if they are right, as options can and answers do not."""
    items = structured(cell)
    first = items[0] if isinstance(items, list) and len(items) > 1 else None
    fields = first.items() if isinstance(first, dict) else ()
    return any(bare(name) in _MARK_FIELDS and value in (0, 1) for name, value in fields)


def _from_cell(cell: Any) -> Options:
    if isinstance(cell, str):
        return _from_text(cell)
    if isinstance(cell, list) and all(isinstance(item, dict) for item in cell):
        if all(len(item) == 1 for item in cell) and len({key for i in cell for key in i}) > 1:
            return _from_object({key: value for item in cell for key, value in item.items()})
        fields = dict.fromkeys(key for item in cell for key in item)
        return _from_fields({key: [item.get(key) for item in cell] for key in fields})
    if isinstance(cell, dict):
        return _from_object(cell)
    if isinstance(cell, list) and not any(isinstance(item, dict) for item in cell):
        return Options([as_text(item) for item in cell])
    raise ValueError('the options are not a list of texts. Write them as ["first", "second"]')


def _from_object(cell: dict[str, Any]) -> Options:
    values = list(cell.values())
    if all(isinstance(value, list) for value in values):
        return _from_fields(cell)
    labels = [option_label(key) for key in cell]
    if all(labels) and not all(isinstance(value, bool) for value in values) and _in_order(labels):
        keys = sorted(cell, key=lambda key: (len(key), key.casefold()))
        return Options([as_text(cell[key]) for key in keys], keys)
    if _are_marks(values):
        return Options([key.strip() for key in cell], right=_marked(values))
    return Options([as_text(value) for value in values], list(cell))


def _in_order(labels: list[Any]) -> bool:
    return _is_run(sorted((label for _, label in labels), key=lambda each: (len(each), each)))


def _from_fields(lists: dict[str, list[Any]]) -> Options:
    """Parallel lists of texts, and of labels or of marks for the right one."""
    lists = {bare(name): values for name, values in lists.items()}
    texts = next((lists.pop(name) for name in _TEXT_FIELDS if name in lists), None)
    if texts is None or any(len(values) != len(texts) for values in lists.values()):
        raise ValueError('the options need a "text" each. Write them as ["first", "second"]')
    marks = next((lists[n] for n in _MARK_FIELDS if n in lists and _are_marks(lists[n])), None)
    labels = next((lists[n] for n in _LABEL_FIELDS if n in lists and lists[n] is not marks), [])
    right = None if marks is None else _marked(marks)
    return Options([as_text(text) for text in texts], [as_text(label) for label in labels], right)


def _are_marks(values: list[Any]) -> bool:
    return all(value in (0, 1, None) for value in values)


def _marked(marks: list[Any]) -> int:
    if (count := marks.count(1)) != 1:
        raise ValueError(f"{count} options are marked as right, and a probe takes one. Mark one")
    return marks.index(1)


def _from_text(cell: str) -> Options:
    """`a) red, b) green`, or texts between line breaks, bars, semicolons or commas."""
    labels: list[re.Match[str]] = []
    for found in _LABEL_WITHIN.finditer(cell):
        if ord(found[1].upper()) - ord("A") == len(labels):
            labels.append(found)
    if len(labels) > 1 and labels[0].start() == 0:
        ends = [label.start() for label in labels[1:]] + [len(cell)]
        spans = zip(labels, ends, strict=True)
        return Options([cell[label.end() : end].strip(" \t\n,;|") for label, end in spans])
    texts = split(cell, ("\n", "|", ";", ", ", ",", " / "))
    if len(texts) < 2:
        raise ValueError('the options are not a list of texts. Write them as ["first", "second"]')
    return Options(texts)


def _without_labels(options: Options) -> Options:
    """`(A)Ana, (B)Bo` as `Ana, Bo`."""
    if len(options.texts) < 2 or not _LABELLED.match(options.texts[0]):
        return options
    found = [match for match in map(_LABELLED.fullmatch, options.texts) if match]
    labels = [match[1] or match[3] for match in found]
    if len(found) < len(options.texts) or not _is_run(labels):
        return options
    return Options([match[2] or match[4] for match in found], labels, options.right)


def _is_run(labels: list[str]) -> bool:
    count = len(labels)
    runs = (ascii_uppercase[:count], map(str, range(count)), map(str, range(1, count + 1)))
    return any([label.upper() for label in labels] == list(run) for run in runs)
