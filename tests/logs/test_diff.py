import json
from xml.etree import ElementTree

import pytest

import gitbench
from gitbench.errors import UnansweredError, UsageError
from tests.logs.real_logs import INSPECT, PROMPTFOO, inspect_log, inspect_run, write_archive
from tests.support import Project, flat

RIGHT = ["C"] * 100


@pytest.fixture
def before(tmp_path):
    return inspect_log(tmp_path / "before.eval", RIGHT)


def after(tmp_path, scores, **options):
    return inspect_log(tmp_path / "after.eval", scores, model="new", **options)


@pytest.mark.parametrize(
    ("scores", "verdict", "code"),
    [
        (RIGHT, "held", 0),
        (["I"] * 30 + RIGHT[30:], "regressed", 1),
        (["I"] * 5 + RIGHT[5:], "inconclusive", 3),
        ([None] * 30 + RIGHT[30:], "inconclusive", 3),
    ],
)
def test_the_command_needs_no_repository_and_writes_nothing(
    tmp_path, home, before, scores, verdict, code
):
    folder = Project(tmp_path)
    found = folder.json("diff", before, after(tmp_path, scores), code=code)
    assert (found["verdict"], found["n_run"], found["registered"]) == (verdict, 100, False)
    assert len(found["flips"]) == scores.count("I")
    assert found["effect"]["mean"] == pytest.approx(-scores.count("I") / 100)
    assert (found["gates"][0]["name"], found["changed"]) == ("mean", {})
    assert len(list(tmp_path.iterdir())) == 2 and not list(home.iterdir())


def test_every_report_says_that_no_rule_was_registered(tmp_path, before):
    worse = after(tmp_path, ["I"] * 30 + RIGHT[30:])
    said = Project(tmp_path).says(
        "diff", before, worse, "--markdown", "r.md", "--junit", "r.xml", code=1
    )
    suite = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert suite.get("failures") == "33"
    for text in (said, (tmp_path / "r.md").read_text(), "".join(suite.itertext())):
        assert "No rule was registered in advance" in flat(text)
        assert "taken on trust" in flat(text)
        assert "new says 1 I" in text


def test_the_plan_decides(tmp_path, before):
    worse = after(tmp_path, ["I"] * 5 + RIGHT[5:])
    assert gitbench.diff(before, worse, margin=0.2).verdict == "held"
    guarded = gitbench.diff(before, worse, margin=0.2, tag_margins={"sums": 0.01})
    assert guarded.exit_code and guarded.gates[-1].name == "tag:sums"
    assert gitbench.diff(before, worse, margin=0.2, max_cost=0.5).verdict == "regressed"
    with pytest.raises(UsageError, match="no probe has that tag"):
        gitbench.diff(before, worse, tag_margins={"other": 0.1})
    with pytest.raises(UsageError, match="repeats are the logs' own"):
        gitbench.diff(before, worse, repeats=3)


def test_a_baseline_of_errors_is_no_easy_baseline(tmp_path):
    broken = inspect_log(tmp_path / "before.eval", [None] * 50 + RIGHT[50:])
    found = gitbench.diff(broken, after(tmp_path, ["I"] * 40 + RIGHT[40:]))
    assert (found.verdict, found.n_unanswered) == ("inconclusive", 50)


@pytest.mark.parametrize(
    "edit", [{"input": "What is 3 plus 1000?"}, {"target": "4"}, {"choices": ["103", "104"]}]
)
def test_a_changed_question_or_target_is_a_changed_exam(tmp_path, before, edit):
    run = inspect_run(RIGHT, model="new")
    run["samples/3_epoch_1.json"] |= edit
    found = gitbench.diff(before, write_archive(tmp_path / "after.eval", run))
    assert (found.valid, found.verdict, found.exit_code) == (False, None, 4)
    assert found.changes.edited == ["3"]


def test_a_looser_scorer_is_a_changed_exam(tmp_path, before):
    run = inspect_run(RIGHT, model="new")
    run["header.json"]["eval"]["scorers"][0]["options"] = {"location": "any"}
    assert gitbench.diff(before, write_archive(tmp_path / "after.eval", run)).exit_code == 4


def test_leaving_questions_out_is_a_changed_exam(tmp_path, before):
    done = Project(tmp_path).run("diff", before, after(tmp_path, RIGHT[:98]), "--json", code=4)
    assert json.loads(done.stdout)["changes"]["removed"] == ["100", "99"]


