"""A shell command as a model: the prompt on stdin, the reply on stdout."""

import subprocess
import threading
from contextlib import suppress
from typing import IO, cast

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.records.run import RunnerInfo
from gitbench.runners.base import Runner, checked_system, runner_info
from gitbench.runners.faults import FINAL, SETUP, TIMEOUT, Fault, too_long
from gitbench.runners.fingerprint import digest
from gitbench.runners.processes import kill_tree
from gitbench.runners.secrets import leading_words, secrets_in, valid_unicode
from gitbench.runners.watch import Watch, checked_timeout, ending_calls_on_signals, wait_for

_PIPE_BYTES = 4096  # An empty pipe takes this much without blocking, on every platform.
_CHUNK_BYTES = 65536
_STDERR_BYTES = 16384
_NOT_RUNNABLE = (126, 127, 9009)  # sh: not executable, not found; cmd.exe: not found.
_REMEDY = "Check that the command answers a prompt on its stdin when you run it yourself."


class CmdRunner(Runner):
    """Runs `command` in the system's shell, once for each call."""

    enforces_timeout = True

    def __init__(self, command: str, *, timeout: float = 120.0, system: str | None = None) -> None:
        if not isinstance(command, str) or not command.strip() or "\0" in command:
            raise UsageError('The command must be one string for the shell: "ollama run llama3".')
        self.command = command
        self.timeout = checked_timeout(timeout)
        self.system = checked_system(system)

    def run(self, prompt: str) -> str:
        child = None
        try:
            with ending_calls_on_signals(), Watch(self.timeout) as watch:
                child = _Child(self.command)
                status = child.converse(valid_unicode(prompt).encode(), watch)
        except Fault as fault:
            if child and fault.kind is TIMEOUT:
                fault.detail = child.stderr()
            raise
        if status:
            how = f"exited with status {status}" if status > 0 else f"died of signal {-status}"
            kind = SETUP if status in _NOT_RUNNABLE else FINAL
            said = child.stderr() or child.output[-_STDERR_BYTES:].decode(errors="replace")
            raise Fault(kind, f"the command {how}", said, remedy=_REMEDY)
        return child.output.decode(errors="replace")

    def describe(self) -> RunnerInfo:
        return runner_info(self, "cmd", leading_words(self.command) or "(command)")

    def identity(self) -> str:
        return digest("cmd", self.command, self.system)

    def known_secrets(self) -> tuple[str, ...]:
        return tuple(secrets_in(self.command))


class _Child:
    """One run of a command. Threads serve its pipes, since Windows cannot poll them."""

    def __init__(self, command: str) -> None:
        self.output = bytearray()
        self._errors = b""
        self._output_ended = threading.Event()
        self._errors_ended = threading.Event()
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, 0, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            remedy = "Lower --jobs if the system is short of processes or open files."
            raise Fault(SETUP, "the command could not start", str(error), remedy=remedy) from None

    def converse(self, prompt: bytes, watch: Watch) -> int:
        """Send the prompt and read stdout to its end. Returns the exit status."""
        try:
            watch.on_fire(self._kill)
            if len(prompt) <= _PIPE_BYTES:
                self._write(prompt)
            else:
                threading.Thread(target=self._write, args=(prompt,), daemon=True).start()
            threading.Thread(target=self._read_errors, daemon=True).start()
            threading.Thread(target=self._read_output, daemon=True).start()
            wait_for(self._output_ended)
            if len(self.output) > limits.REPLY_BYTES:
                raise too_long()
            return self._process.wait()  # With a timeout of its own, wait() would poll and sleep.
        except BaseException:
            self._kill()
            self._process.wait()
            raise

    def stderr(self) -> str:
        self._errors_ended.wait(0.2)  # A server that the command started may hold it open.
        return self._errors.decode(errors="replace").strip()

    def _kill(self) -> None:
        if self._process.returncode is None:  # Once reaped, its ID may be another's.
            kill_tree(self._process.pid)
        self._output_ended.set()

    def _write(self, prompt: bytes) -> None:
        # A command may exit without reading its stdin.
        with suppress(OSError), cast(IO[bytes], self._process.stdin) as pipe:
            rest = memoryview(prompt)
            while rest:
                rest = rest[pipe.write(rest) :]

    def _read_output(self) -> None:
        with cast(IO[bytes], self._process.stdout) as pipe:
            while len(self.output) <= limits.REPLY_BYTES and (chunk := pipe.read(_CHUNK_BYTES)):
                self.output += chunk
            # Before the pipe closes, which could end the shell and orphan what it started.
            if len(self.output) > limits.REPLY_BYTES:
                self._kill()
        self._output_ended.set()

    def _read_errors(self) -> None:
        with cast(IO[bytes], self._process.stderr) as pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                self._errors = (self._errors + chunk)[-_STDERR_BYTES:]
        self._errors_ended.set()
