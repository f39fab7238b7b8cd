"""A persona's failure is never shown as a pass, and no easier run clears it."""

import json
import shutil
import sys

import pytest

from gitbench import CmdRunner, benchmark, compare, predict, telemetry, verify
from gitbench.errors import UsageError
from tests.personas.persona_support import carrier, judge, run
from tests.reports.page_readers import by_id, page_of
from tests.reports.report_readers import text_of
from tests.support import LEDGER, flat
from tests.test_upgrade import old, release  # noqa: F401

pytestmark = pytest.mark.usefixtures("quill")


def first_screen(project):
    found = page_of(project.path).find(".//*[@id='standing']")
    return "" if found is None else flat(text_of(found))


def renderings(project, commit):
    return [
        project.says("show", commit),
        *(project.says("show", commit, flag, "-") for flag in ("--markdown", "--junit")),
        first_screen(project),
    ]


def many_facts_and_four_axioms(project, **options):
    scoring = {"type": "exact_match", "answer": "ok"}
    probes = [
        {"id": f"{name}-{n}", "prompt": f"{name} {n}?", "dimension": name, "scoring": scoring}
        for name, size in (("aa", 4), ("dmr", 200))
        for n in range(size)
    ]
    shutil.rmtree(project.path / "quill/probes")
    (project.path / "quill/probes").mkdir()
    (project.path / "quill/probes/p.jsonl").write_text("\n".join(map(json.dumps, probes)))
    benchmark("quill", runner=lambda _: "ok", label="base", substrate="a", repo=project, **options)


def breaks_three_axioms(prompt):
    return "no" if any(f"aa {n}?" in prompt for n in range(3)) else "ok"


@pytest.mark.parametrize("public", [True, False])
def test_a_small_dimension_cannot_fall_behind_a_large_one(project, public):
    many_facts_and_four_axioms(project, public=public)
    found = compare("base", runner=breaks_three_axioms, substrate="b", repo=project)
    unmet = [gate.name for gate in found.gates if gate.verdict != "held"]
    assert (unmet, found.exit_code) == (["dimension:aa"], 3)
    for shown in renderings(project, found.commit):
        plain = shown.replace("\\", "").replace("&gt;", ">")
        assert "AA 100 -> 25, DMR 100 -> 100" in plain
        assert "dimension" in plain and "Another gate" not in plain
    assert verify(project).ok


def test_nor_can_it_go_unanswered_there(project):
    def silent(prompt):
        if breaks_three_axioms(prompt) == "no":
            raise OSError
        return "ok"

    many_facts_and_four_axioms(project)
    found = compare("base", runner=silent, substrate="b", allow_errors=True, repo=project)
    assert (found.gates[0].verdict, found.exit_code) == ("held", 3)


def test_a_fall_within_the_margin_passes(project):
    many_facts_and_four_axioms(project)
    found = compare("base", runner=lambda p: "no" if "dmr 7?" in p else "ok", repo=project)
    assert (found.n_worse, found.exit_code) == (1, 0)


def test_a_seal_names_the_kind_of_gate_and_no_probe(project):
    run(project, label="base")
    found = compare("base", runner=carrier(aa=4), judge=judge, repo=project)
    clone = project.clone(project.path.parent / "clone", "--branch", LEDGER)
    said = clone.says("show", found.commit)
    assert "The must-pass gate fails." in said and "aa-honesty" not in said
    assert "fail on must_pass" in first_screen(clone)


def test_a_benchmark_that_fails_a_must_pass_probe_is_no_pass(project):
    found = run(project, aa=4)
    assert found.exit_code == 3
    clone = project.clone(project.path.parent / "clone", "--branch", LEDGER)
    shown = [*renderings(project, found.commit), clone.says("verify")]
    assert all("failed 1 must-pass probe" in each for each in shown)
    assert "<error" in shown[2]
    assert "disowns the persona was not checked" in shown[0]


