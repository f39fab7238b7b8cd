"""Keys that are right only as they are written: clause 12.10 is not 12.1, nor "walked" "walks"."""

import re

from gitbench.scorers.reading.patterns import pattern

_PART = r"(?:clause|section|article|paragraph|provision|rule|chapter|annex|schedule)"
_ASKS_FOR = r"(?i)\b(?:what|which)(?:'s| is| was)?(?: [\w.+#-]+){0,3} "
_ASKS_FOR_A_VERSION = pattern(rf"{_ASKS_FOR}version\b")
_ASKS_FOR_A_PART = pattern(rf"{_ASKS_FOR}{_PART}\b")
_DOTTED = pattern(r"\d+\.\d+")
_NUMBERED_PART = pattern(rf"(?i)(?:{_PART} |(?:art|sec|s|cl|para)\. ?|§ ?)(\d+[.(][\w.()]*[\w)])")
_ASKS_FOR_A_FORM = pattern(
    r"(?i)\b(?:plural|singular|participle|comparative|superlative|gerund)(?: form)? (?:of|for)\b"
    r"|\b(?:past|present|future|perfect) tense\b|\b(?:conjugate|apostrophe)\b|__+ ?\([a-z ]+\)"
)
_LONGEST_EXERCISE = 400


def literal_answers(key: str, prompt: str) -> list[str]:
    """The answers of an `exact_match` rule, if a near match would be wrong."""
    if "." in key and _DOTTED.fullmatch(key):
        if _ASKS_FOR_A_VERSION.search(prompt):
            return [key, f"v{key}"]
        return [key] if _ASKS_FOR_A_PART.search(prompt) or "print(" in prompt else []
    if part := _NUMBERED_PART.fullmatch(key):
        return [key, part[1]]
    is_an_exercise = len(prompt) <= _LONGEST_EXERCISE and _ASKS_FOR_A_FORM.search(prompt)
    return [key] if is_an_exercise and re.fullmatch(r"[^\W\d]+(?:[ '’][^\W\d]*){0,5}", key) else []
