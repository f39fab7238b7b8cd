import json
import os
import pty
import random
import shutil
import time

import pytest

import gitbench
from gitbench import CallableRunner, CmdRunner, GitbenchError, Runner, compare, register
from tests.model_server import ModelServer, completion
from tests.support import GITBENCH, LEDGER, RIGHT, WRONG, never, right, sums, wrong_below

CALLS = "touch called; echo 1"


def test_the_whole_job_on_the_command_line(project):
    before = project.json("register", "--label", "before", "--cmd", RIGHT, "--margin", "0.1")
    assert (before["commit"], before["label"]) == (project.head, "before")
    assert [before["aggregate"][key] for key in ("n", "n_errors", "mean")] == [20, 0, 1]
    assert "never compared" in project.says("log")
    diff = project.json("compare", "--against", before["commit"][:7], "--cmd", WRONG, code=1)
    assert (diff["valid"], diff["verdict"], diff["attempt"]) == (True, "regressed", 1)
    assert (diff["n_run"], diff["aggregate_delta"]["mean"], diff["effect"]["mean"]) == (20, -1, -1)
    assert project.record()["flips"][0] == {
        "id": "p0000",
        "before_score": 1,
        "after_score": 0,
        "before_output": "100\n",
        "after_output": "no idea, 0\n",
        "before_tool_calls": [],
        "after_tool_calls": [],
        "failed_checks": [],
    }
    assert "0.05" in diff["significance_note"] or "5 points" in diff["significance_note"]
    assert "never compared" not in project.says("log")
    assert project.git("ls-tree", "-r", "--name-only", LEDGER).split() == [
        "probes/probes.jsonl",
        "record.json",
        "results.jsonl",
        "usage.jsonl.gz",
    ]
    assert project.json("verify")["scores_recomputed"] == 40


@pytest.mark.parametrize(
    ("n", "margin", "old", "new", "verdict", "code"),
    [
        (20, None, 15, 0, "improved", 0),
        (200, 0.05, 0, 0, "held", 0),
        (200, 0.05, 0, 40, "regressed", 1),
        (20, 0.05, 0, 0, "inconclusive", 3),
        (20, None, 0, 1, "inconclusive", 3),
        (200, None, 0, 0, "held", 0),
        (200, 0, 0, 0, "inconclusive", 3),
    ],
)
def test_verdicts_and_exit_codes(project, n, margin, old, new, verdict, code):
    register(sums(n), label="a", runner=wrong_below(old), repo=project, margin=margin)
    diff = compare("a", runner=CallableRunner(wrong_below(new)), repo=project)
    assert (diff.verdict, diff.exit_code) == (verdict, code)


def test_changed_probes_are_refused_recorded_and_counted(project):
    before = register(label="a", runner=right, repo=project)
    changed = sums(21)[1:]
    changed[0]["tags"] = ["new"]
    project.write_probes(changed)
    said = project.says("compare", "--against", "a", "--cmd", CALLS, code=4)
    for words in ("Added p0020", "Removed p0000", "Edited p0001", "gitbench probes export a"):
        assert words in said
    assert not (project.path / "called").exists()
    refused = compare("a", runner=never, repo=project)
    assert (refused.valid, refused.verdict, refused.attempt) == (False, None, 2)
    assert project.record()["registered_probe_set_digest"] == before.probe_set_digest
    assert project.record()["current_probe_set_digest"] == gitbench.load_probes(changed).digest
    assert project.json("probes", "diff", "a")["edited"] == ["p0001"]
    export = ("probes", "export", "a", "--out", "probes/sums.jsonl")
    assert "--force" in project.says(*export, code=2)
    project.run(*export, "--force")
    assert compare("a", runner=right, repo=project).attempt == 3


def test_calibration_shift(project):
    def probe(name, **scoring):
        return {"id": name, "prompt": name, "scoring": {"type": "calibration", **scoring}}

    probes = [probe("known", answerable=True, answer="Lima"), probe("secret", answerable=False)]
    register(probes, label="a", runner=lambda prompt: "I don't know.", repo=project)
    diff = compare("a", runner=lambda prompt: "Lima.", repo=project)
    assert (diff.aggregate_before.mean, diff.aggregate_after.mean) == (0.6, 0)
    assert dict(diff.calibration_shift) == {
        "abstention_rate_answerable": -1,
        "abstention_rate_unanswerable": -1,
        "confident_wrong": 1,
    }
    assert diff.effect.mean == pytest.approx(-0.3)


