"""Keys that are right only as they are written: clause 12.10 is not 12.1, nor "walked" "walks"."""

import re
from typing import Any

from gitbench.importers.citations import ASKS_FOR, ASKS_FOR_A_PART, numbered_part
from gitbench.scorers.reading.patterns import pattern

_ASKS_FOR_A_VERSION = pattern(rf"{ASKS_FOR}version\b")
_DOTTED = pattern(r"\d+\.\d+")
_ASKS_FOR_A_FORM = pattern(
    r"(?i)\b(?:plural|singular|participle|comparative|superlative|gerund)(?: form)?"
    r"(?: of\b| for\b|[:\n])"
    r"|\b(?:past|present|future|perfect) tense\b|\b(?:conjugate|apostrophe)\b"
    r"|__ ?\([a-z /,]+\)|\([a-z /,]+\) ?__"
)
_WORDS = pattern(r"[^\W\d]+(?:[ '’][^\W\d]*){0,5}")
_BLANK = pattern(r"__|\[MASK]|\.{4}")
_LINE_WITH_A_BLANK = pattern(rf"[^\n:]*(?:{_BLANK.pattern}).*")
_AUXILIARIES = (
    "am is are was were be been being has have had do does did can could will would shall should"
    " may might must"
)
_WORD_CLASSES = (
    "a an the some any much many few little",
    "in on at for to by of with from since about into onto over under during until between among"
    " through after before",
    "and but or so because although unless if while than then as",
    "who whom whose which that what where when",
    "this that these those",
    "he him his she her hers it its it's we us our they them their they're there you your you're"
    " me my mine",
    _AUXILIARIES,
)
"""The words of each stand for one another in an exercise, and looser rules pass over them."""
_OPENS_A_VERB = pattern(rf"(?:{'|'.join(_AUXILIARIES.split())}|\w+n['’]t|cannot)\b")
_IRREGULAR = {"won't": "will not", "can't": "cannot", "shan't": "shall not"}
_LONGEST_EXERCISE = 400


def literal_keys(key: str, prompt: str) -> dict[str, Any] | None:
    """The keys of an `exact_match` rule, if a near match would be wrong."""
    if "." in key and _DOTTED.fullmatch(key):
        if _ASKS_FOR_A_VERSION.search(prompt):
            return {"answer": [key, f"v{key}"]}
        return {"answer": key} if ASKS_FOR_A_PART.search(prompt) or "print(" in prompt else None
    if (part := numbered_part(key)) and re.match(r"\d+[.(]", part[1]):
        return {"answer": [key, part[1]]}
    if len(prompt) > _LONGEST_EXERCISE or not _WORDS.fullmatch(key):
        return None
    has_a_blank = _BLANK.search(prompt)
    if has_a_blank and (labels := _rivals(key, prompt)):
        return {"answer": key, "labels": labels}
    if _ASKS_FOR_A_FORM.search(prompt) or (has_a_blank and _OPENS_A_VERB.match(key)):
        forms = _with_and_without_contraction(key)
        return {"answer": forms if forms[1:] else key}
    return None


def _rivals(key: str, prompt: str) -> list[str]:
    """The key's class of words, but for those that a reply repeats with the sentence."""
    word = key.lower().replace("’", "'")
    if key.isupper() and len(key) > 1:  # IT and US are names.
        return []
    sentence = re.sub(r"\(.*?\)", "", " ".join(_LINE_WITH_A_BLANK.findall(prompt))).lower()
    used = set(re.findall(r"[a-z']+", sentence)) | {word}
    rivals = [each for words in _WORD_CLASSES if word in words.split() for each in words.split()]
    return [key, *(each for each in dict.fromkeys(rivals) if each not in used)] if rivals else []


def _with_and_without_contraction(key: str) -> list[str]:
    plain = key.replace("’", "'")
    regular = {f"{verb}n't": f"{verb} not" for verb in _AUXILIARIES.split() if verb != "will"}
    for short, long in (_IRREGULAR | regular).items():
        for one, other in ((short, long), (long, short)):
            if re.match(rf"{one}\b", plain):
                return [key, plain.replace(one, other, 1)]
    return [key]
