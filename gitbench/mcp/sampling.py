"""The host's own model as a runner. All that gitbench knows of MCP Sampling is here.

Before protocol 2026-07-28 a server sends requests while a tool runs, so the host is asked like any
other runner. From then on a tool can only return its requests and be called again with the
answers. There the command is run once a round: it leaves unanswered what it must ask the host,
and the next round resumes it from its journal. Between rounds no thread runs and no lock is held.
"""

import asyncio
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp.shared.message import ServerMessageMetadata
from mcp_types.version import is_version_at_least

from gitbench.errors import CallError, UnansweredError, UsageError
from gitbench.format.chat import SYSTEM_ROLES, Message
from gitbench.format.reply import Reply
from gitbench.format.run_info import RunnerInfo
from gitbench.providers.deadline import Deadline
from gitbench.providers.endings import ended
from gitbench.providers.faults import Cancelled
from gitbench.providers.identity import digest
from gitbench.providers.runner import Runner, runner_info, with_system
from gitbench.providers.secrets import publishable
from gitbench.providers.transcript import turn_text
from gitbench.text import one_line

ROUNDS = 10
"""Clients give up on a tool call that needs more."""
ROUND_REQUESTS = 1_000
ROUND_CHARACTERS = 8_000_000

_ROUNDS_SINCE = "2026-07-28"
_TIMEOUT = 600.0  # A person may have to approve each request.
_NO_SAMPLING = {
    "model": "--cmd, or --url with --model, and leave out `use_host`",
    "judge": "--judge-cmd, or --judge-url with --judge-model",
}

Context = ServerRequestContext[Any, Any]
Request = types.CreateMessageRequest
Attempt = Callable[[bool, bool], dict[str, Any]]
"""Runs the command, given `resume` and `allow_errors`."""
Step = dict[str, Any] | types.InputRequiredResult


class _Deferred(Cancelled, CallError):
    """Leaves a probe unanswered for this round, without counting as a failure of the runner."""


class Host(Runner):
    """The client's model, as the `model` under test or the `judge`."""

    enforces_timeout = True

    def __init__(self, role: str, sampler: "Sampler", max_tokens: int, system: str | None) -> None:
        self._role, self._sampler, self._max_tokens = role, sampler, max_tokens
        self.system = system
        self.default_jobs = sampler.jobs

    def chat(self, messages: Sequence[Message]) -> Reply:
        turns = list(with_system(self.system, messages))
        leading = list(takewhile(lambda turn: turn["role"] in SYSTEM_ROLES, turns))
        system = "\n\n".join(map(turn_text, leading)) or None
        fields = {
            "messages": [_text_turn(turn) for turn in turns[len(leading) :]],
            "system_prompt": system,
            "max_tokens": self._max_tokens,
            "include_context": "none",
        }
        request = Request(params=types.CreateMessageRequestParams.model_validate(fields))
        return self._sampler.ask(self._role, request)

    def describe(self) -> RunnerInfo:
        # A run describes only the runners that it needs, and does so before it calls any.
        if not self._sampler.offered:
            raise UsageError(
                f"This client does not offer MCP Sampling, so its model cannot be the "
                f"{self._role} here. Start `gitbench mcp` with {_NO_SAMPLING[self._role]}."
            )
        info = runner_info(self, "mcp", "host", parameters={"max_tokens": self._max_tokens})
        if self._role == "judge":  # A comparison must describe its judge as its registration did.
            return info
        return info.model_copy(update={"client": self._sampler.client})

    def identity(self) -> str:
        return digest("mcp", self._max_tokens, self.system)


def _text_turn(message: Message) -> dict[str, Any]:
    """Sampling has only two roles, so the others speak as the user, under their own names."""
    role, text = message["role"], turn_text(message)
    if role not in ("user", "assistant"):
        role, text = "user", f"{role.capitalize()}: {text}"
    return {"role": role, "content": {"type": "text", "text": text}}


def _reply(answer: object) -> Reply:
    if isinstance(answer, types.CreateMessageResult | types.CreateMessageResultWithTools):
        blocks = answer.content if isinstance(answer.content, list) else [answer.content]
        if texts := [block.text for block in blocks if isinstance(block, types.TextContent)]:
            ending = answer.stop_reason or None
            return ended(Reply("".join(texts), served_model=answer.model, ending=ending))
    raise CallError("the host's answer holds no text")


