"""The assistant's turns in some traffic, each with what the model was given."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gitbench import jsonio
from gitbench.format.chat import Message, Tool, tool_names
from gitbench.format.reply import Reply
from gitbench.importers.traffic.conversations import Conversations, digest, gist, links, said
from gitbench.importers.traffic.exchange import Exchange
from gitbench.importers.traffic.messages import (
    Unreplayable,
    as_reply,
    check_history,
    plain_message,
    plain_tools,
)
from gitbench.scorers import visible
from gitbench.scorers.tool_calls import MOST_CALLS


@dataclass(frozen=True)
class Turn:
    id: str
    """A hash of what the model was given, so it stays the same as the file grows."""
    place: str
    group: str
    history: list[Message]
    tools: list[Tool]
    reply: Reply


@dataclass
class Tally:
    """What the traffic held besides its turns."""

    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each reason why a turn cannot be replayed, the places."""
    repeats: int = 0
    differing: set[str] = field(default_factory=set)
    """The ids of inputs that got several replies, not all alike."""
    models: Counter[str] = field(default_factory=Counter)
    settings: Counter[str] = field(default_factory=Counter)
    unused: set[str] = field(default_factory=set)


def distinct_turns(exchanges: Iterable[Exchange], tally: Tally) -> Iterator[Turn]:
    """Each turn that can be replayed. Of several with one input, the first.

    The most common reply would be a better reference than the model can match.
    """
    conversations = Conversations()
    groups: dict[int | str, str] = {}
    seen: set[str] = set()
    first_replies: dict[str, str] = {}
    for exchange in exchanges:
        messages, tools, fault = _readable(exchange)
        if fault:
            tally.skipped[fault] += [exchange.place] * _turns_lost(exchange, len(messages))
        reply = None if fault else exchange.reply
        if exchange.reply is None:
            replies = {n: as_reply(m) for n, m in enumerate(messages) if m["role"] == "assistant"}
        else:  # A turn that is only in a history may be an example that the application wrote.
            replies = {len(messages): reply} if reply else {}
        if not replies:
            continue
        conversation = exchange.conversation or conversations.add(
            links(messages, reply), branches=reply is not None
        )
        ids = _ids(messages, tools)
        tally.unused.update(exchange.unused)
        for length, answer in replies.items():
            name, history = ids[length], messages[:length]
            words = digest(said(answer), answer.truncated, answer.refused)
            if first_replies.setdefault(name, words) != words:
                tally.differing.add(name)
            if name in seen:
                tally.repeats += 1
                tally.models[exchange.model] += 1
                continue
            try:
                check_history(history)
                _check_reply(answer, tools)
            except Unreplayable as error:
                tally.skipped[str(error)].append(exchange.place)
                continue
            seen.add(name)
            tally.models[exchange.model] += 1
            tally.settings[jsonio.dumps(exchange.settings)] += 1
            group = groups.setdefault(conversation, name)
            yield Turn(name, exchange.place, group, history, tools, answer)


def _readable(exchange: Exchange) -> tuple[list[Message], list[Tool], str | None]:
    """The messages up to the first that cannot be replayed, the tools, and what was wrong."""
    messages: list[Message] = []
    tools: list[Tool] = []
    try:
        tools = plain_tools(exchange.tools)
        for message in exchange.messages:
            messages.append(plain_message(message, messages))
    except Unreplayable as error:
        return messages, tools, str(error)
    return messages, tools, exchange.fault


def _turns_lost(exchange: Exchange, readable: int) -> int:
    if exchange.reply or exchange.fault:
        return 1
    return max(1, sum(message["role"] == "assistant" for message in exchange.messages[readable:]))


def _ids(messages: list[Message], tools: list[Tool]) -> list[str]:
    """The id of the turn that follows no message, one message, and so on."""
    ids = [digest(tools)]
    for message in messages:
        ids.append(digest(ids[-1], message["role"], message.get("name"), gist(message)))
    return ids


def _check_reply(reply: Reply, tools: list[Tool]) -> None:
    if reply.truncated:
        raise Unreplayable("a token limit cut the reply off")
    if reply.refused:
        raise Unreplayable("the provider refused to reply")
    if not reply.tool_calls and not visible(reply.text):
        raise Unreplayable("the reply is empty")
    if len(reply.tool_calls) > MOST_CALLS:
        raise Unreplayable(f"the reply makes over {MOST_CALLS} tool calls")
    for call in reply.tool_calls:
        if isinstance(call.arguments, str):
            raise Unreplayable("a tool call's arguments are no JSON object")
        if call.name not in tool_names(tools):
            raise Unreplayable("the reply calls a tool that is not in `tools`")
