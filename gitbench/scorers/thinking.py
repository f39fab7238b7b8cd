"""Removing a model's thinking and its special tokens. The same marks inside content stay."""

import re

from gitbench.scorers.reading.patterns import holds

_NAMES = ("think", "thinking", "thought", "reasoning", "scratchpad", "seed:think")
_BLOCKS = {f"<{name}>": f"</{name}>" for name in _NAMES} | {
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
    "thinking...\n": "...done thinking.",
}
"""Each opening mark and its closing one, in lower case."""

# Patterns stay strings until a reply needs them; `re` caches what it compiles.
_OPENS = r"(?ai)\s*+(?:<\|start\|>assistant)?(" + "|".join(map(re.escape, _BLOCKS)) + ")"
_CLOSES = "(?ai)" + "|".join(map(re.escape, _BLOCKS.values()))
_FIRST_TOKENS = r"(?:(?:<\|start\|>assistant|<\|(?!begin_of_box)[a-z_]{1,20}\|>|</s>)\s*+)++"
_LAST_TOKEN = r"(?:<[|｜][\w▁]{1,20}[|｜]>|</s>|<end_of_turn>|\[end of text\])\Z"


def without_thinking(text: str) -> str:
    """Thinking opens a reply, or is a `<think>` block between its lines."""
    if "<" not in text and "[" not in text and "◁" not in text and "..." not in text:
        return text
    position = 0
    while opening := re.compile(_OPENS).match(text, position):
        closing = _closing(text, _BLOCKS[opening[1].lower()], opening.end())
        if closing is None:
            return ""
        position = closing
    if not position:
        position = _end_of_unopened_block(text)
    return _without_later_blocks(text[position:])


def without_special_tokens(text: str) -> str:
    text = text.strip()
    if "<" not in text and not text.endswith("]"):
        return text
    if text.startswith("<") and (first := re.match(_FIRST_TOKENS, text)):
        text = text[first.end() :]
    end = len(text)
    struck_out = "<s>" in text[1:] or (text.startswith("<s>") and text[3:4] != " ")
    while text.endswith((">", "]"), 0, end):
        token = re.compile(_LAST_TOKEN).search(text, max(end - 24, 0), end)
        if not token or (token[0] == "</s>" and struck_out):
            break
        end = token.start()
        while end and text[end - 1].isspace():
            end -= 1
    return text[:end]


def _closing(text: str, mark: str, start: int) -> int | None:
    for found in re.compile(re.escape(mark), re.IGNORECASE | re.ASCII).finditer(text, start):
        if not _quoted(text, *found.span()):
            return found.end()
    return None


def _end_of_unopened_block(text: str) -> int:
    """A chat template can open the block, and then the reply begins inside it."""
    if not any(holds(text, sign) for sign in ("</", "[/", "◁/", "<|")):
        return 0
    mark = re.search(_CLOSES, text)
    if not mark:
        return 0
    before, after = text[: mark.start()], text[mark.end() :]
    opening = next(first for first, last in _BLOCKS.items() if last == mark[0].lower())
    line = before.rpartition("\n")[2]
    starts_line = after.startswith("\n") or not line
    in_sentence = bool(re.search(r"[\w:,] \Z", line[-2:]) or line.count('"') % 2)
    if opening in before.lower() or before.count("```") % 2 or _quoted(text, *mark.span()):
        return 0
    return 0 if in_sentence and not starts_line else mark.end()


def _without_later_blocks(text: str) -> str:
    if "<" not in text:
        return text
    first, *others = text.split("\n<think>")
    kept, fences = [first], first.count("```")
    for part in others:
        _, closed, rest = part.partition("</think>")
        kept.append("\n" + rest if closed and not fences % 2 else "\n<think>" + part)
        fences += kept[-1].count("```")
    return "".join(kept)


def _quoted(text: str, start: int, end: int) -> bool:
    return text[start - 1 : start] + text[end : end + 1] in ("``", '""', "''")
