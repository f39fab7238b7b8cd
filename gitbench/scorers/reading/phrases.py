"""Finding a phrase as whole words, and telling whether it is denied."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from gitbench.scorers.reading.languages import UNSPACED
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.patterns import pattern

_REACH = 48
_NEGATES = pattern(
    r"n(?:ot?|'t|ever|either|or|on)\b|than|instead|oppos|unlike|rule|far from|way from|would"
    r"|feel|nicht|pas |não|kein|не |不是|fail|unable|doubt|thing but|mistake|wrong|incorrect"
    r"|any (?:men|re)|\((?:nor|usu|prev)|confuse|❌"
)
_DENIED_BEFORE = pattern(
    r"(?:\b(?=\w)|(?=[,(n❌不]))(?:"  # Where any of them can start, which spares most places.
    r"(?:\b(?:not|never|neither|nor|cannot|no longer|rather than|instead of|as opposed to|unlike)"
    r"|\b(?:more|less) \w+ than|\bunlikely|\b(?:unable|fail(?:s|ed)?) to"
    r"|\bno (?:signs?|evidence) of|, no"
    r"|\Ano|\b(?:no|não|non) (?:est[áa]n?|es|son|hay|[éè])|\bnão|\b(?:e?st|sont) pas|\bkeine?n?"
    r"|\bet non|\bnicht|\bне|\bif\b.* were\b.* would"
    r"|n't|\b(?:far|a long way) from"
    r"|\brule[sd]? out|(?:not|n't) (?:know|sure|certain|say|tell) (?:whether|if)"
    r"|\bnot to be confused with:?|\bi doubt|\banything but|\b(?:a mistake|wrong|incorrect) to"
    r"|\bno evidence|\b(?:no|any) (?:mention|record|reference) (?:of|to)"
    r"|\((?:normally|usually|previously)|\bconfuse (?:it|this) with|(?:not|n't) confirm"
    r"|\b(?:wrong|incorrect) answer(?::| is| would))"
    r"(?: (?:think|believe|say|it(?:'s| is| was)?|that|be|been|an?|the|in|on|at|by|called|equal|to"
    r"|actually|really|option|call it|charge|considered|deemed"
    r"|appear|seem|look like|y?our|usual|\w+(?= to (?:the|your))"
    r"|\w+ (?:it|them) with)\b)*+ [\"'($]?\Z"
    r"|\bnon-\Z|❌ ?\Z|(?<!是)不是 ?\Z|\bfeel \Z)",
    re.IGNORECASE,
)
_DENIED_AFTER = pattern(
    r"[\"')]? (?:is|was|are|would be)(?:(?: not|n't) (?:the|it|correct|right)"
    r"|(?: not|n't| no longer)(?: currently)?"
    r" (?:supported|accepted|available|included|correct|an option)"
    r"| wrong| incorrect| (?:un|less )likely(?! to)| ruled out)\b"
    r"(?![^.\n]{0,80}\bbut (?:it|is)\b)"
    r"|[\"')]? (?:is|seems|looks|may be|might be) (?:tempting|a (?:common )?(?:trap|misconception))"
    r"|\? (?:no[,.]|not quite)| ?❌|, but (?:that|this|it) does(?: not|n't) (?:apply|fit)"
    r"|(?<=\d) ?[a-z°][\w/^·]{0,5} is (?:wrong|incorrect|not (?:the answer|correct|right))"
    r"| at first(?: glance| sight)?, but\b"
    r"|[^.\n]{0,40}?, but i (?:can(?:not|'t) determine (?!why|whether|if)|don't know\W*\Z)"
    r"|[\"')]? is what (?:many|most|some|people)\b[^.\n]{0,40}[,;] (?:but|however)\b"
    r"|では(?:なく|ありません|ない)",
    re.IGNORECASE,
)
_BUT_FOLLOWS = pattern(r"[^.\n]{0,60}?[,;.] (?:but|however|in fact|actually)\b", re.IGNORECASE)
_BELIEVED = pattern(
    r"\b(?:(?:many|some|most|people|you (?:might|may)|(?:one|1) might)(?: \w+)? "
    r"(?:think(?! of)|say|believe|assume|guess|expect)"
    r"|you (?:said|wrote)|it used to be"
    r"|(?:often|commonly|mistakenly|i (?:first|1|initially)) (?:thought|believed|assumed))"
    r"\b[^.,;\n]*\Z",
    re.IGNORECASE,
)
_SYMBOLS = frozenset(";:=<>!&|+-*/%^~#@?$")
_FORMULA = pattern(
    r"[√^π=≤≥±\\]|/\(|\(\d+/\d+\)\w|[\w)] ?[+*×] ?[\w(]|(?:\b[a-z]|\d) ?[<>] ?(?:-?\d|[a-z]\b)"
    r"|(?:\d[xyzin]|\b[xyzn]) ?- ?(?:\d|[a-z]\b)|\d ?- ?\d*[xyzin]\b"
    r"|^(?:[][(){}<> ]+|[(\[][^,]+,.+[)\]]|-?\d*[xy]|\{[^:]+:.+\})$"
)
ADDRESS = pattern(r"[\w.+-]++@[\w-]++\.[\w.-]++|(?:https?://|www\.)\S++")
"""An email address or a link, which is right only if it is whole."""
FIGURES = pattern(r"-?[\d.]+(?:(?:,? and|,) -?[\d.]+)+")
"""A list of numbers, such as an equation's roots."""
SQL = pattern(
    r"(?is)(?:select\b.{1,400}?\bfrom \w+(?:\Z|[;.]| (?:\w+ )?(?:where|\w+ by|join|limit)\b)"
    r"(?<=\S)|update \w+ set \w+ ?=|insert into \w+ ?(?:\(|values)|delete from \w+ where )"
)
"""The start of a statement, which one more clause would change."""
_SQL_GOES_ON = (
    r"\w|\.\w| ?[-+*/=<>(]|, ?\w+(?:[,;]| desc\b|\Z)"
    r"| (?:desc|where|limit|offset|having|union|(?:order|group) by|(?:\w+ ){0,2}join)\b"
    r"| (?:and|or) \S+ ?(?:[=<>!]|(?:is|like|in|between)\b)"
)
_VERSION = pattern(r"\bv\d+\.\d")
_LONGEST_FORMULA = 200
_ALSO_WRITTEN = {",": "(?:,|and)", "≥": "(?:≥|>=)", "≤": "(?:≤|<=)", "∞": r"\+?∞", "'": "['\"]"}
_OPTIONAL_SIGNS = pattern(r"(?:\^|sin|cos|tan|log|ln)\(\w{1,9}\)|(?<=[\w) ])[*×](?= ?[a-z(])")
_AS_BLANKS = str.maketrans("()*×", "    ")
_GOES_ON_BEFORE = pattern(r"(?:[\w√^/*×+.)-]|[\w)] [-+*×/] |[\w√^)]\(|[])}>] )\Z")
_GOES_ON_AFTER = pattern(r"[\w√^/*×(]|\.\d| ?[-+*×/] ?[\w√(]|\)[\w^(/]| [])}>]")


