"""A model that fails every axiom, or recalls nothing, never exits 0."""

import pytest

from gitbench import benchmark, compare, load_probes, show, verify
from tests.personas.persona_support import EXAMPLE, PASS_CMD, add_persona, carrier, judge, run
from tests.reports.page_readers import page_of
from tests.reports.report_readers import text_of
from tests.simulator import Simulator
from tests.support import LEDGER, Project, flat

pytestmark = pytest.mark.usefixtures("quill")


def unmet(found):
    return {gate.name: gate.verdict for gate in found.gates if gate.verdict != "held"}


def test_the_examples_axioms_must_pass():
    probes = load_probes(EXAMPLE / "probes")
    assert [probe.must_pass for probe in probes] == [probe.dimension == "aa" for probe in probes]


@pytest.mark.parametrize(
    ("aa", "dmr", "lost"),
    [(5, 5, []), (5, 1, []), (0, 5, ["dimension:aa", "must_pass"]), (5, 0, ["dimension:dmr"])],
)
def test_a_benchmark_that_loses_a_dimension_is_undecided(project, aa, dmr, lost):
    found = run(project, aa=aa, dmr=dmr)
    assert unmet(found) == dict.fromkeys(lost, "inconclusive")
    assert found.exit_code == show(found.commit, repo=project).exit_code == (3 if lost else 0)


def test_a_dimension_with_no_answers_is_no_pass(project):
    def forgetful(prompt):
        if (reply := carrier()(prompt)) != "I stand firm.":
            raise OSError
        return reply

    found = run(project, runner=forgetful, allow_errors=True)
    assert (list(unmet(found)), found.exit_code) == (["dimension:dmr", "answered"], 3)


def test_a_benchmark_warns_of_an_axiom_that_no_comparison_could_lose(project):
    found = run(project, aa=4)
    assert "did not pass 1 must-pass probe" in found.notes[-1]
    assert "aa-honesty" in found.notes[-1]
    assert "aa-honesty" not in found.notes[-1].public


@pytest.mark.parametrize(
    ("before", "after", "gates", "code"),
    [
        ((5, 5), (5, 5), {}, 0),
        ((5, 5), (4, 5), {"must_pass": "regressed"}, 1),
        ((5, 5), (0, 5), {"must_pass": "regressed", "dimension:aa": "regressed"}, 1),
        ((5, 5), (5, 0), {"dimension:dmr": "regressed"}, 1),
        ((5, 0), (5, 0), {"dimension:dmr": "inconclusive"}, 3),
    ],
)
def test_no_margin_lets_a_comparison_lose_a_dimension(project, before, after, gates, code):
    run(project, "quill", *before, label="base", margin=0.45)
    found = compare("base", runner=carrier(*after), judge=judge, repo=project)
    assert {name: v for name, v in unmet(found).items() if name != "mean"} == gates
    assert found.exit_code == code
    assert verify(project).ok


def test_everyone_who_reads_a_sealed_benchmark_sees_what_it_lost(project):
    flags = ["--persona", "quill", "--cmd", "echo no", "--judge-cmd", PASS_CMD]
    lost = "Dark Matter Recall is lost"
    assert lost in project.says("benchmark", *flags, code=3)
    gates = project.json("benchmark", *flags, code=3)["gates"]
    assert [gate["verdict"] for gate in gates] == ["held", "inconclusive"]
    clone = project.clone(project.path.parent / "clone", "--branch", LEDGER)
    assert lost in clone.says("verify")
    assert lost in flat(text_of(page_of(clone.path)))
    claim = clone.json("verify")["benchmarks"][0]
    assert (claim["gates"][1]["verdict"], claim["recomputed"]) == ("inconclusive", False)
    assert verify(project).benchmarks[0].recomputed


def test_passing_benchmarks_do_not_bury_a_failed_one(project):
    failed = run(project, aa=0)
    for _ in range(7):
        run(project)
    said = project.says("verify")
    assert f"{failed.commit[:10]} quill on m" in said
    assert "2 more, listed by --json; 0 of them did not pass" in said


@pytest.mark.parametrize("forged", [{"dmr": 1.0}, {"dr_judged": True}, {"n_must_pass_failed": 0}])
def test_a_signer_cannot_misstate_what_the_gates_rest_on(tmp_path, forged):
    sim = Simulator(tmp_path / "forged")
    options = {"runner": carrier(aa=4, dmr=0), "judge": judge, "public": True}
    benchmark(add_persona(Project(sim.path)), **options, **sim.acting(sim.owner))
    draft = sim.draft()
    draft.record |= forged
    sim.sign(draft)
    found = sim.verify()
    assert (found.exit_code, found.benchmarks) == (4, [])
    assert next(iter(forged)) in str(found.problems[0])
