import shutil

import pytest

import gitbench
from gitbench.errors import UnansweredError, UsageError
from tests.logs.real_logs import (
    INSPECT,
    PROMPTFOO,
    inspect_log,
    inspect_run,
    lm_eval_file,
    write_archive,
)
from tests.simulator import Simulator
from tests.support import flat, never

RIGHT = ["C"] * 100
OLD, NEW = {"provider": "openai:chat:old"}, {"provider": "openai:chat:new"}


@pytest.fixture
def registered(project, tmp_path):
    log = inspect_log(tmp_path / "before.eval", RIGHT)
    return gitbench.register(label="old", repo=project, source=log), log


def dated(path, scores, date):
    run = inspect_run(scores, model="new")
    run["header.json"]["eval"]["created"] = date
    return write_archive(path, run)


def test_the_signed_verdict_is_that_of_diff(project, tmp_path, registered):
    baseline, before = registered
    after = inspect_log(tmp_path / "after.eval", ["I"] * 30 + RIGHT[30:], model="new")
    signed = gitbench.compare("old", repo=project, source=after)
    unsigned = gitbench.diff(before, after)
    assert (signed.verdict, signed.effect) == ("regressed", unsigned.effect)
    assert signed.flips == unsigned.flips
    assert (baseline.origin, signed.origin) == (unsigned.before.origin, unsigned.after.origin)
    found = gitbench.verify(project)
    assert (found.ok, found.scores_trusted, found.scores_recomputed) == (True, 200, 0)


@pytest.mark.parametrize(
    ("before", "after", "first", "second"),
    [
        (INSPECT / "old.eval", INSPECT / "new.eval", {}, {}),
        (INSPECT / "old.eval", INSPECT / "cancelled.eval", {}, {}),
        (INSPECT / "agent-old.eval", INSPECT / "agent-new.eval", {"metric": "includes"}, {}),
        (PROMPTFOO / "pair.json", PROMPTFOO / "pair.json", OLD, NEW),
        (PROMPTFOO / "graders.json", PROMPTFOO / "graders.json", {}, {}),
        (
            lm_eval_file("sums-old", "results"),
            lm_eval_file("sums-new", "results"),
            {"metric": "exact_match,whole"},
            {},
        ),
    ],
)
def test_no_path_or_configuration_reaches_the_ledger(project, before, after, first, second):
    shared = {"repo": project, "allow_errors": True}
    gitbench.register(label="old", source=before, **first, **shared)
    assert gitbench.compare("old", source=after, **second, **shared).verdict == "inconclusive"
    stored = project.every_object()
    for private in (
        "/home/",
        "/srv/",
        "fixtures",
        "127.0.0.1",
        "check.js",
        "temperature",
        "apiKey",
    ):
        assert private not in stored
    assert "plus 100" in stored and before.name not in stored
    assert gitbench.verify(project).ok


def test_errors_are_committed_only_when_allowed(project):
    with pytest.raises(UnansweredError, match="2 x the log records an error") as raised:
        gitbench.register(label="new", repo=project, source=INSPECT / "new.eval")
    assert "--resume" not in str(raised.value) and project.head is None
    done = gitbench.register(
        label="new", repo=project, source=INSPECT / "new.eval", allow_errors=True
    )
    assert (done.plan.repeats, done.aggregate.n_errors, done.abandoned) == (2, 1, 0)


def test_a_changed_target_is_a_refusal_on_record(project, tmp_path, registered):
    run = inspect_run(RIGHT, model="new")
    run["samples/3_epoch_1.json"]["target"] = "4"
    refused = gitbench.compare("old", repo=project, source=write_archive(tmp_path / "b.eval", run))
    assert (refused.exit_code, refused.changes.edited, refused.attempt) == (4, ["3"], 1)


def test_the_registered_metric_and_scale_judge_the_comparison(project, tmp_path):
    low, high = (inspect_log(tmp_path / f"{n}.eval", [n] * 40) for n in (1, 4))
    gitbench.register(label="old", repo=project, source=low, metric="match=5..1")
    assert gitbench.compare("old", repo=project, source=high).effect.mean == -0.75
    with pytest.raises(UsageError, match="Unknown option 'metric'"):
        gitbench.compare("old", repo=project, source=high, metric="match=1..5")


def test_what_cannot_be_meant_is_refused(project, tmp_path, registered):
    _, log = registered
    twice = inspect_log(tmp_path / "twice.eval", RIGHT, epochs=2)
    for options, fault in [
        ({"runner": never}, "is scored by Inspect"),
        ({"source": log, "cmd": "true"}, "Leave out --cmd"),
        ({"source": log, "probes": project.path / "probes"}, "brings its own probes"),
        ({"source": twice}, "has 1 repeat of each question"),
        ({"source": PROMPTFOO / "tools.json"}, "not made from one"),
        ({"source": "old"}, "never from a record"),
        ({"source": "no-such.eval"}, "neither a file nor a label"),
    ]:
        with pytest.raises(UsageError, match=fault):
            gitbench.compare("old", repo=project, **options)
    with pytest.raises(UnansweredError, match="did not reach"):
        stopped = write_archive(tmp_path / "s.eval", dict(list(inspect_run(RIGHT).items())[:50]))
        gitbench.register(label="part", repo=project, source=stopped, allow_errors=True)
    with pytest.raises(UsageError, match="--metric applies only"):
        gitbench.register(label="live", repo=project, runner=never, metric="match")
    shutil.copy(log, project.path / "old")
    with pytest.raises(UsageError, match="both a file and a label"):
        gitbench.register(label="again", repo=project, source="old")


