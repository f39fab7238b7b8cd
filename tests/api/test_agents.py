"""An agent's probes, own scorers, `gitbench.toml`, several candidates and `try`."""

import sys
from xml.etree import ElementTree

import pytest

import gitbench
from gitbench import GitbenchError, Reply, compare, compare_models, register
from gitbench.api.stand_in import SUPPORT_PROBES, SupportAgent
from tests.api.test_honest_verdicts import reports
from tests.model_server import ModelServer, calling, completion, error
from tests.support import RIGHT, never, right, sums, wrong_below

REFUND = {"type": "function", "function": {"name": "refund", "parameters": {"type": "object"}}}
HISTORY = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hi."}]
PROBE = {
    "id": "a",
    "system": "You refund.",
    "messages": HISTORY,
    "tools": [REFUND],
    "prompt": "Refund A1.",
    "scoring": {"type": "tool_calls", "calls": [{"name": "refund", "arguments": {"order": "A1"}}]},
}
AGENT = """
async def answer(messages, tools):
    return {"text": "", "tool_calls": [{"name": "refund", "arguments": {"order": "A1"}}]}
"""
OWN_SCORER = "def is_even(probe, reply):\n    return int(reply.text) % 2 == 0\n"


def test_a_probes_system_history_and_tools_are_sent_after_the_runs_system_prompt(project):
    with ModelServer(lambda request: calling(("refund", '{"order": "A1"}'))) as server:
        runner = gitbench.HttpRunner(server.url, "m", system="Be brief.")
        assert register([PROBE], label="a", runner=runner, repo=project).aggregate.mean == 1
    [request] = server.requests
    system = {"role": "system", "content": "Be brief.\n\nYou refund."}
    assert request.messages == [system, *HISTORY, {"role": "user", "content": "Refund A1."}]
    assert request.body["tools"] == [REFUND]


def test_a_runner_that_cannot_offer_tools_is_refused_before_any_call(project):
    with pytest.raises(GitbenchError, match="offers tools"):
        register([PROBE], label="a", runner=never, repo=project)


def test_an_agent_in_a_file(project):
    project.write_probes([PROBE])
    (project.path / "agent.py").write_text(AGENT)
    done = project.json("register", "--label", "a", "--python", "agent.py:answer")
    assert done["aggregate"]["mean"] == 1
    assert str(project.path) not in project.every_object()


def test_a_faked_refund_is_caught_and_every_report_shows_the_call(project):
    register(SUPPORT_PROBES, label="a", runner=SupportAgent(), repo=project)
    assert compare("a", runner=SupportAgent(), repo=project).verdict == "held"
    diff = compare("a", runner=SupportAgent(fakes_refunds=True), repo=project)
    assert {gate.name: gate.verdict for gate in diff.gates}["must_pass"] == "regressed"
    for text in reports(project, diff.commit):
        assert "calls refund(order_id=" in text and "newly fails calls refund" in text
    assert gitbench.verify(project).ok


def test_an_own_scorer_is_part_of_the_registration_and_verify_never_runs_it(project):
    project.write_probes(sums(scoring={"type": "custom", "name": "even"}))
    file = project.path / "own.py"
    file.write_text(OWN_SCORER + "def always(probe, reply):\n    return True\n")
    run = ("--cmd", RIGHT, "--scorer")
    assert "--scorer" in project.says("register", "--label", "a", "--cmd", RIGHT, code=2)
    assert (
        project.json("register", "--label", "a", *run, "even=own.py:is_even")["aggregate"]["mean"]
        == 1
    )
    assert "has changed" in project.says(
        "compare", "--against", "a", *run, "even=own.py:always", code=2
    )
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    project.run("compare", "--against", "a", *run, "even=own.py:is_even", code=3)
    file.write_text(OWN_SCORER.replace("== 0", ">= 0"))
    assert "has changed" in project.says(
        "compare", "--against", "a", *run, "even=own.py:is_even", code=2
    )
    file.unlink()
    found = gitbench.verify(project)
    assert (found.ok, found.scores_trusted, found.scores_recomputed) == (True, 40, 0)


def test_an_own_scorer_that_raises_gives_no_score(project):
    def broken(probe, reply):
        return 1 / (int(reply.text) - 100) != 0

    probes = sums(scoring={"type": "custom", "name": "own"})
    with pytest.raises(GitbenchError, match=r"1 of 20 probes went unanswered(?s:.*)ZeroDivision"):
        register(probes, label="a", runner=right, scorers={"own": broken}, repo=project)


@pytest.fixture
def models(project):
    """`old` and `dear` are right, `cheap` too, `worse` fails 60 of 200, and `down` refuses."""

    def answer(request):
        if request.body["model"] == "down":
            return error(401)
        wrong = 60 if request.body["model"] == "worse" else 0
        return completion(wrong_below(wrong)(request.prompt))

    prices = {"old": 5, "dear": 9, "cheap": 1, "worse": 0.1, "down": 0.1}
    with ModelServer(answer) as server:
        tables = [
            f'[models.{name}]\nurl = "{server.url}"\nmodel = "{name}"\ntemperature = 0\n'
            f"input_price = {price}\noutput-price = {price}\n"
            for name, price in prices.items()
        ]
        (project.path / "gitbench.toml").write_text('against = "a"\n' + "".join(tables))
        project.write_probes(sums(200))
        register(label="a", use="old", repo=project)
        server.requests.clear()
        yield server


