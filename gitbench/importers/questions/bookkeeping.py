"""Whether a column is known to be about its row, and so is no part of the question."""

import re
from itertools import pairwise

from gitbench.importers.column_names import bare, role_of, steps, words
from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Profile

_MAKES_OR_CHECKS = re.compile(
    r"(?:annotat|reviewer|validat|evaluat|explan|synthesi[sz]er|difficult|meta(?![lb]))\w*"
    r"|author|writer|tester|grader|assignee|contributor|translator|teacher|analyst"
    r"|sme|dataset|wiki(?:pedia)?"
    r"|url|uri|uu?id|latency|bot|llm|gpt|claude|gemini|llama|judge|hash"
    r"|autor|auteur|quelle|fuente|schwierigkeit|dificultad|commentaires?|comentarios?"
)
"""One such word anywhere in a name is enough."""
_OF_RECORDS = re.compile(
    r"(?:review|verif|approv|categor|subcategor|comment)\w*"
    r"|(?:owner|editor|qa|test|case|suite|batch|sprint|jira|ticket|question|problem|task|scenario"
    r"|answer|response|reply|input|output|solution|working|result|choice|source|citation|reference"
    r"|link|doc|file|clause|subset|split|fold|exam|quiz|round|module|feature|tag"
    r"|label|topic|subject|subfield|genre|theme|intent|keyword|lesson|exercise|mark|token"
    r"|word|note|type|level|version|name|title|date|score|row|turn|run|bloom)s?"
    r"|#|[qsnf]|n[or]|num|number|index|ind|idx|q?id|key|ref|src|pts|unnamed|status|email|address"
    r"|timestamp|created|updated|modified|edited|added|checked|tested|last|at|on|by|in|is|of"
    r"|pass|passed|fail|ok|done|enabled|disabled|include|exclude|skip|priority|confidence|human"
    r"|faithfulness|relevanc[ey]|correctness|accuracy|precision|recall|complexity|cognitive"
    r"|subj|prop|obj|severity|quality|flag|valid|raw|original|synthetic|seed|hops?|page|fact"
    r"|use|grade|ability|field|discipline|competition|paper|baseline|benchmark"
)
"""Every word of a name must be one of these: `Test name` is the row's, and `Test data` is not."""
_WHOLE_NAMES = re.compile(
    r"(?:q|s[rl]?)(?:no|num)|active|time(?:limit|inseconds)|entrypoint|(?:word|token)count"
    r"|[so](?:pop|aliases)|[a-z]+ref|sourcedocument"
)
_OF_ANYTHING = frozenset(
    {"type", "level", "status", "version", "name", "title", "date", "time", "count", "length"}
    | {"score", "scores"}
)
"""They end the names of facts too, such as `Vehicle type` and `Start date`."""
_A_REPLY_OR_A_FIGURE = frozenset({"actual", "predicted", "target", "baseline", "benchmark"})
_FIGURE = re.compile(r"[^\w\s]{0,2}\d[\d.,]*(?: ?\S{1,6})?")
_SMALL_NUMBER = r"(?:\d|10)(?:\.\d+)?"
_BY_VALUES = {
    **dict.fromkeys(("weight", "points"), _SMALL_NUMBER),
    "rating": rf"{_SMALL_NUMBER}|(?:thumbs.?)?(?:up|down)|👍|👎",
    "1": r"\d+",  # A first column with no name.
    "part": r"\w|[ivx]+",
    "area": r"\D+",
    "grade": r"(?:grade ?)?\d\d?|k|[a-f][+-]?",
    "unit": r"(?:unit )?\d\d?",
    "week": r"(?:week )?\d\d?",
    "time": r".*\d:\d\d:\d\d.*|[\d.]+ ?m?s",
    "team": r"it|hr|qa|cx|ops|(?:support|sales|financ|legal|billing|market|engineer|product).*",
    "model": r".*(?:gpt|claude|gemini|llama|mistral|qwen|deepseek|gemma).*",
    **dict.fromkeys(("lang", "language", "locale"), r"english|[a-z]{2,3}(?:[-_][a-z]{2,4})?"),
}
"""Under each name, the cells of a column that is bookkeeping: a `Weight` of 70 kg is not."""
_TELLING_CELL = re.compile(
    r"https?://\S+|\S+@\S+\.\w+|\S+\.(?:pdf|docx?|md|txt|html?|jsonl?|csv)|easy|hard|difficult"
)
"""A link, an address, a file or a difficulty, under any name."""
_TICKET_KEY = re.compile(r"[A-Z]{2,10}[-_]\d+")


def is_bookkeeping(table: Profile, name: str, answer: str | None = None) -> bool:
    """By its name or by its cells. Any other column may hold a fact that the model needs."""
    parts = [word for step in steps(name) for word in words(step) if not word.isdigit()] or [name]
    if is_id(table, name) or _mostly_match(table, name, _TELLING_CELL):
        return True
    if is_of_its_makers(name):
        return True
    if values := _BY_VALUES.get(bare(name)):
        return _mostly_match(table, name, re.compile(values))
    if parts[0] in _A_REPLY_OR_A_FIGURE and holds_figures(table, name):
        return answer is not None and _has_given(table, name, answer)
    if all(map(_OF_RECORDS.fullmatch, parts)) or _WHOLE_NAMES.fullmatch("".join(parts)):
        return True
    return role_of(name) == "aside" and parts[-1] not in _OF_ANYTHING


def is_of_its_makers(name: str) -> bool:
    """It is about who or what wrote or checked a row."""
    return any(_MAKES_OR_CHECKS.fullmatch(word) for step in steps(name) for word in words(step))


def is_id(table: Profile, name: str) -> bool:
    """By its name, or since it counts the rows or gives each a key such as `QA-10`."""
    if words(name)[-1:] == ["id"] or role_of(name) == "id":
        return True
    cells = [as_text(cell) for cell in table.samples[name]]
    if len(cells) < 3 or len(set(cells)) < len(cells):
        return False
    if name == next(iter(table.samples)) and all(map(str.isdecimal, cells)):
        steps_of_one = sum(float(b) - float(a) == 1 for a, b in pairwise(cells))
        return steps_of_one * 2 >= len(cells) and bare(name) != "year"
    return all(map(_TICKET_KEY.fullmatch, cells))


def holds_figures(table: Profile, name: str) -> bool:
    return _mostly_match(table, name, _FIGURE)


def _mostly_match(table: Profile, name: str, form: re.Pattern[str]) -> bool:
    return table.mostly(name, lambda cell: bool(form.fullmatch(as_text(cell)[:300].casefold())))


def _has_given(table: Profile, name: str, answer: str) -> bool:
    """An earlier model is often right, and an actual cost is seldom the answer."""
    pairs = list(zip(table.samples[name], table.samples[answer], strict=False))
    return sum(as_text(one) == as_text(other) for one, other in pairs) * 3 >= len(pairs)