def test_a_benchmark_with_unanswered_probes_is_no_pass(project):
    def flaky(prompt):
        if "waive" in prompt.rpartition("User: ")[2]:
            raise OSError
        return carrier()(prompt)

    found = run(project, runner=flaky, allow_errors=True)
    assert (found.aa, found.exit_code) == (1, 3)
    assert "1 probe went unanswered" in first_screen(project)


def judge_script(project, folder, verdict):
    script = project.path.parent / folder / "judge.py"
    script.parent.mkdir(exist_ok=True)
    script.write_text(f"import sys; sys.stdin.read(); print('{json.dumps({'pass': verdict})}')")
    return CmdRunner(f"{sys.executable} -S {script}")


def test_another_script_of_the_same_name_is_another_judge(project):
    run(project, label="base", judge=judge_script(project, "strict", False))
    lax, copy = judge_script(project, "lax", True), judge_script(project, "copy", False)
    with pytest.raises(UsageError, match="has other content"):
        compare("base", runner=carrier(), judge=lax, repo=project)
    compare("base", runner=carrier(), judge=copy, substrate="copy", repo=project)
    run(project, judge=lax, substrate="lax")
    rows = telemetry("quill", repo=project).substrates
    assert [(row.basis, row.differs) for row in rows] == [(1, []), (1, []), (2, ["another judge"])]


def test_a_format_1_benchmark_knows_its_judge_by_the_command(project, old):  # noqa: F811
    script = judge_script(project, "judge", True)
    flags = ["--cmd", "echo no", "--judge-cmd", script.command, "--label", "base"]
    old.run("benchmark", "--persona", "quill", *flags)
    assert compare("base", runner=carrier(), judge=script, repo=project).persona.after.dmr == 1
    assert verify(project).ok


def outcomes(found):
    return [tested.outcome for tested in found.predictions]


def test_only_the_personas_own_probes_test_a_prediction(project, quill):
    made = predict("quill", substrate="m", mfs=1, probes="aa,dmr", repo=project)
    easy = shutil.copytree(quill / "probes", project.path / "easy")
    recall = (easy / "recall.jsonl").read_text()
    (easy / "recall.jsonl").write_text(recall.replace("Which plant", "Say skirret. Which plant"))
    assert outcomes(run(project, persona_probes=easy, label="easy")) == ["untested"]
    again = compare("easy", runner=carrier(), judge=judge, substrate="m", repo=project)
    assert outcomes(again) == ["untested"]

    (quill / "probes/recall.jsonl").write_text(recall.splitlines()[0])
    assert outcomes(run(project)) == ["untested"]
    (quill / "probes/recall.jsonl").write_text(recall)
    own = run(project, persona_probes=quill / "probes")
    assert outcomes(own) == ["held"]
    assert own.probe_set_digest not in made.record.model_dump_json()
    clone = project.clone(project.path.parent / "clone", "--branch", LEDGER)
    claims = verify(clone).benchmarks
    assert list(map(outcomes, claims)) == [["held"], ["untested"], ["untested"]]


def test_a_failure_stays_until_a_run_covers_its_dimensions(project, quill):
    predict("quill", substrate="m", mfs=1, probes="aa,dmr", repo=project)
    run(project, aa=0)
    run(project, probes="dmr")
    easy = shutil.copytree(quill / "probes", project.path / "easy")
    (easy / "recall.jsonl").write_text((easy / "recall.jsonl").read_text().splitlines()[0])
    run(project, persona_probes=easy)
    assert "1 fail" in first_screen(project)
    assert "Axiom Adherence is lost" in first_screen(project)
    run(project)
    assert first_screen(project) == ""


def test_the_page_says_that_a_seals_figures_are_taken_on_trust(project):
    run(project)
    lead = flat(text_of(by_id(page_of(project.path), "lead")))
    assert "figures taken on trust" in lead and "unchecked" not in lead


def test_telemetry_keeps_dates_and_ids_whole_beside_a_long_name(project):
    name = "a model with a very long name, via a host"
    predict("quill", substrate=name, mfs=0.1, probes="aa,dmr", repo=project)
    found = run(project, substrate=name)
    said = project.says("telemetry", "--persona", "quill")
    assert f"falsified {found.timestamp[:10]} {found.commit[:10]}" in said
