"""Asks a runner on behalf of a run: retries, limits, masking, and knowing when to stop."""

import json
import time
import traceback
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from typing import Literal, Self

from gitbench import limits, text
from gitbench.errors import CallError, RunnerError, UnusableReply, UsageError
from gitbench.format.chat import Message, Tool
from gitbench.format.reply import Reply
from gitbench.providers.deadline import (
    Deadline,
    Scope,
    checked_timeout,
    current_scope,
    ending_calls_on_signals,
)
from gitbench.providers.faults import FINAL, FLAKY, UNUSABLE, Cancelled, Fault, too_long
from gitbench.providers.function import Function, cannot_take_tools
from gitbench.providers.returned import as_reply
from gitbench.providers.runner import Runner
from gitbench.providers.secrets import Masker, valid_unicode
from gitbench.providers.tool_calls import with_strings
from gitbench.run.circuit_breaker import CircuitBreaker
from gitbench.run.throttle import Throttle

LONGEST_WAIT = 120.0
"""Seconds that one call may spend between its attempts, in all."""
_DETAIL_LENGTH = 2000
_NAME_LENGTH = 1000


def _as_text(words: str) -> str:
    return valid_unicode(str.__str__(words))


class Caller:
    """One run's use of a runner, from any number of threads.

    `timeout` replaces the runner's own. `secrets` are masked besides the runner's own: pass the
    other runner's `known_secrets()`. `patient` says that the first prompts may well all fail on
    their own, as those left for a resumed run do. With `verbatim`, a reply's text and tool calls
    are left unmasked, for a scorer.
    """

    def __init__(
        self,
        runner: Runner,
        jobs: int,
        *,
        role: Literal["model", "judge"] = "model",
        timeout: float | None = None,
        secrets: Iterable[str] = (),
        patient: bool = False,
        verbatim: bool = False,
    ) -> None:
        if type(jobs) is not int or not 1 <= jobs <= limits.JOBS:
            raise UsageError(f"jobs is {jobs!r}. Give a whole number from 1 to {limits.JOBS:,}.")
        self.runner = runner
        self.role = role
        self._function = Function(runner.chat, first="messages")
        self._mask = Masker([*runner.known_secrets(), *secrets])
        self._clean = _as_text if verbatim else self._safe
        self._scope = Scope(None if timeout is None else checked_timeout(timeout))
        self._throttle = Throttle(jobs)
        self._breaker = CircuitBreaker(patient, self._stop_error)
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        self._exits.enter_context(ending_calls_on_signals())
        self._exits.callback(self.runner.drop_connections)
        self._exits.callback(self.cancel)
        return self

    def __exit__(self, *exception: object) -> None:
        self._exits.close()

    def cancel(self) -> None:
        """End the calls in flight and refuse new ones. Safe from any thread, and to repeat."""
        self._breaker.cancel()
        self._throttle.close()
        self._scope.cancel()

    def ask(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Reply:
        """The reply, as valid Unicode with known secrets masked.

        Raises CallError if this call failed, RunnerError if the run must stop, and Cancelled.
        """
        if tools and not self.runner.takes_tools:
            raise cannot_take_tools()
        request = json.dumps([list(messages), list(tools)])
        self._breaker.begin()
        started = time.monotonic()
        try:
            reply = self._retried(request)
        except Fault as fault:
            failure = fault
        except BaseException:
            self._breaker.dropped()
            raise
        else:
            self._breaker.answered()
            return reply
        # Raised out here, so that no traceback leads back to an unmasked error.
        self._breaker.failed(failure, hash(request), time.monotonic() - started)
        kind = UnusableReply if failure.kind is UNUSABLE else CallError
        raise kind(self._message(failure), self._detail(failure))

    def _retried(self, request: str) -> Reply:
        waited = 0.0
        for attempt in count(1):
            started = time.monotonic()
            try:
                return self._attempt(request)
            except Fault as fault:
                seconds = time.monotonic() - started
                if attempt >= fault.kind.attempts or not self._breaker.worth_retrying(
                    fault, seconds
                ):
                    raise
                if (fault.retry_after or 0) > LONGEST_WAIT:
                    fault.remedy = f"It asks for a pause of {fault.retry_after:,.0f} s. Wait first."
                    raise self._stop_error(fault, 1) from None
                if waited + (fault.retry_after or 0) > LONGEST_WAIT:
                    raise
                wait = fault.wait(attempt)
            waited += wait
            if self._scope.cancelled.wait(wait):
                break
        raise Cancelled

    def _attempt(self, request: str) -> Reply:
        ticket = self._throttle.enter()
        token = current_scope.set(self._scope)
        strained = False
        try:
            started = time.perf_counter()
            return self._cleaned(self._chat(request), time.perf_counter() - started)
        except Fault as fault:
            strained = fault.kind.general
            raise
        finally:
            current_scope.reset(token)
            self._throttle.leave(ticket, strained=strained)

    def _chat(self, request: str) -> Reply:
        messages, tools = json.loads(request)  # A copy, since an agent appends to its history.
        try:
            if self._scope.timeout is None or self.runner.enforces_timeout:
                return as_reply(self._function(messages, tools))
            with Deadline(self._scope.timeout) as deadline:
                return as_reply(deadline.detached(lambda: self._function(messages, tools)))
        except (Fault, Cancelled):
            raise
        except RunnerError as error:
            raise RunnerError(self._safe(str(error))) from None
        except CallError as error:
            raise Fault(FINAL, str(error), error.detail) from None
        except (Exception, SystemExit) as error:
            # An exception's text can hold anything, so only its type may be published.
            detail = "".join(traceback.format_exception_only(error))
            place = traceback.extract_tb(error.__traceback__)[-1]
            detail += f"(at {place.filename}, line {place.lineno})"
            raise Fault(FINAL, f"the runner raised {type(error).__name__}", detail) from None

    def _cleaned(self, reply: Reply, seconds: float) -> Reply:
        if len(reply.text) > limits.REPLY_BYTES:
            raise too_long()
        said = self._clean(reply.text)
        calls = tuple(with_strings(call, self._clean) for call in reply.tool_calls)
        if sum(len(str(part).encode()) for part in (said, *calls)) > limits.REPLY_BYTES:
            raise too_long()
        return replace(
            reply,
            text=said,
            tool_calls=calls,
            served_model=self._name(reply.served_model),
            ending=self._name(reply.ending),
            seconds=seconds,
        )

    def _name(self, name: str | None) -> str | None:
        return name and self._safe(name)[-_NAME_LENGTH:]

    def _safe(self, words: str) -> str:
        return valid_unicode(self._mask(str.__str__(words)))

    def _message(self, fault: Fault) -> str:
        return text.one_line(self._safe(str(fault)))

    def _detail(self, fault: Fault) -> str:
        """Both ends are kept: a body gives the cause first, and stderr gives it last."""
        detail = self._safe(fault.detail).replace("\r\n", "\n").strip()
        if len(detail) > _DETAIL_LENGTH:
            detail = f"{detail[: _DETAIL_LENGTH // 2]}\n...\n{detail[-_DETAIL_LENGTH // 2 :]}"
        return text.inert(detail)

    def _stop_error(self, fault: Fault, calls: int) -> RunnerError:
        times = f" {calls:,} calls in a row" if calls > 1 else ""
        lines = [f"The {self.role} failed{times}: {self._message(fault)}."]
        lines += [f"  {line}" for line in self._detail(fault).splitlines()]
        lines.append(fault.remedy)
        if fault.kind in (FINAL, UNUSABLE, FLAKY):
            lines.append("If only these prompts are at fault, --allow-errors goes past them.")
        return RunnerError("\n".join(filter(None, lines)))
