import random
import shutil

import pytest

from gitbench import CmdRunner, HttpRunner, compare, export, predict, telemetry
from tests.model_server import ModelServer, Response, completion
from tests.personas.persona_support import carrier, edit, judge, run
from tests.reports.page_readers import by_id, page_of
from tests.reports.report_readers import text_of
from tests.support import LEDGER, flat

pytestmark = pytest.mark.usefixtures("quill")


def foresee(project, mfs, substrate="m", **more):
    return predict("quill", substrate=substrate, mfs=mfs, probes="aa,dmr", repo=project, **more)


def rows(project, *fields, persona="quill"):
    found = telemetry(persona, repo=project).substrates
    return [tuple(getattr(row, field) for field in fields) for row in found]


def terminal_and_page(project):
    page = flat(text_of(by_id(page_of(project.path), "personas")))
    return project.says("telemetry", "--persona", "quill"), page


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


def test_a_falsified_prediction_stays_after_a_later_one_holds(project):
    foresee(project, 0.8, aa=0.3)
    wrong = run(project, aa=4, dmr=4)
    foresee(project, 0.8)
    run(project, aa=4, dmr=4)
    assert rows(project, "outcome", "missed", "latest") == [
        ("held", [], True),
        ("falsified", ["aa"], False),
    ]
    for shown in terminal_and_page(project):
        assert f"Falsified by m in {wrong.commit[:10]}: AA predicted 0.30, measured 0.80" in shown


def test_running_again_until_a_prediction_holds_does_not_hide_the_miss(project):
    foresee(project, 1.0)
    run(project, aa=2)
    run(project)
    assert rows(project, "outcome", "missed") == [("held", []), ("falsified", ["mfs"])]


def test_no_order_of_records_hides_a_prediction_or_a_miss(project):
    rng, made, missed = random.Random(7), set(), set()
    run(project, label="base", substrate="old")
    for step in range(30):
        substrate, aa = rng.choice("ab"), rng.choice([1, 5])
        if (action := rng.random()) < 0.4:
            made.add(mfs := rng.choice([0.5, 0.95]) + step / 1000)
            foresee(project, mfs, substrate)
            continue
        if action < 0.7:
            found = run(project, aa=aa, substrate=substrate)
        else:
            model = {"runner": carrier(aa), "substrate": substrate}
            found = compare("base", judge=judge, repo=project, **model)
        missed |= {t.prediction.mfs for t in found.predictions if t.outcome == "falsified"}
    shown = rows(project, "predicted", "outcome")
    assert {mfs for mfs, outcome in shown if outcome} == made
    assert {mfs for mfs, outcome in shown if outcome == "falsified"} == missed != set()


def test_a_comparison_is_a_measurement_of_its_substrate(project):
    run(project, aa=4, label="base", substrate="old")
    foresee(project, 1.0, "new")
    found = compare("base", runner=carrier(), judge=judge, substrate="new", repo=project)
    expected = [("new", "comparison", 1, "held"), ("old", "benchmark", 1, None)]
    fields = ("substrate", "kind", "basis", "outcome")
    assert rows(project, *fields) == expected
    assert telemetry("quill", repo=project).last.commit == found.commit
    assert [line["substrate"] for line in export("quill", repo=project)] == ["old"]
    clone = project.clone(project.path.parent / "clone", "--branch", LEDGER)
    assert rows(clone, *fields, persona=project.path / "quill") == expected
    for shown in terminal_and_page(project):
        assert found.commit[:10] in shown


def test_a_comparison_counts_for_the_persona_that_it_was_given(project, quill):
    run(project, label="base", substrate="old")
    shutil.copytree(quill, project.path / "twin")
    compare("base", persona="twin", runner=carrier(), judge=judge, substrate="new", repo=project)
    assert rows(project, "substrate") == [("old",)]
    assert rows(project, "substrate", persona="twin") == [("new",)]


def lenient(prompt):
    return '{"pass": true}'


def test_scores_under_different_judges_are_not_ranked_together(project):
    run(project, aa=3, substrate="a")
    run(project, aa=0, substrate="b", judge=lenient)
    run(project, aa=4, substrate="c")
    assert rows(project, "basis", "substrate") == [(1, "c"), (1, "a"), (2, "b")]
    terminal, page = terminal_and_page(project)
    assert "lenient" in terminal
    assert "Basis 2" in page
    assert "lenient" not in page  # The judge's name is sealed.


def test_a_judge_is_known_by_the_model_that_its_server_names(project):
    names = iter(["v1"] * 5 + ["v2"] * 5 + ["v1"] * 5)
    with ModelServer(lambda _: Response(body=completion(lenient(""), model=next(names)))) as server:
        for substrate in "abc":
            run(project, substrate=substrate, judge=HttpRunner(server.url, "latest"))
    assert rows(project, "basis", "judge") == [(1, "v1"), (1, "v1"), (2, "v2")]


def test_a_lost_dimension_is_named_beside_the_score(project):
    commit = run(project, dmr=0).commit
    for shown in terminal_and_page(project):
        assert f"The run of m in {commit[:10]} lost Dark Matter Recall." in shown


def test_models_that_their_seals_do_not_name_keep_a_row_each(project):
    for command in ("echo Marrowfat", "echo skirret"):
        run(project, probes="dmr", runner=CmdRunner(command), substrate=None)
    found = telemetry("quill", repo=project, published=True).substrates
    assert [row.substrate for row in found] == ["unnamed model #1", "unnamed model #2"]
