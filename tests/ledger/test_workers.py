"""`verify` finds the same, however many processes share the work."""

import os
import queue
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from gitbench.api.report import dossier
from gitbench.ledger.verify import backlog, workers
from tests.support import right, sums

SHARE_ANY_WORK = """
import sys, gitbench
from gitbench.ledger.verify import backlog, workers
backlog.SECONDS_A_PROCESS, workers.cores = 1e-9, lambda: 2
"""


class LeftToWorkers(queue.SimpleQueue):
    def get_nowait(self):
        raise queue.Empty


@pytest.fixture
def share(monkeypatch):
    """From this call on, even a small ledger gets a worker."""

    def start(*, all_of_it=True):
        monkeypatch.setattr(backlog, "SECONDS_A_PROCESS", 1e-9)
        monkeypatch.setattr(workers, "cores", lambda: 2)
        if all_of_it:
            monkeypatch.setattr(workers, "SimpleQueue", LeftToWorkers)

    return start


def forge_head(sim, **fields):
    draft = sim.draft()
    draft.edit_results(lambda lines: lines[-1].update(output="-1"))
    draft.record |= fields
    return sim.sign(draft)


@pytest.mark.parametrize("forged", [False, True])
def test_workers_find_the_same_in_the_same_order(sim, share, scored, forged):
    sim.register("sealed", probes=sums(480)[460:], sealed=True)
    sim.register("large", probes=sums(450))
    expected = []
    for against in ["before", "sealed"] * 2 + ["large", "before"]:
        sim.compare(against, right)
        if forged and against != "sealed":
            expected.append(forge_head(sim))
    sim.register("older", probes=sums(22))
    older = forge_head(sim, scorers={"numeric_tolerance": 1})
    sim.register("newer", probes=sums(23))
    newer = forge_head(sim, scorers={"numeric_tolerance": 999})
    if forged:
        expected.append(sim.sign(sim.notice("close", of=sim.registration), by=sim.stranger))
    alone = sim.verify(forget=True)
    assert [problem.commit for problem in alone.problems] == expected
    assert (list(alone.differences), list(alone.newer)) == ([older], [newer])
    share()
    scored.clear()
    with ThreadPoolExecutor() as thread:
        assert thread.submit(sim.verify, forget=True).result() == alone
    assert scored == []


def test_a_report_counts_what_workers_checked(sim, share):
    sim.register("again")
    shutil.rmtree(sim.store.private_dir)
    share()
    assert not any(view.is_unchecked for view in dossier(repo=sim.path).views)


def test_a_small_ledger_starts_no_process(sim, monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert sim.verify().ok


@pytest.mark.parametrize("python", ["/no/such/python", "false", ""])
def test_work_is_done_here_if_no_worker_starts(sim, share, monkeypatch, python):
    forged = forge_head(sim)
    share(all_of_it=False)
    monkeypatch.setattr(sys, "executable", python)
    assert [problem.commit for problem in sim.verify().problems] == [forged]


def test_what_a_worker_fails_at_is_done_here(share):
    share()
    pool = workers.Workers()
    pool.start(1)
    dies_elsewhere = f"'done' if __import__('os').getpid() == {os.getpid()} else 1 / 0"
    assert pool.map(eval, [dies_elsewhere]) == ["done"]
    pool.close()


def test_a_script_with_no_main_guard_runs_once_and_imports_nothing_from_the_ledger(sim, tmp_path):
    (sim.path / "pickle.py").write_text("open('imported', 'w')")
    waits = (
        "import queue\nclass Waits(queue.SimpleQueue):\n def get_nowait(self): raise queue.Empty"
    )
    script = tmp_path / "script.py"
    script.write_text(
        f"{SHARE_ANY_WORK}{waits}\nworkers.SimpleQueue = Waits\nprint(gitbench.verify().ok)"
    )
    done = subprocess.run([sys.executable, script], cwd=sim.path, capture_output=True, timeout=120)
    assert (done.stdout, done.stderr) == (b"True\n", b"")
    assert not (sim.path / "imported").exists()


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_ctrl_c_ends_the_workers_quietly(sim):
    stalls = """
import time
from gitbench import cli
def stall(*_):
    print("working", flush=True)
    time.sleep(120)
workers.Workers.map = stall
sys.argv[1:] = ["verify"]
cli.main()
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    command = [sys.executable, "-c", SHARE_ANY_WORK + stalls]
    with subprocess.Popen(command, cwd=sim.path, text=True, **pipes) as process:
        assert process.stdout.readline() == "working\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].strip() == "gitbench: Interrupted."
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
