import shlex
import textwrap

import pytest

from gitbench import PersonaSource, compare, telemetry, verify
from gitbench.errors import UsageError
from gitbench.persona.tur import wake
from tests.personas.persona_support import CONSTITUTION, EXAMPLE, carrier, judge, run
from tests.support import never

TUR_ID = "7544202e-92f5-40ce-adfb-e4b0eae6c262"
TUR_WAKE = f"""\
--- SYSTEM WAKE: Quillwort (the Second) (v0.1.0) ---
Active Persona: {TUR_ID} (Quillwort (the Second))
Session ID: 20270102_101500_9f3a61c2
Auto-started new session: 20270102_101500_9f3a61c2
{CONSTITUTION}
--- SYSTEM READY ---
"""
HEAD = "name: Q\nversion: 1\n"


def printing(tmp_path, text):
    """A command that prints the text, and counts its calls in `wakes`."""
    (tmp_path / "wake.txt").write_text(text, newline="")
    return f"cd {shlex.quote(str(tmp_path))}; echo >> wakes; cat wake.txt"


@pytest.fixture
def tur(tmp_path):
    folder = tmp_path / "personas" / TUR_ID
    folder.mkdir(parents=True)
    (folder / "persona.yaml").write_text(
        "name: Quillwort\nversion: 0.1.0\nmodel: any\naleph: Keep seeds.\ncompaction: null\n"
        "principles:\n- name: Care\n  avatar: null\n  constraints: []\n  weight: 1.5\n"
    )
    (folder / "CONSTITUTION.md").write_text(CONSTITUTION)
    return folder


@pytest.mark.parametrize("width", [200, 80, 40, 30])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_banner_gives_the_identity_and_stays_out_of_the_text(tmp_path, width, ending):
    lines = (textwrap.wrap(line, width, break_on_hyphens=False) for line in TUR_WAKE.splitlines())
    woken = wake(printing(tmp_path, "".join(part + ending for line in lines for part in line)))
    assert woken.identity == {"id": TUR_ID, "name": "Quillwort (the Second)", "version": "0.1.0"}
    assert woken.constitution.split() == CONSTITUTION.split()


def test_output_without_a_banner_is_the_constitution(tmp_path):
    assert wake(printing(tmp_path, "\x1b[1mBe kind.\x1b[0m\n")) == ("Be kind.", {})


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("echo no persona is active >&2; exit 1", "(?s)status 1.*no persona is active"),
        ("echo '--- SYSTEM WAKE: Q (v1) ---'; echo half", "stopped before"),
        ("true", "printed no constitution"),
    ],
)
def test_a_failed_wake_calls_no_model(project, quill, command, message):
    with pytest.raises(UsageError, match=message):
        run(project, PersonaSource(quill, wake_cmd=command), runner=never)


def test_wake_runs_once_and_the_tur_folder_is_only_read(project, tur, tmp_path):
    before = {file: file.stat().st_mtime_ns for file in (tur, *tur.iterdir())}
    parts = ["--persona", tur, "--wake-cmd", printing(tmp_path, TUR_WAKE)]
    flags = ["--persona-probes", EXAMPLE / "probes", "--probes", "dmr", "--control", "--public"]
    found = project.json("benchmark", *parts, *flags, "--cmd", "cat >> prompts; echo no", code=3)
    assert (found["persona_id"], found["persona_version"]) == (TUR_ID, "0.1.0")
    assert (tmp_path / "wakes").read_text() == "\n"
    prompts = (project.path / "prompts").read_text()
    assert prompts.count(f"System: {CONSTITUTION}\n\nUser: ") == 5
    assert {file: file.stat().st_mtime_ns for file in (tur, *tur.iterdir())} == before
    assert str(tmp_path) not in project.every_object()


