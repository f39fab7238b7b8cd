"""What a runner is, and the runners made of Python code."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

from gitbench.errors import UsageError
from gitbench.format.chat import Message, Tool
from gitbench.format.reply import Reply
from gitbench.format.run_info import RunnerInfo, with_plain_cap
from gitbench.providers.function import Function, awaited
from gitbench.providers.identity import (
    digest,
    given_identity,
    judge_traits,
    qualified_name,
    slow_hash,
)
from gitbench.providers.returned import as_reply
from gitbench.providers.secrets import publishable, publishable_value, valid_unicode
from gitbench.providers.transcript import transcript


class Runner:
    """A way to ask a model. A subclass needs only `run`, and need not call `__init__`."""

    default_jobs: int = 1
    system: str | None = None
    enforces_timeout: ClassVar[bool] = False
    """Whether calls end by themselves at the run's timeout. Others are left behind in a thread."""

    def run(self, prompt: str) -> str:
        """The model's reply to one prompt."""
        raise NotImplementedError(f"{type(self).__name__} must define run(prompt).")

    def chat(self, messages: Sequence[Message]) -> Reply:
        """The model's next turn. Override it to take turns as they are, or to report tokens.

        An override with a parameter named `tools` is offered each probe's tools.
        """
        return as_reply(awaited(self.run(transcript(with_system(self.system, messages)))))

    @cached_property
    def takes_tools(self) -> bool:
        """Whether it can offer a probe's tools to the model."""
        return Function(self.chat, first="messages").takes_tools

    def describe(self) -> RunnerInfo:
        """What a record may say about this runner."""
        return runner_info(self, "python", qualified_name(self))

    def describe_exactly(self, salt: str) -> RunnerInfo:
        """The same, for a judge, which every comparison must share with its registration."""
        described = self.describe()
        if described.kind != "python":
            return described
        hashes = {
            "code_scrypt": slow_hash(ascii(self._judge_traits(code=False)), salt),
            "files_scrypt": slow_hash(ascii(self._judge_traits(code=True)), salt),
        }
        return described.model_copy(update=hashes)

    def _judge_traits(self, *, code: bool) -> object:
        return judge_traits(self, code=code)

    def identity(self) -> str | None:
        """Text that changes whenever another model answers, or None if nothing says so."""
        return None

    def known_secrets(self) -> tuple[str, ...]:
        """What to mask besides the environment variables that are named like a key."""
        return ()

    def drop_connections(self) -> None:
        """Let go of what is kept between calls. The runner stays usable."""


def with_system(system: str | None, messages: Sequence[Message]) -> Sequence[Message]:
    """Put the runner's system prompt first, unless the conversation has its own."""
    if not system or any(message["role"] == "system" for message in messages):
        return messages
    return [{"role": "system", "content": system}, *messages]


def checked_system(system: object) -> str | None:
    if system is not None and not isinstance(system, str):
        raise UsageError(
            f"A runner's `system` is its system prompt, but this is a {type(system).__name__}. "
            "Give a string or None."
        )
    return system or None


def runner_info(
    runner: Runner,
    kind: Literal["cmd", "http", "python", "mcp"],
    name: str,
    url: str | None = None,
    parameters: dict[str, Any] | None = None,
) -> RunnerInfo:
    """A description with nothing private left in it."""
    secrets = runner.known_secrets()
    system = valid_unicode(runner.system or "").encode()
    return RunnerInfo(
        kind=kind,
        name=publishable(name, secrets),
        url=url and publishable(url, secrets),
        parameters=publishable_value(parameters or {}, secrets),
        system_prompt_sha256=hashlib.sha256(system).hexdigest() if system else None,
    )


def same_judge(registered: RunnerInfo, today: RunnerInfo) -> bool:
    """Whether two results of `describe_exactly` name one judge."""
    ignored = {"headers", "parameters"}  # Headers carry each teammate's own way to log in.
    if registered.code_scrypt is None:  # Format 1 knew a Python judge by its name alone.
        ignored.add("code_scrypt")
    if registered.files_scrypt is None:  # And a command by its words alone.
        ignored.add("files_scrypt")
    if with_plain_cap(registered.parameters) != with_plain_cap(today.parameters):
        return False
    return registered.model_dump(exclude=ignored) == today.model_dump(exclude=ignored)


def _check_function(function: object) -> None:
    if not callable(function) or isinstance(function, type):
        found = "a class" if isinstance(function, type) else f"a {type(function).__name__}"
        raise UsageError(
            f"The runner is {found}. Give CmdRunner(command), HttpRunner(url, model), "
            "a function from prompt to reply, or an object with run(prompt)."
        )


class CallableRunner(Runner):
    """Asks a function, which may be async. docs/runners.md says what it takes and gives."""

    def __init__(self, fn: Callable[..., object], *, system: str | None = None) -> None:
        _check_function(fn)
        self.fn = fn
        self.system = checked_system(system)
        self._owner: object = fn
        self._function = Function(fn)
        self._run_overridden = type(self).run is not CallableRunner.run
        if self._run_overridden or not self._function.takes_tools:
            self.takes_tools = False

    def run(self, prompt: str) -> str:
        return as_reply(self._function([{"role": "user", "content": prompt}])).text

    def chat(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Reply:
        if self._run_overridden and not tools:
            return super().chat(messages)
        return as_reply(self._function(with_system(self.system, messages), tools))

    def describe(self) -> RunnerInfo:
        return runner_info(self, "python", qualified_name(self.fn))

    def _judge_traits(self, *, code: bool) -> object:
        return self.identity() or judge_traits(self.fn, code=code)

    def identity(self) -> str | None:
        given = given_identity(self._owner)
        return None if given is None else digest("python", given, self.system)


def as_runner(obj: Any) -> Runner:
    """A Runner from a Runner, an object with `run(prompt)`, or a function."""
    if not isinstance(obj, Runner):
        has_run = not isinstance(obj, type) and callable(getattr(obj, "run", None))
        runner = CallableRunner(obj.run if has_run else obj)
        runner._owner = obj
        return runner
    if getattr(obj.run, "__func__", None) is Runner.run and type(obj).chat is Runner.chat:
        raise UsageError(f"{type(obj).__name__} has no run(prompt). Define it to return the reply.")
    _check_function(obj.run)
    checked_system(obj.system)
    return obj
