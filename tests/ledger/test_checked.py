"""What a clone remembers having checked saves time, and never vouches for anything else."""

import shutil

import pytest

import gitbench
from gitbench import scorers
from gitbench.api.report import dossier
from gitbench.errors import LedgerError
from gitbench.reports.terminal import log_lines
from tests.support import Project, right, sums


@pytest.fixture
def clone(sim, tmp_path):
    project = Project.create(tmp_path / "clone")
    gitbench.pull(str(sim.path), repo=project)
    return project


def notes_of(repo):
    return repo.path / ".git/gitbench/checked"


def checked(repo):
    return {view.commit for view in gitbench.log(repo=repo.path) if view.checked}


def with_first_scorers(draft):
    draft.record["scorers"] = dict.fromkeys(draft.record["scorers"], 1)
    return draft


def forge_reply(sim, commit=None):
    """Every stored figure still follows from the stored scores."""
    draft = sim.draft(commit)
    draft.edit_results(lambda lines: lines[-1].update(output="-1"))
    return sim.sign(draft)


def test_a_clone_scores_its_own_records_once(sim, scored):
    sim.compare("before", right)
    assert len(scored) == len(sums())
    scored.clear()
    gitbench.show(sim.head, repo=sim.path)
    assert scored == []
    assert checked(sim) == {sim.registration, sim.comparison, sim.head}


def test_a_clone_scores_anothers_records_once(sim, clone, scored):
    first = gitbench.show(sim.comparison, repo=clone)
    assert len(scored) == 2 * len(sums())
    again = gitbench.show(sim.comparison, repo=clone)
    assert len(scored) == 2 * len(sums())
    assert again.whole() == first.whole()


def test_verify_scores_everything_whatever_is_remembered(sim, scored):
    assert sim.verify().ok
    assert len(scored) == 2 * len(sums())


def test_a_report_scores_only_what_is_new(sim, scored):
    assert dossier(repo=sim.path).verification.scores_recomputed == 2 * len(sums())
    assert scored == []


def test_log_and_status_mark_what_is_unchecked(sim, clone):
    lines = " ".join(log_lines(gitbench.log(repo=clone)))
    assert lines.count("[unchecked]") == 2
    assert [view.brief()["checked"] for view in gitbench.log(repo=clone)] == [False] * 2 + [
        None
    ] * 2
    (before,) = gitbench.status(repo=clone).open
    assert (before.newest, before.newest_checked) == ("regressed", False)
    gitbench.show("before", repo=clone)
    assert checked(clone) == {sim.registration}
    gitbench.verify(clone)
    assert "unchecked" not in " ".join(log_lines(gitbench.log(repo=clone)))
    assert gitbench.status(repo=clone).open[0].newest_checked


@pytest.mark.parametrize("which", ["registration", "comparison"])
def test_a_forgery_stays_unchecked_even_with_its_twins_note(sim, which):
    honest = getattr(sim, which)
    forged = forge_reply(sim, honest)
    sim.ledger()
    clone = Project(sim.path)
    shutil.copy(notes_of(sim) / honest, notes_of(sim) / forged)
    for _ in range(2):
        assert forged not in checked(clone)
        with pytest.raises(LedgerError, match="does not follow from its reply"):
            gitbench.show(forged, repo=clone)
        assert dossier(repo=sim.path).verification.exit_code == 4
        assert gitbench.verify(clone).exit_code == 4


def test_notes_that_came_with_anothers_folder_are_not_believed(sim, tmp_path):
    assert checked(sim)
    assert checked(Project(shutil.copytree(sim.path, tmp_path / "copy"))) == set()


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-5] + b'"x"}'])
def test_a_damaged_note_costs_only_time(sim, scored, damage):
    whole, note = gitbench.show("before", repo=sim.path).whole(), notes_of(sim) / sim.registration
    note.write_bytes(damage(note.read_bytes()))
    assert gitbench.show("before", repo=sim.path).whole() == whole
    assert len(scored) == len(sums())


def test_notes_that_cannot_be_kept_cost_only_time(sim):
    shutil.rmtree(notes_of(sim))
    notes_of(sim).write_text("in the way")
    assert sim.compare("before", right).valid
    assert gitbench.show(sim.head, repo=sim.path).checked


