"""Texts that are kept out of memory behave exactly as those that are in it."""

import copy
import pickle
import tempfile
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gitbench
from gitbench import limits
from gitbench.format import spool
from gitbench.format.evidence import result_line
from gitbench.format.results import Result
from gitbench.format.spool import Spool, Spooled, spooled
from tests.support import right, sums


@pytest.fixture
def always(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 0)
    monkeypatch.setattr(spool, "SHORTEST", 1)


@given(st.lists(st.text(min_size=1), min_size=1))
def test_a_spooled_result_reads_dumps_compares_and_copies_as_before(outputs):
    plain = [Result(id="p", output=output, score=1) for output in outputs]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spool, "IN_MEMORY", 0)
        patch.setattr(spool, "SHORTEST", 1)
        shared = Spool()
        aside = [spooled(result.model_copy(), shared, "output") for result in plain]
    for was, now in zip(plain, aside, strict=True):
        assert type(vars(now)["output"]) is Spooled
        assert type(now.output) is str and now.output == was.output
        assert type(dict(now)["output"]) is str
        assert (now.model_dump(), result_line(now)) == (was.model_dump(), result_line(was))
        assert now.replies() == was.replies() and repr(now) == repr(was)
        assert was == now == copy.deepcopy(now) == pickle.loads(pickle.dumps(now))
        assert now != was.model_copy(update={"output": was.output + "!"})


def test_a_subclass_of_a_probe_keeps_the_default_prompt():
    class Own(gitbench.Probe):
        note: str = ""

    assert Own.model_fields["prompt"].default == ""


def test_texts_stay_in_memory_where_there_is_no_temporary_folder(always, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    Spool().keep(values := {"text": "a reply"}, "text")
    assert type(values["text"]) is str


def test_the_first_texts_follow_once_memory_is_full(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 2500)
    shared, values = Spool(), {n: str(n) * 1000 for n in range(3)}
    for n, kind in enumerate([str, str, Spooled]):
        shared.keep(values, n)
        assert type(values[0]) is kind
    assert [str(values[n]) for n in range(3)] == ["0" * 1000, "1" * 1000, "2" * 1000]


def test_changing_a_copy_leaves_the_given_fields_of_others_alone():
    one, other = (spooled(Result(id=n, error="e"), Spool(), "output") for n in "ab")
    assert "masked" in one.model_copy(update={"masked": True}).model_fields_set
    assert one.model_fields_set == other.model_fields_set == {"id", "error"}


def wrong(prompt):
    return "It is −1, I’d say."


def test_a_run_stores_the_same_with_everything_spooled(project, request):
    def stored(label):
        registered = gitbench.register(sums(40), label=label, runner=right, repo=project)
        compared = gitbench.compare(label, runner=wrong, repo=project)
        hashes = [
            {path: digest for path, digest in record.files.items() if "usage" not in path}
            for record in (registered, compared)
        ]
        shown = gitbench.show(compared.commit, repo=project).whole()
        return hashes, compared.flips, shown["flips"], [r["output"] for r in shown["results"]]

    in_memory = stored("a")
    request.getfixturevalue("always")
    assert stored("b") == in_memory
    assert gitbench.verify(project).ok


def test_memory_follows_the_largest_part_and_not_the_run(project, always, monkeypatch):
    monkeypatch.setattr(limits, "PART_BYTES", 500_000)
    working = "A line of working — and then another.\n" * 1300
    probes = sums(200, scoring={"type": "regex", "pattern": "^yes"})
    gitbench.register(probes[:2], label="warm", runner=lambda _: "yes", repo=project)
    gitbench.compare("warm", runner=lambda _: "no", repo=project)
    tracemalloc.start()
    try:
        gitbench.register(probes, label="a", runner=lambda p: f"yes {working}{p}", repo=project)
        compared = gitbench.compare("a", runner=lambda p: f"no {working}{p}", repo=project)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert compared.n_worse == 200 and working in compared.flips[-1].before_output
    assert peak < 200 * len(working) / 2