def test_a_server_with_options_from_flags_and_the_environment(project):
    (project.path / "system.txt").write_text("Be brief.", encoding="utf-8-sig")
    with ModelServer(lambda request: completion(right(request.prompt), model="real")) as server:
        project.env = {"GITBENCH_URL": server.url, "GITBENCH_MODEL": "m", "GITBENCH_SEED": "7"}
        flags = ["--system", "system.txt", "--temperature", "0", "--param", "effort=low"]
        done = project.json("register", "--label", "a", *flags)
        without = [f"--without={name}" for name in ("system", "temperature", "seed", "effort")]
        diff = project.json("compare", "--against", "a", "--cmd", RIGHT, *without, code=3)
        assert diff["runner"]["kind"] == "cmd"
    first = server.requests[0]
    assert first.messages[0] == {"role": "system", "content": "Be brief."}
    assert [first.body[key] for key in ("temperature", "seed", "effort")] == [0, 7, "low"]
    assert (done["served_model"], done["cost"]["input_tokens"]) == ("real", 140)


def test_own_runner_and_loaded_probes(project):
    class Own(Runner):
        def run(self, prompt):
            return right(prompt)

    probes = gitbench.load_probes(project.path / "probes")
    assert register(probes, label="a", runner=Own(), repo=project).aggregate.mean == 1
    assert compare("a", runner=CmdRunner(RIGHT), repo=project).flips == []


def test_long_flips_are_excerpts_in_the_record_and_whole_in_the_result(project):
    register(label="a", runner=right, repo=project)
    diff = compare("a", runner=lambda prompt: "x" * 5000, repo=project)
    assert len(diff.flips[0].after_output) == 5000
    assert len(project.record()["flips"][0]["after_output"]) == 2000
    assert gitbench.verify(project).ok


def test_the_power_note_comes_before_any_call(project):
    events = []
    runner = lambda prompt: events.append("call") or "1"  # noqa: E731
    register(label="a", runner=runner, repo=project, margin=0.02, notify=events.append)
    assert "20 probes" in events[events.index("call") - 1]


def test_a_server_left_to_sample_is_pointed_out(project):
    with ModelServer() as server:
        command = ("register", "--url", server.url, "--model", "m", "--label")
        assert "most servers sample" in project.says(*command, "a")
        assert "most servers sample" not in project.says(*command, "b", "--temperature", "0")


def test_compare_cannot_change_the_plan(project):
    register(label="a", runner=right, repo=project, margin=0.05)
    project.run("compare", "--against", "a", "--cmd", CALLS, "--margin", "0.5", code=2)
    with pytest.raises(GitbenchError, match="Unknown option 'margin'"):
        compare("a", runner=never, repo=project, margin=0.5)


def test_repeats_show_unstable_probes(project):
    answers = iter(range(10**6))

    def shaky(prompt):
        return str(100 * (next(answers) % 2)) if " 0 " in prompt else right(prompt)

    register(label="a", runner=right, repo=project, repeats=4)
    diff = compare("a", runner=shaky, repo=project)
    assert (diff.n_run, diff.cost.calls, diff.flips[0].after_score) == (20, 80, 0.5)
    assert diff.aggregate_after.stability.unstable == ["p0000"]
    assert "unstable: p0000" in project.says("show", diff.commit)


def test_a_sequential_stop_does_not_depend_on_the_order_of_arrival(project, tmp_path):
    def jittery(prompt):
        time.sleep(random.random() / 500)
        return wrong_below(150)(prompt)

    register(sums(400), label="a", runner=right, repo=project, margin=0.05, sequential=True)
    twin = shutil.copytree(project, tmp_path / "twin")
    one = compare("a", runner=jittery, repo=project, jobs=1)
    many = compare("a", runner=jittery, repo=twin, jobs=8)
    assert (one.verdict, one.n_unanswered, one.cost.calls) == ("regressed", 0, one.n_run)
    assert one.n_run + one.n_skipped == 400 and one.n_run < 150
    assert many.cost.calls <= one.n_run + 16
    assert one.files["results.jsonl"] == many.files["results.jsonl"]
    assert gitbench.verify(project).ok


