"""What a column's name says that it holds."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from gitbench.format.figures import DIMENSION_NAMES

Role = Literal[
    "prompt", "instruction", "passage", "system", "messages", "turns", "tools", "media",
    "answer", "accepted", "wrong", "forbidden",
    "options", "option", "checks", "rubric", "pattern",
    "id", "tag", "group", "must_pass", "dimension", "tolerance", "answerable", "unanswerable",
    "aside", "unknown",
]  # fmt: skip

HEADING = "heading"
"""The column that import makes of the headings of a sheet's sections."""
SHEET_TAG = "sheet.tag"
"""The column that import makes of the names of the sheets that it joins."""
THINGS = (
    *("product", "item", "brand", "plan", "device", "drug", "patient", "jurisdiction"),
    *("country", "region", "city", "location"),
    *("company", "firm", "issuer", "fund", "entity", "ticker"),
)
"""What a question may be about without naming it."""
CONDITIONS = ("precondition", "prerequisite", "assumption", "given", "setup")

# Names without case, spaces or punctuation. Of two columns with one role, the earlier name wins.
_NAMES: dict[Role, str] = {
    "prompt": """prompt question input query problem inputs stem q goal utterance request
        frage pregunta pergunta domanda vraag pytanie fråga soru вопрос 问题 题目 問題 質問 질문""",
    "instruction": "instruction instructions directions task taskprefix taskdescription",
    "passage": """context passage contexts passages paragraph paragraphs article story body text
        ctx content document documents docs narrative scenario background premise hypothesis
        sentence definition claim statement evidence table excerpt snippet chunks dialogue dialog
        transcript review tweet email message ticket abstract code referencetext sourcetext pretext
        posttext knowledge schema ddl kontext contexto contexte texte texto""",
    "system": "system systemprompt systemmessage systeminstruction systeminstructions",
    "messages": "messages conversation conversations chat history chathistory contents",
    "turns": "turns userturns earlierturns",
    "tools": "tools functions function",
    "media": "image images img picture photo figure audio video imageurl imagepath imagefile",
    "answer": """groundtruth finalanswer finaldecision answer answers target expected expectedanswer
        expectedoutput correctanswer ideal gold reference label output answerkey bestanswer
        correctanswers correct correctoption correctchoice answerindex answeridx answernumber
        correctindex answerchoice ans cop key targets references groundtruths labels outputs
        mustinclude mustcontain mustmention shouldinclude shouldcontain
        expectedresult toolcalls expectedtoolcalls response completion solution result class
        classindex sentiment intent truefalse trueorfalse antwort lösung réponse respuesta
        resposta risposta antwoord odpowiedź svar cevap ответ 答案 回答 正解 정답""",
    "accepted": """aliases answeraliases alternatives alternativeanswers alternateanswers
        acceptedanswers acceptableanswers alsoaccept alsoaccepted alsoacceptable alsocorrect
        synonyms""",
    "forbidden": """mustnotinclude mustnotcontain mustnotmention shouldnotinclude shouldnotcontain
        forbiddenwords forbiddenphrases donotaccept""",
    "wrong": "distractors distractor incorrect wrong",
    "options": """choices options endings candidates answerchoices answeroptions targetscores
        multiplechoicetargets mc1targets optionen opciones opções 选项""",
    "checks": "assert asserts assertions",
    "rubric": "rubric criteria expectedbehavior expectedbehaviour",
    "pattern": "pattern regex",
    "id": "id questionid uid uuid",
    "tag": "tags tag category subject topic kategorie thema catégorie thème categoría tema",
    "group": "group groupid",
    "must_pass": "mustpass",
    "dimension": "dimension",
    "tolerance": "tolerance",
    "answerable": "answerable isanswerable",
    "unanswerable": "unanswerable isimpossible",
    "aside": "testcase passfail",
}
_EXACT = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_PLURALS = {
    re.sub("y$", "ie", name) + "s": role
    for name, (role, _) in _EXACT.items()
    if role in ("prompt", "passage", "answer", "tag") and len(name) > 3
}
_LOOSE_RANK = 1000
_PASSAGES = ("context", "passage")
_BY_LAST_WORD = ("prompt", "instruction", "passage", "answer", "options", "rubric", "media")

# A column is about its row, and no part of the question, if its name has one of the first words
# or ends in one of the second: `actual_output` and `source` are, and `source_document` is not.
_ASIDE_ANYWHERE = """explanation explanations rationale reasoning justification cot derivation
    decomposition reviewer writer validator canary metadata meta actual predicted prediction
    generated plausible rejected revision correction hallucinated erklärung"""
