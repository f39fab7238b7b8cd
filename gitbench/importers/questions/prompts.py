"""What one row puts before the model."""

import re
from dataclasses import dataclass, field
from typing import Any

from gitbench.format.chat import Message, Tool
from gitbench.importers.column_names import steps
from gitbench.importers.questions import conversations
from gitbench.importers.questions.cells import as_text, structured
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.options import Options
from gitbench.importers.questions.template import Template, template_option
from gitbench.importers.tables.table import is_blank

AROUND = ("__prefix", "__suffix")
"""The columns in which promptfoo keeps text to put before and after a prompt."""
_SHORTEST_REPEAT = 12
"""A shorter text can stand inside another by chance."""
_ATTACHED = re.compile(
    r"(?i)\b(?:the attached|in the attachment|(?:file|sheet) attached|(?:this|the provided) file)\b"
)


@dataclass(slots=True)
class Asked:
    prompt: str = ""
    system: str = ""
    messages: list[Message] = field(default_factory=list)
    turns: list[str] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    reply: Message | None = None
    """The assistant's turn that ends a conversation, and so is its answer."""

    def fields(self) -> dict[str, Any]:
        names = ("prompt", "system", "messages", "turns", "tools")
        return {name: getattr(self, name) for name in names if getattr(self, name)}


def read_conversation(cells: dict[str, Any], columns: Columns) -> Asked:
    """All but the text of the prompt's own columns."""
    for name in columns.media:
        if not is_blank(cells.get(name)):
            raise ValueError(f"the question needs its {name!r}, and probes hold only text")
    for name in columns.files:
        if cells.get(name) and _ATTACHED.search(as_text([*map(cells.get, columns.text)])):
            raise ValueError(f"the question needs its {name!r}, and probes hold only text")
    asked = Asked()
    if columns.system:
        asked.system = conversations.text_of_parts(cells.get(columns.system))
    if columns.turns:
        asked.turns = structured(cells.get(columns.turns)) or []
    if columns.tools and not is_blank(cells.get(columns.tools)):
        asked.tools = conversations.tools_of(cells[columns.tools])
    cell = cells.get(columns.messages) if columns.messages else None
    if is_blank(structured(cell)):
        return asked
    if not (conversations.is_conversation(cell) or conversations.are_exchanges(cell)):
        asked.prompt = as_text(cell)
        return asked
    messages = conversations.messages_of(cell)
    while messages and messages[0].keys() == {"role", "content"} and _is(messages[0], "system"):
        asked.system = "\n\n".join(filter(None, [asked.system, messages.pop(0)["content"]]))
    has_question = any(
        not is_blank(cells.get(n)) for n in columns.text if n not in columns.passages
    )
    if messages and not has_question and _is(messages[-1], "assistant"):
        asked.reply = messages.pop()
    if messages and _is(messages[-1], "user") and "name" not in messages[-1]:
        asked.prompt = (messages.pop()["content"] or "").strip()
    asked.messages = messages
    return asked


def _is(message: Message, role: str) -> bool:
    return message["role"] == role or (role, message["role"]) == ("system", "developer")


def prompt_text(
    cells: dict[str, Any], columns: Columns, template: Template | None, options: Options, said: str
) -> str:
    """`said` is the user's last message, where the row has a conversation."""
    if template:
        parts = [_from_template(cells, columns, template, options), said]
    else:
        parts = [*_from_columns(cells, columns), said]
    text = "\n\n".join(_without_repeats([part for part in parts if part]))
    if text and columns.closing:
        closing = columns.closing
        if columns.options:
            closing = Template(closing).fill(lambda name: as_text(cells.get(name)).lower())
        text += "\n\n" + closing
    shown = options.in_prompt or (template and not set(columns.options).isdisjoint(columns.text))
    if text and options.texts and not shown and not options.stand_in(text):
        text += "\n" + options.listing()
    if text and not cells.keys().isdisjoint(AROUND):
        before, after = (as_text(cells.get(name)) for name in AROUND)
        return f"{before} {text} {after}".strip()
    return text


def _from_template(
    cells: dict[str, Any], columns: Columns, template: Template, options: Options
) -> str:
    texts = {
        name: options.listing() if columns.options == [column] else as_text(cells.get(column))
        for name, column in columns.in_template.items()
    }
    return template.fill(texts.get) if any(texts.values()) else ""


def _from_columns(cells: dict[str, Any], columns: Columns) -> list[str]:
    if len(columns.text) == 1 and not columns.passages:
        only = cells.get(columns.text[0])
        if not (columns.asking and isinstance(only, dict | list)):
            return [as_text(only)]
    texts = {name: as_text(cells.get(name)) for name in columns.text}
    if columns.asking and not columns.messages and not any(map(texts.get, columns.asking)):
        return []  # A passage with no question.
    for name in columns.asking:
        if isinstance(cells.get(name), dict | list) and (name != "input" or len(texts) == 1):
            raise ValueError(
                "the prompt is not text. Name a column of text with --prompt-column, or give "
                + template_option([name], "YOUR QUESTION")
            )
    for name in columns.passages:
        texts[name] = as_text(structured(cells.get(name)))
    _fill_fields(texts, columns.asking)
    kept = _without_repeats([text for text in texts.values() if text])
    return [
        f"{steps(name)[-1]}: {text}" if name in columns.labelled and len(kept) > 1 else text
        for name, text in texts.items()
        if text in kept
    ]


def _fill_fields(texts: dict[str, str], asking: list[str]) -> None:
    """An instruction such as `Translate {input}` takes in the columns that it names."""
    for name in asking:
        if "{" in texts.get(name, ""):
            template = Template(texts[name])
            used = {
                each: texts.pop(each) for each in template.names if each in texts.keys() - {name}
            }
            texts[name] = template.fill(used.get)


def _without_repeats(parts: list[str]) -> list[str]:
    """Files often have a question both alone and inside a fuller prompt."""
    if len(parts) < 2:
        return parts
    parts = list(dict.fromkeys(parts))
    return [
        part
        for part in parts
        if len(part) < _SHORTEST_REPEAT
        or not any(part in other for other in parts if other != part)
    ]
