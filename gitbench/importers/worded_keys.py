"""An answer cell that stands for other words: Y for yes, `Bern / Berne` for either name."""

import html
import re
from collections.abc import Set
from http import HTTPStatus
from typing import Any

from gitbench.importers.citations import citation_wordings
from gitbench.importers.date_keys import spans_of_days
from gitbench.importers.option_keys import labels_in
from gitbench.scorers.reading.languages import words
from gitbench.scorers.reading.numbers.conversion import conversions, key_unit
from gitbench.scorers.reading.numbers.money import SIGN
from gitbench.scorers.reading.numbers.units import is_unit
from gitbench.scorers.reading.options.labels import TRUTH
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.reading.stated import BOXED, statements

_YES_AND_NO = frozenset((*words("yes"), *words("no")))
_PAIRS = (("Y", "N"), ("T", "F"), ("1", "0"))
_OPENS_WITH_A_VERB = pattern(
    r"(?:(?:question|q): )?(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)"
    r" "
)
_IS_A_STATEMENT = pattern(r"(?!(?:Name|Give|State|Write) )[^?_]+\.")
_ONLY_POLITE = pattern(r"(?:can|could|will|would) you\b|do you know\b")
_OFFERS_YES_OR_NO = pattern(r"\b(?:yes ?(?:or|/) ?no|true ?(?:or|/) ?false)\b")
_ASKS_IN_ENGLISH = pattern(r"(?i)\b(?:what|which|who|how|name|yes|true|false)\b")
_ASKS_THE_PRICE = pattern(r"(?i)\bhow much\b|\b(?:price|cost|fee|charge|fare)s?\b")
_FREE = ("free", "no charge", "no cost", "$0", "$0.00")
_PHONE = pattern(
    r"(?:\+?1[ .-])?(\(?\d{3}\)?[ .-]\d{3}[.-]\d{4})|(?:\+\d{1,3}|0\d{1,4})(?:[ -]\d{2,4}){2,4}"
)
_NUMBERED_OPTION = pattern(r"(?m)^[ \t]*\(?(\d\d?)[.)] +(\S[^\n]{0,80}?)[ \t]*$")
_ASKS_FOR_AN_OPTION = pattern(r"(?i)\?|\b(?:options?|choices?|choose|select|pick)\b")
_VERDICT_AND_REASON = pattern(r"(?i)(yes|no)(?:[,.;!]| [-—]) \D+")
_CONDITION = pattern(
    r"(?i)\A\w+\W+(?:but|with|for|when|after|before|once|on|in|at|up to)\b|\Ayes\b.*\bonly\b"
    r"|(?<!even )\bif\b|\b(?:unless|except|provided|as long as|subject to)\b"
)
_VERDICT_AND_TERMS = pattern(r"(?i)(yes|no)(?:[,.;!]| [-—]) ((?:\S+ ){0,5}\S*\d\S*(?: \S+){0,3})")
_STATUS = pattern(
    r"(?i)(not |non-?|in|un)?"
    r"(covered|allowed|permitted|eligible|refundable|included|required|supported)"
)
_NO_ANSWER = pattern(
    r"(?i)\W?(?:unanswerable|not answerable|no ?answer(?: present| found)?|i (?:don.t|do not) know"
    r"|cannot ?(?:be )?answer(?:ed)?|(?:not enough|insufficient) information"
    r"|not (?:mentioned|stated|specified|provided|disclosed|reported)"
    r"|not (?:[a-z]+ )?in (?:the )?(?:context|passage|text|document|filing))\W?"
)
_ASKS_FOR_WORDS = pattern(
    r"(?i)\b(?:translat|mean|song|title|phrase|status|message|(?:you|I|to|we|one) say\b)"
)
_STYLED = pattern(r"<(b|i|u|em|strong|p|div|span)>([^<]+)</\1>|(?<=\w)<br ?/?>\Z")
_ENTITY = pattern(r"&#?\w{2,8};")
_NAME = r"[A-ZÀ-Þ][\w.'-]*+(?: [\w.'-]++){0,4}"
_LIMITS = ("up to", "within", "at most", "maximum of", "no more than")
_LIMIT = pattern(rf"(?i)({'|'.join(_LIMITS)}|max(?:imum|\.)?) (?={SIGN}?\d)")
_TWO_QUANTITIES = pattern(r"[\d.,]+ ?([^\d()]+) \(([\d.,]+ ?([^\d()]+))\)")
_HTTP_STATUSES = frozenset(f"{status.value} {status.phrase.lower()}" for status in HTTPStatus)
_ALSO_ACCEPT = pattern(r"(?i)([^();]+)(?: \(|; )(?:also accept|accept|allow):? (?!any)([^(),]+)\)?")
_ANY_OF = pattern(r"(?i)(?:accept )?any(?: one)? of:? (?!the )(.+(?:, | or |; ).+)")
_EITHER = pattern(r",? or | / |; ")
_SLASHED_WORDS = pattern(r"[^\W\d]{2}[^\d/()]*+(?:/ ?[^\W\d]{3}[^\d/()]*+)+")
_ASKS_TO_TRANSLATE = pattern(
    r"(?i)\btranslat|\bhow do (?:you|i) say\b|\b(?:word|synonym) for\b"
    r"|\b(?:in|into|to|the) (?:english|spanish|french|german|italian|portuguese|dutch|latin)\b"
)
_ASKS_FOR_AN_ENTRY = pattern(r"(?i)\b(?:entry|entries|journal|record|post|account|book)")
_JOURNAL_ENTRY = pattern(r"(?i)(?:dr|debit)\b\.? (.+?)(?:[,;/]| and| /)?\s+(?:cr|credit)\b\.? (.+)")
_BLOOD_GROUP = pattern(r"(AB|O|[AB](?= ))(?:(\+| positive)|-| negative)")
"""A bare A+ or B- is as likely a grade."""
_LONGEST_ALTERNATIVES = 200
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
    if key.lower() == "none" and _asks_yes_or_no(prompt):
        return {"answer": [key, "No"], "labels": ["Yes", "No", key]}
    if key.lower() in _FREE[:3] and _ASKS_THE_PRICE.search(question_of(prompt)):
        return {"answer": [key, *(each for each in _FREE if each != key.lower())]}
    if verdict := _verdict_of(key, prompt):
        return {"answer": verdict}
    return _numbered_option(key, prompt)


