"""Keys that cite a law or a case, which people abbreviate in several ways."""

from gitbench.scorers.reading.patterns import pattern

_SHORT_FORMS = {
    "article": ("art",),
    "section": ("sec", "s", "§"),
    "clause": ("cl",),
    "paragraph": ("para",),
    "regulation": ("reg",),
    "chapter": ("ch",),
    "schedule": ("sch",),
    **dict.fromkeys(("provision", "rule", "annex"), ()),
}
_PARTS = {form: name for name, forms in _SHORT_FORMS.items() for form in (name, *forms)}
ASKS_FOR = r"(?i)\b(?:what|which)(?:'s| is| was)?(?: [\w.+#-]+){0,3} "
ASKS_FOR_A_PART = pattern(rf"{ASKS_FOR}(?:{'|'.join(_SHORT_FORMS)})\b")
_NUMBERED_PART = pattern(
    rf"(?i)({'|'.join(_PARTS)})(?:\. ?| |(?<=§))(\d+[a-z]?(?:[.(][\w.()]*[\w)])?)"
)
_REPORTED_CASE = pattern(r"([^\[(\d]+ vs?\.? [^\[(\d]+?),? (?:[\[(]\d{4}[\])].*|\d+ [A-Z].* \d+.*)")


def numbered_part(key: str) -> tuple[str, str] | None:
    """`("article", "17")` for `Art. 17`."""
    found = _NUMBERED_PART.fullmatch(key)
    return (_PARTS[found[1].casefold()], found[2]) if found else None


def citation_wordings(key: str) -> list[str]:
    """A part of a law under each of its names, or a case without the report that prints it."""
    if part := numbered_part(key):
        name, number = part
        return [f"{form} {number}" for form in (name, *_SHORT_FORMS[name]) if form.isalpha()]
    case = _REPORTED_CASE.fullmatch(key)
    return [case[1]] if case else []
