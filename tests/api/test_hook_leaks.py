"""A commit does not give away what the ledger keeps sealed, or customers' traffic."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
import yaml

import gitbench
from gitbench.api.hook import check_staged, install_hook
from gitbench.ledger.hook_cache import is_plainly_harmless
from tests.api.test_hook import commit_all
from tests.support import Project, right, sums

QUESTIONS = [f'Which "café" did courier {n} leave on the night of the storm?' for n in range(9)]
EXAM = [
    {
        "id": f"exam-{n}",
        "prompt": f"Answer briefly.\nQuestion: {question}\nAnswer:",
        "scoring": {"type": "short_answer", "answer": "Lisbon"},
    }
    for n, question in enumerate(QUESTIONS)
]
SHORT = {"id": "short", "prompt": "Gato?", "scoring": {"type": "exact_match", "answer": "cat"}}
TALK = SHORT | {
    "id": "talk",
    "messages": [
        {"role": "user", "content": "My parcel went to the wrong harbour again."},
        {"role": "assistant", "content": "Sorry."},
    ],
}


def workbook(cells):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        strings = "".join(f"<si><t>{cell.replace('é', '&#233;')}</t></si>" for cell in cells)
        archive.writestr("xl/sharedStrings.xml", f"<sst>{strings}</sst>")
    return file.getvalue()


SHEET = "question,answer\n" + "".join(
    '"{}",Lisbon\n'.format(q.replace('"', '""')) for q in QUESTIONS
)
LEAKS = {
    "one.txt": json.dumps(EXAM[4] | {"id": "renamed"}),
    "pretty.json": json.dumps(EXAM[:2], indent=2, ensure_ascii=False),
    "notes.md": f"# Hard ones\n\n> {EXAM[1]['prompt'].upper()}",
    "copy.yaml": yaml.safe_dump(EXAM[:1], allow_unicode=True, width=200),
    "sheet.csv": SHEET,
    "excel.csv": SHEET.encode("utf-16"),
    "sheet.xlsx": workbook(QUESTIONS),
    "short.jsonl": json.dumps(SHORT),
    "talk.jsonl": json.dumps(TALK),
    "traffic.log": '{"gitbench_capture":1,"request":{}}\n',
    "private.jsonl": json.dumps(sums(1, private=True)[0]),
    "private.json": json.dumps({"probes": sums(2, private=True)}, indent=1),
}
HARMLESS = {
    "package.json": '{"name": "x", "private": true, "scripts": {"scoring": "x"}}',
    "docs.md": 'Lines start with `{"gitbench_capture":`. Answer briefly. Gato? A cat.',
    "words.csv": "gato,perro\n",
    "open.jsonl": json.dumps(sums()[0]),
    "image.png": b"\x89PNG\0\0",
    "broken.xlsx": b"PK nothing",
}


@pytest.fixture
def sealed(project, monkeypatch, tmp_path):
    gitbench.register(label="open", runner=right, repo=project)
    project.git("remote", "add", "origin", Project.create(tmp_path / "remote.git", bare=True).path)
    gitbench.push(repo=project)
    probes = [*EXAM, SHORT, TALK, *sums()]
    gitbench.register(probes, label="exam", runner=lambda _: "No.", sealed=True, repo=project)
    monkeypatch.chdir(project.path)
    check_staged(project)
    return project


def stage(project, name, data):
    project.git("reset", "-q")
    (project.path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    project.git("add", name)


def test_any_copy_in_any_file_is_found_by_both_looks(sealed):
    for name, data in LEAKS.items():
        stage(sealed, name, data)
        assert not is_plainly_harmless(), name
        assert list(check_staged(sealed).leaks) == [name]
    for name, data in HARMLESS.items():
        stage(sealed, name, data)
        assert check_staged(sealed).leaks == {}, name


def test_it_says_how_to_mean_it_and_blocks_only_what_is_added(sealed):
    install_hook(sealed)
    sealed.write_probes(EXAM[:5], "exam.jsonl")
    said = commit_all(sealed, code=1)
    assert "exam.jsonl: probes that exam keeps sealed (5)" in said and "courier" not in said
    assert "git -c gitbench.allowSealed=true commit" in said
    sealed.git("-c", "gitbench.allowSealed=true", "commit", "-qm", "Meant")
    sealed.git("mv", "exam.jsonl", "moved.jsonl")
    commit_all(sealed)
    sealed.write_probes(EXAM, "moved.jsonl")
    assert "(4)" in commit_all(sealed, code=1)
    gitbench.reveal("exam", repo=sealed)
    commit_all(sealed)


def test_what_was_sealed_since_the_last_commit_is_known(sealed):
    late = [EXAM[0] | {"prompt": "Name the four winds of the northern sea."}]
    stage(sealed, "late.txt", late[0]["prompt"])
    assert is_plainly_harmless()
    gitbench.register(late, label="late", runner=lambda _: "No.", sealed=True, repo=sealed)
    assert not is_plainly_harmless() and check_staged(sealed).leaks
    (sealed.path / ".git/gitbench/hook-cache").write_bytes(b"damaged")
    assert not is_plainly_harmless()


def test_a_sealed_personas_constitution_and_recall_answers(project):
    gitbench.init(project, persona=(persona := project.path / "persona"))
    gitbench.benchmark(persona, runner=lambda _: "No.", probes="dmr", repo=project)
    text = (persona / "constitution.md").read_text()
    (project.path / "wrapped.txt").write_text(text.replace(" ", "\n"))
    (persona / "constitution.md").write_text("Rewritten since.")
    project.git("add", "-A")
    leaks = check_staged(project).leaks
    assert {"wrapped.txt", "persona/constitution.md"} < leaks.keys()
    assert any(name.startswith("persona/probes/") for name in leaks)
    assert "persona/persona.yaml" not in leaks


def test_traffic_is_kept_out_before_there_is_a_ledger(project):
    install_hook(project)
    (project.path / "traffic.jsonl").write_text(LEAKS["traffic.log"])
    assert "captured traffic" in commit_all(project, code=1)


def test_an_unrelated_commit_loads_no_heavy_library(sealed):
    stage(sealed, "main.py", "print('hello')\n")
    command = [sys.executable, "-X", "importtime", "-m", "gitbench", "hook", "check"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "hook_cache" in imports
    assert not any(name in imports for name in ("pydantic", "pygit2", "click"))