def test_a_new_scorer_version_scores_again(sim, scored, monkeypatch):
    scorer = scorers.scorer_class("numeric_tolerance")
    monkeypatch.setattr(scorer, "version", scorer.version + 1)
    assert checked(sim) == set()
    gitbench.show("before", repo=sim.path)
    assert len(scored) == len(sums())


def test_moved_scores_are_remembered_as_moved(sim, scored):
    draft = with_first_scorers(sim.draft(sim.registration))
    draft.edit_results(lambda lines: lines[-1].update(output="-1"))
    sim.sign(draft)
    first, again = (gitbench.show("before", repo=sim.ledger()) for _ in range(2))
    assert len(scored) == len(sums())
    assert again.audited.differences == first.audited.differences != []
    assert again.audited.today.results == first.audited.today.results
    assert gitbench.log(1, repo=sim.path)[0].moved_to == "other scores"


def test_verify_leaves_anothers_folder_as_it_is(sim):
    shutil.rmtree(sim.store.private_dir)
    assert sim.verify().ok
    assert not sim.store.private_dir.exists()


def test_a_revealed_forgery_is_unchecked_in_log_and_refused_by_show(sim, clone):
    sealed = sim.register("sealed", probes=sums(30), sealed=True).commit
    gitbench.reveal("sealed", **sim.acting(sim.owner))
    draft = sim.draft()
    draft.edit_results(lambda lines: lines[-1].update(output="-1"))
    sim.sign(draft)
    gitbench.pull(str(sim.path), repo=clone)
    assert sealed not in checked(clone)
    with pytest.raises(LedgerError, match="does not match its hash"):
        gitbench.show("sealed", repo=clone)


def test_an_earlier_baselines_pass_is_unchecked_until_it_is_confirmed(sim, clone):
    sim.register("easy", probes=sums(100), margin=0.2)
    passed = sim.compare("easy", right).commit
    sim.register("again", probes=sums(100))
    gitbench.pull(str(sim.path), repo=clone)
    assert "(1 pass unchecked)]" in " ".join(clone.says("log").split())
    gitbench.show(passed, repo=clone)
    assert gitbench.show("again", repo=clone).repeated[0].unchecked == 0


def test_a_pass_that_names_an_older_scorer_is_not_confirmed(sim):
    sim.register("easy", probes=sums(100), margin=0.2)
    sim.sign(with_first_scorers(sim.draft()))
    sim.compare("easy", right)
    draft = with_first_scorers(sim.draft())
    draft.edit_results(lambda lines: [line.update(output="-1") for line in lines])
    sim.sign(draft)
    assert sim.verify(forget=True).unconfirmed == [sim.head]
    newest = gitbench.status(repo=sim.ledger()).open[0]
    assert (newest.newest, newest.newest_checked) == ("held", False)
    assert "signed as held but is regressed" in Project(sim.path).says("status")
    listed = gitbench.log(1, repo=sim.path)[0].brief()
    assert (listed["verdict"], listed["checked"], listed["today"]) == ("held", False, "regressed")
    assert gitbench.show(sim.head, repo=sim.path).exit_code == 3


@pytest.mark.parametrize("finder", ["show", "verify"])
def test_a_forgery_once_found_is_no_longer_listed_as_a_pass(sim, clone, finder):
    sim.register("easy", probes=sums(100), margin=0.2)
    sim.compare("easy", right)
    forged = forge_reply(sim)
    gitbench.pull(str(sim.path), repo=clone)
    assert "PASS (HELD)" in clone.says("log", "-n", "1")
    clone.run(*(["show", forged] if finder == "show" else ["verify"]), code=4)
    listed = clone.says("log", "-n", "1")
    assert "PASS" not in listed and "[does not verify]" in listed
    assert gitbench.log(1, repo=clone)[0].exit_code == 4
    assert "signed as held but does not verify" in clone.says("status")


def test_a_file_in_place_of_the_private_folder_costs_only_time(sim):
    shutil.rmtree(sim.store.private_dir)
    sim.store.private_dir.write_text("in the way")
    assert "Register before" in Project(sim.path).says("log")


def test_a_report_marks_nothing_unchecked_where_notes_cannot_be_kept(sim):
    shutil.rmtree(notes_of(sim))
    notes_of(sim).write_text("in the way")
    assert not any(view.is_unchecked for view in dossier(repo=sim.path).views)