class TestJudge:
    PROBES = (*sums(4, scoring={"type": "judge", "rubric": "Is polite."}),)

    class Judge(Runner):
        def __init__(self, word):
            self.word, self.calls = word, []

        def run(self, prompt):
            self.calls.append(prompt)
            return json.dumps({"pass": self.word in prompt, "reason": f"Looked for {self.word}."})

    @pytest.fixture
    def judged(self, project):
        project.write_probes(self.PROBES)
        register(label="a", runner=lambda p: "PLEASE", judge=self.Judge("PLEASE"), repo=project)
        return project

    def test_its_reason_is_stored_and_its_scores_are_on_trust(self, judged):
        assert "Looked for PLEASE." in judged.says("show", "a")
        assert gitbench.verify(judged).scores_trusted == 4

    def test_it_is_part_of_the_registration(self, judged):
        with pytest.raises(GitbenchError, match="--judge-cmd"):
            compare("a", runner=never, repo=judged)
        with pytest.raises(GitbenchError, match="part of the registration"):
            compare("a", runner=never, judge=CmdRunner("other"), repo=judged)

    @pytest.mark.parametrize(("reply", "calls"), [("PLEASE", 4), ("PLEASE do", 8)])
    def test_one_that_changed_unseen_scores_both_sides(self, judged, reply, calls):
        stricter = self.Judge("THANKS")
        diff = compare("a", runner=lambda p: reply, judge=stricter, repo=judged)
        assert (diff.flips, diff.n_rescored, len(stricter.calls)) == ([], 4, calls)
        assert gitbench.verify(judged).ok

    def test_an_unreadable_verdict_costs_no_second_model_call(self, project):
        project.write_probes(self.PROBES)
        model = ("register", "--label", "a", "--cmd", "echo . >> calls; echo hi")
        (verdict := project.path / "verdict").write_text("Looks fine to me")
        project.run(*model, "--judge-cmd", "cat verdict", code=3)
        verdict.write_text('{"pass": true, "reason": "ok"}')
        project.run(*model, "--judge-cmd", "cat verdict", "--resume")
        assert (project.path / "calls").read_text().count(".") == 4

    def test_a_mended_script_judges_the_kept_replies_again(self, project):
        project.write_probes(self.PROBES)
        model = ("register", "--label", "a", "--cmd", "echo hi", "--judge-cmd", "sh judge.sh")
        script = project.path / "judge.sh"
        script.write_text("""mkdir once 2>/dev/null && echo '{"pass": true}' || echo unsure""")
        project.run(*model, code=3)
        script.write_text("""echo '{"pass": false}'""")
        assert project.json(*model, "--resume")["aggregate"]["mean"] == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"id": "x",', "bad.jsonl:2: broken JSON"),
        (json.dumps(sums()[0]), "duplicate id 'p0000', first used at"),
        ('{"id":"x","prompt":"?","scoring":{"type":"vibes"}}', "bad.jsonl:2: scoring.type"),
        ('{"id":"x","prompt":"?","scoring":{"type":"choice"}}', "bad.jsonl:2: scoring.answer"),
        ('{"id":"x","prompt":"?","scoring":{"type":"choice","answer":"A","y":1}}', "scoring.y"),
        ('{"id":"x","prompt":"?","scoring":{"type":"regex","pattern":"("}}', "scoring.pattern"),
    ],
)
def test_bad_probes_are_named_before_any_call(project, line, words):
    (project.path / "probes/bad.jsonl").write_text(f"\n{line}\n")
    assert words in project.says("register", "--label", "a", "--cmd", CALLS, code=2)
    assert words in project.says("probes", "check", code=2)
    assert not (project.path / "called").exists() and project.head is None


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"label": "used"}, "already used"),
        ({"label": "two\nlines"}, "label must be"),
        ({"margin": 5}, "0.05 is five points"),
        ({"margin": float("nan")}, "margin"),
        ({"alpha": 0}, "alpha"),
        ({"repeats": 0}, "repeats"),
        ({"jobs": 0}, "jobs"),
        ({"timeout": -1}, "timeout"),
        ({"key": "no-such-key"}, "Cannot read the key"),
        ({"probes": []}, "empty"),
        ({"probes": "nowhere"}, "no such file"),
        ({"resume": True}, "no unfinished run"),
        ({"runner": "ollama run a"}, "CmdRunner"),
        ({"hypothesis": "half a pair \ud800"}, "hypothesis"),
    ],
)
def test_bad_arguments_fail_before_any_call(project, options, words):
    register(label="used", runner=right, repo=project)
    with pytest.raises(GitbenchError, match=words) as caught:
        register(**{"label": "a", "runner": never, "repo": project, **options})
    assert caught.value.exit_code == 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--against", "a"], "--cmd"),
        (["--against", "nope", "--cmd", CALLS], "gitbench log"),
        (["--against", "a", "--cmd", CALLS, "--url", "http://127.0.0.1/v1"], "not both"),
        (["--against", "a", "--url", "http://127.0.0.1/v1"], "--model"),
        (["--against", "a", "--cmd", CALLS, "--temperature", "0"], "only with --url"),
        (["--against", "a", "--cmd", CALLS, "--junit", "probes"], "Cannot write"),
    ],
)
def test_wrong_usage(project, flags, words):
    register(label="a", runner=right, repo=project)
    assert words in project.json("compare", *flags, code=2)["error"]
    assert not (project.path / "called").exists()


