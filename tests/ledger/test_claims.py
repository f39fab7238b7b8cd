"""What `verify` lists, and what other commands check before they rely on a record."""

import pytest

import gitbench
from gitbench.errors import LedgerError
from gitbench.ledger.verify import examiner
from gitbench.reports.claims import claim_lines
from tests.support import LEDGER, Project, right, sums, wrong_below


class Served(gitbench.CallableRunner):
    def __init__(self, name, model, **parameters):
        super().__init__(lambda prompt: gitbench.Reply(model(prompt), served_model=name))
        self._parameters = parameters

    def describe(self):
        return super().describe().model_copy(update={"parameters": self._parameters})


def test_an_outsider_reads_each_verdict_with_its_terms(project):
    project.git("config", "user.name", "Ada")
    project.write_probes(sums(100))
    gitbench.register(label="first", runner=right, repo=project)
    gitbench.compare("first", runner=wrong_below(60), repo=project)
    again = {"repo": project, "margin": 0.2, "alpha": 0.1}
    gitbench.register(label="q8", runner=Served("8.gguf", right), substrate="8-bit", **again)
    gitbench.compare("q8", runner=wrong_below(90), repo=project)
    gitbench.compare("q8", runner=Served("4.gguf", right, top_p=1), substrate="4-bit", repo=project)
    said = project.says("verify", project.path.as_uri())
    for words in (
        "PASS (HELD): 4-bit",
        "served as 4.gguf) against q8, on 8-bit",
        "margin 20 points, 90% confidence (alpha 0.1)",
        "Changed: top_p unset -> 1",
        "Attempt 2 of 2 (1 held, 1 regressed)",
        "registered before, as first (1 regressed)",
        'Signed by "Ada" (self-named)',
    ):
        assert words in said
    newest, *older = project.json("verify")["claims"]
    assert [claim["verdict"] for claim in older] == ["regressed", "regressed"]
    keys = ("served_model", "margin", "alpha", "candidates", "attempts", "signer_name")
    assert [newest[key] for key in keys] == ["4.gguf", 0.2, 0.1, 1, 2, "Ada"]
    assert newest["changed"] == {"top_p": {"before": None, "after": 1}}


def test_claims_hold_nothing_that_is_sealed(project):
    runner = Served("HUSHED", right)
    gitbench.register(label="a", runner=runner, repo=project, sealed=True)
    gitbench.compare("a", runner=runner, repo=project)
    assert [claim.sealed for claim in gitbench.verify(project).claims] == [True]
    assert "HUSHED" not in project.says("verify", "--json")


def test_a_ledger_that_does_not_verify_claims_nothing(sim):
    assert sim.verify().claims
    assert sim.verify(head="0" * 40).claims == []


def test_passes_cannot_push_a_failure_off_the_screen(sim):
    (failure,) = sim.verify().claims

    def many(verdict, n):
        return [
            failure.model_copy(update={"verdict": verdict, "commit": f"{verdict}{i}"})
            for i in range(n)
        ]

    lines = claim_lines([*many("held", 500), *many("inconclusive", 30), failure])
    assert len(lines) == 21
    assert lines[-2].startswith(f"{failure.commit[:10]} FAIL (REGRESSED)")
    assert lines[-1] == "511 more, listed by --json: 490 held, 21 inconclusive."


def test_racing_attempts_are_numbered_apart_after_their_merge(sim):
    tips = []
    for runs in (2, 1):
        sim.head = sim.comparison
        tips += [[sim.compare("before", substrate=f"m{runs}") for _ in range(runs)][-1].commit]
    numbered = []
    for parents in (tips, tips[::-1]):
        sim.merge(*parents)
        numbered.append({claim.commit: claim.attempt for claim in sim.verify(forget=True).claims})
    assert numbered[0] == numbered[1]
    assert sorted(numbered[0].values()) == [1, 2, 3, 4]
    last, ledger = sim.compare("before"), sim.ledger()
    assert ledger.attempt_number(ledger.head) == last.attempt == 5


@pytest.fixture
def clone(tmp_path):
    return Project.create(tmp_path / "clone")


def test_pull_and_log_score_nothing_and_say_so(sim, clone, monkeypatch):
    sim.register("easy", probes=sums(100), margin=0.2)
    sim.compare("easy", right)
    with monkeypatch.context() as patch:
        patch.delattr(examiner, "Examiner")
        gitbench.pull(str(sim.path), repo=clone)
        gitbench.log(repo=clone, notify=(notes := []).append)
    assert "has not recomputed 4 measurements" in notes[0]
    gitbench.verify(clone, quick=True)
    gitbench.log(repo=clone, notify=notes.append)
    gitbench.verify(clone)
    gitbench.log(repo=clone, notify=notes.append)
    assert len(notes) == 2


def test_a_forged_baseline_is_caught_by_whatever_relies_on_it(sim, clone):
    draft = sim.draft(sim.registration)
    draft.record["aggregate"]["mean"] = 0.1
    sim.sign(draft)
    gitbench.pull(str(sim.path), repo=clone)
    for command in (["show", "before"], ["compare", "--against", "before", "--cmd", "touch x"]):
        said = clone.says(*command, "--json", code=4)
        assert "do not follow" in said and f"{clone.head[:10]} rule 6" in said
    assert not (clone.path / "x").exists()


@pytest.mark.parametrize("fault", ["attempt", "against", "earlier", "reveal", "verdict"])
def test_pull_still_refuses_a_record_that_does_not_fit(sim, clone, fault):
    if fault == "reveal":
        sealed = sim.register("sealed", probes=sums(30), sealed=True).commit
        draft = sim.notice("reveal", of=sealed, files={"evidence.json": b"{}"})
    elif fault == "earlier":
        draft = sim.draft(sim.register("again").commit)
        draft.record["earlier"][0]["commit"] = sim.comparison
    else:
        draft = sim.draft()
        wrong = {"attempt": 2, "against": sim.grant, "verdict": "held"}
        draft.record[fault] = wrong[fault]
    sim.sign(draft)
    with pytest.raises(LedgerError, match="Nothing was accepted"):
        gitbench.pull(str(sim.path), repo=clone)
    assert clone.git("branch", "--list", LEDGER) == ""
