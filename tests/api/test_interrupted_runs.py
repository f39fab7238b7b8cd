"""No finished answer is lost, and no two models are blended."""

import json
import resource
import signal
import sys
import time

import pytest

import gitbench
from tests.model_server import HANG, ModelServer, completion, error
from tests.support import GITBENCH, LEDGER, RIGHT, right, sums


def healthy(request):
    return right(request.prompt)


@pytest.fixture
def server():
    with ModelServer(healthy) as running:
        yield running


def via(server, model="m"):
    return ["--url", server.url, "--model", model]


def interrupt(project, server, command, how=signal.SIGKILL, answers=12):
    """Stop a run once that many replies are in and every other call hangs."""
    start = len(server.requests)
    server.handler = lambda request: healthy(request) if request.number < start + answers else HANG
    process = project.start([*GITBENCH, *command, *via(server), "--jobs", "4"])
    while len(server.requests) < start + answers + 4:
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    process.send_signal(how)
    said = process.communicate(timeout=30)[1]
    server.handler = healthy
    server.requests.clear()
    return process.returncode, said


INTERRUPTED_COMMAND = """
import signal, time
from gitbench import cli

class Untidy:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

@cli.app.command()
def wait():
    try:
        eval("signal.raise_signal(signal.SIGINT)")
    except KeyboardInterrupt:
        {then}

signal.signal(signal.SIGINT, signal.default_int_handler)
cli.main()
"""


@pytest.mark.parametrize(
    "then", ["raise", "raise RuntimeError('as pydantic would')", "Untidy(); time.sleep(20)"]
)
def test_an_interrupt_exits_130_wherever_it_lands(project, then):
    (project.path / "stopped.py").write_text(INTERRUPTED_COMMAND.format(then=then))
    process = project.start([sys.executable, "-m", "stopped", "wait"])
    said = process.communicate(timeout=30)[1]
    assert (process.returncode, said.strip()) == (130, "gitbench: Interrupted.")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_resume_asks_only_for_what_is_missing(project, server, how):
    command = ["register", "--label", "a"]
    code, said = interrupt(project, server, command, how)
    assert how == signal.SIGKILL or (code == 130 and "--resume" in said)
    assert project.head is None
    assert "12 replies kept" in project.says("status")
    done = project.json(*command, *via(server), "--resume")
    assert (len(server.requests), done["aggregate"]["mean"], done["abandoned"]) == (8, 1, 0)
    assert [part["replies"] for part in done["parts"]] == [12, 8]
    assert "made in 2 parts" in project.says("show", "a")
    assert project.json("status")["unfinished"] == []


def test_resuming_is_explicit_and_an_abandoned_run_is_an_attempt(project, server):
    gitbench.register(label="a", runner=right, repo=project)
    command = ["compare", "--against", "a"]
    for _ in range(2):
        interrupt(project, server, command)
    diff = project.json(*command, *via(server), code=3)
    assert (len(server.requests), diff["attempt"], diff["abandoned"]) == (20, 3, 2)
    assert project.json(*command, *via(server), code=3)["attempt"] == 4
    assert gitbench.verify(project).ok


def test_resume_is_refused_when_anything_differs(project, server):
    command = ["register", "--label", "a", "--sealed"]
    interrupt(project, server, command)
    resume = [*command, "--resume"]
    project.write_probes(sums(19), "other.jsonl")
    for flags, what in [
        ([*resume, *via(server, "other")], "runner"),
        ([*resume, *via(server), "--temperature", "1"], "runner"),
        ([*resume, *via(server), "--margin", "0.1"], "plan"),
        ([*resume, *via(server), "--probes", "other.jsonl"], "probes"),
        ([*command[:-1], "--resume", *via(server)], "sealing"),
    ]:
        assert f"differs in its {what}" in project.says(*flags, code=2)
    assert server.requests == []
    server.handler = lambda request: completion("0", model="swapped")
    assert "changed from m to swapped" in project.says(*resume, *via(server), code=2)
    server.handler = healthy
    assert project.json(*resume, *via(server))["aggregate"]["mean"] == 1


def test_resume_checks_the_whole_command(project):
    failing = f"{RIGHT}; [ $a != 3 ] || [ -e fixed ] # "
    project.run("register", "--label", "a", "--cmd", failing + "one", code=3)
    (project.path / "fixed").touch()
    project.run("register", "--label", "a", "--resume", "--cmd", failing + "two", code=2)
    project.run("register", "--label", "a", "--resume", "--cmd", failing + "one")


def test_a_model_swapped_during_a_run_stops_it(project, server):
    server.handler = lambda request: completion("1", model="old" if request.number < 9 else "new")
    assert "never blends" in project.says("register", "--label", "a", *via(server), code=2)
    assert project.head is None


def test_unanswered_probes_commit_nothing_unless_allowed_and_never_help(project, server):
    project.write_probes(sums(200))
    registered = gitbench.register(label="a", runner=right, repo=project, margin=0.05).commit
    server.handler = lambda r: error(400) if r.prompt.split()[2][-1] == "7" else healthy(r)
    command = ["compare", "--against", "a", *via(server)]
    assert "20 of 200 probes went unanswered" in project.says(*command, code=3)
    assert project.head == registered
    diff = project.json(*command, "--resume", "--allow-errors", code=3)
    assert (diff["verdict"], diff["attempt"], diff["flips"]) == ("inconclusive", 1, [])
    assert (diff["aggregate_after"]["n_errors"], diff["aggregate_after"]["mean"]) == (20, 1)
    assert diff["effect"]["low"] < -0.1
    assert gitbench.verify(project).ok


