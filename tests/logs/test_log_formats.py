import json
import shlex
import shutil

import pytest

import gitbench
from gitbench.errors import UsageError
from gitbench.run.recordings.recording import model_name
from tests.logs.real_logs import (
    INSPECT,
    LM_EVAL,
    PROMPTFOO,
    edited_json,
    inspect_run,
    lm_eval_file,
    write_archive,
)

PAIR = PROMPTFOO / "pair.json"


def test_inspect_with_repeats_and_an_error():
    found = gitbench.diff(INSPECT / "old.eval", INSPECT / "new.eval")
    assert [(f.id, f.before_output, f.after_output) for f in found.flips] == [
        (str(n), str(n + 100), str(n + 101)) for n in (2, 4, 6, 8)
    ]
    assert (found.n_run, found.n_unanswered, found.plan.repeats) == (8, 1, 2)
    assert found.aggregate_after.mean == pytest.approx(3 / 7)  # As Inspect reports it.
    assert dict(found.changed["temperature"]) == {"before": 0, "after": 0.5}
    assert (found.before.name, found.after.origin.tool) == ("old", "Inspect")


def test_inspects_two_formats_hold_the_same_questions():
    changes = gitbench.diff(INSPECT / "old.json", INSPECT / "old.eval").changes
    assert (changes.edited, changes.removed, len(changes.added)) == ([], [], 6)


def test_inspect_with_tool_calls_and_several_metrics():
    logs = INSPECT / "agent-old.eval", INSPECT / "agent-new.eval"
    with pytest.raises(UsageError, match=r"--metric: includes or traits\.right=WORST\.\.BEST or"):
        gitbench.diff(*logs)
    with pytest.raises(UsageError, match="no metric 'other'"):
        gitbench.diff(*logs, metric="other")
    for metric in ("includes", "traits.right=0..1"):
        (flip,) = gitbench.diff(*logs, metric=metric).flips
        calls = map(str, flip.before_tool_calls + flip.after_tool_calls)
        assert list(calls) == ["add(a=2, b=100)", "add(a=2, b=101)"]


def test_inspect_with_choices():
    assert gitbench.diff(INSPECT / "choices.eval", INSPECT / "choices.eval").n_run == 1


def test_inspects_clusters_are_groups(tmp_path):
    run = inspect_run(["C"] * 100)
    run["header.json"]["eval"]["scorers"][0]["metrics"][1]["options"] = {"cluster": "passage"}
    for name, sample in list(run.items())[1:]:
        run[name] = sample | {"metadata": {"passage": sample["id"] % 4}}
    log = write_archive(tmp_path / "a.eval", run)
    found = gitbench.diff(log, log)
    assert (found.n_groups, found.verdict) == (4, "inconclusive")


def test_inspects_grader_is_part_of_the_exam(tmp_path):
    logs = {}
    for grader in (None, "a", "b"):
        run = inspect_run(["C"])
        spec = run["header.json"]["eval"]
        spec["scorers"][0] |= {"name": "model_graded_qa", "score_name": "match"}
        spec["model_roles"] = grader and {"grader": {"model": grader}}
        logs[grader] = write_archive(tmp_path / f"{grader}.eval", run)
    assert gitbench.diff(logs["a"], logs["b"]).exit_code == 4
    assert gitbench.diff(logs["a"], logs["a"]).notes == []
    assert "graded its own replies" in gitbench.diff(logs[None], logs[None]).notes[0]


@pytest.mark.parametrize(
    ("scorer", "role", "called", "valid"),
    [
        ("model_graded_qa", None, None, False),
        ("model_graded_qa", "local/old", "local/old", True),
        ("custom", None, "local/{}", False),
        ("custom", "local/big", "local/{}", False),
        ("custom", None, "judge-of-{}", False),
        ("custom", None, "local/big", True),
    ],
)
def test_a_grader_that_changes_with_the_model_is_a_changed_exam(
    tmp_path, scorer, role, called, valid
):
    logs = []
    for model in ("old", "new"):
        run = inspect_run(["C"], model=model)
        spec, sample = run["header.json"]["eval"], run["samples/1_epoch_1.json"]
        spec["scorers"][0] |= {"name": scorer, "score_name": "match"}
        spec["model_roles"] = role and {"grader": {"model": role}}
        if called:
            sample["events"].insert(-2, {"event": "model", "model": called.format(model)})
        logs.append(write_archive(tmp_path / f"{model}.eval", run))
    assert (gitbench.diff(*logs).exit_code != 4) == valid


def test_a_providers_address_is_never_shown_and_it_can_still_be_picked(tmp_path):
    path = tmp_path / "urls.json"
    path.write_text(PAIR.read_text().replace("openai:chat:", "https://h.example/?key=hunter2"))
    for logs, provider in (([path, path], None), ([path, path], "x"), ([path], "x")):
        with pytest.raises(UsageError, match="https#1, https#2") as refusal:
            gitbench.diff(*logs, provider=provider)
        assert "hunter2" not in str(refusal.value)
    found = gitbench.diff(path)
    assert found.n_worse == 1 and "hunter2" not in found.model_dump_json()
    assert "lists https#1 first, so that is before" in found.notes[0]
    assert gitbench.diff(path, provider=shlex.split(found.notes[0])[-3::2]).n_better == 1
    assert gitbench.diff(path, path, provider="https://h.example/?key=hunter2new").flips == []