def fold(text: str) -> str:
    """Plain text without differences of case or spacing."""
    return " ".join(text.casefold().split())


@lru_cache(maxsize=4096)
def phrase(answer: str) -> str:
    """The form in which an answer is looked for. It is empty if nothing could be found."""
    folded = fold(answer if answer.isascii() and answer.isalnum() else plain(answer))
    return folded.rstrip(".!? ") or folded


def is_formula(wanted: str) -> bool:
    """Whether a phrase is mathematics, in which symbols matter and spaces do not."""
    if len(wanted) > 1 and wanted.replace(" ", "").isalpha() and "π" not in wanted:
        return False
    return len(wanted) <= _LONGEST_FORMULA and bool(_FORMULA.search(wanted))


def denied(text: str, start: int, end: int) -> bool:
    """Whether the words around `text[start:end]` say that it is not the answer."""
    reach = max(start - _REACH, 0)
    if _NEGATES.search(text[reach:start].lower()) and _DENIED_BEFORE.search(text, reach, start):
        return True
    if len(text) - end < 4:
        return False
    return bool(_DENIED_AFTER.match(text, end)) or only_believed(text, start, end)


def only_believed(text: str, start: int, end: int) -> bool:
    """Whether it stands in "Many people think it is ..., but"."""
    return bool(_BUT_FOLLOWS.match(text, end) and _BELIEVED.search(text, max(start - 80, 0), start))


