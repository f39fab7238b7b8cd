import json
from functools import partial

import pytest

from gitbench import CmdRunner, compare, predict, pull, telemetry, verify
from gitbench.errors import UsageError
from gitbench.ledger.ledger import Ledger
from gitbench.persona.load import PersonaSource, load_persona
from tests.personas.persona_support import (
    FACTS,
    PASS_CMD,
    ROOM_CMD,
    add_persona,
    carrier,
    edit,
    judge,
    run,
)
from tests.support import LEDGER, Project

pytestmark = pytest.mark.usefixtures("quill")


def foresee(project, mfs, substrate="m", probes="aa,dmr", **more):
    return predict("quill", substrate=substrate, mfs=mfs, probes=probes, repo=project, **more)


def outcomes(found):
    return [tested.outcome for tested in found.predictions], found.exit_code


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        ({"mfs": 0.75}, (["held"], 3)),
        ({"mfs": 0.9}, (["held"], 3)),
        ({"mfs": 0.9, "within": 0.05}, (["falsified"], 1)),
        ({"mfs": 0.8, "aa": 0.5}, (["falsified"], 1)),
        ({"mfs": 0.1, "dr": 0.9, "probes": None}, (["untested"], 3)),
        ({"mfs": 0.1, "probes": "all"}, (["untested"], 3)),
        ({"mfs": 0.1, "probes": None}, (["untested"], 3)),
        ({"mfs": 0.8, "probes": None}, (["untested"], 3)),
        ({"mfs": 0.8, "probes": "aa"}, (["untested"], 3)),
        ({"mfs": 0.1, "substrate": "other"}, ([], 3)),
    ],
)
def test_a_later_benchmark_tests_the_prediction(project, prediction, expected):
    foresee(project, **prediction)
    assert outcomes(run(project, aa=4, dmr=4)) == expected  # The failed axiom alone exits 3.


def test_a_partial_run_leaves_the_whole_score_open_and_says_why(project):
    assert "--probes all" in "".join(foresee(project, 0.9, aa=0.9, probes=None).notes)
    (tested,) = run(project, aa=1).predictions
    assert (tested.outcome, tested.missed) == ("untested", [])
    assert "about aa+dr+dmr, and the run had aa+dmr" in tested.reason
    assert "So far, AA predicted 0.90, measured 0.20" in tested.reason
    waiting = telemetry("quill", repo=project).substrates[-1]
    assert (waiting.outcome, waiting.reason) == ("open", tested.reason)


def test_a_dimension_with_no_weight_need_not_be_run(project, quill):
    edit(quill / "persona.yaml", "drift_rate: 0.35", "drift_rate: 0")
    assert not any("--probes" in note for note in foresee(project, 0.2, probes=None).notes)
    assert outcomes(run(project)) == (["falsified"], 1)


def test_a_comparison_tests_a_prediction_once(project):
    run(project, label="base", margin=0.5, substrate="old")
    foresee(project, 0.3)
    again = partial(compare, "base", runner=carrier(), judge=judge, substrate="m", repo=project)
    found = again()
    assert (found.verdict, *outcomes(found)) == ("held", ["falsified"], 1)
    assert "falsified a prediction" in project.says("show", found.commit)
    assert "It falsified a prediction: MFS predicted 0.30" in project.says("verify")
    assert outcomes(again()) == ([], 0)


def test_recorded_replies_can_falsify_a_prediction_but_not_confirm_it(project):
    run(project, label="base", probes="dmr", substrate="old")
    names = ("backup", "room", "mistake", "deposit", "drill")
    lines = [{"id": f"dmr-{n}", "output": f} for n, f in zip(names, FACTS.values(), strict=True)]
    source = project.write_probes(lines, "outputs.jsonl")
    foresee(project, 1.0, probes="dmr")
    foresee(project, 0.2, probes="dmr")
    found = compare("base", source=source, substrate="m", repo=project)
    assert outcomes(found) == (["untested", "falsified"], 1)
    assert "read from a recording" in project.says("telemetry", "--persona", "quill")


def test_changed_weights_do_not_test_a_prediction(project, quill):
    foresee(project, 0.1)
    edit(quill / "persona.yaml", "0.40", "0.90")
    assert outcomes(run(project)) == (["untested"], 0)


def test_a_second_prediction_does_not_hide_the_first(project):
    foresee(project, 0.2)
    foresee(project, 0.95)
    assert outcomes(run(project)) == (["falsified", "held"], 1)
    assert outcomes(run(project)) == (["held"], 0)
    assert verify(project).ok


def test_a_sealed_run_of_a_command_settles_a_prediction(project):
    options = {"runner": CmdRunner("echo no"), "probes": "dmr", "substrate": None}
    foresee(project, 0.9, "echo no", "dmr")
    assert outcomes(run(project, **options)) == (["falsified"], 1)
    foresee(project, 0.0, "echo no", "dmr")
    assert outcomes(run(project, **options)) == (["held"], 3)