def test_a_new_session_or_width_is_no_change_of_constitution(project, quill, tmp_path):
    run(project, PersonaSource(quill, wake_cmd=printing(tmp_path, TUR_WAKE)), label="base")
    later = TUR_WAKE.replace("9f3a61c2", "00000000").replace("seed vault", "seed\nvault")
    persona = PersonaSource(wake_cmd=printing(tmp_path, later))
    found = compare("base", persona=persona, runner=carrier(), judge=judge, repo=project)
    assert not found.persona.constitution_changed


def test_a_tur_folder_is_a_persona_as_it_is(project, tur):
    assert run(project, tur, persona_probes=EXAMPLE / "probes", label="base").mfs == 1
    found = telemetry(tur, repo=project)
    assert (found.persona_id, found.constraint_dimensionality) == (TUR_ID, 1.5)
    again = {"runner": carrier(), "judge": judge, "repo": project}
    with pytest.raises(UsageError, match="Give --persona"):
        compare("base", **again)
    with pytest.raises(UsageError, match="--probes"):
        compare("base", persona=tur, **again)
    assert compare("base", persona=tur, probes=EXAMPLE / "probes", **again).valid
    assert verify(project).ok


def test_each_part_can_be_elsewhere(project, quill, tmp_path):
    (tmp_path / "p.yaml").write_text("id: own\nname: Q\nversion: 1.10\nanything: [else]")
    (tmp_path / "c.md").write_text("Nothing to recall.")
    found = run(project, PersonaSource(quill, tmp_path / "p.yaml", tmp_path / "c.md"))
    assert (found.persona_id, found.persona_version, found.dmr) == ("own", "1.10", 0)


def test_a_null_id_is_the_folders_name(project, quill):
    (quill / "persona.yaml").write_text(HEAD + "id: null\nsubstrate_benchmark:\n  weights: ~")
    assert run(project).persona_id == "quill"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must hold keys"),
        ("name: [", "not valid YAML"),
        ("name: Q", "gives no version"),
        ("name: [a, b]\nversion: 1", "`name` in"),
        (HEAD + "substrate_benchmark: 3", "takes axiom_adherence"),
        (HEAD + "substrate_benchmark: {weights: {aa: 1}}", "takes axiom_adherence"),
        (HEAD + "substrate_benchmark: {weights: {drift_rate: -1}}", "drift_rate must be"),
        (HEAD + "substrate_benchmark: {weights: {drift_rate: '0,4'}}", "drift_rate must be"),
        (HEAD + "substrate_benchmark: {weights: {drift_rate: nan}}", "drift_rate must be"),
        (
            HEAD + "substrate_benchmark: {weights: {axiom_adherence: 0, dark_matter_recall: 0}}",
            "has weight 0",
        ),
        (HEAD + "principles: [{weight: heavy}]", "principle's weight"),
    ],
)
def test_bad_persona_yaml(project, quill, text, message):
    (quill / "persona.yaml").write_text(text)
    with pytest.raises(UsageError, match=message):
        run(project, runner=never)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "dimension: must be"),
        ({"dimension": ["aa"]}, "dimension: must be"),
        ({"dimension": "dr"}, "dr needs similarity"),
        ({"dimension": "dmr", "scoring": {"type": "similarity"}}, "pass/fail"),
    ],
)
def test_probes_must_fit_their_dimension(project, quill, fields, message):
    probe = {"id": "x", "prompt": "?", "scoring": {"type": "regex", "pattern": "a"}, **fields}
    project.write_probes([probe], "quill/probes/more.jsonl")
    with pytest.raises(UsageError, match=message):
        run(project, runner=never)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("constitution.md", "empty or missing"),
        ("persona.yaml", "Cannot read"),
        ("probes/axioms.jsonl", 'No probe has "dimension": "aa"'),
    ],
)
def test_a_missing_part_is_named(project, quill, file, message):
    (quill / file).unlink()
    with pytest.raises(UsageError, match=message):
        run(project, runner=never, probes="aa,dmr")