_ASIDE_LAST = """id ids idx url urls link source sources citation title name note notes comment
    comments remark remarks feedback exp reason steps support equation formula author owner
    by status type level difficulty date time created updated version split license concept domain
    subdomain subcategory subtopic chapter section lesson course objective skill file page score
    scores count length kommentar notiz"""
_ANYWHERE, _LAST = frozenset(_ASIDE_ANYWHERE.split()), frozenset(_ASIDE_LAST.split())
_RIGHT = ("expected", "correct", "corrected", "gold", "golden", "ideal", "right", "reference")
_RIGHT_AFTER = re.compile(r"attendue|correcte|correcta|esperada|correta|corretta|attesa")
_SHOULD_SAY = re.compile(r"should(?:say|answer|reply|respond)\Z")
_FURTHER = ("alternative", "alternate", "alt", "other", "also", "additional")
_WRITERS = ("customer", "user", "client", "patient", "clinical")
_WRITINGS = ("note", "notes", "comment", "comments", "feedback")
_REMARKS = frozenset({"note", "notes", "comment", "comments", "remark", "remarks", "feedback"})
_FILLER = frozenset({"text", "string", "str", "content", "value", "list", "spans", "letter", "num"})
_ANY_REPLY = _FILLER | {"reply", "replies", "outcome", "standard", "truth"}
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+")
_REMARK = re.compile(r"\s*(?:\(.*|\[.*| - .*)", re.DOTALL)
_OPTION = re.compile(
    r"(?P<stem>(?:mc|answer)?(?:option|choice|answer|ans|opt|op|ending|sol|solution|alternative"
    r"|candidate|antwort|opción|opcion|选项)s?|)(?P<label>[a-z]|\d\d?)(?:text)?"
)


class Meaning(NamedTuple):
    role: Role
    rank: int = _LOOSE_RANK
    exact: bool = False
    """The whole name is a usual one, and not only a word of it."""
    plural: bool = False
    """It is a usual name's plural, which in a nested file can also name a list of rows."""


def bare(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold()) or name


@lru_cache(maxsize=4096)
def steps(name: str) -> list[str]:
    """The parts of a nested field's name, such as `question.stem`."""
    return re.split(r"(?<=\w)\.(?=[^\W\d])", name)


def words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(_REMARK.sub("", steps(name)[-1]))]


def option_label(name: str) -> tuple[str, str] | None:
    """`("choice", "b")` for `Choice B`, if the name could be that of one option."""
    parts = words(name)
    if parts[:1] == ["label"]:  # Each annotator has one.
        return None
    if len(parts) > 1 and len(parts[-1]) == 1 and parts[-2] in _NAMES["answer"].split():
        return "".join(parts[:-1]), parts[-1]
    found = _OPTION.fullmatch("".join(parts))
    return (found["stem"], found["label"]) if found else None


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning:
    if len(name) > 200:
        return Meaning("unknown")
    *outer, last = steps(name)
    own = _own_meaning(last)
    if "metadata" in outer:
        kept = own.role in ("tag", "group", "must_pass", "dimension") or last in _PASSAGES
        return own if kept else Meaning("aside")
    for step in map(_own_meaning, outer):
        if step.role == "aside" or own.role == "id":
            return Meaning("aside")
        if step.role in ("prompt", "answer") and not step.plural and bare(last) in _FILLER:
            return Meaning(step.role)
    return own


def _own_meaning(name: str) -> Meaning:
    if name.lower().startswith("__expected"):
        return Meaning("checks", 0, True)
    if exact := _EXACT.get(bare(name)):
        return Meaning(*exact, True)
    parts = words(name)
    named = [part for part in parts if not part.isdigit()] or [""]
    if named[0] in _WRITERS and named[-1] in _WRITINGS:
        return Meaning("passage")
    if not _ANYWHERE.isdisjoint(named) or named[-1] in _LAST:
        return Meaning("aside")
    if _SHOULD_SAY.search(bare(name)):
        return Meaning("answer", _EXACT["ideal"][1])
    if named[0] in _WRITERS and named[1:] in (["says"], ["asks"]):
        return Meaning("prompt")
    if named[0] in _FURTHER and named[-1] in ("answer", "answers", "spelling", "spellings"):
        return Meaning("accepted")
    if not {"incorrect", "wrong", "distractor"}.isdisjoint(parts):
        return Meaning("wrong")
    if (label := option_label(name)) and label[0]:
        return Meaning("option")
    plural = _PLURALS.get(named[-1])
    if plural and (len(named) == 1 or plural == "prompt"):  # `search_results` are no answers.
        return Meaning(plural, _LOOSE_RANK + 1, plural=True)
    return _by_last_word(named)


