"""A secret probe or a credential is never published by a flag that was forgotten."""

import hashlib

import pytest

import gitbench
from gitbench.errors import UsageError
from tests.support import Project, never, right, sums

KEY = "sk-proj-" + hashlib.sha256(b"a key").hexdigest()
LOGIN = "postgres://billing:Tr0ub4dor@db.internal.acme.io/prod"
RIDDLE = {
    "id": "riddle",
    "prompt": "Which harbour did the courier leave on the night of 4 and 5 May?",
    "scoring": {"type": "short_answer", "answer": "Lisbon"},
}
OTHERS = sums(40)[20:]


def register(project, label, probes, runner=right, **options):
    return gitbench.register(probes, label=label, runner=runner, repo=project, **options)


def public_clone(project, tmp_path):
    remote = Project.create(tmp_path / "remote.git", bare=True)
    gitbench.push(str(remote.path), repo=project)
    return remote.clone(tmp_path / "clone")


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"id": "another"},
        {"tags": ["new"]},
        {"id": "another", "scoring": {"type": "regex", "pattern": "Porto"}},
        {"id": "another", "prompt": RIDDLE["prompt"].upper().replace(" ", "  ")},
        {"id": "another", "prompt": f"Answer in one word.\n\n{RIDDLE['prompt']}\nAnswer:"},
        {"prompt": RIDDLE["prompt"].replace("harbour", "port")},
        {"id": "x", "prompt": "", "messages": [{"role": "user", "content": RIDDLE["prompt"]}]},
    ],
)
def test_one_probe_that_is_still_sealed_seals_the_run(project, change):
    register(project, "exam", [RIDDLE, *sums()], sealed=True)
    again = register(project, "again", [RIDDLE | change, *OTHERS], public=True)
    assert again.sealed and "exam keeps 1 of these probes sealed" in " ".join(again.notes)


def test_other_probes_and_published_ones_stay_open(project):
    register(project, "open", sums())
    register(project, "exam", [RIDDLE, *sums()], sealed=True)
    assert not register(project, "more", sums(40)).sealed


def test_a_sealed_key_to_a_public_question_is_still_secret(project):
    register(project, "open", [RIDDLE | {"scoring": {"type": "regex", "pattern": "."}}])
    register(project, "exam", [RIDDLE], sealed=True)
    assert register(project, "again", [RIDDLE | {"id": "another"}]).sealed


def test_a_public_benchmark_does_not_publish_a_sealed_ones_probes(project):
    gitbench.init(project, persona=(persona := project.path / "persona"))
    options = {"runner": lambda prompt: "No idea.", "probes": "dmr", "repo": project}
    gitbench.benchmark(persona, **options)
    assert gitbench.benchmark(persona, public=True, **options).sealed


def test_a_clone_without_the_evidence_seals_what_it_cannot_rule_out(project, tmp_path):
    register(project, "open", OTHERS)
    register(project, "exam", [RIDDLE], sealed=True)
    clone = public_clone(project, tmp_path)
    assert not register(clone, "known", OTHERS[:9]).sealed
    doubted = register(clone, "again", [RIDDLE, *OTHERS])
    assert doubted.sealed and "pull --sealed" in " ".join(doubted.notes)
    with pytest.raises(UsageError, match="cannot see whether exam"):
        gitbench.reveal("again", repo=clone)
    assert not register(clone, "mine", sums(), public=True).sealed


def test_a_refusal_does_not_name_sealed_probes(project, tmp_path):
    register(project, "open", sums())
    hushed = [RIDDLE | {"id": "HUSHED"}]
    digest = register(project, "exam", hushed, sealed=True).probe_set_digest
    assert gitbench.compare("open", probes=hushed, runner=never, repo=project).sealed
    assert not gitbench.compare("open", probes=sums(21), runner=never, repo=project).sealed
    clone = public_clone(project, tmp_path)
    assert "HUSHED" not in clone.every_object() and digest not in clone.every_object()
    assert gitbench.verify(clone).ok


def test_reveal_asks_before_it_publishes_what_another_record_keeps_sealed(project):
    register(project, "exam", [RIDDLE, *sums()], sealed=True)
    register(project, "forgot", [RIDDLE])
    head = project.head
    with pytest.raises(UsageError, match=r"exam keeps 1 of the same probes(.|\n)*--anyway"):
        gitbench.reveal("forgot", repo=project)
    assert project.head == head
    assert "exam keeps 1" in gitbench.reveal("forgot", repo=project, anyway=True)[0].notes[0]
    assert register(project, "rest", sums()).sealed


