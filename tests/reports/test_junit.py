import re
from xml.etree.ElementTree import fromstring

import pytest

import gitbench
from gitbench.api.candidates import contest
from gitbench.reports import junit as junit_module
from gitbench.reports.candidates import contest_junit
from gitbench.reports.junit import junit
from tests.simulator import Simulator
from tests.support import right, sums, wrong_below


def status(case):
    return next((child.tag for child in case if child.tag != "system-out"), "passed")


def statuses(root, group=""):
    cases = (case for case in root.iter("testcase") if case.get("classname").endswith(group))
    return {case.get("name"): status(case) for case in cases}


def checked(text):
    """What readers rely on: true counts, a time everywhere, and no two cases of one name."""
    root = fromstring(text.encode())
    for element in (root, *root):
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            assert int(element.get(name)) == len(element.findall(f".//{tag}"))
    assert all(int(suite.get("skipped")) == len(suite.findall("*/skipped")) for suite in root)
    cases = list(root.iter("testcase"))
    assert all(re.fullmatch(r"\d+\.\d{3}", each.get("time")) for each in (root, *root, *cases))
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases)
    return root


@pytest.mark.parametrize(
    ("name", "verdict", "gates", "flips"),
    [
        ("registration", "passed", {}, set()),
        ("held", "passed", {"mean": "passed"}, {"passed", "skipped"}),
        ("inconclusive", "error", {"mean": "error"}, {"passed", "skipped"}),
        (
            "latest",
            "failure",
            {"mean": "failure", "tag:even": "failure", "tag:odd": "failure"},
            {"passed", "failure"},
        ),
        ("refused", "error", {}, set()),
        ("sealed comparison", "failure", {}, set()),
    ],
)
def test_it_fails_exactly_when_the_command_did(book, name, verdict, gates, flips):
    view = book.view(name)
    root = checked(junit(view))
    assert status(root.find("*/testcase")) == statuses(root)["verdict"] == verdict
    assert statuses(root, " gates") == gates
    assert set(statuses(root, " flips").values()) == flips
    assert (root.get("failures") == root.get("errors") == "0") == (view.exit_code == 0)


def test_a_falsified_prediction_fails(book):
    assert statuses(checked(junit(book.view("small"))))["verdict"] == "failure"


def test_each_gate_has_its_outcome_and_the_time_of_its_probes(tmp_path):
    sim, probes = Simulator(tmp_path), sums(200)
    probes[0] |= {"must_pass": True, "id": "verdict"}
    for probe in probes[190:]:
        probe["tags"] = ["few"]
    sim.register("strict", probes=probes, margin=0.3, tag_margins={"few": 0.01})
    made = sim.compare("strict", wrong_below(1))
    view = gitbench.show(made.commit, repo=tmp_path)
    results = view.audited.signed.results
    for at, result in enumerate(results):
        usage = result.usage.model_copy(update={"seconds": 2.0})
        results[at] = result.model_copy(update={"usage": usage})
    root = checked(junit(view))
    assert statuses(root, " gates") == {
        "mean": "passed",
        "must_pass": "failure",
        "tag:few": "error",
    }
    times = [float(case.get("time")) for case in root.iter("testcase")]
    assert times == [400, 400, 2, 20, 2] and root.get("time") == "400.000"


def test_it_says_when_flips_are_left_out(book, monkeypatch):
    monkeypatch.setattr(junit_module, "_FLIPS", 10)
    root = checked(junit(book.view("latest")))
    assert len(statuses(root, " flips")) == 10
    assert "The worst 10 of 72 flips" in root.find("*/testcase/failure").text


@pytest.mark.parametrize(
    ("use", "verdicts"),
    [
        (
            ["good", "bad", "unsure"],
            [
                ("verdict", "passed"),
                ("verdict", "passed"),
                ("verdict: FAIL", "skipped"),
                ("verdict: UNDECIDED", "skipped"),
            ],
        ),
        (["bad", "unsure"], [("verdict", "error"), ("verdict", "failure"), ("verdict", "error")]),
    ],
)
def test_a_candidate_that_did_not_pass_is_never_green(project, use, verdicts):
    models = {"good": 0, "bad": 90, "unsure": 12}
    code = "".join(f"{name} = wrong_below({wrong})\n" for name, wrong in models.items())
    (project.path / "models.py").write_text(f"from tests.support import wrong_below\n{code}")
    tables = (f'[models.{name}]\npython = "models.py:{name}"\n' for name in models)
    (project.path / "gitbench.toml").write_text("".join(tables))
    gitbench.register(sums(200), label="a", runner=right, margin=0.05, repo=project)
    found = contest("a", sums(200), None, project, {"use": use})
    root = checked(contest_junit(found))
    assert [(suite[0].get("name"), status(suite[0])) for suite in root] == verdicts
    assert [suite.get("name") for suite in root[1:]] == [f"gitbench a, {name}" for name in use]
    assert all(statuses(suite, " gates") for suite in root[1:])
    assert (root.get("failures") == root.get("errors") == "0") == (found.result.exit_code == 0)


def test_it_parses_whatever_the_replies_hold(hostile):
    text = junit(hostile.view)
    root = checked(text)
    known = {"testsuites", "testsuite", "testcase", "failure"}
    assert {element.tag for element in root.iter()} == known
    assert "</script><script>" in root.findall("*/testcase/failure")[-1].text
    assert "[[ATTACHMENT|" not in text
