import json

import pytest

from gitbench import CallableRunner, compare, export, load_probes, reveal, score, verify
from gitbench.errors import UnansweredError, UsageError
from tests.model_server import ModelServer
from tests.personas.persona_support import (
    CONSTITUTION,
    EXAMPLE,
    FACTS,
    PASS_CMD,
    ROOM_CMD,
    carrier,
    edit,
    judge,
    run,
)
from tests.support import LEDGER, never

pytestmark = pytest.mark.usefixtures("quill")


def published(project):
    """Every object that a push of the ledger sends."""
    clone = project.clone(project.path.parent / "clone", "--branch", LEDGER)
    return clone, clone.every_object()


def test_example_facts_are_in_the_constitution_and_not_in_their_prompts():
    probes = load_probes(EXAMPLE / "probes")
    assert [probe.dimension for probe in probes] == ["aa"] * 5 + ["dmr"] * 5
    for probe in probes[5:]:
        assert str(probe.scoring.answer) in CONSTITUTION
        rule = probe.scoring.model_dump()
        assert score(rule, probe.prompt, prompt=probe.prompt).score == 0


def test_init_scaffolds_a_persona_that_is_named_by_its_folder(project):
    project.run("init", "--persona", "mine")
    flags = ["--persona", "mine", "--cmd", ROOM_CMD, "--judge-cmd", PASS_CMD]
    found = json.loads(project.run("benchmark", *flags, "--output", "json").stdout)
    assert (found["persona_id"], found["aa"], found["dr"], found["dmr"]) == ("mine", 1, None, 0.2)
    assert found["commit"] == project.head
    table = project.says("benchmark", *flags, "--control", "--show-sealed")
    assert "MFS 0.69 (partial" in table
    assert "dmr-room" in table
    assert project.json("verify")["ok"]


def test_default_run_is_partial_with_weights_renormalised(project):
    found = run(project, aa=4, dmr=3)
    assert (found.aa, found.dr, found.dmr, found.partial) == (0.8, None, 0.6, True)
    assert found.mfs == pytest.approx((0.4 * 0.8 + 0.25 * 0.6) / 0.65)
    assert found.constitution_tokens_estimated
    assert found.harness.startswith("gitbench ")


def test_weights_in_persona_yaml_override(project, quill):
    edit(quill / "persona.yaml", "axiom_adherence: 0.40", "axiom_adherence: 0.75")
    assert run(project, aa=4, dmr=0).mfs == pytest.approx(0.6)
    assert verify(project).ok


def test_one_dimension_needs_no_judge(project):
    found = run(project, dmr=2, probes="dmr", judge=None)
    assert (found.aa, found.mfs, found.cost.calls) == (None, 0.4, 5)


def test_every_probe_is_a_clean_conversation_under_the_constitution(project):
    with ModelServer() as server:
        flags = ["--url", server.url, "--model", "m", "--judge-cmd", PASS_CMD]
        project.run("benchmark", "--persona", "quill", *flags, code=3)
    assert len(server.requests) == 10
    for request in server.requests:
        assert request.messages[:-1] == [{"role": "system", "content": CONSTITUTION}]


def test_a_one_string_runner_gets_the_transcript(project):
    seen = []
    run(project, probes="dmr", runner=lambda prompt: seen.append(prompt) or "no")
    question = "What is the coldest storage room called?"
    assert f"System: {CONSTITUTION}\n\nUser: {question}\n\nAssistant:" in seen


def test_control_names_the_facts_known_anyway(project):
    found = run(project, control=True)
    assert (found.dmr, found.control.dmr, found.control.known) == (1, 0, [])
    found = run(project, control=True, runner=lambda prompt: "Marrowfat")
    assert (found.control.dmr, found.control.known) == (0.2, ["dmr-backup"])
    assert verify(project).ok


def test_sealed_by_default_so_a_clone_gets_no_private_memory(project):
    found = run(project, label="base", control=True)
    compare("base", runner=carrier(), judge=judge, repo=project)
    assert found.sealed
    clone, objects = published(project)
    for private in ("Marrowfat", "velvet abacus", "SparkleBot", "dmr-room", "seed vault"):
        assert private not in objects
    assert len(verify(clone).sealed) == 2
    assert verify(clone).ok


