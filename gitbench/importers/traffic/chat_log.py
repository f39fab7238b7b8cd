"""Logs of conversations in OpenAI's `messages` shape, which have no answer key."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gitbench import limits
from gitbench.format.chat import ROLES
from gitbench.importers.column_names import role_of
from gitbench.importers.tables import FORMATS, Row, Source, Table, read_tables
from gitbench.importers.traffic.exchange import Exchange

SHORT_ANSWER_WORDS = 4

_OF_A_LOG = ("conversation_id", "session_id", "thread_id")
_CONVERSATION_KEYS = (*_OF_A_LOG, "group")
_READ = ("messages", "system", "tools", "functions", "model")
_OF_A_KEY = ("answer", "accepted", "options", "checks", "rubric", "pattern")
_ASSISTANT = re.compile(rb'"role"\s*:\s*"assistant"')


def read_chat_log(path: Path) -> Table | None:
    """The file's conversations, or None if it holds something else."""
    if path.suffix.lower() not in FORMATS["json_file"]:
        return None
    with path.open("rb") as stream:  # Spares other large files from being parsed twice.
        if not _ASSISTANT.search(stream.read(limits.PROBE_BYTES)):
            return None
    [table] = read_tables(Source(path))
    logged = [row.cells for row in table.rows if isinstance(row.cells.get("messages"), list)]
    if has_answer_key(table) or "prompt" in map(role_of, _names(table)):
        return None
    if logged and all(_is_openai(m) for cells in logged for m in cells["messages"]):
        return table
    return None


def _names(table: Table) -> set[str]:
    return {name for row in table.rows for name in row.cells}


def has_answer_key(table: Table) -> bool:
    return any(name == "scoring" or role_of(name) in _OF_A_KEY for name in _names(table))


def _is_openai(message: Any) -> bool:
    if not isinstance(message, dict) or message.get("role") not in (*ROLES, "function"):
        return False
    parts = message["content"] if isinstance(message.get("content"), list) else []
    return not any(isinstance(part, dict) and part.get("type") == "tool_use" for part in parts)


def ends_in_answers(table: Table) -> bool:
    """Whether this is a labelled set: each row is a question, and then its answer in a few words.

    Any turns of the assistant before that are the same in every row, as worked examples are.
    """
    if not _names(table).isdisjoint(_OF_A_LOG):
        return False
    examples = set()
    for row in table.rows:
        messages = row.cells.get("messages")
        if not isinstance(messages, list) or not messages:
            continue
        *earlier, last = messages
        if last["role"] != "assistant" or any(m.get("tool_calls") for m in messages):
            return False
        answer = last.get("content")
        if not isinstance(answer, str) or not _is_short(answer):
            return False
        examples.add(repr([m.get("content") for m in earlier if m["role"] == "assistant"]))
    return len(examples) == 1


def _is_short(answer: str) -> bool:
    # The length is for scripts without spaces.
    return len(answer.split()) <= SHORT_ANSWER_WORDS and len(answer.encode()) <= 40


def logged_exchanges(table: Table, group: str | None) -> Iterator[Exchange]:
    """`group` is the key that names a row's conversation, if it has no usual name."""
    for fault in table.faults:
        yield Exchange(fault.partition(": ")[0], fault="the line is broken")
    for row in table.rows:
        yield _exchange(row, (group,) if group else _CONVERSATION_KEYS)


def _exchange(row: Row, conversation_keys: tuple[str, ...]) -> Exchange:
    place, cells = row
    messages, tools = cells.get("messages"), cells.get("tools") or cells.get("functions") or []
    if not isinstance(messages, list) or not isinstance(tools, list):
        return Exchange(place, fault="`messages` or `tools` is no list")
    if not any(message["role"] == "assistant" for message in messages):
        return Exchange(place, fault="the conversation has no turn of the assistant")
    if cells.get("system"):
        messages = [{"role": "system", "content": cells["system"]}, *messages]
    key = next((key for key in conversation_keys if cells.get(key) not in (None, "")), None)
    return Exchange(
        place,
        messages,
        tools,
        conversation=str(cells[key]) if key else None,
        model=str(cells.get("model") or ""),
        unused=[name for name in cells if name not in (*_READ, key)],
    )
