import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitbench import limits
from gitbench.errors import CallError, RunnerError, UsageError
from gitbench.providers import child
from gitbench.providers.command import CmdRunner
from gitbench.providers.faults import Cancelled
from gitbench.providers.runner import CallableRunner
from gitbench.run.retry import Caller
from tests.providers.runner_tools import KEY, ask, ask_all, eventually, failures, user

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The commands are written for sh.")
linux = pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc.")


@pytest.fixture(params=["polled", "threaded"])
def pipes(request, monkeypatch):
    """Windows serves pipes from threads."""
    monkeypatch.setattr(child, "POLLABLE", request.param == "polled")


@settings(max_examples=25)
@given(st.text(st.characters(codec="utf-8")) | st.just(" a\r\nb\n\n"))
def test_prompt_and_reply_pass_unchanged(prompt):
    assert ask(CmdRunner("cat"), prompt).text == prompt


@pytest.mark.usefixtures("pipes")
def test_a_reply_of_the_largest_size():
    prompt = "x" * limits.REPLY_BYTES
    assert ask(CmdRunner("cat"), prompt).text == prompt


@pytest.mark.parametrize("prompt", ["short", "long" * 1_000_000], ids=len)
@pytest.mark.usefixtures("pipes")
def test_a_command_may_ignore_stdin(prompt):
    assert CmdRunner("echo 4").run(prompt) == "4\n"


def test_invalid_utf8_is_replaced():
    assert CmdRunner(r"printf 'a\377b'").run("") == "a\ufffdb"


@pytest.mark.usefixtures("pipes")
def test_a_flood_of_stderr_is_harmless():
    assert CmdRunner("head -c 20000000 /dev/zero >&2; echo 4").run("") == "4\n"


def test_the_system_prompt_makes_a_transcript():
    reply = ask(CmdRunner("cat", system="Be brief."))
    assert reply.text == "System: Be brief.\n\nUser: hi\n\nAssistant:"


@pytest.mark.usefixtures("pipes")
def test_stderr_is_detail_only(monkeypatch):
    monkeypatch.setenv("MY_TOKEN", KEY)
    with pytest.raises(CallError) as caught:
        ask(CmdRunner('echo half; echo "bad $MY_TOKEN" >&2; exit 3'))
    assert str(caught.value) == "the command exited with status 3"
    assert caught.value.detail == "bad [secret]"


def test_a_command_that_is_killed_gives_no_reply():
    with pytest.raises(CallError, match="signal 9"):
        ask(CmdRunner("echo half; kill -9 $$"))


def test_a_missing_command_stops_the_run_at_once():
    with pytest.raises(RunnerError, match=r"(?s)The model failed: .*no-such-program"):
        ask(CmdRunner("./no-such-program"))


def test_a_command_that_always_fails_stops_the_run_with_its_stderr(tmp_path):
    calls = tmp_path / "calls"
    with pytest.raises(RunnerError, match="no such model"):
        ask_all(CmdRunner(f"echo >> {calls}; echo no such model >&2; exit 1"), range(50))
    assert calls.read_text() == "\n" * 5


@pytest.mark.parametrize("jobs", [1, 8])
def test_a_command_may_fail_on_the_first_few_prompts(jobs):
    assert failures(ask_all(CmdRunner("test $(cat) -gt 2"), range(12), jobs)) == [0, 1, 2]


@pytest.mark.parametrize("command", ["", " ", ["ollama", "run"], "a\0b"])
def test_bad_commands(command):
    with pytest.raises(UsageError):
        CmdRunner(command)


class Family:
    """Shell text that starts a child, an orphan and a child in a session of its own."""

    def __init__(self, file):
        self.file = file
        note = f"echo $! >> {file}"
        self.start = f"sleep 60 & {note}; (sleep 60 & {note}); setsid sleep 60 & {note}"
        file.touch()

    def pids(self):
        return self.file.read_text().split()

    def living(self):
        found = []
        for pid in self.pids():
            try:
                with open(f"/proc/{pid}/stat") as stat:
                    found += [pid] if stat.read().split()[2] != "Z" else []
            except OSError:
                continue
        return found

    def is_dead(self):
        return bool(self.pids()) and eventually(lambda: not self.living())


@pytest.fixture
def family(tmp_path):
    return Family(tmp_path / "pids")


@linux
@pytest.mark.parametrize("quiet", ["", "exec >/dev/null; "])
@pytest.mark.usefixtures("pipes")
def test_a_timeout_leaves_no_process(family, quiet):
    with pytest.raises(CallError, match="timed out") as caught:
        CmdRunner(f"{quiet}echo loading >&2; {family.start}; wait", timeout=0.4).run("x" * 200_000)
    assert caught.value.detail == "loading"
    assert family.is_dead()


@linux
@pytest.mark.usefixtures("pipes")
def test_a_flood_leaves_no_process(family):
    with pytest.raises(CallError, match="over the limit of 4 MiB"):
        ask(CmdRunner(f"{family.start}; yes"))
    assert family.is_dead()


@linux
@pytest.mark.usefixtures("pipes")
def test_a_server_started_by_a_command_that_succeeds_is_left_running(family):
    assert CmdRunner(f"sleep 60 >/dev/null & echo $! > {family.file}; echo 4").run("") == "4\n"
    (pid,) = family.living()
    os.kill(int(pid), signal.SIGKILL)


@linux
@pytest.mark.parametrize("wrap", [False, True])
def test_cancelling_leaves_no_process_and_the_runner_usable(family, wrap):
    command = CmdRunner(f'test "$(cat)" = hang || exit 0; {family.start}; wait')
    runner = CallableRunner(command.run) if wrap else command
    with ThreadPoolExecutor() as threads, Caller(runner, 1) as caller:
        call = threads.submit(caller.ask, user("hang"))
        assert eventually(lambda: len(family.pids()) == 3)
        caller.cancel()
        assert isinstance(call.exception(10), Cancelled)
    assert family.is_dead()
    assert ask(runner).text == ""


RUN = """
import signal, sys
from gitbench.run.retry import Caller
from gitbench.providers.command import CmdRunner
from gitbench.run.executor import run_all

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
runner, jobs = CmdRunner(sys.argv[1]), int(sys.argv[2])
if not jobs:
    runner.run("")
with Caller(runner, jobs) as caller:
    list(run_all([[{"role": "user", "content": ""}]] * 9, caller.ask, jobs, caller.cancel))
"""


@linux
@pytest.mark.parametrize(
    ("name", "jobs"), [("SIGINT", 1), ("SIGINT", 3), ("SIGTERM", 0), ("SIGTERM", 3), ("SIGHUP", 1)]
)
def test_a_signal_leaves_no_process(family, name, jobs):
    arguments = [sys.executable, "-c", RUN, f"{family.start}; wait", str(jobs)]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as run:
        assert eventually(lambda: len(family.pids()) == 3 * (jobs or 1))
        run.send_signal(signal.Signals[name])
        assert run.wait(10) == -signal.Signals[name]
    assert family.is_dead()
    assert len(family.pids()) == 3 * (jobs or 1)


def test_signal_handlers_are_put_back():
    before = signal.getsignal(signal.SIGTERM)
    ask(CmdRunner("cat"))
    assert signal.getsignal(signal.SIGTERM) is before
