"""What a reply has around what it says: a wrapper, an echo, courtesies and sources."""

import re

from gitbench.scorers.reading.courtesies import without_courtesies
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of, split_instructions
from gitbench.scorers.reading.result_labels import json_fields

_SHORTEST_ECHO = 12
_LONGEST_ECHO = 400
_SHORTEST_PROMPT = 40
_TAIL = 600
_ONE_PLAIN_CLAUSE = pattern(r"(?:Answer: )?[\w *'$%/+-]*+\.?|.{0,4}")
_LAYOUT = pattern(r"[ \t]++(?=\n)|(?<=\n\n)---\n\n")
_STRUCK_OUT = pattern(r"~~[^~\s][^~\n]{0,200}~~")
_ODD_SPACE = pattern(r"[\u00a0\u202f](?!(?<=\d.)\d{3})")
_WRAPPERS = ("response", "reply", "output", "text", "content", "message")
_ANSWERS = pattern("answer|result|verdict|value")
_IN_A_TAG = pattern(rf"(?s)<({'|'.join(_WRAPPERS)})>\s*(.*)</\1>")
_ASKS_FOR_A_LABEL = pattern(r"(?i)classif|categor|one of|json")
_HTML_BOLD = pattern("</?(?:strong|b)>")
_HTML_BREAK = pattern("</?p>|<br ?/?>")
_QUOTE_MARK = pattern(r"(?m)^> ?")
_HEADS_PROSE = pattern(
    r"[#* ]{0,6}(?:(?:Assistant|Response|Reply|Solution)\**[:\n][*\s]*+|Ans\. "
    r"|(?:Here(?:['’]s| is) the a|A)nswer\**[:\n][*\s]*+"
    r"(?=#|[^\x00-\x7f].{0,40}：\n|(?!Yes|No\b|True|False|Option|[A-Z] (?:is|and|or) )"
    r"[A-ZÀ-Þ][\w']*+"
    r"(?:(?: [^\s.]++){8}|(?: \S++){3,8}?(?<=\.) [A-Z]|(?: \S++){0,8}?(?<=:)\s)))"
)
"""`Answer:` states a line of a few words. Before a paragraph or working, it is only a heading."""
_ECHO_OPENS = pattern(r"[#*> ]{0,6}(?:(?:Q|Question|You asked)\**:\**\s+\"?)?")
_ANOTHER_QUESTION = pattern(r"\n\n(?:Q(?:uestion)?: |(?=.*（\s*）\s*\nA[.．]))(.{1,40})")
_HAS_ANSWERED = pattern(r"(?i)\A\S{0,20}[^\s:]\Z|(?:answer is|answer:|####) [^\n]{1,60}\Z|<eoa>\Z")
_CITATION = pattern(
    r"\[(?:\^|(?<=\w\.\[)|(?<=\w\. \[)|(?<=[\w%*)”\"] \[)(?<!\b(?:is|be|to) \[)(?<![tn]s \[))"
    r"\d\d?\](?:\[\^?\d\d?\]){0,4}(?=[.,\n]|\Z| [A-Z])"
)
"""After "is" or "prints", [1] is a list."""
_FILE_CITATION = pattern(r"【\d[^】\n]{0,40}】")
_SOURCES = pattern(
    r"(?i)\n[#* ]{0,6}(?:sources?|references?)\**(?::.*|(?=\n))"
    r"(?:\n+(?:[-*\[]|\d\d?\.|http).*)*+\Z| \(sources?: [^()\n]{1,200}\)\.?\Z"
    r"|\n(?:\n\[\^?\d\d?\]:? .*)++\Z"
)
_CONFIDENCE = pattern(r"(?i)\n\**confidence(?: \w+)?\**:.{1,20}\Z")
_ASKS_FOR_A_SOURCE = pattern(
    r"(?i)\b(?:source|cit|referen|link|url|document|file|page|section|passage|confiden)"
)