def test_a_path_from_a_record_never_leads_outside(project, tmp_path):
    register(label="a", runner=right, repo=project)
    (project.path / "probes").rename(tmp_path / "outside")
    with pytest.raises(GitbenchError, match="probes export"):
        compare("a", runner=never, repo=project)
    (project.path / "probes").symlink_to(tmp_path / "outside")
    with pytest.raises(GitbenchError, match="outside this repository"):
        compare("a", runner=never, repo=project)
    assert register(tmp_path / "outside", label="b", runner=right, repo=project).probes_path is None


def test_a_progress_bar_only_on_a_terminal(project):
    ours, theirs = pty.openpty()
    project.start(
        [*GITBENCH, "register", "--label", "a", "--cmd", RIGHT], stderr=theirs
    ).communicate()
    assert b"20/20" in os.read(ours, 10_000)
    assert "20/20" not in project.says("register", "--label", "b", "--cmd", RIGHT)


def test_a_judge_command_is_told_from_one_with_the_same_first_words(project):
    project.write_probes(sums(2, scoring={"type": "judge", "rubric": "Is right."}))

    def judge(verdict, token="first-secret-value"):
        return CmdRunner(f"""API_TOKEN={token} echo '{{"pass": {verdict}, "reason": "-"}}'""")

    register(label="a", runner=right, judge=judge("false"), repo=project)
    with pytest.raises(GitbenchError, match="part of the registration"):
        compare("a", runner=never, judge=judge("true"), repo=project)
    assert compare("a", runner=right, judge=judge("false", "rotated-secret"), repo=project).valid


def test_loaded_probes_remember_their_path(project):
    register(gitbench.load_probes(project.path / "probes"), label="a", runner=right, repo=project)
    project.write_probes(sums(19))
    assert not compare("a", runner=never, repo=project).valid


def test_a_linked_probe_folder_is_asked_about(project, tmp_path):
    (project.path / "probes").rename(tmp_path / "outside")
    (project.path / "probes").symlink_to(tmp_path / "outside")
    register(label="a", runner=right, repo=project)
    with pytest.raises(GitbenchError, match="--probes"):
        compare("a", runner=never, repo=project)


def test_odd_paths_and_names(project):
    wide = project.write_probes(sums(2), "試験\u3000一/set.jsonl")
    done = register(wide, label="a", runner=right, repo=project, substrate="/models/q4.gguf")
    assert done.substrate == "q4.gguf" and compare("a", runner=right, repo=project).valid
    with pytest.raises(GitbenchError, match="Rename it"):
        register(
            project.write_probes(sums(2), "\udce9.jsonl"), label="b", runner=never, repo=project
        )
    with pytest.raises(GitbenchError, match="as a string"):
        compare(done, runner=never, repo=project)
