"""An answer cell that is one of a few options or labels, which may stand in the prompt."""

import re
from string import ascii_uppercase
from typing import Any

from gitbench.importers.behaviour_keys import describes_a_reply
from gitbench.importers.number_keys import readings
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.options.labels import TRUTH
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import fold, phrase
from gitbench.scorers.reading.questions import question_of

_MARKER = pattern(
    r"(?<![A-Za-z0-9.\\{])(?:[(（]([A-Za-z])[)）]|([A-Z])[.．)、:：]|(?<![^\n])([a-z])[.)])"
)
_SECOND_MARKER = pattern("[Bb][).．）、:：]")
_LETTER_MARK = pattern(r"(?<![A-Za-z])([A-D])[.．)）、]|([A-D])．")
_BULLETS = pattern(r"(?m)(?:^[ \t]*[-*•] [^\n]{1,60}(?:\n|\Z)){2,}")
_LISTED = pattern(
    r"(?:[:(\[]|\bone of) ?((?:[^,:()\[\]\n.]{1,40}, ){1,50}[^,:()\[\]\n.]{1,40})"
    r"(?=[.:)\]\n]|\Z)"
)
_DEGREE = r"(?i:not|very|too|somewhat|(?:partial|part|most|slight|strong|high|extreme|ful)ly)"
_ITEM = rf"(?:(?:the|an?) )?[\"']?(?:{_DEGREE} )?\w[\w-]{{0,30}}+[\"']?"
_OFFER = pattern(
    rf"(?<![\w-]){_ITEM}(?:(?:, {_ITEM}){{0,12}},?(?: or {_ITEM}){{1,12}}(?:/\w+)?"
    rf"|(?: ?/ ?{_ITEM}){{1,12}})"
)
_NAME = r"[A-Z][\w-]{0,30}+(?: [A-Z][\w-]{0,30}+){0,2}+"
_NAMES_OFFERED = pattern(rf"(?<=[a-z:] ){_NAME}(?:, {_NAME}){{1,12}},? or {_NAME}")
_TWO_NUMBERS = pattern(r"(?i)\Awhich\b[^,:]*[,:] (-?\d[\d./]*) or (-?\d[\d./]*)\?")
_SEPARATOR = pattern(r"[,/\n]| or ")
_INSTRUCTS = pattern(
    r"(?i)\b(?:answer|reply|respond|label|classify|categori[sz]e|rate|route|assign|choose|pick"
    r"|select|whether)\b|:(?: |\Z)"
)
_KNOWN_LABELS = (
    ("yes", "no", "maybe"),
    ("true", "false", "unknown"),
    ("contradiction", "neutral", "entailment"),
    ("positive", "negative", "neutral"),
)
"""A column is one of these if it has the last, and nothing that the set lacks."""
_CODED_LABEL = pattern(r"([A-Z]{0,3}\d[\d.]{0,9})(?: [-–—] |: )([^\W\d].*)")
_LONGEST_LABEL = 60
MOST_LABELS = 30
_INSTRUCTION = 600
"""How much of each end of a prompt is searched for labels."""


def options_in(prompt: str) -> list[str]:
    """The texts of the prompt's last run of options A, B, ... Earlier runs are examples."""
    if not _SECOND_MARKER.search(prompt):
        return []
    best: list[re.Match[str]] = []
    run: list[re.Match[str]] = []
    for marker in _MARKER.finditer(prompt):
        position = ascii_uppercase.index(marker[marker.lastindex or 0].upper())
        if position == 0:
            run = [marker]
        elif position == len(run):
            run.append(marker)
            best = run
    if best and _goes_on(prompt, best):
        return []
    ends = [marker.start() for marker in best[1:]] + [len(prompt)] if best else []
    texts = [prompt[marker.end() : end].strip() for marker, end in zip(best, ends, strict=True)]
    texts[-1:] = [text.partition("\n")[0].strip() for text in texts[-1:]]
    return texts if all(texts) else []


def _goes_on(prompt: str, run: list[re.Match[str]]) -> bool:
    """Whether a line starts with the next option but one, so that a marker was not recognised."""
    later = ascii_uppercase[len(run) + 1 : len(run) + 2]
    return bool(later) and any(prompt.find(f"\n{later}{mark}", run[-1].end()) > 0 for mark in ".．")


def shown_letters(key: str, prompt: str) -> bool:
    """Whether a key is an option's letter, though the options could not be read off the prompt."""
    if len(key) == 3 and re.fullmatch(r"\([A-Z]\)", key):
        return True
    if len(key) != 1 or not "A" <= key <= "J":
        return False
    marked = {"".join(found) for found in _LETTER_MARK.findall(prompt)}
    return marked >= {"A", "B"} or len(marked) > 2


def letters_of(key: Any, options: list[str], all_letters: bool) -> str:
    """The letters that a key names. `all_letters` says that its whole column looks like letters."""
    text = ", ".join(map(str, key)) if isinstance(key, list) else str(key).strip()
    known = ascii_uppercase[: len(options) or 26]
    # A JSON integer is usually a position, and nothing says whether it counts from 0 or 1.
    named = [
        letter
        for letter, option in zip(known, options, strict=False)
        if isinstance(key, str) and phrase(option) == phrase(text)
    ]
    if len(named) > 1:
        named = [letter for letter in named if options[known.index(letter)] == text]
    letters = _as_letters(text, options, known) or _as_letters(plain(text), options, known)
    if len(named) == 1 and not (letters and all_letters):
        return named[0]
    if letters:
        return letters
    raise ValueError(
        f"the answer {key!r} is neither a letter nor one option's text. Write its letter"
    )


