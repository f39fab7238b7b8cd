"""A capture as one side of a comparison. Capture appends, so a file may hold several runs."""

import pytest

import gitbench
from gitbench.errors import UnansweredError, UsageError
from gitbench.importers.traffic import import_traffic
from tests.capture.test_import import assistant, captured, user, write
from tests.support import right


def run(model, text, day=1, **flags):
    time = {"time": f"2020-01-0{day}T00:00:00.000+00:00"}
    return [
        captured([user(str(n))], assistant(text), model=model, **flags) | time for n in range(20)
    ]


def judge(prompt):
    better = "A" if prompt.index("Fine words") < prompt.index("Poor words") else "B"
    return f'{{"reason": "it is", "better_reply": "{better}"}}'


OLD = run("old", "Fine words")


def register(project, path, **options):
    probes = import_traffic(path, scorer="preference").probes
    return gitbench.register(probes, label="v1", repo=project, source=path, judge=judge, **options)


def compare(project, path, **options):
    return gitbench.compare("v1", repo=project, source=path, judge=judge, **options)


def test_a_capture_of_two_models_needs_one_picked(project, tmp_path):
    path = write(tmp_path / "t.jsonl", OLD + run("bad", "Poor words", day=2))
    with pytest.raises(UsageError, match=r"several models\. Pick with --provider: bad, old"):
        register(project, path)
    done = register(project, path, provider="old")
    assert (done.substrate, done.origin.date) == ("old", "2020-01-01T00:00:00Z")
    with pytest.raises(UsageError, match="several models"):
        compare(project, path, substrate="bad")
    done = compare(project, path, provider="bad")
    assert (done.verdict, done.substrate) == ("regressed", "bad")
    assert done.origin.date == "2020-01-02T00:00:00Z"
    assert project.record()["public"]["substrate"] == "bad" and gitbench.verify(project).ok


def test_a_model_whose_every_call_failed_is_a_second_model(project, tmp_path):
    failed = [line | {"reply": None, "error": "HTTP 500"} for line in run("bad", "")]
    with pytest.raises(UsageError, match="several models"):
        register(project, write(tmp_path / "t.jsonl", OLD + failed))


def test_differing_replies_under_one_name_are_never_dropped_in_silence(project, tmp_path):
    twice = write(tmp_path / "t.jsonl", OLD + run("old", "Poor words"))
    done = register(project, twice)
    assert done.aggregate.mean == 0.5 and "differing replies to 20 probes" in " ".join(done.notes)
    cut_off_first = write(tmp_path / "u.jsonl", run("old", "Fi", truncated=True) + OLD)
    for path in (twice, cut_off_first):
        with pytest.raises(UnansweredError):
            compare(project, path)
    some = write(tmp_path / "v.jsonl", OLD[:2] + run("old", "Poor words") * 2)
    done = compare(project, some, allow_errors=True)
    assert (done.n_unanswered, done.n_worse) == (2, 18)


def test_register_says_what_the_margin_means_in_turns(project, tmp_path):
    done = register(project, write(tmp_path / "t.jsonl", OLD))
    assert "net 10% of turns get worse; --margin 0.025 means 5%" in " ".join(done.notes)
    one_worse = write(tmp_path / "u.jsonl", OLD[1:] + run("old", "Poor words")[:1])
    assert compare(project, one_worse).effect.mean == pytest.approx(-0.025)
    keyed = gitbench.register(label="keyed", repo=project, runner=right)
    assert "preference" not in " ".join(keyed.notes)