def test_a_run_with_no_answers_is_never_committed(project, server):
    server.handler = lambda request: error(401, "Bad key.")
    assert "401" in project.says("register", "--label", "a", *via(server), "--allow-errors", code=2)
    assert len(server.requests) <= 8
    project.write_probes(sums(2))
    done = project.run("register", "--label", "a", "--cmd", "exit 1", "--allow-errors", code=None)
    assert done.returncode in (2, 3)
    assert project.head is None and project.json("status")["unfinished"] == []


def test_a_key_that_expires_midway_keeps_the_answers(project, server):
    server.handler = lambda request: healthy(request) if request.number < 5 else error(401)
    command = ["register", "--label", "a", *via(server), "--jobs", "1"]
    assert "Kept 5 replies" in project.says(*command, code=3)
    server.handler = healthy
    assert project.json(*command, "--resume")["parts"][1]["replies"] == 15


@pytest.mark.parametrize("limit", [60_000, 400_000])
def test_a_full_disk(project, server, limit):
    gitbench.register(label="a", runner=right, repo=project)
    server.handler = lambda request: "word " * 5000 + healthy(request)
    command = ["compare", "--against", "a", *via(server), "--jobs", "1"]
    small = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))  # noqa: E731
    assert "free space" in project.says(*command, code=2, preexec_fn=small)
    assert gitbench.verify(project).commits == 2
    kept = sum(run["replies"] for run in project.json("status")["unfinished"])
    assert kept == len(server.requests) - 1
    project.run(*command, *["--resume"] * bool(kept), code=3)
    assert len(server.requests) == 21


def test_cut_off_replies_are_counted_in_every_summary(project, server):
    server.handler = lambda request: completion("It is", finish_reason="length")
    assert "20 replies" in project.says("register", "--label", "a", *via(server))
    assert project.record()["aggregate"]["n_truncated"] == 20
    assert "20 cut off" in project.says("log") and "20 cut off" in project.git("log", "-1", LEDGER)


def test_no_secret_or_path_reaches_the_repository(project, server, tmp_path):
    secrets = {"GITBENCH_API_KEY": "sk-first-secret-value", "OTHER_TOKEN": "second-secret-value"}
    project.env |= secrets
    server.handler = lambda request: completion(" ".join(secrets.values()), model=f"{tmp_path}/m")
    login = server.url.replace("//", "//me:third-secret-value@") + "?key=fourth-secret-value"
    project.run("register", "--label", "a", "--url", login, "--model", "m")
    command = f"env X=fifth-secret-value {tmp_path}/absent 2>&1 >&2 | tee /dev/stderr >/dev/null"
    command += f"; {RIGHT}; echo $OTHER_TOKEN; [ $a != 3 ]"
    project.run("compare", "--against", "a", "--cmd", command, code=3)
    journals = b"".join(f.read_bytes() for f in (project.path / ".git/gitbench/runs").iterdir())
    assert b"secret-value" not in journals
    project.run("compare", "--against", "a", "--cmd", command, "--allow-errors", code=None)
    assert project.record()["runner"]["name"] == "env"
    for text in ("secret-value", str(tmp_path), "absent"):
        assert text not in project.every_object()


def test_the_models_key_does_not_go_to_a_judge_elsewhere(project, server):
    project.write_probes(sums(1, scoring={"type": "judge", "rubric": "Is right."}))
    project.env["GITBENCH_API_KEY"] = "the-models-own-key"
    with ModelServer(lambda request: json.dumps({"pass": True, "reason": "ok"})) as judge:
        judging = ["--judge-url", judge.url, "--judge-model", "j"]
        project.run("register", "--label", "a", *via(server), *judging)
    assert server.requests[0].headers["Authorization"] == "Bearer the-models-own-key"
    assert judge.requests[0].headers["Authorization"] is None


def test_limits_are_refused_under_a_memory_cap(project):
    capped = lambda: resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))  # noqa: E731
    command = ["register", "--label", "a", "--cmd"]
    for size, words in ((2**31, "MiB a set"), (2**27, "MiB a probe")):
        with (project.path / "big.jsonl").open("wb") as file:
            file.truncate(size)
        big = ["--probes", "big.jsonl"]
        assert words in project.says(*command, "cat", *big, code=2, preexec_fn=capped)
    project.write_probes([{**sums()[0], "prompt": "long " * 1_000_000}])
    assert "limit" in project.says(*command, "yes", code=None, preexec_fn=capped)
    assert project.json(*command, "wc -c", preexec_fn=capped)["aggregate"]["n_errors"] == 0


def test_allow_errors_gets_past_bad_prompts_at_the_start(project):
    command = ["register", "--label", "a", "--cmd", f"{RIGHT}; [ $a -gt 7 ]"]
    assert "--allow-errors" in project.says(*command, code=2)
    assert project.json(*command, "--allow-errors")["aggregate"]["n_errors"] == 8
