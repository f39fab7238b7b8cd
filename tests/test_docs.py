"""The docs' examples run, and what they state about options and limits is current."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from gitbench import limits
from gitbench.cli import app
from tests.api.test_setting_up import commands
from tests.authority import Authority
from tests.model_server import ModelServer
from tests.support import ROOT, Project, needs, right, sums

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OLLAMA = """#!/bin/sh
prompt=$(cat)
case "$2 $prompt" in
    *'"pass"'*) echo '{"pass": true, "reason": "Fine."}' ;;
    *' plus '*) set -- $prompt; echo $(($3 + $5)) ;;
    *) echo "I don't know." ;;
esac
"""
TUR = """#!/bin/sh
printf -- '--- SYSTEM WAKE: Quill (v1) ---\\nYou are Quill.\\n--- SYSTEM READY ---\\n'
"""


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [(language, code) for language, code in found if language in languages]


def examples(page):
    """All but installing, which `.ci/` does, and the benchmarks."""
    runnable = blocks(page, "sh", "python")
    return [block for block in runnable if not re.search("pip install|benchmarks/", block[1])]


def answer(request):
    return right(request.prompt) if " plus " in request.prompt else "I don't know."


@needs("ssh-keygen", "openssl", "sha256sum")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    project, programs = Project.create(tmp_path / "project"), tmp_path / "bin"
    shutil.rmtree(project.path / "probes")
    for name in ("origin", "backup"):
        project.git("remote", "add", name, Project.create(tmp_path / name, bare=True).path)
    rows = (f"{probe['prompt']},{probe['scoring']['answer']}\n" for probe in sums(150))
    (project.path / "questions.csv").write_text("question,answer\n" + "".join(rows))
    programs.mkdir()
    for name, script in (("ollama", OLLAMA), ("tur", TUR)):
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    shutil.copytree(ROOT / "probes/example-persona/probes", project.path / "my-probes")
    path = [str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]
    with ModelServer(answer) as server, Authority(tmp_path / "tsa") as tsa:
        project.env = {"PATH": os.pathsep.join(path), "TSA_URL": tsa.url, "TUR_PERSONA_FOLDER": "."}
        for _, settings in blocks(page, "toml"):
            settings = settings.replace("http://localhost:11434/v1", server.url)
            (project.path / "gitbench.toml").write_text(settings)
        for language, code in examples(page):
            code = code.replace("http://localhost:11434/v1", server.url)
            program = ["bash", "-eo", "pipefail"] if language == "sh" else [sys.executable]
            project.call([*program, "-c", code])


@needs("actionlint")
def test_the_workflow_passes_actionlint(project):
    [(_, workflow)] = blocks(ROOT / "docs/guide.md", "yaml")
    (project.path / "gate.yml").write_text(workflow)
    assert project.call(["actionlint", "gate.yml"]).stdout == ""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_reference_names_every_option_and_limit():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    options = [p.opts for command in commands(app) for p in command.params if p.opts[0][0] == "-"]
    assert [names for names in options if not any(name in reference for name in names)] == []
    stated = reference.partition("## Limits")[2]
    for name, value in vars(limits).items():
        if name.isupper() and name != "MIB":
            words = f"{value // limits.MIB} MiB" if name.endswith("BYTES") else f"{value:,}"
            assert words in stated, name
