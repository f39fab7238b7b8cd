"""The gates through `register`, `compare` and `verify`."""

import pytest
from analysis_cases import probe

import gitbench
from gitbench.format.reply import Reply

PROBES = [
    probe(str(i), tags=[f"t{i % 4}"], group=i // 2 if i < 20 else None, must_pass=i == 7)
    for i in range(400)
]


def model(wrong=lambda number: False, tokens=5):
    def answer(prompt):
        text = "no" if wrong(int(prompt.removesuffix("?"))) else "yes"
        return Reply(text, input_tokens=10, output_tokens=tokens)

    return answer


@pytest.mark.parametrize("sequential", [False, True])
def test_each_gate_decides_a_record_that_verifies(project, sequential):
    plan = {"margin": 0.2, "tag_margins": {"t0": 0.1}, "max_cost": 2.0, "sequential": sequential}
    gitbench.register(PROBES, label="base", runner=model(), repo=project, **plan)
    for changed, failing in (
        (model(), []),
        (model(lambda number: number == 7), ["must_pass"]),
        (model(lambda number: number % 8 == 0), ["tag:t0"]),
        (model(tokens=450), ["cost"]),
    ):
        found = gitbench.compare("base", probes=PROBES, runner=changed, repo=project)
        assert [gate.name for gate in found.gates if gate.verdict == "regressed"] == failing
        assert found.verdict == ("regressed" if failing else "held")
        assert (found.n_skipped > 0) == sequential
    assert gitbench.verify(repo=project).ok


@pytest.mark.parametrize(("method", "verdict"), [(2, "held"), (3, "inconclusive")])
def test_a_small_tags_collapse_verifies_by_the_method_that_its_record_names(
    project, monkeypatch, method, verdict
):
    probes = [probe(str(i), tags=["small" if i < 8 else f"t{i % 19}"]) for i in range(400)]
    with monkeypatch.context() as earlier:
        earlier.setattr("gitbench.verdict.METHOD", method)
        gitbench.register(probes, label="base", runner=model(), repo=project)
        found = gitbench.compare("base", runner=model(lambda number: number < 8), repo=project)
    assert (found.method, found.verdict) == (method, verdict)
    assert '"small" fell by 100 points on 8 probes' in found.sentence
    assert gitbench.verify(project).ok


def chatty(prompt):
    number = int(prompt.removesuffix("?"))
    return "Those are all in stock and ready to ship." if number % 5 == 0 else "Yes, they are."


def terse_and_worse(prompt):
    return "no" if int(prompt.removesuffix("?")) % 10 == 1 else "yes"


def test_a_worse_model_does_not_pass_for_being_easier_to_read(project):
    probes = [probe(str(i)) for i in range(200)]
    gitbench.register(probes, label="base", runner=chatty, repo=project)
    found = gitbench.compare("base", runner=terse_and_worse, repo=project)
    assert found.effect.mean == pytest.approx(0.1)
    assert (found.verdict, found.gates[1].name, found.gates[1].n) == ("inconclusive", "reading", 40)
    assert "may be misread" in project.says("show", found.commit, "--all")
    assert gitbench.verify(project).ok


def test_a_judge_settles_it_without_asking_the_old_model_again(project):
    gitbench.register(
        [probe(str(i)) for i in range(200)], label="base", runner=chatty, repo=project
    )
    judged = [probe(str(i), {"type": "judge", "answer": "yes"}) for i in range(200)]

    def judge(prompt):
        return '{"pass": %s, "reason": "read"}' % ("true" if "in stock" in prompt else "false")

    gitbench.register(judged, label="judged", source="base", judge=judge, repo=project)
    found = gitbench.compare("judged", runner=terse_and_worse, judge=judge, repo=project)
    assert (found.verdict, found.effect.mean) == ("regressed", pytest.approx(-0.1))


def test_a_sealed_rise_in_doubt_is_published_as_held(project):
    probes = [probe(str(i)) for i in range(200)]
    gitbench.register(probes, label="base", runner=chatty, repo=project, sealed=True)
    found = gitbench.compare("base", probes=probes, runner=model(), repo=project)
    assert (found.verdict, found.effect.low > 0) == ("held", True)
    assert gitbench.verify(project).ok
