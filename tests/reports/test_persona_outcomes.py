"""A persona's run that exits with 1 or 3 never looks like a pass."""

from xml.etree.ElementTree import fromstring

from gitbench import compare, predict, show
from gitbench.reports.junit import junit
from tests.personas.persona_support import add_persona, carrier, judge, run
from tests.reports.page_readers import page_of, standings


def test_a_held_comparison_that_falsifies_a_prediction_is_a_fail(project):
    add_persona(project)
    run(project, label="base", margin=0.5, substrate="old")
    predict("quill", substrate="m", mfs=0.3, probes="aa,dmr", repo=project)
    found = compare("base", runner=carrier(), judge=judge, substrate="m", repo=project)
    assert (found.verdict, found.exit_code) == ("held", 1)
    for said in (project.says("show", found.commit), project.says("log")):
        assert "FAIL (HELD, BUT A PREDICTION WAS FALSIFIED)" in said and "PASS" not in said
    assert [row[:3] for row in standings(page_of(project.path))] == [["m", "base", "Fail"]]
    assert fromstring(junit(show(found.commit, repo=project))).get("failures") == "1"


def test_a_benchmark_that_loses_a_dimension_is_undecided_everywhere(project):
    add_persona(project)
    found = run(project, label="lost", dmr=0, public=True)
    run(project, substrate="other", public=True)
    assert project.says("show", found.commit).startswith("UNDECIDED: quill on m")
    assert "UNDECIDED: Benchmark quill on m" in project.says("log")
    assert project.says("log").count("[lost dmr]") == 1
    assert [row[:3] for row in standings(page_of(project.path))] == [["m", "lost", "Undecided"]]
    cases = fromstring(junit(show(found.commit, repo=project))).iter("testcase")
    errors = [case.get("name") for case in cases if case.find("error") is not None]
    assert errors == ["verdict", "dimension:dmr"]