def status_keys(key: str, prompt: str) -> dict[str, Any] | None:
    """The keys of `exact_match`, where "Not covered" is how a sheet says no."""
    status = _STATUS.fullmatch(key)
    if not status or not _asks_yes_or_no(prompt):
        return None
    word = status[2].lower()
    denials = list(dict.fromkeys(["No", f"not {word}", *([key.lower()] if status[1] else [])]))
    labels = ["Yes", word, *denials, f"partially {word}", f"partly {word}"]
    return {"answer": denials if status[1] else ["Yes", word], "labels": labels}


def _asks_yes_or_no(prompt: str) -> bool:
    question = question_of(prompt).lower()
    if re.search(r"\bhow (?:many|much)\b", question):
        return False
    if _OFFERS_YES_OR_NO.search(prompt.lower()):
        return True
    if " or " in question or _ONLY_POLITE.search(question):
        return False
    return bool(_OPENS_WITH_A_VERB.match(question))


def _yes_no_labels(key: str, column: Set[str], prompt: str) -> list[str]:
    """The two labels, if a key means yes or no. `column` holds every key in upper case."""
    for pair in _PAIRS:
        if key.upper() in pair:
            # A column of sums may happen to hold only 1 and 0, so there the question decides.
            whole_column = column == set(pair) and not key.isdigit()
            is_a_claim = (
                pair == ("T", "F") and column >= set(pair) and _IS_A_STATEMENT.fullmatch(prompt)
            )
            if whole_column or is_a_claim or _asks_yes_or_no(prompt):
                return list(pair)
    said = key.lower().rstrip(".。")
    if said in TRUTH or said not in _YES_AND_NO:
        return []
    yes, no = ([word for word in words(kind) if word.upper() in column] for kind in ("yes", "no"))
    if len(yes) == len(no) == 1 and said in (*yes, *no):
        return [*yes, *no]
    # A SIM is also a card, and "Oui" the answer to "Translate: yes".
    asks_for_a_word = _ASKS_IN_ENGLISH.search(prompt) or _ASKS_FOR_WORDS.search(prompt)
    if (asks_for_a_word and not _asks_yes_or_no(prompt)) or prompt.lower().strip(".") in TRUTH:
        return []
    return [key, "no"] if said in words("yes") else ["yes", key]


def _verdict_of(key: str, prompt: str) -> str | None:
    """The "No" of "No, sale items are final." A figure in the rest is part of the answer."""
    verdict = _VERDICT_AND_REASON.fullmatch(key)
    return verdict[1] if verdict and _asks_yes_or_no(prompt) else None


def has_a_condition(key: str, prompt: str) -> bool:
    """As "No, unless it is faulty" does. A right reply may well be "Yes, if it arrived broken"."""
    is_conditional = _VERDICT_AND_REASON.fullmatch(key) and _CONDITION.search(key)
    return bool(is_conditional) and _asks_yes_or_no(prompt)