def test_one_promptfoo_file_is_a_pair():
    found = gitbench.diff(PAIR)
    assert (found.before.name, found.after.name) == ("openai:chat:old", "openai:chat:new")
    assert (found.n_run, found.n_unanswered, found.plan.repeats) == (4, 1, 2)
    assert [(f.after_output, f.after_score) for f in found.flips] == [("103", 0)]
    assert list(found.changed) == ["temperature"]
    assert gitbench.diff(PAIR, metric="score").flips[0].after_score == 0.5
    assert gitbench.diff(PAIR, metric="right").n_unanswered == 1
    assert gitbench.diff(PAIR, provider=["openai:chat:new", "openai:chat:old"]).n_better == 1


def test_promptfoos_providers_are_picked():
    with pytest.raises(UsageError, match="--provider: openai:chat:old, openai:chat:new"):
        gitbench.diff(PAIR, PAIR)
    with pytest.raises(UsageError, match="no provider of that name"):
        gitbench.diff(PAIR, PAIR, provider="other")
    assert gitbench.diff(PAIR, PAIR, provider="openai:chat:old").flips == []


def test_one_provider_with_two_settings_is_a_pair(tmp_path):
    twice = tmp_path / "twice.json"
    twice.write_text(PAIR.read_text().replace("chat:new", "chat:old"))
    found = gitbench.diff(twice)
    assert (found.after.name, found.n_worse) == ("openai:chat:old#2", 1)
    assert found.changed["temperature"].after == 0.5


def test_promptfoos_tests_may_move_but_not_change(tmp_path):
    def reverse(whole):
        for row in whole["results"]["results"]:
            row["testIdx"] = -row["testIdx"]

    def loosen(whole):
        for row in whole["results"]["results"]:
            row["testCase"]["assert"][0]["type"] = "contains"

    for change, valid in ((reverse, True), (loosen, False)):
        other = edited_json(PAIR, tmp_path / "other.json", change)
        assert gitbench.diff(PAIR, other, provider="openai:chat:old").valid == valid


def test_promptfoo_with_tool_calls(tmp_path):
    def fail(whole):
        whole["results"]["results"][0]["success"] = False

    tools = PROMPTFOO / "tools.json"
    (flip,) = gitbench.diff(tools, edited_json(tools, tmp_path / "b.json", fail)).flips
    assert (flip.after_output, flip.after_tool_calls[0].name) == ("", "add")


def test_a_failed_grader_is_no_zero_and_no_assertion_is_no_pass():
    found = gitbench.diff(PROMPTFOO / "graders.json", PROMPTFOO / "graders.json")
    assert (found.n_run, found.n_unanswered, found.aggregate_before.mean) == (2, 1, 1)
    assert "no assertion" in found.notes[0]


def test_a_paused_promptfoo_run_is_refused():
    with pytest.raises(UsageError, match="did not finish"):
        gitbench.diff(PROMPTFOO / "paused.json", PROMPTFOO / "paused.json")


@pytest.mark.parametrize(("kind", "ids"), [("samples", "1 3"), ("results", "sums/1 sums/3")])
def test_lm_eval_with_two_filters(kind, ids):
    logs = lm_eval_file("sums-old", kind), lm_eval_file("sums-new", kind)
    with pytest.raises(UsageError, match="exact_match,whole or exact_match,first-digit"):
        gitbench.diff(*logs)
    found = gitbench.diff(*logs, metric="exact_match,whole")
    assert [flip.id for flip in found.flips] == ids.split()
    assert (found.aggregate_after.mean, found.after.name) == (0.5, "new")
    assert found.before.origin.date < found.after.origin.date


def test_lm_eval_with_choices_and_a_metric_where_lower_is_better():
    logs = lm_eval_file("choices-old", "results"), lm_eval_file("choices-new", "results")
    reported = json.loads(logs[1].read_text())["results"]["choices"]["acc,none"]
    assert gitbench.diff(*logs, metric="acc").aggregate_after.mean == reported
    for scale, fault in (
        ("", "lower brier_score"),
        ("=0..1", "worst value first"),
        ("=1..0", "no number"),
    ):
        with pytest.raises(UsageError, match=fault):
            gitbench.diff(*logs, metric=f"brier_score{scale}")


def test_lm_evals_samples_alone(tmp_path):
    alone = shutil.copy(lm_eval_file("choices-old", "samples"), tmp_path / "before.jsonl")
    found = gitbench.diff(alone, lm_eval_file("choices-new", "samples"), metric="acc")
    assert (found.n_run, found.before.name, found.before.origin.date) == (4, "before.jsonl", None)


@pytest.mark.parametrize(("kept", "fault"), [(3, "3 of the run's 4"), (6, "lacks some lines")])
def test_lm_evals_samples_cut_short(tmp_path, kept, fault):
    samples = next(shutil.copytree(LM_EVAL / "sums-old", tmp_path / "run").glob("samples*"))
    samples.write_text("".join(samples.read_text().splitlines(keepends=True)[:kept]))
    with pytest.raises(UsageError, match=fault):
        gitbench.diff(samples, samples, metric="exact_match,whole")


@pytest.mark.parametrize(
    ("logged", "shown"),
    [
        ("openai/gpt-4o", "gpt-4o"),
        ("hf//home/someone/models/tuned/", "tuned"),
        ("vllm/../private/tuned", "tuned"),
        ("C:\\Users\\someone\\tuned", "tuned"),
        ("file://providers/agent.py", "agent.py"),
        ("python:/home/someone/agent.py:ask", "python:agent.py:ask"),
        ("exec: python ask.py --token abc", "python ask.py"),
        ("https://user:secret@inside.example/v1?key=abc", "https"),
        ("webhook:https://inside.example/hook/abc", "webhook:https"),
    ],
)
def test_a_models_name_holds_no_path_or_address(logged, shown):
    assert model_name(logged) == shown