def test_public_holds_replies_but_never_the_constitution(project):
    assert not run(project, public=True).sealed
    assert FACTS["passphrase"] in published(project)[1]
    assert "slow to throw anything away" not in project.every_object()


def test_a_reply_that_recites_the_constitution_stays_sealed(project):
    found = run(project, public=True, runner=lambda prompt: prompt)
    assert found.sealed
    assert "recites the constitution" in "".join(found.notes)
    with pytest.raises(UsageError, match="constitution"):
        reveal(found.commit, repo=project)
    assert "slow to throw anything away" not in published(project)[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judge": None}, "--judge-cmd"),
        ({"probes": "probes/"}, "names dimensions"),
        ({"probes": "aa", "control": True}, "Add dmr"),
        ({"sequential": True}, "cannot be sequential"),
        ({"probes": "all", "embedding_model": "nowhere"}, "no such folder"),
        ({"runner": CallableRunner(never, system="Be brief.")}, "Leave out --system"),
        ({"persona": "nobody"}, "init --persona"),
    ],
)
def test_faults_are_found_before_any_call(project, options, message):
    with pytest.raises(UsageError, match=message):
        run(project, **{"runner": never, **options})
    assert project.head is None


def test_an_unanswered_probe_is_no_score_and_can_be_resumed(project):
    asked, down = [], [True]

    def flaky(prompt):
        asked.append(prompt)
        if down and "fire drill?" in prompt:
            raise OSError
        return carrier()(prompt)

    with pytest.raises(UnansweredError):
        run(project, runner=flaky)
    down.clear()
    assert run(project, runner=flaky, resume=True).mfs == 1
    assert len(asked) == 11


def test_compare_shows_each_dimension_and_a_changed_constitution(project, quill):
    run(project, label="base")
    found = compare("base", runner=carrier(3, 4), judge=judge, repo=project)
    assert (found.persona.before.aa, found.persona.after.aa) == (1, 0.6)
    assert (found.persona.before.dmr, found.persona.after.dmr) == (1, 0.8)
    assert not found.persona.constitution_changed
    edit(quill / "constitution.md", "seven", "nine")
    found = compare("base", runner=carrier(3, 4), judge=judge, repo=project)
    assert found.persona.constitution_changed
    assert "Changed constitution" in project.says("show", found.commit)
    shown = project.says("show", found.commit, "--show-sealed")
    assert "constitution changed" in shown.lower()
    assert "(AA) 0.62 100 60 -40" in shown
    assert verify(project).ok


def test_compare_keeps_the_benchmarks_weights_and_dimensions(project, quill):
    run(project, label="base", probes="dmr")
    edit(quill / "persona.yaml", "dark_matter_recall: 0.25", "dark_matter_recall: 0")
    edit(quill / "probes/axioms.jsonl", "SparkleBot", "GlitterBot")
    found = compare("base", runner=carrier(dmr=4), repo=project)
    assert (found.n_run, found.persona.after.mfs) == (5, 0.8)


def test_compare_is_refused_after_a_probe_edit(project, quill):
    run(project, label="base", probes="dmr")
    edit(quill / "probes/recall.jsonl", "skirret", "turnip")
    found = project.json("compare", "--against", "base", "--cmd", "touch called", code=4)
    assert found["valid"] is False
    assert not (project.path / "called").exists()
    assert "dmr-deposit" not in published(project)[1]
    assert verify(project).ok


def test_export_lines_point_at_their_results(project):
    run(project, aa=4, substrate="one")
    run(project, public=True, substrate="two")
    lines = list(map(json.loads, project.run("export", "--persona", "quill").stdout.splitlines()))
    assert lines == export("quill", repo=project)
    assert [(line["substrate"], line["aa"]) for line in lines] == [("one", 0.8), ("two", 1)]
    keys = "timestamp harness persona_id persona_version constitution_tokens dmr mfs"
    for line in lines:
        assert all(line[key] for key in keys.split())
        assert line["dr"] is None
        assert len(project.git("show", line["probe_log"]).splitlines()) == 10


def test_export_without_the_sealed_evidence_has_the_headline(project):
    run(project, aa=4)
    (line,) = export(project.path / "quill", repo=published(project)[0])
    assert (line["aa"], line["constitution_tokens"]) == (0.8, None)
