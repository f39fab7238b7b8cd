"""What a person sees of a raw reply."""

import re

# Patterns stay strings until a reply needs them; `re` caches what it compiles.
_CONTROL = (
    r"\x1b\[(?P<count>[0-?]*+)[ -/]*+(?P<action>[@-~])"
    r"|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)?|\x1b[ -/]*+[0-~]?|[\r\n\x08]"
)
_THOUGHT_TAG = (
    r"(?im)<(?P<slash>/?)(?:think|thinking|thought|reasoning|scratchpad)>|\[(?P<bar>/?)THINK\]"
    r"|\A\s*+Thinking\.\.\.$|<\|channel\|>analysis"
    r"|(?P<end>^\.\.\.done thinking\.|<\|channel\|>final<\|message\|>)"
)
_END_TOKEN = r"<\|start\|>assistant|<\|[a-z_]{1,20}\|>|</s>|<end_of_turn>|\[end of text\]"


def visible(raw: str) -> str:
    """The reply with terminal erasures applied, and thinking and end-of-turn tokens removed."""
    text = on_screen(raw)
    if "<" in text or "[" in text or "hinking." in text:
        text = re.sub(_END_TOKEN, "", _without_thinking(text))
    return text.strip()


def on_screen(raw: str) -> str:
    """The reply with terminal erasures applied."""
    text = raw.replace("\r\n", "\n")
    return _draw(text) if "\x1b" in text or "\r" in text or "\x08" in text else text


def _draw(text: str) -> str:
    """Play the text on a terminal one line high."""
    lines: list[str] = []
    line: list[str] = []
    cursor = position = 0
    wrapping = False
    for control in re.finditer(_CONTROL, text + "\n"):
        if typed := text[position : control.start()]:
            line[cursor : cursor + len(typed)] = typed
            cursor += len(typed)
            wrapping = False
        position = control.end()
        digits = control["count"] or ""
        count = int(digits[:9]) if digits.isdigit() else 0
        match control["action"] or control[0]:
            case "\n" if not wrapping:
                lines.append("".join(line))
                line, cursor = [], 0
            case "\r":
                cursor = 0
            case "D" | "\x08":
                cursor = max(cursor - (count or 1), 0)
            case "C":
                cursor = min(cursor + (count or 1), len(line))
            case "G":
                cursor = min((count or 1) - 1, len(line))
            case "K":
                cursor = 0 if count else cursor
                del line[cursor:]
        # `ollama run` wraps by erasing a started word: the break after that is not the model's.
        wrapping = control["action"] == "K" and line[-1:] == [" "]
    return "\n".join([*lines, "".join(line)])


def _without_thinking(text: str) -> str:
    kept: list[str] = []
    position = 0
    opened: int | None = None
    for tag in re.finditer(_THOUGHT_TAG, text):
        if text[tag.start() - 1 : tag.start()] == "`":
            continue
        if not (tag["slash"] or tag["bar"] or tag["end"]):
            opened = tag.start() if opened is None else opened
            continue
        if opened is None:
            kept.clear()  # The chat template opened the block, so the reply began inside it.
        else:
            kept.append(text[position:opened])
        position, opened = tag.end(), None
    return "".join([*kept, text[position:opened]])
