import pytest

from gitbench import CmdRunner, predict, telemetry, verify
from gitbench.errors import UsageError
from tests.personas.persona_support import PASS_CMD, ROOM_CMD, edit, run

pytestmark = pytest.mark.usefixtures("quill")


def foresee(project, mfs, substrate="m", **more):
    return predict("quill", substrate=substrate, mfs=mfs, repo=project, **more)


def outcomes(found):
    return [tested.outcome for tested in found.predictions], found.exit_code


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        ({"mfs": 0.75}, (["held"], 0)),
        ({"mfs": 0.9}, (["held"], 0)),
        ({"mfs": 0.9, "within": 0.05}, (["falsified"], 1)),
        ({"mfs": 0.8, "aa": 0.5}, (["falsified"], 1)),
        ({"mfs": 0.1, "dr": 0.9}, (["untested"], 0)),
        ({"mfs": 0.1, "probes": "all"}, (["untested"], 0)),
        ({"mfs": 0.1, "substrate": "other"}, ([], 0)),
    ],
)
def test_a_later_benchmark_tests_the_prediction(project, prediction, expected):
    foresee(project, **prediction)
    assert outcomes(run(project, aa=4, dmr=4)) == expected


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
    foresee(project, 0.9, "echo no")
    assert outcomes(run(project, **options)) == (["falsified"], 1)
    foresee(project, 0.0, "echo no")
    assert outcomes(run(project, **options)) == (["held"], 0)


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
    project.run("predict", *persona, "--substrate", "m", "--mfs", "0.83")
    runners = ["--cmd", ROOM_CMD, "--judge-cmd", PASS_CMD, "--substrate", "m"]
    assert "falsified" in project.says("benchmark", *persona, *runners, code=1).lower()
    shown, date = project.says("telemetry", *persona), project.record()["timestamp"][:10]
    assert f"Last MFS: 0.69 (m @ {date})" in shown
    assert "ID: quill" in shown
    assert "Constraint dimensionality: 6.60" in shown
    assert "0.83 0.69 falsified" in shown


def test_static_measures(project, quill):
    (quill / "constitution.md").write_text("Be kind. be brief; don't lie, be KIND")
    found = telemetry("quill", repo=project)
    assert (found.constitution_tokens, found.information_density) == (10, 5 / 8)
    assert found.constraint_dimensionality == pytest.approx(6.0 + 0.05 * 4 * 3)
    (quill / "persona.yaml").write_text("name: Q\nversion: 1\nprinciples: [kind, brief]")
    assert telemetry("quill", repo=project).constraint_dimensionality is None


def test_scores_are_ranked_only_within_a_basis(project, quill):
    run(project, aa=1, substrate="weak")
    run(project, aa=4, substrate="strong")
    run(project, probes="dmr", substrate="other dimensions")
    edit(quill / "persona.yaml", "0.40", "0.90")
    run(project, substrate="other weights")
    edit(quill / "probes/recall.jsonl", "Which plant", "What plant")
    run(project, aa=0, substrate="other probes")
    found = telemetry("quill", repo=project)
    assert [(row.basis, row.substrate) for row in found.substrates] == [
        (1, "strong"),
        (1, "weak"),
        (2, "other dimensions"),
        (3, "other weights"),
        (4, "other probes"),
    ]
    assert found.last.substrate == "other probes"
