"""Ordinary use that once gave a pass, through the library and every report."""

import pytest

import gitbench
from gitbench import CallableRunner, GitbenchError, HttpRunner, Reply, compare, register
from gitbench.api.report import dossier
from gitbench.reports.html import page
from gitbench.reports.junit import junit
from gitbench.reports.markdown import markdown
from gitbench.reports.terminal import log_lines, record_lines
from tests.model_server import ModelServer
from tests.support import RIGHT, flat, never, right, sums, wrong_below


def reports(project, commit):
    """Each report of a record, as plain words."""
    view = gitbench.show(commit, repo=project)
    texts = ["\n".join(record_lines(view)), markdown(view), junit(view)]
    texts.append(page(dossier(commit, repo=project)).decode())
    return [
        flat(text).replace("\\", "").replace("&gt;", ">").replace("\u200b", "") for text in texts
    ]


def logged(project):
    return flat("\n".join(log_lines(gitbench.log(1, repo=project))))


@pytest.fixture
def server():
    with ModelServer(lambda request: right(request.prompt)) as running:
        yield running


def test_a_forgotten_setting_stops_before_any_call(project, server):
    full = HttpRunner(server.url, "m", system="Be brief.", max_tokens=64)
    register(label="a", runner=full, repo=project)
    server.requests.clear()
    bare = HttpRunner(server.url, "m")
    with pytest.raises(GitbenchError, match=r"--max-tokens 64.*--without max_tokens --without sys"):
        compare("a", runner=bare, repo=project)
    with pytest.raises(GitbenchError, match="--without system"):
        compare("a", runner=bare, repo=project, without="max-tokens")
    with pytest.raises(GitbenchError, match="no such setting"):
        compare("a", runner=full, repo=project, without="seed")
    assert server.requests == []
    diff = compare("a", runner=bare, repo=project, without=["--max-tokens", "system"])
    assert (diff.attempt, diff.changed["max_tokens"].after) == (1, None)


@pytest.mark.parametrize("sealed", [False, True])
def test_a_differing_setting_is_shown_beside_the_verdict(project, server, sealed):
    register(
        label="a", runner=HttpRunner(server.url, "m", max_tokens=64), repo=project, sealed=sealed
    )
    diff = compare("a", runner=HttpRunner(server.url, "other", max_tokens=8), repo=project)
    assert diff.model_dump()["changed"] == {"max_tokens": {"before": 64, "after": 8}}
    terminal, *published = reports(project, diff.commit)
    assert "max_tokens 64 -> 8" in terminal and "max_tokens 64 -> 8" in logged(project)
    expected = "max_tokens; the values are sealed" if sealed else "max_tokens 64 -> 8"
    assert all(expected in text for text in published)


def test_registering_again_names_the_failure_and_what_changed(project):
    register(sums(200), label="first", runner=right, repo=project)
    assert compare("first", runner=wrong_below(60), repo=project).verdict == "regressed"
    register(sums(200), label="decoy", runner=right, repo=project)
    easier = [probe | {"id": f"new-{probe['id']}"} for probe in sums(200)[60:]]
    again = register(easier, label="second", runner=right, repo=project, margin=0.2)
    assert [(each.name, each.verdicts) for each in again.repeated] == [
        ("decoy", {}),
        ("first", {"regressed": 1}),
    ]
    diff = compare("second", runner=wrong_below(60), repo=project)
    assert diff.verdict == "held"
    for text in reports(project, diff.commit) + reports(project, again.commit):
        assert "first had most of these probes: 1 fail (regressed)" in text
        assert "60 probes removed" in text and "margin 5 points -> 20 points" in text
    assert "repeats first: 1 fail (regressed)" in logged(project)


def test_a_reworded_set_is_a_repeat_and_another_with_the_same_ids_is_not(project):
    register(sums(), label="first", runner=right, repo=project)
    compare("first", runner=wrong_below(20), repo=project)
    reworded = [probe | {"prompt": f"{probe['prompt']} Thanks."} for probe in sums()]
    [repeat] = register(reworded, label="reworded", runner=right, repo=project).repeated
    assert (repeat.probes.edited, repeat.probes.added) == (20, 0)
    other = [
        probe | {"prompt": f"Name the number {n} and {n + 100}"} for n, probe in enumerate(sums())
    ]
    assert register(other, label="other", runner=right, repo=project).repeated == []


def test_a_baseline_at_the_floor_is_pointed_out_and_nothing_holds_against_it(project):
    registered = register(sums(200), label="a", runner=lambda prompt: "7", repo=project)
    assert "replied '7'" in registered.notes[-1]
    diff = compare("a", runner=lambda prompt: "7", repo=project)
    assert (diff.verdict, diff.exit_code) == ("inconclusive", 3)


@pytest.mark.parametrize("command", ["true", "echo", "echo '<think>Hm.</think>'"])
def test_a_run_of_only_empty_replies_is_never_committed(project, command):
    said = project.says("register", "--label", "a", "--cmd", command, "--allow-errors", code=3)
    assert "Every reply was empty" in said and project.head is None
    assert project.json("status")["unfinished"] == []


def test_empty_and_cut_off_replies_are_counted_on_both_sides(project):
    def model(empty, cut):
        def answer(prompt):
            n = int(prompt.split()[2])
            return Reply("" if n < empty else right(prompt), truncated=n >= 20 - cut)

        return answer

    register(label="a", runner=model(1, 2), repo=project)
    for text in reports(project, compare("a", runner=model(3, 4), repo=project).commit):
        assert "1 -> 3 replies" in text and "2 -> 4 replies truncated" in text