def own_turn(seen: str, prompt: str) -> str:
    """What the model says in reply to this prompt. It is empty for an echo of the prompt alone."""
    if len(seen) < _SHORTEST_PROMPT and _ONE_PLAIN_CLAUSE.fullmatch(seen):
        return seen
    seen = _without_echo(_tidied(seen, prompt), prompt)
    another = _ANOTHER_QUESTION.search(seen) if "\n\nQ" in seen or "<eoa>\n" in seen else None
    if another and another[1] not in prompt and _HAS_ANSWERED.search(seen, 0, another.start()):
        seen = seen[: another.start()]
    seen = without_courtesies(seen)
    if heading := _HEADS_PROSE.match(seen):
        seen = seen[heading.end() :] or seen
    bare = _without_sources(seen, prompt)
    return without_courtesies(bare) if heading or bare != seen else seen


def _tidied(seen: str, prompt: str) -> str:
    """Out of any wrapper, with ordinary spaces, no dividing lines and nothing struck out."""
    if seen[0] == "<" and (tagged := _IN_A_TAG.fullmatch(seen)):
        seen = tagged[2].rstrip() or seen
    seen = _message_in(seen, prompt) or seen
    if seen.startswith("<p>"):
        seen = _HTML_BREAK.sub("\n", _HTML_BOLD.sub("**", seen)).strip() or seen
    is_marked = seen.startswith(("- ", "✅ ")) and seen[2:3].isalpha()
    if is_marked and seen.count(" ") > 3 and "\n" not in seen:
        seen = seen[2:]
    if seen.startswith("> ") and seen.count("\n") == seen.count("\n>") and not seen[2].isdigit():
        seen = _QUOTE_MARK.sub("", seen)
    if "~" in seen:
        seen = _STRUCK_OUT.sub("", seen) or seen
    if " \n" in seen or "\n---" in seen:
        seen = _LAYOUT.sub("", seen)
    if "\u202f" in seen or "\u00a0" in seen or "\u2011" in seen:
        seen = _ODD_SPACE.sub(" ", seen).replace("\u2011", "-")
    return seen


def _message_in(seen: str, prompt: str) -> str | None:
    """What a JSON object has for the user, unless another of its fields may be the answer."""
    if not (fields := json_fields(seen)):
        return None
    messages = [fields[name] for name in _WRAPPERS if isinstance(fields.get(name), str)]
    if len(messages) != 1:
        return None
    others = [name for name in fields if name not in _WRAPPERS]
    if any(name in question_of(prompt).lower() or _ANSWERS.search(name) for name in others):
        return None
    return None if others and _ASKS_FOR_A_LABEL.search(prompt) else str(messages[0]).strip()


def _without_echo(seen: str, prompt: str) -> str:
    """A reply may open with the whole prompt, or have the question as its heading."""
    if len(prompt := prompt.strip()) >= _SHORTEST_PROMPT and seen.startswith(prompt):
        return seen[len(prompt) :].lstrip()
    if "\n" not in seen[:_LONGEST_ECHO] or not (opens := _ECHO_OPENS.match(seen)):
        return seen
    if seen[opens.end() : opens.end() + _SHORTEST_ECHO] not in prompt[-2 * _LONGEST_ECHO :]:
        return seen
    for echo in (split_instructions(prompt)[0], question_of(prompt)):
        if len(echo) >= _SHORTEST_ECHO and seen.startswith(echo, opens.end()):
            rest = seen[opens.end() + len(echo) :].lstrip('*" ')
            return rest.lstrip() if rest.startswith("\n") else seen
    return seen


def _without_sources(seen: str, prompt: str) -> str:
    """Also without a last line on how sure the model is. Either may be what was asked for."""
    text, tail = seen, seen[-_TAIL:].lower()
    if "confidence" in tail:
        text = _without_closing(text, _CONFIDENCE)
    if "source" in tail or "referen" in tail or "\n[" in tail:
        text = _without_closing(text, _SOURCES)
    if "]" in text and len(parts := _CITATION.split(text)) > 1:
        text = "".join(part.removesuffix(" ") for part in parts)
    if "】" in text:
        text = _FILE_CITATION.sub("", text)
    return seen if text == seen or _ASKS_FOR_A_SOURCE.search(question_of(prompt)) else text or seen


def _without_closing(text: str, closing: re.Pattern[str]) -> str:
    found = closing.search(text, max(len(text) - _TAIL, 0))
    return text[: found.start()].rstrip() if found else text