def _by_last_word(parts: list[str]) -> Meaning:
    """`customer_email` is an email, and `question_text` a question."""
    if not 0 < len(parts) <= 4:
        return Meaning("unknown")
    if parts[-1] in _FILLER and (before := _by_last_word(parts[:-1])).role != "unknown":
        return before
    role, _ = _EXACT.get("".join(parts)) or _EXACT.get(parts[-1], ("unknown", 0))
    if _RIGHT_AFTER.fullmatch(parts[-1]):  # As in `réponse attendue`.
        return Meaning("answer", _EXACT["ideal"][1])
    if parts[0] in _RIGHT and (parts[0] != "reference" or role == "answer"):
        if role == "passage" and parts[-1] != "text":
            return Meaning("unknown")
        return Meaning("answer", _EXACT["ideal" if role == "answer" else "result"][1])
    return Meaning(role if role in _BY_LAST_WORD or "".join(parts) in _EXACT else "unknown")


def role_of(name: str) -> Role:
    return meaning(name).role


def noun(name: str) -> str:
    """What a name comes down to: `query` for `User queries`, and `label` for `gold_label_text`."""
    parts = [word for word in words(name) if word not in (*_FILLER, "name")] or words(name) or [""]
    if _PLURALS.get(parts[-1]) == "prompt":
        return re.sub("ie$", "y", parts[-1][:-1])
    return parts[-1]


def is_label(name: str) -> bool:
    return noun(name) in ("label", "class", "sentiment", "intent", "false")


def asked_for(name: str) -> str:
    """`priority` for `Expected priority`. `Expected answer` does not say what is asked."""
    parts = [word for word in words(name) if word not in _RIGHT]
    if (
        not parts
        or (meaning(name).exact and role_of(name) == "answer")
        or _SHOULD_SAY.search(bare(name))
    ):
        return ""
    says_nothing = any(role_of(word) == "answer" or word in _ANY_REPLY for word in parts)
    is_a_word = all(word.isascii() and word.isalpha() for word in parts) and len(parts[-1]) > 3
    return " ".join(parts) if is_a_word and not says_nothing else ""


def claims_to_be_right(name: str) -> bool:
    """As `expected_response` does. A plain `answer` or `response` could be a model's."""
    parts = words(name)
    if bare(name).startswith("groundtruth") or (parts and _RIGHT_AFTER.fullmatch(parts[-1])):
        return role_of(name) == "answer"
    if _SHOULD_SAY.search(bare(name)):
        return True
    if parts == ["reference"]:  # It can be a citation.
        return False
    return bool(parts) and parts[0] in _RIGHT and role_of(parts[-1]) == "answer"


def dimension_named(cell: str) -> str | None:
    """`dmr` for `DMR` or `Dark Matter Recall`, if the cell names a dimension of a persona."""
    names = DIMENSION_NAMES.items()
    return next((name for name, title in names if bare(cell) in (name, bare(title))), None)


def is_hint(name: str) -> bool:
    """A hint can be a part of the question, or give its answer away."""
    return words(name)[-1:] in (["hint"], ["hints"], ["clue"], ["clues"])


def says_to_refuse(name: str) -> bool:
    """A yes under `should_refuse` says what a reply does, and is not the reply."""
    return bare(name) in ("shouldrefuse", "mustrefuse", "expectrefusal", "expectedrefusal")


def is_remark(name: str) -> bool:
    return not _REMARKS.isdisjoint(words(name)[-1:])


def is_rewording(name: str) -> bool:
    return bool(re.search("phras(?:ing|ed)|paraphrase|reword", bare(name)))


def is_title(name: str) -> bool:
    return words(name)[-1:] in (["title"], ["headline"], ["subject"])


def lists_parts(name: str) -> bool:
    """A reply must give all the entries of `expected_keywords`, and any one of `answers`."""
    return not {"spans", "keywords", "facts", "include", "contain", "mention"}.isdisjoint(
        words(name)
    )


def is_plural(name: str) -> bool:
    return role_of(name) == "accepted" or any(
        word in ("answers", "targets", "references", "distractors") for word in words(name)
    )