def test_tokens_price_and_latency_are_shown_and_cost_can_be_a_gate(project):
    def model(tokens):
        return CallableRunner(lambda p: Reply(right(p), input_tokens=20, output_tokens=tokens))

    prices = {"input_price": 1, "output_price": 4, "repo": project}
    register(sums(200), label="a", runner=model(10), max_cost=1.5, **prices)
    assert compare("a", runner=model(10), **prices).verdict == "held"
    diff = compare("a", runner=model(900), **prices)
    assert {gate.name: gate.verdict for gate in diff.gates} == {"mean": "held", "cost": "regressed"}
    assert (diff.exit_code, diff.cost_before.output_tokens) == (1, 2000)
    for text in reports(project, diff.commit):
        assert "10 -> 900 (90x) out" in text and "0.06 -> 3.62 (60x)" in text and "s median" in text
    assert gitbench.verify(project).ok


def test_a_loose_alpha_shows_wherever_the_verdict_does(project):
    register(label="a", runner=right, repo=project, alpha=0.5)
    diff = compare("a", runner=wrong_below(6), repo=project)
    for text in reports(project, diff.commit):
        assert "alpha is 0.5" in text and "certain" not in text
    assert "alpha 0.5" in logged(project)


def test_margins_for_tags_on_the_command_line(project):
    project.write_probes([probe | {"tags": [f"k={n % 2}"]} for n, probe in enumerate(sums())])
    command = ("register", "--label", "a", "--cmd", RIGHT, "--margin", "0.3", "--margin")
    assert "no probe has that tag" in project.says(*command, "typo=0.1", code=2)
    assert "given 2 times" in project.says(*command, "0.1", code=2)
    plan = project.json(*command, "k=1=0.1")["plan"]
    assert (plan["margin"], plan["tag_margins"]) == (0.3, {"k=1": 0.1})


def test_each_sequential_attempt_has_an_order_of_its_own(project):
    register(sums(300), label="a", runner=right, repo=project, sequential=True)
    asked = [[], []]
    for prompts in asked:
        compare("a", runner=lambda p, seen=prompts: seen.append(p) or "0", repo=project)
    assert asked[0][:5] != asked[1][:5]
    assert gitbench.verify(project).ok


def test_a_python_run_is_resumed_only_under_a_name(project):
    config = {"model": "old"}

    def ask(prompt):
        assert config["model"] == "new" or not prompt.startswith("What is 3 ")
        return right(prompt)

    for label, named in (("anonymous", {}), ("named", {"substrate": "old"})):
        with pytest.raises(GitbenchError, match="unanswered"):
            register(label=label, runner=ask, repo=project, **named)
    config["model"] = "new"
    again = {"runner": ask, "repo": project, "resume": True}
    with pytest.raises(GitbenchError, match="substrate"):
        register(label="anonymous", **again)
    with pytest.raises(GitbenchError, match="differs in its substrate"):
        register(label="named", substrate="new", **again)
    assert [part.replies for part in register(label="named", substrate="old", **again).parts] == [
        19,
        1,
    ]


def test_two_lambdas_are_not_one_judge(project):
    probes = sums(2, scoring={"type": "judge", "rubric": "Is right."})
    strict, kind = (lambda prompt: '{"pass": false}'), (lambda prompt: '{"pass": true}')
    register(probes, label="a", runner=right, judge=strict, repo=project)
    with pytest.raises(GitbenchError, match="not the one it used"):
        compare("a", runner=never, judge=kind, repo=project)
    assert compare("a", runner=right, judge=strict, repo=project).valid


def test_a_cost_limit_that_nothing_could_meet_stops_before_any_call(project):
    asking = ["register", "--label", "a", "--cmd", "touch asked; echo 1", "--max-cost", "2"]
    assert "--max-cost needs token counts" in project.says(*asking, code=2)
    assert not (project.path / "asked").exists()


def test_a_fault_leaves_no_earlier_pass_in_the_report_files(project):
    project.write_probes(sums(100))
    register(label="a", runner=right, repo=project)
    files = ["--markdown", "out.md", "--junit", "out.xml"]
    project.run("compare", "--against", "a", "--cmd", RIGHT, *files)
    assert "PASS" in (project.path / "out.md").read_text()
    project.run("compare", "--against", "a", "--use", "missing", *files, code=2)
    assert "not a pass" in (project.path / "out.md").read_text()
    assert 'errors="1"' in (project.path / "out.xml").read_text()


def test_verify_gives_the_cautions_that_compare_gave(project):
    probes = [probe | {"tags": ["rare" if n < 4 else "rest"]} for n, probe in enumerate(sums(400))]

    def model(prompt):
        number = int(prompt.split()[2])
        if number == 9:
            raise ValueError("no answer")
        return Reply("0" if number < 4 else right(prompt), truncated=number == 8)

    register(probes, label="a", runner=right, repo=project)
    gitbench.close("a", repo=project)
    found = gitbench.compare("a", probes=probes, runner=model, allow_errors=True, repo=project)
    assert found.verdict == "held"
    assert any("a is closed" in note for note in found.notes)
    said = project.says("verify")
    for words in ("1 probe went unanswered", "cut off 1 reply", '"rare" fell by 100', "is closed"):
        assert words in said
