"""Which part of a prompt asks."""

from functools import lru_cache

from gitbench.scorers.reading.markup import SENTENCE_END, plain
from gitbench.scorers.reading.patterns import pattern

_LONGEST = 300
_TASK = pattern(r"\. (?=(?:Find|Calculate|Compute|Determine|Estimate) |[^.]{1,80}(?:か|さい)\. \Z)")
"""What comes before a sentence that asks with no question mark."""
_BEFORE_THE_LAST_SENTENCE = pattern(r"(?s).*(?:[.?!。？] |\n)")
_SAYS_HOW_TO_REPLY = pattern(
    r"(?i)(?:[a-z]{1,9}:\Z|(?:please |then |now )?(?:be (?:brief|concise)"
    r"|(?:think|reason|let's think) (?:step|carefully|it|this|first|before)\b"
    r"|(?:answer|respond|reply) (?:in|with|briefly|concisely|only|using|as)\b|round (?:to|your)"
    r"|(?:give|put|write|express|provide|state|report|show|explain|keep|end|format) (?:only )?"
    r"(?:your|the (?:final )?(?:answer|result))\b|(?:end|conclude) with"
    r"|(?:use|write) (?:no more than|at most|under) \w+ (?:word|sentence)"
    r"|if you (?:do not|don't|are (?:not sure|unsure)|cannot|can't)|thanks\b|thank you)"
    r"[^?]*\Z|(?:why|any ideas?|what do you think"
    r"|(?:can|could) you (?:please )?(?:help|explain|show|tell|walk)"
    r"(?:[ -](?:me|it|this|why|how|your|work|reasoning|answer|through|steps?|by|out)){0,6})\?)"
)
_SHAPES_THE_ANSWER = pattern(
    r"(?i)\b(?:in|as an?|to) (?!.{0,12}(?:sentence|word|line|paragraph|json|tag|box|<|\\box))"
    r"|round|\bor\b"
)
_ASKS = pattern(
    r"(?i)Q(?:uestion)?: |(?:wh(?:o|at|en|ere|ich|y)|how|name|list|find|solve|calculate|compute) "
)
_CONTEXT = pattern(r"\n+(?:Context|Passages?|Documents?|Text|Background|Sources?):")
_MOST_INSTRUCTIONS = 4


@lru_cache(maxsize=16)
def question_of(prompt: str) -> str:
    """The sentence that asks and the rest of its line, with any word on the answer's form."""
    task, instructions = split_instructions(prompt)
    kept = [plain(each) for each in instructions if _SHAPES_THE_ANSWER.search(each)]
    return " ".join([_asking(task).removeprefix("Question: ").removeprefix("Q: "), *kept])


def split_instructions(prompt: str) -> tuple[str, list[str]]:
    """The task, and the sentences after it that only say how to reply."""
    prompt, instructions = prompt.rstrip(), list[str]()
    for _ in range(_MOST_INSTRUCTIONS):
        before = _BEFORE_THE_LAST_SENTENCE.match(prompt, max(len(prompt) - _LONGEST, 0))
        if not before or not _SAYS_HOW_TO_REPLY.match(prompt, before.end()):
            break
        instructions.insert(0, prompt[before.end() :])
        prompt = prompt[: before.end()].rstrip()
    return prompt, instructions


def _asking(prompt: str) -> str:
    if prompt.startswith("Question:") and (context := _CONTEXT.search(prompt, 0, 4 * _LONGEST)):
        prompt = prompt[: context.start()]
    mark = max(prompt.rfind("?"), prompt.rfind("？"))
    last_line = prompt.rfind("\n") + 1
    if mark < 0 or (mark < last_line and _ASKS.match(prompt, last_line)):
        line = plain(prompt[last_line:][-_LONGEST:])
        tasks = list(_TASK.finditer(line))
        return line[tasks[-1].end() :] if tasks else line
    lead = plain(prompt[max(mark - _LONGEST, 0) : mark].rpartition("\n")[2])
    rest = prompt[mark : mark + _LONGEST].partition("\n")[0]
    if "." in lead or "!" in lead or "?" in lead:
        lead = SENTENCE_END.split(lead)[-1]
    return lead + plain(rest)
