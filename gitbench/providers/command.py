"""A shell command as a model: the prompt on stdin, the reply on stdout."""

from collections.abc import Sequence
from json import dumps

from gitbench.errors import UsageError
from gitbench.format.chat import Message, Tool
from gitbench.format.reply import Reply
from gitbench.format.run_info import RunnerInfo
from gitbench.providers.child import Child
from gitbench.providers.deadline import Deadline, checked_timeout, ending_calls_on_signals
from gitbench.providers.faults import FINAL, SETUP, TIMEOUT, Fault
from gitbench.providers.function import cannot_take_tools
from gitbench.providers.identity import digest, slow_hash
from gitbench.providers.loose_json import parse
from gitbench.providers.named_files import named_texts
from gitbench.providers.returned import as_reply
from gitbench.providers.runner import Runner, checked_system, runner_info, with_system
from gitbench.providers.secrets import Masker, leading_words, publishable, secrets_in, valid_unicode

_NOT_RUNNABLE = (126, 127, 9009)  # sh: not executable, not found; cmd.exe: not found.
_REMEDY = "Check that the command answers a prompt on its stdin when you run it yourself."


class CmdRunner(Runner):
    """Runs `command` in the system's shell, once for each call.

    With `json`, it is sent `{"messages": [...], "tools": [...]}` and answers with a JSON reply.
    """

    enforces_timeout = True

    def __init__(
        self, command: str, *, timeout: float = 120.0, system: str | None = None, json: bool = False
    ) -> None:
        if not isinstance(command, str) or not command.strip() or "\0" in command:
            raise UsageError('The command must be one string for the shell: "ollama run llama3".')
        self.command = command
        self.timeout = checked_timeout(timeout)
        self.system = checked_system(system)
        self.json = json
        if not json:
            self.takes_tools = False

    def run(self, prompt: str) -> str:
        if self.json:
            return self.chat([{"role": "user", "content": prompt}]).text
        return self._output(prompt)

    def chat(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Reply:
        if not self.json:
            if tools:
                raise cannot_take_tools()
            return super().chat(messages)
        request = {"messages": list(with_system(self.system, messages)), "tools": list(tools)}
        output = self._output(dumps(request) + "\n")
        answer = parse(output.removeprefix("\ufeff"))
        if not isinstance(answer, dict | str):
            remedy = 'Print one object, such as {"text": "..."}, and send all else to stderr.'
            raise Fault(FINAL, "the command printed no JSON object", output, remedy=remedy)
        return as_reply(answer)

    def _output(self, prompt: str) -> str:
        child = None
        try:
            with ending_calls_on_signals(), Deadline(self.timeout) as deadline:
                child = Child(self.command, valid_unicode(prompt).encode())
                status = child.finish(deadline)
        except Fault as fault:
            if child and fault.kind is TIMEOUT:
                fault.detail = child.stderr()
            raise
        if status:
            how = f"exited with status {status}" if status > 0 else f"died of signal {-status}"
            kind = SETUP if status in _NOT_RUNNABLE else FINAL
            said = child.stderr() or child.output.decode(errors="replace")
            raise Fault(kind, f"the command {how}", said, remedy=_REMEDY)
        return child.output.decode(errors="replace")

    def describe(self) -> RunnerInfo:
        info = runner_info(self, "cmd", leading_words(self.command) or "(command)")
        return info.model_copy(update={"api": "json"}) if self.json else info

    def describe_exactly(self, salt: str) -> RunnerInfo:
        """With a hash that tells this command from another with the same leading words.

        Secrets and folders are left out, so that it is the same on a teammate's machine. A second
        hash, of the files that it names, tells two scripts of one name apart.
        """
        secrets = self.known_secrets()
        words = " ".join(map(publishable, Masker(secrets)(self.command).split()))
        texts = named_texts(self.command)
        hashes = {
            "command_scrypt": slow_hash(words, salt),
            "files_scrypt": slow_hash(digest(*texts), salt) if texts else "",
        }
        return self.describe().model_copy(update=hashes)

    def identity(self) -> str:
        return digest("cmd-json" if self.json else "cmd", self.command, self.system)

    def known_secrets(self) -> tuple[str, ...]:
        return tuple(secrets_in(self.command))
