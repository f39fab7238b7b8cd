"""What a run does for each probe: it asks the same both times, and repeats no work."""

import gc
import json
import sys
import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitbench import HttpRunner, Reply, compare, jsonio, load_probes, register, try_probes, verify
from gitbench.importers import probe_file
from gitbench.run.executor import run_all
from tests.model_server import ModelServer, calling
from tests.support import right, sums

PARAMETERS = {"type": "object", "properties": {"why": {}, "order": {}}}
PROBE = {
    "id": "a",
    "tools": [{"type": "function", "function": {"name": "refund", "parameters": PARAMETERS}}],
    "prompt": "Refund A1.",
    "scoring": {"type": "tool_calls", "calls": [{"name": "refund"}]},
}


@pytest.mark.parametrize("in_a_file", [True, False])
def test_keys_are_sent_in_the_same_order_before_and_after(project, in_a_file):
    project.write_probes([PROBE])
    with ModelServer(lambda request: calling(("refund", "{}"))) as server:
        runner = HttpRunner(server.url, "m")
        register(None if in_a_file else [PROBE], label="a", runner=runner, repo=project)
        project.write_probes([json.loads(json.dumps(PROBE, sort_keys=True))])
        compare("a", runner=runner, repo=project)
    before, after = (json.dumps(request.body) for request in server.requests)
    assert before == after


def test_compare_parses_unchanged_probes_once(project, monkeypatch):
    project.write_probes(sums(20))
    register(label="a", runner=right, repo=project)
    parsed, parse = [], probe_file.parse_scoring
    monkeypatch.setattr(probe_file, "parse_scoring", lambda f: parsed.append(f) or parse(f))
    assert compare("a", runner=right, repo=project).valid
    assert len(parsed) == 20


def test_a_reply_leaves_no_garbage_for_the_collector(project):
    def garbage(label, n):
        gc.collect()
        register(sums(n), label=label, runner=right, repo=project)
        return gc.collect()

    gc.disable()
    try:
        garbage("imports", 20)
        assert garbage("many", 220) - garbage("few", 20) < 200
    finally:
        gc.enable()


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES, st.dictionaries(st.sampled_from(["a", "tool", "tools2", "z", "é"]), VALUES))
def test_the_reused_text_of_tools_is_their_canonical_json(parameters, metadata):
    tools = [{"function": {"parameters": parameters, "name": "refund"}}]
    fields = jsonio.loads(json.dumps(PROBE | metadata | {"tools": tools}))
    assert load_probes([fields])[0].canonical() == jsonio.dumps(fields)


def test_every_character_is_stored_as_canonical_json_has_it():
    text = "".join(chr(n) for n in range(0x110000) if not 0xD800 <= n < 0xE000)
    fields = sums(1)[0] | {"prompt": text, text[:300]: text[:300]}
    assert load_probes([fields])[0].canonical() == jsonio.dumps(fields)


def test_other_work_is_done_once_in_the_consumers_thread_while_it_waits():
    threads, done = [], threading.Event()

    def meanwhile():
        threads.append(threading.current_thread())
        done.set()

    waits = run_all(range(4), lambda _: done.wait(30), 2, lambda: None, meanwhile=meanwhile)
    assert list(waits) == [True] * 4
    assert threads == [threading.current_thread()]


def test_waiting_for_the_first_reply_calls_no_scorer_of_the_user(project):
    def slow(prompt):
        time.sleep(0.1)
        return right(prompt)

    scored = []
    scorers = {"f": lambda probe, reply: scored.append(reply.text) or 1}
    probes = sums(2, scoring={"type": "custom", "name": "f"})
    register(probes, label="a", runner=slow, jobs=2, scorers=scorers, repo=project)
    assert sorted(scored) == sorted(right(probe["prompt"]) for probe in probes)
    assert verify(project).ok


def test_try_goes_on_when_a_router_mixes_models(project):
    names = iter("abababab")
    tried = try_probes(runner=lambda prompt: Reply(right(prompt), next(names)), repo=project)
    assert tried.exit_code == 0 and "--allow-mixed-models" in " ".join(tried.notes)


def test_threads_take_short_turns_only_while_a_pool_runs():
    usual = sys.getswitchinterval()
    inner = run_all(range(9), lambda _: sys.getswitchinterval(), 2, lambda: None)
    assert max(run_all(inner, lambda seen: seen, 2, lambda: None)) < usual
    assert sys.getswitchinterval() == usual