def may_occur(folded: str, wanted: str) -> bool:
    """A quick test, which spares most of a key's answers the search."""
    return wanted in folded or is_formula(wanted) or bool(SQL.match(wanted))


def occurrences(folded: str, wanted: str) -> Iterator[tuple[int, int]]:
    """Where `wanted` stands in `folded` as whole words, whole numbers or a whole formula."""
    if wanted and _SYMBOLS.issuperset(wanted):
        runs = re.finditer(f"[{re.escape(''.join(sorted(_SYMBOLS)))}]+", folded)
        spans = (run.span() for run in runs if run[0] == wanted)
        yield from (span for span in spans if not _in_a_run_of_brackets(folded, *span))
        return
    if ADDRESS.fullmatch(wanted):
        whole = rf"(?<![\w.@-])(?<!\w/){re.escape(wanted.rstrip('/'))}(?![\w@]|[-./][\w-])"
        yield from (found.span() for found in re.finditer(whole, folded))
        return
    if SQL.match(wanted):
        statement = " ?".join(map(re.escape, re.findall(r"\w+|[^\s;]", wanted)))
        found = re.finditer(rf"\b{statement}(?!{_SQL_GOES_ON})", folded)
        yield from (each.span() for each in found)
        return
    if is_formula(wanted):
        yield from _formulas(folded, wanted)
        return
    start = folded.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        if _begins(folded, start) and _ends(folded, end):
            yield start, end
        # Half a phrase on, so that a long answer that overlaps itself stays linear.
        start = folded.find(wanted, start + 1 + len(wanted) // 2)


def _in_a_run_of_brackets(text: str, start: int, end: int) -> bool:
    """As the > of "] >" is."""
    neighbours = (text[max(start - 2, 0) : start], text[end : end + 2])
    return text[start] == ">" and any(each.strip() in tuple(")]}>") for each in neighbours)


def _without_optional_signs(text: str) -> str:
    """Blanks stand for the brackets of sin(x) and e^(3x), and for the star of 2*x."""
    return _OPTIONAL_SIGNS.sub(lambda found: found[0].translate(_AS_BLANKS), text)


def _formulas(folded: str, wanted: str) -> Iterator[tuple[int, int]]:
    bare = _without_optional_signs(wanted).replace(" ", "")
    signs = (_ALSO_WRITTEN.get(sign) or re.escape(sign) for sign in bare)
    for found in re.finditer(" {0,3}".join(signs), _without_optional_signs(folded)):
        start, end = found.span()
        if folded.startswith(")", end) and folded.count("(", start, end) > folded.count(
            ")", start, end
        ):
            end += 1
        before = _GOES_ON_BEFORE.search(folded, max(start - 4, 0), start)
        if not before and not _GOES_ON_AFTER.match(folded, end):
            yield start, end


def _begins(text: str, start: int) -> bool:
    if start == 0 or text[start - 1] == " " or _VERSION.match(text, start - 1):
        return True
    before = text[max(start - 2, 0) : start]
    if text[start].isdigit() and re.search(r"(?:\d[.,/]|(?<![\w.])[-.]|[√^])\Z", before):
        return False
    return not (_joins(text[start - 1], text[start]) or re.fullmatch(r"[a-z]'", before))


def _ends(text: str, end: int) -> bool:
    if text[end : end + 2] in ("", ".") or text[end] == " ":
        return True
    after = text[end : end + 2]
    if text[end - 1].isdigit() and re.match(r"[.,/]\d|[√^]", after):
        return False
    return not (_joins(text[end - 1], text[end]) or after[0] == "#" or after in ("++", "'t"))


def _joins(left: str, right: str) -> bool:
    return _in_word(left) and _in_word(right)


def _in_word(character: str) -> bool:
    if character.isascii():
        return character.isalnum() or character == "_"
    return unicodedata.category(character)[0] in "LMN" and not re.match(f"[{UNSPACED}]", character)