def verdict_and_terms(key: str, prompt: str) -> dict[str, Any] | None:
    """A rule for each half of "Yes, for orders over $50", which a reply may put far apart."""
    halves = _VERDICT_AND_TERMS.fullmatch(key)
    if not halves or not _asks_yes_or_no(prompt):
        return None
    verdict = {"type": "exact_match", "answer": halves[1]}
    return {"type": "all", "checks": [verdict, {"type": "short_answer", "answer": halves[2]}]}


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
    if also := _ALSO_ACCEPT.fullmatch(key):
        return [also[1], *_EITHER.split(also[2])]
    if any_of := _ANY_OF.fullmatch(key):
        return re.split(f"{_EITHER.pattern}|, ", any_of[1])
    if entry := _entry_wordings(key, prompt):
        return entry
    others = _other_figures(key) or spans_of_days(key) or _other_limits(key)
    others = others or citation_wordings(key) or _blood_group_wordings(key)
    if "business day" in key:
        others += [each.replace("business day", "working day") for each in (key, *others)]
    if others:
        return list(dict.fromkeys([key, *others]))
    if _SLASHED_WORDS.fullmatch(key) and _ASKS_TO_TRANSLATE.search(prompt):
        return [part.strip() for part in key.split("/")]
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


def _entry_wordings(key: str, prompt: str) -> list[str]:
    """A journal entry. The semicolon keeps each account on its own side."""
    entry = _JOURNAL_ENTRY.fullmatch(key)
    if not entry or not _ASKS_FOR_AN_ENTRY.search(prompt):
        return []
    wordings = []
    for words_for_sides in (("Dr", "Cr"), ("Debit", "Credit")):
        sides = list(map(" ".join, zip(words_for_sides, entry.groups(), strict=True)))
        wordings += ["; ".join(sides), "; ".join(reversed(sides))]
    return wordings


def _blood_group_wordings(key: str) -> list[str]:
    if not (group := _BLOOD_GROUP.fullmatch(key)):
        return []
    return [group[1] + each for each in (("+", " positive") if group[2] else ("-", " negative"))]


def _other_limits(key: str) -> list[str]:
    """As a number, "Up to 10 days" would pass "at least 10 days"."""
    if not (limit := _LIMIT.match(key)):
        return []
    return [f"{words} {key[limit.end() :]}" for words in _LIMITS if words != limit[1].lower()]


def says_no_answer(key: str, prompt: str) -> bool:
    """Whether any reply that abstains is right. "I don't know" can also be a translation."""
    beside_a_passage = key.lower() in ("unknown", "n/a") and "\n" in prompt
    if not (beside_a_passage or _NO_ANSWER.fullmatch(key)):
        return False
    return not _ASKS_FOR_WORDS.search(question_of(prompt))


def repaired(text: str) -> str:
    """Keys such as "DÃ¡in" and "AT&amp;T" are common: they were misread once, or come from HTML."""
    if "&" in text or "<" in text:
        text = _ENTITY.sub(lambda found: html.unescape(found[0]), _STYLED.sub(r"\2", text)).strip()
    try:
        return text if text.isascii() else text.encode("cp1252").decode()
    except UnicodeError:
        return text


def _measure_the_same(one: str, other: str) -> bool:
    return is_unit(one) and is_unit(other) and bool(conversions(key_unit(one), key_unit(other)))


def _other_figures(key: str) -> list[str]:
    """Other ways to write years, a quarter, a quantity, an HTTP status or a telephone number."""
    if years := re.fullmatch(r"((1[5-9]|20)\d\d)[-–]\2(\d\d)", key):
        return [f"{years[1]}-{years[3]}"]
    if quarter := re.fullmatch(r"Q([1-4])(?: (\d{4}))?", key):
        return [f"quarter {quarter[1]}" + (f" of {quarter[2]}" if quarter[2] else "")]
    if (both := _TWO_QUANTITIES.fullmatch(key)) and _measure_the_same(both[1], both[3]):
        return [both[2]]
    if extension := re.fullmatch(r"(?:x|ext\.? ?)(\d{3,5})", key):
        return [extension[1]]
    if key.lower() in _HTTP_STATUSES:
        return [key[:3]]
    if years := re.fullmatch(r"((1[5-9]|20)(\d\d))[-–/](\d\d)", key):
        follows = int(years[4]) > max(int(years[3]), 12) or int(years[4]) == int(years[3]) + 1
        return [f"{years[1]}-{years[2]}{years[4]}"] if follows else []
    phone = _PHONE.fullmatch(key)
    if not phone or sum(map(str.isdigit, key)) < 9:  # 03-04-2024 is a date.
        return []
    groups = re.findall(r"\d+", phone[1] or key)
    with_country = [joint.join(["1", *groups]) for joint in (" ", "")] if phone[1] else []
    return ["-".join(groups), "".join(groups), *with_country]
