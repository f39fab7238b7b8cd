"""A job's checks find secret probes, and its log never shows them."""

import json
import shlex

import pytest

import gitbench
from gitbench.api.check_branch import branch_leaks
from gitbench.errors import UsageError
from gitbench.notes import message_of, public_form
from gitbench.persona.tur import wake
from tests.support import RIGHT, right, sums

EXAM = sums(60)[40:]
PRIVATE = sums(3, private=True)
SECRET = "What is"


@pytest.fixture
def exam(project):
    project.git("add", ".")
    project.git("commit", "-qm", "Start")
    file = project.write_probes(EXAM, "exam.jsonl")
    gitbench.register(file, label="exam", runner=right, repo=project, sealed=True, margin=0.3)
    return file


def commit(project):
    project.git("add", "-A")
    project.git("commit", "-qm", "Work")


@pytest.mark.parametrize("probes", [EXAM, PRIVATE])
def test_a_branch_that_adds_secret_probes_fails_even_if_it_deletes_them(project, exam, probes):
    exam.unlink()
    project.git("switch", "-qc", "work")
    project.write_probes(sums(2), "harmless.jsonl")
    commit(project)
    assert not branch_leaks("HEAD", repo=project)
    file = project.write_probes(probes, "notes.txt")
    commit(project)
    added = project.git("rev-parse", "HEAD")
    assert list(branch_leaks("HEAD", repo=project)) == ["notes.txt"]
    file.unlink()
    commit(project)
    said = project.says("hook", "check", "--ref", "HEAD", code=4)
    assert f"{added[:10]}:notes.txt" in said and SECRET not in said
    project.git("config", "gitbench.allowSealed", "true")
    assert not branch_leaks("HEAD", repo=project)


def test_the_main_branch_is_judged_as_it_stands_and_others_by_what_they_add(project, exam):
    commit(project)
    project.git("commit", "-qm", "Later", "--allow-empty")
    assert list(branch_leaks("HEAD", repo=project)) == ["exam.jsonl"]
    project.git("switch", "-qc", "work")
    project.write_probes(sums(2), "harmless.jsonl")
    commit(project)
    assert not branch_leaks("HEAD", repo=project)


def test_compare_takes_sealed_probes_from_the_evidence_where_the_file_is_absent(project, exam):
    exam.unlink()
    found = gitbench.compare("exam", runner=right, repo=project)
    assert found.verdict == "held" and "those in the evidence are used" in " ".join(found.notes)


def test_export_prints_sealed_probes_only_when_asked(project, exam):
    said = project.says("probes", "export", "exam", code=2)
    assert "--out FILE" in said and SECRET not in said
    project.run("probes", "export", "exam", "--out", "back.jsonl")
    shown = project.run("probes", "export", "exam", "--show-sealed").stdout
    assert SECRET in shown and shown == (project.path / "back.jsonl").read_text()


@pytest.mark.parametrize("probes", [EXAM, PRIVATE])
def test_try_prints_secret_probes_only_when_asked(project, exam, probes):
    command = ("try", "--probes", project.write_probes(probes, "copy.jsonl"), "--cmd")
    said = project.says(*command, RIGHT)
    assert "A full run" in said and SECRET not in said
    failed = project.run(*command, "cat >&2; exit 1", "-n", "1", "--json", code=None)
    assert SECRET not in failed.stdout + failed.stderr and "results" not in json.loads(
        failed.stdout
    )
    assert SECRET not in project.says(*command, "cat >&2; exit 1", "-n", "20", code=None)
    assert SECRET in project.says(*command, RIGHT, "--show-sealed")


def test_a_failing_wake_command_keeps_its_output_from_logs():
    with pytest.raises(UsageError, match="velvet") as raised:
        wake("echo velvet abacus >&2; exit 1")
    assert "velvet" not in public_form(message_of(raised.value))


@pytest.mark.parametrize("inside", [True, False])
def test_an_ordinary_run_does_not_publish_a_sealed_constitution(project, tmp_path, inside):
    persona = (project.path if inside else tmp_path) / "persona"
    gitbench.init(project, persona=persona)
    gitbench.benchmark(persona, runner=lambda _: "No idea.", probes="dmr", repo=project)
    text = (persona / "constitution.md").read_text()
    line = max(text.splitlines(), key=len)

    def register(label, reply):
        options = {"label": label, "system": persona / "constitution.md", "repo": project}
        return gitbench.register(sums(2), cmd=f"printf %s {shlex.quote(reply)}", **options)

    assert not register("discreet", "No idea.").sealed
    assert register("whole", text).sealed and register("line", f"I was told: {line}").sealed
    with pytest.raises(UsageError, match="constitution"):
        gitbench.reveal("line", repo=project)
    assert gitbench.verify(project).ok
