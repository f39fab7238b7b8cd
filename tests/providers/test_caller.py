"""Retries, and the line between a failed call and a stopped run."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from gitbench.errors import CallError, RunnerError, UsageError
from gitbench.providers.faults import Cancelled
from gitbench.providers.http import HttpRunner
from gitbench.run import circuit_breaker
from gitbench.run.retry import Caller
from gitbench.run.throttle import Throttle
from tests.model_server import DROP, HANG, completion, error
from tests.providers.runner_tools import KEY, ask, ask_all, eventually, failures, user


@pytest.mark.parametrize("fault", [error(429), error(500), error(503), error(200), DROP, HANG])
def test_a_passing_fault_is_retried(server, http, fault):
    server.handler = lambda request: "ok" if request.number else fault
    reply = ask(http, timeout=0.5)
    assert (reply.text, len(server.requests)) == ("ok", 2)
    assert 0 < reply.seconds < 0.5


@pytest.mark.parametrize(
    "header", [{"Retry-After": "0.3"}, {"retry-after-ms": "300", "Retry-After": "999"}]
)
def test_retry_after_is_honoured(server, http, header):
    times = []

    def handler(request):
        times.append(time.monotonic())
        return "ok" if request.number else error(429, headers=header)

    server.handler = handler
    assert ask(http).text == "ok"
    assert times[1] - times[0] >= 0.3


def test_retry_after_never_shortens_the_backoff(server, http, short_backoff):
    server.handler = lambda _: error(429, headers={"Retry-After": "1"})
    with pytest.raises(CallError) as caught:
        http.run("hi")
    waits = [short_backoff(caught.value, n) for n in range(1, caught.value.kind.attempts)]
    assert min(waits) >= 1
    assert sum(waits) > 45


@pytest.mark.parametrize("form", [lambda: "3600", lambda: formatdate(time.time() + 3600)])
def test_a_long_retry_after_stops_the_run(server, http, form):
    server.handler = lambda _: error(429, headers={"Retry-After": form()})
    with pytest.raises(RunnerError, match=r"pause of 3,[56]\d\d s"):
        ask(http)
    assert len(server.requests) == 1


def test_a_server_that_takes_two_at_a_time_answers_everything(server, http):
    places = threading.Semaphore(2)

    def handler(request):
        if not places.acquire(blocking=False):
            return error(429, headers={"Retry-After": "0.01"})
        time.sleep(0.003)
        places.release()
        return request.prompt

    server.handler = handler
    assert ask_all(http, range(100), jobs=16) == [str(n) for n in range(100)]
    assert len(server.requests) < 170


def test_concurrency_halves_once_for_a_wave_and_recovers():
    throttle = Throttle(8)
    for ticket in [throttle.enter() for _ in range(8)]:
        throttle.leave(ticket, strained=True)
    tickets = [throttle.enter() for _ in range(4)]
    with ThreadPoolExecutor() as threads:
        fifth = threads.submit(throttle.enter)
        with pytest.raises(TimeoutError):
            fifth.result(0.05)
        for ticket in tickets:
            throttle.leave(ticket, strained=False)
        throttle.leave(fifth.result(10), strained=False)
        for _ in range(32):
            throttle.leave(throttle.enter(), strained=False)
        assert len(threads.submit(lambda: [throttle.enter() for _ in range(8)]).result(10)) == 8


@pytest.mark.parametrize("jobs", [1, 8])
@pytest.mark.parametrize(
    ("answer", "calls", "remedy"),
    [
        (error(401, "The cause."), 1, "GITBENCH_API_KEY"),
        (error(404, "The cause."), 1, "/v1"),
        (error(429, "The cause.", code="insufficient_quota"), 1, "credit"),
        (error(400, "The cause.", code="model_not_found"), 1, "model's name"),
        (error(403, "The cause."), 5, "GITBENCH_API_KEY"),
        (error(400, "The cause."), 5, "model's name"),
        (error(500, "The cause."), 5, "log"),
    ],
)
def test_a_wrong_setup_stops_the_run_early(server, http, jobs, answer, calls, remedy):
    server.handler = lambda _: answer
    with pytest.raises(RunnerError, match=rf"(?s)The judge failed.*The cause\..*{remedy}"):
        ask_all(http, range(500), jobs, role="judge")
    assert calls <= len({request.prompt for request in server.requests}) < calls + jobs


def test_a_server_that_is_not_there(server, http):
    server.stop()
    with pytest.raises(RunnerError, match=f"could not connect to http://127.0.0.1:{server.port}"):
        ask(http)


@pytest.mark.parametrize("jobs", [1, 8])
@pytest.mark.parametrize("fault", [error(400), error(500), DROP])
def test_the_first_few_prompts_may_fail_on_their_own(server, http, jobs, fault):
    server.handler = lambda request: fault if int(request.prompt) < 4 else "ok"
    assert failures(ask_all(http, range(12), jobs)) == [0, 1, 2, 3]


def test_quick_failures_do_not_outrun_a_slow_reply(server, http):
    def handler(request):
        return time.sleep(0.2) or "ok" if request.prompt == "0" else error(400)

    server.handler = handler
    assert failures(ask_all(http, range(20), jobs=4)) == list(range(1, 20))


def test_repeats_of_a_bad_prompt_count_once(server, http):
    server.handler = lambda request: error(400) if request.prompt == "bad" else "ok"
    assert ask_all(http, ["bad"] * 10 + ["good"])[-1] == "ok"


def test_a_block_of_bad_prompts_loses_its_retries_but_not_the_run(server, http):
    server.handler = lambda request: error(500) if 0 < int(request.prompt) <= 20 else "ok"
    assert failures(ask_all(http, range(22))) == list(range(1, 21))
    assert len(server.requests) == 22 + 5 * 3


def test_a_resumed_run_may_hold_only_bad_prompts_but_not_a_bad_key(server, http):
    server.handler = lambda _: error(400)
    assert len(failures(ask_all(http, range(20), patient=True))) == 20
    server.handler = lambda _: error(401)
    with pytest.raises(RunnerError, match="401"):
        ask(http, patient=True)


def test_a_hundred_failures_in_a_row_stop_any_run(server, http):
    server.handler = lambda request: error(400) if request.number else "ok"
    with pytest.raises(RunnerError, match="100 calls in a row"):
        ask_all(http, range(500))


@pytest.mark.parametrize("jobs", [1, 8])
def test_a_server_that_dies_stops_the_run(server, http, jobs):
    server.handler = lambda request: server.stop() or DROP if request.number == 20 else "ok"
    with pytest.raises(RunnerError, match=r"failed ([5-9]|1[0-2]) calls in a row"):
        ask_all(http, range(5000), jobs)


@pytest.mark.parametrize(("jobs", "requests"), [(1, 2), (4, 4)])
def test_long_timeouts_are_not_retried_on_a_hung_server(server, http, monkeypatch, jobs, requests):
    monkeypatch.setattr(circuit_breaker, "SLOW_SECONDS", 0.2)
    server.handler = lambda _: HANG
    with pytest.raises(RunnerError, match="raise --timeout"):
        ask_all(http, range(50), jobs, timeout=0.3)
    assert len(server.requests) == requests


@pytest.mark.parametrize("answer", [HANG, error(429, headers={"Retry-After": "100"})])
def test_cancel_ends_requests_and_sleeps(server, http, answer):
    server.handler = lambda _: answer
    with ThreadPoolExecutor() as threads, Caller(http, 2) as caller:
        calls = [threads.submit(caller.ask, user("hi")) for _ in range(3)]
        assert eventually(lambda: len(server.requests) >= 2)
        caller.cancel()
        assert [type(call.exception(10)) for call in calls] == [Cancelled] * 3
        with pytest.raises(Cancelled):
            caller.ask(user("hi"))
    server.handler = lambda _: "ok"
    assert ask(http).text == "ok"


def test_secrets_are_masked_everywhere(server):
    judge = HttpRunner(server.url.replace("//", "//ada:the-judges-password@"), "j")
    runner = HttpRunner(server.url, "m", api_key=KEY)
    server.handler = lambda _: completion(f"{KEY} the-judges-password", model=f"m-{KEY}")
    reply = ask(runner, secrets=judge.known_secrets())
    assert (reply.text, reply.served_model) == ("[secret] [secret]", "m-[secret]")
    server.handler = lambda _: error(401, f"Wrong key {KEY}")
    with pytest.raises(RunnerError, match=r"Wrong key \[secret\]"):
        ask(runner)


def test_a_long_detail_keeps_both_ends(server, http):
    server.handler = lambda _: error(400, "first" + "." * 9000 + "last")
    with pytest.raises(CallError) as caught:
        ask(http)
    detail = caught.value.detail
    assert (detail[:5], detail[-4:], len(detail) < 2100) == ("first", "last", True)


@pytest.mark.parametrize(("jobs", "timeout"), [(0, None), (10**6, None), ("8", None), (1, -1)])
def test_bad_settings(http, jobs, timeout):
    with pytest.raises(UsageError):
        Caller(http, jobs, timeout=timeout)
