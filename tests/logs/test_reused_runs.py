import pytest
from hypothesis import given
from hypothesis import strategies as st

import gitbench
from gitbench.errors import UnansweredError, UsageError
from gitbench.format.evidence import Evidence
from gitbench.format.results import Result
from gitbench.ledger.verify.origins import kept_results
from tests.logs.real_logs import INSPECT
from tests.support import RIGHT, right, sums, wrong_below


class Model(gitbench.Runner):
    def __init__(self, answer=right, served=None):
        self.answer, self.served, self.asked = answer, served, []

    def chat(self, messages):
        self.asked.append(messages[-1]["content"])
        return gitbench.Reply(self.answer(self.asked[-1]), self.served, 10, 2)


def again(project, source="v1", **options):
    return gitbench.register(label="v2", repo=project, source=source, **options)


def test_a_comparison_becomes_the_next_baseline_with_no_call(project):
    gitbench.register(label="v1", repo=project, runner=right, margin=0.1, hypothesis="same")
    prices = {"input_price": 1.0, "output_price": 2.0}
    compared = gitbench.compare("v1", repo=project, runner=Model(wrong_below(15)), **prices)
    done = again(project, compared.commit)
    assert (done.aggregate.mean, done.origin.record) == (0.25, compared.commit)
    for name in ("runner", "substrate", "prices", "cost"):
        assert getattr(done, name) == getattr(compared, name)
    assert (done.plan.margin, done.plan.hypothesis, done.probes_path) == (0.1, None, "probes")
    shown = project.says("show", "v2")
    assert f"20 replies from record {compared.commit[:10]}" in shown
    assert "v1 had most of these probes: 1 fail (regressed)" in shown
    assert gitbench.compare("v2", repo=project, runner=right).verdict == "improved"
    assert gitbench.verify(project).ok


def test_a_sequential_comparison_is_asked_only_what_it_skipped(project):
    project.write_probes(sums(300))
    gitbench.register(label="v1", repo=project, runner=right, sequential=True, margin=0.2)
    compared = gitbench.compare("v1", repo=project, runner=Model())
    assert compared.n_skipped > 100
    with pytest.raises(UsageError, match=f"lacks {compared.n_skipped} replies"):
        again(project, compared.commit)
    done = again(project, compared.commit, runner=(model := Model()))
    assert (len(model.asked), done.origin.replies) == (compared.n_skipped, compared.n_run)
    assert done.aggregate.n == done.cost.calls == 300 and gitbench.verify(project).ok


def test_a_mended_key_is_scored_again_and_only_new_inputs_are_asked(project):
    wrong_key = sums()
    wrong_key[0]["scoring"]["answer"] = 7
    project.write_probes(wrong_key)
    assert gitbench.register(label="v1", repo=project, runner=Model(), repeats=2).aggregate.mean < 1
    amended = sums(21)
    amended[1]["prompt"] += " Be brief."
    amended[2]["id"] = "renamed"
    amended[3]["system"] = "Be kind."
    project.write_probes(amended)
    done = again(project, runner=(model := Model()))
    assert sorted(model.asked) == sorted(2 * [amended[n]["prompt"] for n in (1, 3, 20)])
    assert (done.aggregate.mean, done.origin.replies, done.plan.repeats) == (1, 36, 2)
    assert done.earlier and gitbench.verify(project).ok


def test_a_retired_model_leaves_new_probes_unanswered(project):
    gitbench.register(label="v1", repo=project, runner=right)
    project.write_probes(sums(22))
    assert again(project, allow_errors=True).aggregate.n_errors == 2


def test_another_model_is_refused(project):
    gitbench.register(label="v1", repo=project, cmd=f"X=1; {RIGHT}")
    project.write_probes(sums(21))
    (system := project.path / "system.txt").write_text("Be kind.")
    for options, fault in [
        ({"runner": right}, "kind was cmd, not python"),
        ({"cmd": f"X=2; {RIGHT}"}, "the command or function was another"),
        ({"cmd": f"X=1; {RIGHT}", "system": system}, "system was null"),
        ({"substrate": "better", "allow_errors": True}, "keep that name"),
    ]:
        with pytest.raises(UsageError, match=fault):
            again(project, **options)
    assert again(project, cmd=f"X=1; {RIGHT}").aggregate.n_errors == 0


def test_another_served_model_is_refused(project):
    gitbench.register(label="v1", repo=project, runner=Model(served="/models/a.gguf"))
    project.write_probes(sums(21))
    with pytest.raises(UsageError, match=r"served by a\.gguf, but this is b\.gguf"):
        again(project, runner=Model(served="/models/b.gguf"))
    assert again(project, runner=Model(served="/models/a.gguf")).served_models == {"a.gguf": 21}


def test_the_settings_still_bind_a_later_comparison(project):
    gitbench.register(label="v1", repo=project, runner=gitbench.CallableRunner(right, system="Hi."))
    again(project)
    with pytest.raises(UsageError, match="ran with a system prompt"):
        gitbench.compare("v2", repo=project, runner=right)


