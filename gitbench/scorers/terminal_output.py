"""What a person sees of a raw reply."""

import re

from gitbench.scorers.thinking import without_special_tokens, without_thinking

# Patterns stay strings until a reply needs them; `re` caches what it compiles.
_CONTROL = (
    r"\x1b\[(?P<count>[0-?]*+)[ -/]*+(?P<action>[@-~])"
    r"|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)?|\x1b[ -/]*+[0-~]?|[\r\n\x08]"
)


def visible(raw: str) -> str:
    """The reply with terminal erasures applied, and thinking and end-of-turn tokens removed."""
    return without_special_tokens(without_thinking(on_screen(raw)))


def on_screen(raw: str) -> str:
    """The reply with terminal erasures applied."""
    text = raw.replace("\r\n", "\n") if "\r" in raw else raw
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