class Sampler(ABC):
    """One tool call's way to the host."""

    jobs = 1

    def __init__(self, context: Context, resume: bool, allow_errors: bool) -> None:
        capabilities = context.session.client_capabilities
        self.offered = bool(capabilities and capabilities.sampling is not None)
        hello = context.session.client_params
        self.client = one_line(publishable(hello.client_info.name), 100) if hello else None
        self.under_way = False
        """The command has run before and was not interrupted, so a resume is no new part."""
        self.out_of_rounds = False
        self.stopped = threading.Event()
        self._context, self._resume, self._allow_errors = context, resume, allow_errors
        self._deadlines: set[Deadline] = set()

    @abstractmethod
    def ask(self, role: str, request: Request) -> Reply:
        """Called from the run's threads."""

    @abstractmethod
    def step(self, attempt: Attempt, answers: types.InputResponses) -> Step:
        """The tool's result, or the requests that the client must answer first."""

    def stop(self) -> None:
        """Wait no longer for a client that has given up."""
        self.stopped.set()
        for deadline in self._deadlines.copy():
            deadline.fire()


def sampler_for(context: Context, resume: bool, allow_errors: bool) -> Sampler:
    in_rounds = is_version_at_least(context.protocol_version, _ROUNDS_SINCE)
    return (_InRounds if in_rounds else _Direct)(context, resume, allow_errors)


class _Direct(Sampler):
    jobs = 8

    def __init__(self, context: Context, resume: bool, allow_errors: bool) -> None:
        super().__init__(context, resume, allow_errors)
        self._loop = asyncio.get_running_loop()

    def step(self, attempt: Attempt, answers: types.InputResponses) -> Step:
        return attempt(self._resume, self._allow_errors)

    def ask(self, role: str, request: Request) -> Reply:
        related = ServerMessageMetadata(related_request_id=self._context.request_id)
        with Deadline(_TIMEOUT) as deadline:
            self._deadlines.add(deadline)
            try:
                if self.stopped.is_set():
                    raise Cancelled
                sending = self._context.session.send_request(
                    request, types.CreateMessageResult, metadata=related
                )
                answer = asyncio.run_coroutine_threadsafe(sending, self._loop)
                deadline.on_fire(answer.cancel)
                return _reply(answer.result())
            except MCPError as error:
                raise CallError("the host declined the request", str(error)) from None
            finally:
                self._deadlines.discard(deadline)


class _InRounds(Sampler):
    def __init__(self, context: Context, resume: bool, allow_errors: bool) -> None:
        super().__init__(context, resume, allow_errors)
        self._rounds = 0
        self._lock = threading.Lock()
        self._asked: dict[str, tuple[str, Request]] = {}
        """This round's requests by name, each with the digest of its role and content."""
        self._characters = 0
        self._answers: defaultdict[str, list[object]] = defaultdict(list)

    def ask(self, role: str, request: Request) -> Reply:
        text = request.model_dump_json()
        key = digest(role, text)
        with self._lock:
            if answers := self._answers.get(key):
                reply = _reply(answers[-1])
                # A reply is used once, so that each repeat has its own. What the journal may not
                # keep stays here, so that a bad answer or verdict is not asked for until it suits.
                if role == "model":
                    answers.pop()
                    self._resume = True
                return reply
            self._resume |= role == "judge"  # The journal holds the reply that is being judged.
            if len(self._asked) < ROUND_REQUESTS and self._characters < ROUND_CHARACTERS:
                name = key if role == "judge" else f"{self._rounds}-{len(self._asked)}"
                self._asked[name] = key, request
                self._characters += len(text)
        raise _Deferred("the host has not been asked yet")

    def step(self, attempt: Attempt, answers: types.InputResponses) -> Step:
        for name in self._asked.keys() & answers.keys():
            self._answers[self._asked[name][0]].append(answers[name])
        self._asked, self._characters = {}, 0
        try:
            return attempt(self._resume, False)
        except UnansweredError as error:
            self.under_way = True
            if not self._asked:
                kept = hasattr(error, "__notes__")  # A run notes how many replies it kept, if any.
                if self._allow_errors and kept:
                    return attempt(True, True)
                raise
        self._rounds += 1
        if self._rounds > ROUNDS:
            self.out_of_rounds = True
            raise UnansweredError(
                f"The run is unfinished after the {ROUNDS} rounds of Sampling that one tool call "
                "may take. Its answers are kept: call this tool again with the same arguments and "
                "`resume` true."
            )
        return types.InputRequiredResult(
            input_requests={name: request for name, (_, request) in self._asked.items()}
        )
