"""Records from older scorers and from newer releases: neither is forged, nor a way to forge."""

import json
import shutil

import pytest

import gitbench
from gitbench.api.report import dossier
from gitbench.errors import UpgradeNeeded
from gitbench.reports.html import page
from gitbench.reports.record_view import record_view_of
from gitbench.scorers.numeric_tolerance import NumericTolerance
from gitbench.scorers.scores import mark
from tests.simulator import sha256
from tests.support import Project, right, sums, wrong_below


def with_file(draft):
    draft.files["notes.txt"] = b"x"


ADDED = {
    "a key": lambda draft: draft.record.update(approved=False),
    "a nested key": lambda draft: draft.record["plan"].update(patience=3),
    "a key in a result": lambda draft: draft.edit_results(lambda r: r[0].update(mood="calm")),
    "a file": with_file,
    "a scorer's version": lambda draft: draft.record["scorers"].update(numeric_tolerance=99),
}
UNREADABLE = {
    "a format": lambda draft: draft.record.update(format=3, plan="another shape"),
    "a feature": lambda draft: draft.record.update(features=["weights"], verdict="weighed"),
    "a method": lambda draft: draft.record.update(method=99),
}
NEWER = ADDED | UNREADABLE


@pytest.mark.parametrize("name", NEWER)
def test_a_newer_comparison_is_not_confirmed_and_the_rest_stays_usable(sim, name):
    NEWER[name](draft := sim.draft())
    newer = sim.sign(draft)
    found = sim.verify(forget=True)
    assert (found.exit_code, found.problems, list(found.newer)) == (3, [], [newer])
    shown = gitbench.show(newer, repo=sim.ledger())
    assert (shown.headline, shown.exit_code) == (None, 3)
    assert "Upgrade gitbench to read this comparison against before" in shown.summary
    assert len(gitbench.log(repo=sim.ledger())) == 4
    assert sim.compare("before").attempt == 2
    sim.register("another")
    assert sim.verify().problems == []


def test_the_commands_say_to_upgrade(sim):
    NEWER["a format"](draft := sim.draft())
    sim.sign(draft)
    project = Project(sim.path)
    assert "upgrade to check" in project.says("verify", "--forget", code=3)
    for command in (["log"], ["show", sim.head], ["show", sim.head, "--markdown", "-"]):
        said = project.says(*command)
        assert "it is in format 3" in said and "regressed" not in said
    project.run("status")
    project.run("report", "--out", "page.html", code=3)
    assert "cannot confirm" in (sim.path / "page.html").read_text()


@pytest.mark.parametrize("name", NEWER)
def test_a_newer_registration_keeps_its_label_and_is_no_baseline(sim, name):
    NEWER[name](draft := sim.draft(sim.register("next").commit))
    sim.sign(draft)
    with pytest.raises(UpgradeNeeded, match="Upgrade gitbench"):
        sim.compare("next")
    with pytest.raises(gitbench.GitbenchError, match="already used"):
        sim.register("next")


@pytest.mark.parametrize("name", ADDED)
def test_an_addition_does_not_excuse_a_false_figure(sim, caught, name):
    ADDED[name](draft := sim.draft())
    draft.record["aggregate_after"]["mean"] = 0.99
    sim.sign(draft)
    caught(6, "aggregate_after.mean is 0.99")


@pytest.mark.parametrize("name", NEWER)
def test_a_newer_record_still_has_its_hashes_and_attempt_checked(sim, caught, name):
    NEWER[name](draft := sim.draft())
    draft.record["attempt"] = 0
    sim.sign(draft)
    caught(6, "calls itself attempt 0")
    draft.files["probes/probes.jsonl"] += b"\n"
    sim.sign(draft, rehash=False)
    caught(6, "does not match its hash")


def test_a_kind_of_record_from_a_newer_release(sim):
    sim.sign(sim.notice("blessing", of=sim.registration))
    assert sim.verify().exit_code == 3
    assert "kind blessing" in gitbench.log(repo=sim.ledger())[0].summary
    assert sim.compare("before").attempt == 2


def test_a_newer_change_of_who_may_sign_stops_writes_and_accuses_nobody(sim, caught):
    def handover(by):
        record = json.dumps(sim.notice("handover", parent=sim.comparison).record).encode()
        tree = sim.store.write_tree({"record.json": record})
        message = f"Hand over\n\nAuthority: handover\nRecord-SHA256: {sha256(record)}\n"
        return sim.commit(tree, [sim.comparison], message, by)

    handover(sim.writer)
    caught(3, "signed by an owner")
    handover(sim.owner)
    sim.sign(sim.notice("close", of=sim.registration), sim.stranger)
    for quick in (False, True):
        found = sim.verify(quick=quick)
        assert (found.exit_code, found.problems) == (3, [])
    assert not gitbench.show("before", repo=sim.ledger()).closed
    with pytest.raises(UpgradeNeeded):
        sim.register("more")


@pytest.fixture
def upgrade(monkeypatch):
    """Installs a numeric scorer that fails these replies, with or without a new version."""

    def install(failed, *, new_version=True):
        grade = NumericTolerance.grade

        def stricter(self, reply, probe, helpers):
            if failed(reply.text):
                return mark(0, None, "no longer accepted")
            return grade(self, reply, probe, helpers)

        monkeypatch.setattr(NumericTolerance, "grade", stricter)
        monkeypatch.setattr(NumericTolerance, "version", NumericTolerance.version + new_version)

    return install