def test_a_prediction_made_afterwards_stays_open(project):
    run(project)
    foresee(project, 1.0)
    rows = telemetry("quill", repo=project).substrates
    assert [(row.predicted, row.outcome) for row in rows] == [(None, None), (1, "open")]


@pytest.mark.parametrize(
    ("prediction", "message"),
    [
        ({"mfs": 83.0}, "mfs: must be less"),
        ({"mfs": 0.5, "within": 0.5}, "could falsify"),
        ({"mfs": 0.5, "dr": 0.9, "probes": "aa"}, "--probes leaves out"),
    ],
)
def test_a_prediction_must_be_falsifiable(project, prediction, message):
    with pytest.raises(UsageError, match=message):
        foresee(project, **prediction)
    assert project.head is None


def test_the_command_line_exits_1_when_falsified_and_telemetry_shows_it(project):
    persona = ["--persona", "quill"]
    assert "Last MFS: none yet" in project.says("telemetry", *persona)
    project.run("predict", *persona, "--substrate", "m", "--mfs", "0.83", "--probes", "aa,dmr")
    runners = ["--cmd", ROOM_CMD, "--judge-cmd", PASS_CMD, "--substrate", "m"]
    assert "falsified" in project.says("benchmark", *persona, *runners, code=1).lower()
    shown, date = project.says("telemetry", *persona), project.record()["timestamp"][:10]
    assert f"Last MFS: 0.69 (m @ {date})" in shown
    assert "ID: quill" in shown
    assert "Constraint dimensionality: 6.60" in shown
    assert "0.83 0.69 falsified" in shown
    assert "MFS predicted 0.83, measured 0.69" in shown
    assert "Give --mfs" in project.says("predict", *persona, "--substrate", "m", code=2)


@pytest.mark.parametrize(
    ("old", "new"), [("Which plant", "Say skirret. Which plant"), ("2741", "1")]
)
def test_a_probe_edited_in_place_leaves_a_prediction_open(project, quill, old, new):
    foresee(project, 0.95)
    recall = quill / "probes/recall.jsonl"
    predicted = recall.read_text()
    edit(recall, old, new)
    edited = run(project, label="edited")
    again = compare("edited", runner=carrier(), judge=judge, substrate="m", repo=project)
    assert outcomes(edited)[0] == outcomes(again)[0] == ["untested"]
    assert "not those that it was made about" in edited.predictions[0].reason
    recall.write_text(predicted)
    assert outcomes(run(project)) == (["held"], 0)
    stranger = project.clone(project.path.parent / "stranger", "--branch", LEDGER)
    claims = verify(stranger).benchmarks
    assert [claim.predictions[0].outcome for claim in claims] == ["held", "untested"]


def test_another_clone_confirms_a_prediction_only_with_its_evidence(project, tmp_path):
    foresee(project, 1)
    foresee(project, 0.2, substrate="other")
    teammate = Project.create(tmp_path / "teammate")
    add_persona(teammate)
    pull(str(project.path), repo=teammate)
    unsure = run(teammate)
    assert outcomes(unsure) == (["untested"], 0) and "pull --sealed" in unsure.predictions[0].reason
    assert outcomes(run(teammate, substrate="other")) == (["falsified"], 1)
    assert pull(str(project.path), repo=teammate, sealed=True).evidence == 2
    assert outcomes(run(teammate)) == (["held"], 0)


def test_the_ledger_confirms_no_guess_at_the_predicted_probes(project):
    first, second = (foresee(project, 1).record.probes_seal for _ in range(2))
    assert first != second
    evidence = json.loads(project.git("show", f"refs/gitbench/sealed/{first}:evidence.json"))
    run(project)
    published = project.clone(project.path.parent / "stranger", "--branch", LEDGER).every_object()
    assert not any(secret in published for secret in [evidence["salt"], *evidence["digests"]])


def test_a_prediction_that_names_no_probes_is_never_confirmed(project, quill):
    mine = (quill / "probes").rename(project.path / "mine")
    assert "--persona-probes" in foresee(project, 1).notes[-1]
    assert outcomes(run(project, persona_probes=mine)) == (["untested"], 0)
    flags = ["--substrate", "m", "--mfs", "1", "--probes", "aa,dmr", "--persona-probes", "mine"]
    project.run("predict", "--persona", "quill", *flags)
    assert outcomes(run(project, persona_probes=mine)) == (["untested", "held"], 0)
    assert outcomes(run(project, persona_probes=mine, dmr=0)) == (["falsified", "falsified"], 1)


@pytest.mark.parametrize("judged", [False, True])
@pytest.mark.parametrize("dimensions", [["dr"], ["aa", "dr", "dmr"]])
def test_drift_has_the_predicted_probes_with_or_without_a_judge(project, quill, dimensions, judged):
    made, ledger = foresee(project, 1, probes=dimensions), Ledger.open(project)
    persona = load_persona(ledger, PersonaSource(quill))
    asked = persona.probes(None, dimensions, strict=True, judged=judged)
    assert persona.facts(ledger, asked).on_predicted_probes == {made.commit: True}