@pytest.mark.parametrize("header", ["header.json", "_journal/start.json"])
def test_what_a_stopped_run_did_not_reach_is_unanswered(tmp_path, before, header):
    run = dict(list(inspect_run(RIGHT, model="new").items())[:91])
    run[header] = run.pop("header.json")
    stopped = write_archive(tmp_path / "after.eval", run)
    for pair in ((before, stopped), (stopped, before)):
        found = gitbench.diff(*pair)
        assert (found.n_run, found.n_unanswered) == (100, 10)
    assert gitbench.diff(before, stopped).verdict == "inconclusive"
    with pytest.raises(UnansweredError, match="did not reach 10 questions"):
        gitbench.diff(stopped, stopped)


def test_the_sentence_counts_only_the_probes_that_the_mean_is_of(tmp_path):
    old = inspect_log(tmp_path / "before.eval", RIGHT[:8])
    run = inspect_run(["I", *RIGHT[:7]], model="new")
    del run[[name for name in run if name.startswith("samples/")][-1]]
    found = gitbench.diff(old, write_archive(tmp_path / "after.eval", run))
    for sentence in (found.sentence, found.gates[0].reason):
        assert "fell by 14.3 points out of 100 on 7 of 8 probes" in sentence


def test_a_really_cancelled_run_gives_no_pass():
    found = gitbench.diff(INSPECT / "old.eval", INSPECT / "cancelled.eval", margin=0.6)
    assert (found.verdict, found.n_unanswered, found.flips) == ("inconclusive", 4, [])


def test_epochs_are_repeats_and_no_more_evidence(tmp_path):
    old = inspect_log(tmp_path / "before.eval", RIGHT[:10], epochs=10)
    found = gitbench.diff(old, after(tmp_path, RIGHT[:10], epochs=10))
    assert (found.verdict, found.n_run, found.plan.repeats) == ("inconclusive", 10, 10)
    fewer = gitbench.diff(old, after(tmp_path, RIGHT[:10]))
    assert (fewer.changed["repeats"].after, fewer.n_unanswered) == (1, 0)


def test_a_log_against_itself_is_evident(tmp_path, before):
    folder = Project(tmp_path)
    assert "the same file on both sides" in folder.says("diff", before, before)
    repacked = write_archive(tmp_path / "copy.eval", inspect_run(RIGHT), method=8)
    assert "the same replies on both sides" in folder.says("diff", before, repacked)
    assert gitbench.diff(before, after(tmp_path, RIGHT)).after.origin.identical == 0


def test_two_tools_are_not_compared():
    with pytest.raises(UsageError, match="two logs of one tool"):
        gitbench.diff(INSPECT / "old.eval", PROMPTFOO / "tools.json")
    with pytest.raises(UsageError, match="Give the other log too"):
        gitbench.diff(INSPECT / "old.eval")


def numbers(tmp_path, name, values):
    """A scorer that reports a mean, which says nothing of its direction."""
    run = inspect_run(values, model=name)
    run["header.json"]["results"]["scores"][0]["metrics"] = {"mean": {}}
    return write_archive(tmp_path / f"{name}.eval", run)


def test_a_direction_is_never_guessed(tmp_path):
    logs = numbers(tmp_path, "old", [0.1] * 50), numbers(tmp_path, "new", [0.9] * 50)
    for metric in (None, "match"):
        with pytest.raises(UsageError, match=r"does not say whether a higher match.*match=1\.\.0"):
            gitbench.diff(*logs, metric=metric)
    assert gitbench.diff(*logs, metric="match=0..1").verdict == "improved"
    assert gitbench.diff(*logs, metric="match=1..0").verdict == "regressed"


def test_a_range_is_never_guessed(tmp_path):
    logs = inspect_log(tmp_path / "a.eval", [1, 5] * 20), after(tmp_path, [1, 3] * 20)
    with pytest.raises(UsageError, match="is 5, outside 0 to 1"):
        gitbench.diff(*logs)
    assert gitbench.diff(*logs, metric="match=1..5").effect.mean == pytest.approx(-0.25)
    with pytest.raises(UsageError, match="must differ"):
        gitbench.diff(*logs, metric="match=1..1")


@pytest.mark.parametrize("value", ["good", [1, 0], float("inf"), 10**400, -0.5])
def test_what_is_no_score_is_never_a_zero(tmp_path, before, value):
    with pytest.raises(UsageError, match=r"no number|outside 0 to 1"):
        gitbench.diff(before, after(tmp_path, [value, *RIGHT[1:]]))


def test_inspects_spellings_of_a_score(tmp_path):
    spelled = ["C", "P", "I", "N", True, "no", "0.25", float("nan")]
    found = gitbench.diff(inspect_log(tmp_path / "a.eval", RIGHT[:8]), after(tmp_path, spelled))
    scores = {flip.id: flip.after_score for flip in found.flips}
    assert scores == {"2": 0.5, "3": 0, "4": 0, "6": 0, "7": 0.25}
    assert found.n_unanswered == 1