def test_a_scorer_that_changes_without_a_new_version_is_noticed(sim, caught, upgrade):
    upgrade(lambda reply: reply == "138", new_version=False)
    caught(6, "score of p0019", sim.registration)


def test_older_scores_are_listed_and_the_verdict_reads_as_signed(sim, upgrade):
    upgrade(lambda reply: int(reply) < 124)
    found = sim.verify()
    assert found.ok
    moved = {each.figure: (each.stored, each.today) for each in found.differences[sim.comparison]}
    assert moved["verdict"] == ("regressed", "inconclusive")
    assert moved["score of p0000 (before)"] == (1, 0)
    shown = gitbench.show(sim.comparison, repo=sim.ledger())
    assert (shown.findings.verdict, len(shown.findings.flips)) == ("regressed", 12)
    lead = record_view_of(shown).lead
    assert "today's move 12 scores: with those the verdict is inconclusive" in lead[-1]


def test_a_sequential_regression_outlives_its_scorer(sim, upgrade):
    sim.register("long", probes=sums(200), sequential=True)
    diff = sim.compare("long", wrong_below(200))
    assert (diff.verdict, diff.n_skipped > 0) == ("regressed", True)
    upgrade(lambda reply: int(reply) % 4 == 0)
    assert sim.verify().ok
    assert gitbench.show(diff.commit, repo=sim.ledger()).findings.verdict == "regressed"


def test_a_pass_that_todays_scores_do_not_support_stands_out_until_it_is_closed(sim, upgrade):
    sim.register("wide", probes=sums(100))
    diff = sim.compare("wide", lambda prompt: f"{right(prompt)}.")
    assert diff.verdict == "held"
    upgrade(lambda reply: reply.endswith("."))
    found = sim.verify()
    assert (found.exit_code, found.unconfirmed) == (3, [diff.commit])
    gitbench.close("wide", **sim.acting(sim.owner))
    assert sim.verify().ok


def test_a_new_comparison_scores_both_sides_with_todays_scorer(sim, upgrade):
    upgrade(lambda reply: reply == "100")
    diff = sim.compare("before", right)
    assert (diff.n_rescored, diff.flips, diff.aggregate_before.mean) == (1, [], 0.95)
    found = sim.verify()
    assert found.ok and diff.commit not in found.differences


def test_an_older_version_does_not_excuse_a_false_figure(sim, caught):
    draft = sim.draft(sim.registration)
    draft.record["scorers"]["numeric_tolerance"] = 0
    draft.record["aggregate"]["mean"] = 0.5
    sim.sign(draft)
    caught(6, "aggregate.mean")


@pytest.mark.parametrize(("new_version", "code"), [(True, 3), (False, 4)])
def test_a_public_page_shows_no_pass_that_the_clones_evidence_contradicts(
    sim, upgrade, tmp_path, new_version, code
):
    sim.register("exam", probes=sums(100)[20:], sealed=True)
    passed = sim.compare("exam", lambda prompt: f"{right(prompt)}.").commit
    clone = shutil.copytree(sim.path, tmp_path / "copy")
    assert dossier(repo=clone).verification.ok
    upgrade(lambda reply: reply.endswith("."), new_version=new_version)
    clone = shutil.copytree(sim.path, tmp_path / "later")
    found = dossier(repo=clone)
    assert found.verification.exit_code == gitbench.verify(clone).exit_code == code
    assert not any(view.commit == passed and view.exit_code == 0 for view in found.views)
    assert b"p0020" not in page(found)


@pytest.mark.parametrize("sealed", [False, True])
def test_format_2_cannot_name_the_method_that_has_no_gates(sim, caught, sealed):
    sim.register("strict", probes=sums(30, must_pass=True), sealed=sealed)
    draft = sim.draft()
    draft.record.get("public", draft.record)["method"] = None if sealed else 1
    sim.sign(draft)
    caught(6, "only format 1 has", forget=True)


def works_on_past_the_answer(prompt):
    answer = int(right(prompt))
    text = f"First, {answer} + 1 = {answer + 1}, so the total is {answer + 1}."
    return right(prompt) if answer % 3 else text


def test_a_doubt_that_is_left_out_is_a_forgery(sim):
    sim.compare("before", works_on_past_the_answer)
    draft = sim.draft()
    assert b'"unsure"' in draft.files["results.jsonl"]
    draft.edit_results(lambda lines: [line.pop("unsure", None) for line in lines])
    sim.sign(draft)
    assert "stored unsure of" in str(sim.verify(forget=True).problems)


def test_a_pass_by_a_scorer_that_had_no_doubts_is_not_confirmed(sim, monkeypatch):
    todays = NumericTolerance.grade_text
    with monkeypatch.context() as older:
        older.setattr(NumericTolerance, "version", 1)
        older.setattr(
            NumericTolerance,
            "grade_text",
            lambda *given: todays(*given).model_copy(update={"unsure": False}),
        )
        acting = sim.acting(sim.owner)
        gitbench.register(sums(100), label="wordy", runner=works_on_past_the_answer, **acting)
        assert sim.compare("wordy", wrong_below(12)).verdict == "improved"
    found = sim.verify(forget=True)
    assert (found.problems, found.unconfirmed) == ([], [sim.head])
    assert [each.figure for each in found.differences[sim.head]] == ["verdict"]
    assert sim.compare("wordy", wrong_below(12)).verdict == "inconclusive"
    assert sim.verify().problems == []