def _as_letters(text: str, options: list[str], known: str) -> str | None:
    """Reads "b", "(B)", "Option B", "B. otter" and "A, C"."""
    text = re.sub(r"(?i)\A(?:(?:option|choice|answer)s?:? |选项)", "", text)
    if one := re.fullmatch(r"(?s)\(?([A-Za-z])(?:[.):]\s*(.*))?", text):
        letter = one[1].upper()
        option = options[known.index(letter)] if options and letter in known else ""
        return letter if letter in known and phrase(one[2] or option) == phrase(option) else None
    letters = re.sub("[, ]", "", text)
    in_order = letters == "".join(letter for letter in known if letter in letters)
    return letters if letters and in_order else None


def labels_in(prompt: str, key: str) -> list[str]:
    """The labels that the prompt offers, if the key is one. Plain yes and no need no list."""
    if len(prompt) > 2 * _INSTRUCTION:
        prompt = f"{prompt[:_INSTRUCTION]}\n{prompt[-_INSTRUCTION:]}"
    if not _SEPARATOR.search(prompt) or phrase(key) not in fold(plain(prompt)):
        return []
    lists = [[line.strip()[2:] for line in run.splitlines()] for run in _BULLETS.findall(prompt)]
    for listed in _LISTED.finditer(prompt):
        if re.search(
            r"(?i)label|categor|class|option|one of",
            prompt[max(listed.start() - 60, 0) : listed.start(1)],
        ):
            lists.append(
                [re.sub("^(?:or|and) ", "", item) for item in re.split(", | or ", listed[1])]
            )
    # "Iron or gold?" in a passage offers nothing, so only a question or an instruction counts.
    for sentence in re.findall(r"[^.?!\n]+[.?!]?", prompt):
        if not sentence.endswith("?") and _INSTRUCTS.search(sentence):
            lists += [re.split(",? or |, ", named) for named in _NAMES_OFFERED.findall(sentence)]
        if sentence.endswith("?") or len(sentence.split()) <= 4 or _INSTRUCTS.search(sentence):
            lists.append(_offered(sentence, key))
    for items in lists:
        labels = list(dict.fromkeys(item.strip(" \"'`") for item in items))
        phrases = set(map(phrase, labels))
        if phrase(key) in phrases and len(phrases) > 1 and "" not in phrases:
            plain_truth = all(each.removeprefix("not ") in TRUTH for each in phrases)
            return [] if plain_truth else labels
    return []


def could_be_a_label(key: str) -> bool:
    is_named = key[:1].isalpha() or _CODED_LABEL.fullmatch(key)
    return bool(is_named) and len(key) <= _LONGEST_LABEL and not describes_a_reply(key)


def offer_of(labels: list[str]) -> str:
    """The line that tells a model the labels."""
    return f"Answer with one of: {', '.join(labels)}."


def label_scoring(key: str, labels: list[str]) -> dict[str, Any]:
    """A reply may give a label such as `6100 - Travel` by its code or its name alone."""
    parts = [list(found.groups()) for label in labels if (found := _CODED_LABEL.fullmatch(label))]
    short = [part for pair in parts for part in pair]
    own = _CODED_LABEL.fullmatch(key)
    if not own or len(set(map(phrase, short))) < 2 * len(labels):
        return {"type": "exact_match", "answer": key, "labels": labels}
    return {"type": "exact_match", "answer": [key, *own.groups()], "labels": labels + short}


def numbers_offered(key: str, prompt: str) -> list[str]:
    """The two numbers of "Which is larger, 9.11 or 9.9?", if the key is one of them."""
    offer = _TWO_NUMBERS.search(question_of(prompt)) if " or " in prompt else None
    return list(offer.groups()) if offer and key in offer.groups() and offer[1] != offer[2] else []


def labels_of_column(keys: list[Any]) -> dict[str, str]:
    """By phrase, a column's labels: a well-known set, or a few short texts that keep repeating."""
    distinct = {str(key) for key in keys}
    if len(distinct) > 4 * MOST_LABELS or not all(isinstance(key, str) for key in keys):
        return {}
    labels = {phrase(key): key for key in sorted(distinct) if not readings(key)}
    for known in _KNOWN_LABELS:
        if len(labels) > 1 and known[-1] in labels and labels.keys() <= set(known):
            return {label: labels.get(label, label) for label in known}
    repeats = len(keys) >= 3 * len(distinct) and all(len(key.split()) <= 4 for key in distinct)
    return labels if repeats and 2 <= len(labels) <= MOST_LABELS else {}


def _offered(question: str, answer: str) -> list[str]:
    """The words that a question sets against each other, if the answer is one of them."""
    if " or " not in question and "/" not in question:
        return []
    for offer in _OFFER.finditer(question):
        items = re.split(",? or |, " if " or " in offer[0] else " ?/ ?", offer[0])
        # "Which is larger, the Sun or the Moon?" does not offer "larger".
        if len(items) > 2 and re.fullmatch(r"(?i) ?wh[^,:]*", question[: offer.start()]):
            del items[0]
        labels = list(
            dict.fromkeys(re.sub(r"^(?:the|an?) ", "", item).strip("\"'") for item in items)
        )
        # "Spam or not?" offers "not spam".
        if len(labels) == 2 and labels[1].partition(" ")[0] == "not" and phrase(answer) != "not":
            labels[1] = labels[1] if phrase(labels[1]) == phrase(answer) else f"not {labels[0]}"
        if len(labels) > 1 and phrase(answer) in map(phrase, labels):
            return labels
    return []