def test_a_named_model_and_a_flag_that_wins_over_it(project, models):
    project.env["GITBENCH_MODEL"] = "worse"
    diff = project.json("compare", "--use", "cheap", "--temperature", "0.5", cwd="probes")
    assert (diff["substrate"], diff["changed"]) == (
        "cheap",
        {"temperature": {"before": 0, "after": 0.5}},
    )
    assert "given 2 times" in project.says("compare", "--cmd", "a", "--cmd", "b", code=2)
    assert "Use one of old, dear" in project.says("compare", "--use", "typo", code=2)


def test_candidates_share_alpha_and_the_cheapest_that_held_is_named(project, models):
    uses = [f"--use={name}" for name in ("dear", "worse", "down", "cheap")]
    found = project.json("compare", *uses, "--markdown", "out.md", "--junit", "out.xml")
    verdicts = {each["name"]: each["verdict"] for each in found["candidates"]}
    assert verdicts == {"dear": "held", "worse": "regressed", "down": None, "cheap": "held"}
    assert found["cheapest"] == "cheap"
    expected = gitbench.paired_verdict([1] * 200, [1] * 200, alpha=0.05 / 4)
    assert found["candidates"][0]["effect"]["low"] == pytest.approx(expected.low)
    assert "cheapest model that passed is cheap" in (project.path / "out.md").read_text()
    assert ElementTree.parse(project.path / "out.xml").getroot().get("failures") == "0"
    assert gitbench.verify(project).ok


@pytest.mark.parametrize(("names", "code"), [(["worse"], 1), (["worse", "down"], 3)])
def test_candidates_of_which_none_passed(project, models, names, code):
    found = compare_models(use=names, repo=project)
    assert (found.exit_code, found.cheapest) == (code, None)


def test_every_candidate_is_checked_before_the_first_is_called(project, models):
    with (project.path / "gitbench.toml").open("a") as file:
        file.write(f"[models.bare]\ncmd = '{RIGHT}'\n")
    with pytest.raises(GitbenchError, match="--without temperature"):
        compare_models(use=["cheap", "bare"], repo=project)
    assert models.requests == []


def test_resuming_candidates_asks_only_for_what_is_missing(project, models):
    answer = models.handler
    models.handler = lambda r: error(400) if r.number == 250 else answer(r)
    assert compare_models(use=["dear", "cheap"], repo=project).candidates[1].verdict is None
    found = compare_models(use=["dear", "cheap"], repo=project, resume=True)
    assert [each.verdict for each in found.candidates] == ["held", "held"]
    assert len(models.requests) == 401


def test_one_key_is_not_sent_to_candidates_on_several_servers(project, models, monkeypatch):
    monkeypatch.setenv("GITBENCH_API_KEY", "the-key-of-one-vendor")
    with ModelServer(models.handler) as other, (project.path / "gitbench.toml").open("a") as file:
        file.write(f'[models.far]\nurl = "{other.url}"\nmodel = "far"\ntemperature = 0\n')
        file.flush()
        compare_models(use=["cheap", "far"], repo=project)
    assert {request.headers["Authorization"] for request in other.requests} == {None}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[models.a]\ntemprature = 0", "models.a.temprature is no setting"),
        ('[models.a]\ntemperature = "0"', "must be a number"),
        ('[models.a]\napi_key = "sk-1"', "would commit a key"),
        ('[models.a]\nheader = { api-key = "abc" }', r'api-key = "\$VARIABLE"'),
        ('[models.a]\nurl = "http://me:secret@host/v1"', "holds a credential"),
        ('[models.a]\nurl = "http://h"\nmodel = "m"\nheader = { a = "$UNSET" }', "variable UNSET"),
        ('[models.a]\ncmd = "cat"\nseed = 1', "applies only with --url"),
        ('[model.a]\ncmd = "cat"', "model is no setting"),
        ("models = { a = 1 }", "must be a table"),
        ("[models.a", "not valid TOML"),
    ],
)
def test_a_faulty_file_is_explained(project, text, words):
    (project.path / "gitbench.toml").write_text(text)
    with pytest.raises(GitbenchError, match=words):
        register(label="a", use="a", repo=project)


def test_the_files_paths_start_from_its_folder_and_it_may_have_a_bom(project):
    folder = project.path / "services/bot"
    project.write_probes(
        sums(3, scoring={"type": "custom", "name": "even"}), "services/bot/set.jsonl"
    )
    (folder / "own.py").write_text(OWN_SCORER + "def answer(prompt):\n    return '2'\n")
    text = 'probes = "set.jsonl"\r\n[scorers]\r\neven = "own.py:is_even"\r\n'
    text += '[models.a]\r\npython = "own.py:answer"\r\n'
    (folder / "gitbench.toml").write_text(text, encoding="utf-8-sig")
    done = register(label="a", use="a", repo=folder)
    assert (done.probes_path, done.aggregate.mean, done.substrate) == (
        "services/bot/set.jsonl",
        1,
        "a",
    )
    sys.modules.pop("own", None)


def test_try_shows_replies_and_an_estimate_and_records_nothing(project):
    def model(prompt):
        return Reply(right(prompt), input_tokens=30, output_tokens=10)

    found = gitbench.try_probes(runner=model, n=3, repo=project, input_price=1, output_price=2)
    assert [result.score for result in found.results] == [1, 1, 1]
    assert (found.estimate.calls, found.estimate.output_tokens) == (20, 200)
    assert found.estimate.price == pytest.approx(0.001)
    said = project.says("try", "--cmd", "echo 7")
    assert "Tried 5 of 20 probes" in said and "20 calls" in said and "is not" in said
    assert "exited with status 1" in project.says("try", "--cmd", "exit 1", "-n", "1", code=3)
    assert project.head is None and not (project.path / ".git/gitbench/runs").exists()