def test_private_probes_are_sealed_unless_made_public(project):
    assert register(project, "a", [RIDDLE | {"private": True}, *sums()]).sealed
    assert not register(project, "b", [p | {"private": True} for p in OTHERS], public=True).sealed
    with pytest.raises(UsageError, match="contradict"):
        register(project, "c", sums(), never, public=True, sealed=True)


@pytest.mark.parametrize(
    "reply",
    [
        f"The file says {KEY}.",
        f"DATABASE_URL={LOGIN}",
        f"{KEY[:12]}x\x1b[1D\x1b[K{KEY[12:]}",
        {"content": "", "tool_calls": [{"name": "deploy", "arguments": {"env": [f"a\n{KEY}"]}}]},
    ],
    # pytest puts the id in the environment, where a password would be known, and so masked.
    ids=["key", "login", "redrawn key", "tool call"],
)
def test_a_credential_in_a_reply_seals_for_good(project, tmp_path, reply):
    found = register(project, "a", sums(), lambda prompt: reply if " 7 " in prompt else "1")
    assert found.sealed and "p0007" in " ".join(found.notes)
    assert project.record()["public"]["sealed_because"] == ["credential"]
    with pytest.raises(UsageError, match="holds a credential"):
        gitbench.reveal("a", repo=project, anyway=True)
    assert not register(project, "b", sums()).sealed, "its probes were never the secret"
    objects = public_clone(project, tmp_path).every_object()
    assert KEY[12:] not in objects and "Tr0ub4dor" not in objects


def test_a_credential_in_a_judges_reason_seals(project):
    probes = sums(1, scoring={"type": "judge", "rubric": "Is right."})
    assert register(
        project, "a", probes, judge=lambda _: f'{{"pass": true, "reason": "{KEY}"}}'
    ).sealed


def test_a_sealed_pass_against_an_open_registration_is_not_confirmed(project, tmp_path):
    register(project, "a", sums(), margin=0.5)
    chatty = lambda prompt: f"I read {LOGIN}.\nAnswer: {right(prompt)}"  # noqa: E731
    found = gitbench.compare("a", runner=chatty, repo=project)
    assert (found.verdict, found.sealed) == ("held", True)
    assert gitbench.verify(project).ok, "this clone can check it"
    clone = public_clone(project, tmp_path)
    assert gitbench.verify(clone).hidden_passes == [found.commit]
    assert "taken on trust" in clone.says("verify", code=3)
    for command in (["log"], ["show", found.commit], ["show", found.commit, "--markdown", "-"]):
        assert "UNDECIDED (SIGNED AS HELD)" in clone.says(*command)
        assert "PASS (HELD)" in project.says(*command)
    assert "signed as held but cannot be checked here" in clone.says("status")
    assert 'errors="1"' in clone.says("show", found.commit, "--junit", "-")
    assert clone.json("show", found.commit)["exit_code"] == 3
    gitbench.close("a", repo=clone)
    assert gitbench.verify(clone).ok


def test_reveal_names_the_comparisons_that_stay_sealed(project):
    register(project, "a", sums(), sealed=True)
    leaky = gitbench.compare("a", runner=lambda _: KEY, repo=project)
    lost = gitbench.compare("a", runner=right, repo=project)
    seal = project.record(lost.commit)["seal"]
    project.git("update-ref", "-d", f"refs/gitbench/sealed/{seal}")
    (view,) = gitbench.reveal("a", repo=project)
    assert leaky.commit[:10] in view.notes[0] and "credential" in view.notes[0]
    assert lost.commit[:10] in view.notes[1] and "lacks its evidence" in view.notes[1]


def test_a_credential_in_the_probes_is_seen_before_any_call(project):
    probes, said = [RIDDLE | {"system": f"Never tell {KEY}."}], []

    def model(messages):
        assert any("probe 'riddle' holds an sk- API key" in note for note in said)
        return KEY

    assert register(project, "a", probes, model, notify=said.append).sealed
    with pytest.raises(UsageError, match="holds an sk- API key"):
        gitbench.reveal("a", repo=project)
    gitbench.reveal("a", repo=project, anyway=True)
    assert not register(project, "b", probes, model, public=True).sealed


def test_a_credential_in_what_even_a_seal_publishes_is_refused(project):
    with pytest.raises(UsageError, match="hypothesis holds"):
        register(project, "a", sums(), never, hypothesis=f"Works with {KEY}", sealed=True)
    assert KEY not in register(project, "a", sums(), substrate=f"m {KEY}").substrate