@pytest.mark.parametrize("sealed", [False, True])
def test_every_report_names_the_origin_and_the_early_date(project, tmp_path, sealed):
    before = inspect_log(tmp_path / "before.eval", RIGHT)
    first = gitbench.register(label="old", repo=project, source=before, sealed=sealed)
    after = dated(tmp_path / "after.eval", RIGHT, "2020-01-01T05:00:00+05:00")
    exports = ("--markdown", "r.md", "--junit", "r.xml")
    # A model that only the environment names is no part of this command.
    said = project.says(
        "compare", "--against", "old", "--from", after, *exports, env={"GITBENCH_CMD": "false"}
    )
    project.run("report", "--out", "r.html")
    files = [flat((project.path / name).read_text()) for name in ("r.md", "r.xml", "r.html")]
    for text in (said, project.says("log"), project.says("verify"), *files):
        assert "a log of Inspect" in text and first.origin.sha256[:10] in text
        assert "dated before" in text and "2020-01-01T00:00:00Z" in text
    published = project.record()
    assert (published["public"] if sealed else published)["origin"]["tool"] == "Inspect"
    assert gitbench.log(repo=project)[0].brief()["predates_registration"]


def test_a_later_log_is_not_called_early(project, tmp_path, registered):
    gitbench.compare("old", repo=project, source=dated(tmp_path / "a.eval", RIGHT, "2999-01-01"))
    assert "dated before" not in project.says("log")


def test_a_log_against_itself_is_evident(project, registered):
    done = gitbench.compare("old", repo=project, source=registered[1])
    assert done.origin.identical == done.origin.replies == 100
    for command in (["log"], ["verify"], ["show", done.commit]):
        assert "the same file on both sides" in project.says(*command, code=None).lower()


def test_a_secret_in_a_logged_reply_is_masked(project, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "a1b2c3d4e5f6a7b8c9")
    run = inspect_run(RIGHT[:3])
    run["samples/1_epoch_1.json"]["output"]["completion"] = "It is a1b2c3d4e5f6a7b8c9"
    done = gitbench.register(
        label="a", repo=project, source=write_archive(tmp_path / "a.eval", run)
    )
    assert done.aggregate.mean == 1 and not done.sealed
    assert "It is [secret]" in project.every_object() and gitbench.verify(project).ok


@pytest.mark.parametrize(
    ("forge", "fault"),
    [
        (lambda record: record.update(origin=None), "names no origin"),
        (lambda record: record["origin"].update(identical=0), "miscounts"),
        (lambda record: record["origin"].update(record=record["against"]), "only a registration"),
    ],
)
def test_an_origin_cannot_be_dropped_or_dressed_up(tmp_path, forge, fault):
    ledger = Simulator(tmp_path / "ledger")
    acting = {"source": INSPECT / "old.eval", **ledger.acting(ledger.owner)}
    gitbench.register(label="old", **acting)
    gitbench.compare("old", **acting)
    draft = ledger.draft()
    forge(draft.record)
    ledger.sign(draft)
    (problem,) = ledger.verify().problems
    assert fault in str(problem)


def test_edited_scores_are_counted_wherever_the_origin_is_shown(project, registered, tmp_path):
    run = inspect_run(RIGHT, model="new")
    histories = (["I", "C"], ["C"], ["C", "UNCHANGED"], ["C", "I", "C"])
    for number, values in enumerate(histories, 1):
        score = run[f"samples/{number}_epoch_1.json"]["scores"]["match"]
        score["history"] = [{"value": value} for value in values]
    edited = write_archive(tmp_path / "edited.eval", run)
    done = gitbench.compare("old", repo=project, source=edited)
    assert (registered[0].origin.edited, done.origin.edited) == (0, 2)
    assert gitbench.register(label="next", repo=project, source=done.commit).origin.edited == 2
    for command in (["log"], ["verify"], ["show", done.commit], ["diff", registered[1], edited]):
        assert "2 scores edited after the run" in project.says(*command)


def test_verify_claims_what_log_flags(project, registered, tmp_path):
    copy = inspect_run(RIGHT)
    copy["header.json"]["eval"]["created"] = "2020-01-01T00:00:00+00:00"
    other = dated(tmp_path / "other.eval", RIGHT, "2999-01-01T00:00:00+00:00")
    for source in (registered[1], write_archive(tmp_path / "copy.eval", copy), other):
        gitbench.compare("old", repo=project, source=source)
    claims = project.json("verify")["claims"]
    assert [claim["same_on_both_sides"] for claim in claims] == [None, "replies", "file"]
    assert [claim["predates_registration"] for claim in claims[:2]] == [False, True]
    said = project.says("verify").lower()
    for flag in ("same replies on both", "same file on both", "dated before its registration"):
        assert flag in said