def test_a_judge_is_asked_only_about_what_changed(project):
    probes, asked = sums(3, scoring={"type": "preference", "reference": "A number."}), []

    class Judge(gitbench.Runner):
        def run(self, prompt):
            asked.append(prompt)
            return '{"reason": "alike", "better_reply": "tie"}'

        def identity(self):
            return "judge"

    project.write_probes(probes)
    gitbench.register(label="v1", repo=project, runner=right, judge=Judge())
    asked.clear()
    probes[0]["scoring"] = {"type": "preference", "reference": "Another."}
    project.write_probes(probes)
    assert again(project, judge=Judge()).aggregate.mean == 0.5
    assert len(asked) == 2 and all("Another." in prompt for prompt in asked)


def test_sealed_replies_stay_sealed(project):
    gitbench.register(label="v1", repo=project, runner=right, sealed=True)
    with pytest.raises(UsageError, match="are sealed, and stay so"):
        again(project, public=True)
    assert again(project).sealed
    public = project.record()["public"]
    assert public["origin"]["record"] and "sealed_replies" in public["sealed_because"]
    assert "plus" not in project.git("log", "-p", "gitbench/ledger")
    with pytest.raises(UsageError, match="Nothing was revealed"):
        gitbench.reveal("v2", repo=project)
    assert gitbench.verify(project).ok


def test_a_logs_replies_keep_their_first_origin_and_their_gaps(project):
    shared = {"repo": project, "allow_errors": True}
    gitbench.register(label="v1", source=INSPECT / "old.eval", **shared)
    compared = gitbench.compare("v1", source=INSPECT / "new.eval", **shared)
    with pytest.raises(UnansweredError):
        again(project, compared.commit)
    with pytest.raises(UsageError, match="came from a file"):
        again(project, compared.commit, runner=right)
    done = again(project, compared.commit, allow_errors=True)
    assert done.aggregate == compared.aggregate_after
    assert (done.origin.sha256, done.origin.record) == (compared.origin.sha256, compared.commit)
    assert "and first from a log of Inspect" in project.says("log")
    assert gitbench.compare("v2", source=INSPECT / "old.eval", **shared).n_better == 4
    assert gitbench.verify(project).ok


def test_only_measurements_have_replies_to_keep(project):
    gitbench.register(label="v1", repo=project, runner=right)
    project.write_probes(sums(3, system="Be kind."))
    refusal = gitbench.compare("v1", repo=project, runner=right)
    with pytest.raises(UsageError, match="neither a registration nor a comparison"):
        again(project, refusal.commit)
    with pytest.raises(UsageError, match="no reply to any of these probes"):
        again(project, runner=right)


PROMPTS = st.dictionaries(st.sampled_from("abcd"), st.sampled_from("wxyz"), min_size=1)


@given(PROMPTS, PROMPTS)
def test_a_reply_is_kept_exactly_when_its_input_was_asked(old, new):
    rule = {"type": "contains", "text": "!"}
    before, after = (
        gitbench.load_probes({"id": k, "prompt": v, "scoring": rule} for k, v in side.items())
        for side in (old, new)
    )
    results = [Result(id=probe.id, output=probe.prompt, score=0) for probe in before]
    kept = kept_results(Evidence(before, results), after, 1)
    assert {name: each.result.output for (name, _), each in kept.items()} == {
        name: prompt for name, prompt in new.items() if prompt in old.values()
    }
    assert all(kept[name, 0].result.id == name for name in new if old.get(name) == new[name])


def test_only_the_plan_options_that_are_given_change(project):
    project.write_probes(sums(tags=["a", "b"]))
    plan = {"margin": 0.02, "alpha": 0.01, "max_cost": 1.5, "tag_margins": {"a": 0.1}}
    first = gitbench.register(label="v1", repo=project, runner=Model(), **plan).plan
    assert again(project, max_cost=1.2).plan == first.model_copy(update={"max_cost": 1.2})
    tagged = project.json("register", "--label", "v3", "--from", "v1", "--margin", "b=0.2")["plan"]
    assert tagged == first.model_dump() | {"tag_margins": {"a": 0.1, "b": 0.2}}


def test_a_kept_plan_can_lose_its_cost_limit_or_a_tag(project):
    project.write_probes(sums(tags=["a", "b"]))
    plan = {"max_cost": 1.5, "tag_margins": {"a": 0.1, "b": 0.2}}
    first = gitbench.register(label="v1", repo=project, runner=Model(), **plan).plan
    for options, fault in [
        ({"without": "tag:c"}, "no such part. It has max-cost, tag:a"),
        ({"without": "max-cost", "max_cost": 2.0}, "both given and named"),
        ({"without": "tag:a", "tag_margins": {"a": 0.3}}, "both given and named"),
        ({"without": "max-cost", "source": None, "runner": right}, "only with --from"),
    ]:
        with pytest.raises(UsageError, match=fault):
            again(project, **options)
    assert again(project, without="max_cost").plan == first.model_copy(update={"max_cost": None})
    kept = project.json("register", "--label", "v3", "--from", "v1", "--without", "tag:a")["plan"]
    assert kept == first.model_dump() | {"tag_margins": {"b": 0.2}}
