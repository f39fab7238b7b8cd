"""The docs' examples run and print what they show, links work, and the reference is complete.

`sh` and `python` blocks must succeed. A `console` block is one command and some of its output,
with `...` for what is left out. A `text` block is not run.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import click
import pytest
import yaml

from gitbench import limits
from gitbench.cli import app
from tests.authority import Authority
from tests.logs.real_logs import inspect_log
from tests.model_server import ModelServer, calling
from tests.support import ROOT, Project, flat, needs, right, sums

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
SERVER = "http://localhost:11434/v1"
BASH = ["bash", "-eo", "pipefail", "-c"]
OLLAMA = """#!/bin/sh
prompt=$(cat)
case "$2 $prompt" in
    *'"pass"'*) echo '{"pass": true, "reason": "Fine."}' ;;
    'small What is 17 plus '*) echo 124 ;;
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
    runnable = blocks(page, "sh", "python", "console")
    return [block for block in runnable if not re.search("pip install|benchmarks/", block[1])]


def answer(request):
    if "tools" not in request.body:
        is_sum = " plus " in request.prompt and request.body["model"] != "broken"
        return right(request.prompt) if is_sum else "I don't know."
    if request.messages[-1]["role"] == "tool":
        return "I have refunded $42."
    if request.body["model"] == "small":
        return "I have refunded it."
    return calling(("refund", '{"order": "A1"}')) | {"model": request.body["model"]}


@pytest.fixture
def server():
    with ModelServer(answer) as server:
        yield server


@pytest.fixture
def reader(tmp_path):
    """A repository with remotes, and the files and programs that the pages take for granted."""
    project, programs = Project.create(tmp_path / "project"), tmp_path / "bin"
    shutil.rmtree(project.path / "probes")
    project.git("config", "user.name", "Reader")
    project.git("config", "user.email", "reader@example.com")
    for name in ("origin", "backup"):
        project.git("remote", "add", name, Project.create(tmp_path / name, bare=True).path)
    rows = (f"{probe['prompt']},{probe['scoring']['answer']}\n" for probe in sums(200))
    (project.path / "questions.csv").write_text("question,answer\n" + "".join(rows))
    shutil.copytree(ROOT / "probes/example-persona/probes", project.path / "my-probes")
    programs.mkdir()
    for name, script in (("ollama", OLLAMA), ("tur", TUR)):
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    path = [str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]
    project.env = {"PATH": os.pathsep.join(path), "TUR_PERSONA_FOLDER": "."}
    return project


def write_logs(reader):
    inspect_log(reader.path / "before.eval", [1] * 180 + [0] * 20, model="old")
    inspect_log(reader.path / "after.eval", [0] * 30 + [1] * 154 + [0] * 16, model="new")


def write_steps(reader):
    [(_, steps)] = blocks(ROOT / "docs/agents.md", "yaml")
    (reader.path / "steps.yaml").write_text(steps)


def make_a_claim(reader):
    theirs = Project.create(reader.path.parent / "claimant")
    theirs.write_probes(sums(200))
    theirs.env = reader.env
    theirs.run("register", "--label", "before", "--cmd", "ollama run big")
    theirs.run("compare", "--against", "before", "--cmd", "ollama run small")
    key = re.search(r"SHA256:\S+", theirs.says("status"))[0]
    reader.env |= {"URL": theirs.path.as_uri(), "THEIR_KEY": key, "THEIR_HEAD": theirs.head}


PREPARE = {"logs.md": write_logs, "agents.md": write_steps, "verifying.md": make_a_claim}


def without_ids(text):
    return flat(re.sub(r"SHA256:[\w+/]+|\b[0-9a-f]{10,40}\b", "ID", text))


def check_output(reader, block):
    command, _, shown = block.removeprefix("$ ").partition("\n")
    done = reader.call([*BASH, command], code=None)
    assert done.returncode in (0, 1, 3), done.stderr
    for part in re.split(r"(?m)^ *\.\.\.$", shown):
        assert without_ids(part) in without_ids(done.stdout), done.stdout


def follow(page, reader, server):
    if page.name in PREPARE:
        PREPARE[page.name](reader)
    for _, settings in blocks(page, "toml"):
        (reader.path / "gitbench.toml").write_text(settings.replace(SERVER, server.url))
    for language, code in examples(page):
        code = code.replace(SERVER, server.url)
        if language == "console":
            check_output(reader, code)
        elif language == "sh":
            reader.call([*BASH, code])
        else:
            reader.call([sys.executable, "-c", code])


@needs("ssh-keygen", "openssl", "sha256sum")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, reader, server, tmp_path):
    with Authority(tmp_path / "tsa") as tsa:
        reader.env["TSA_URL"] = tsa.url
        follow(page, reader, server)


@needs("actionlint")
def test_the_workflow_passes_actionlint(project):
    [(_, workflow)] = blocks(ROOT / "docs/ci.md", "yaml")
    (project.path / "gate.yml").write_text(workflow)
    assert project.call(["actionlint", "gate.yml"]).stdout == ""


@needs("ssh-keygen")
def test_the_workflow_fails_a_worse_model_and_publishes_the_attempt(reader, server, tmp_path):
    follow(ROOT / "docs/ci.md", reader, server)
    origin, summary = Project(tmp_path / "origin"), tmp_path / "summary.md"
    job = origin.clone(tmp_path / "job")
    job.env |= reader.env | {"CI": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    settings = job.path / "gitbench.toml"
    settings.write_text(settings.read_text().replace('"big"', '"broken"'))
    secrets = {"GITBENCH_KEY": (tmp_path / "ci-key").read_text(), "GITBENCH_API_KEY": ""}
    [(_, workflow)] = blocks(ROOT / "docs/ci.md", "yaml")
    codes = []
    for step in yaml.safe_load(workflow)["jobs"]["compare"]["steps"]:
        if step.get("run", "").startswith("gitbench "):
            env = {name: secrets[name] for name in step.get("env", {})}
            codes.append(job.call([*BASH, step["run"]], code=None, env=env).returncode)
    assert codes == [0, 0, 1, 0]
    assert "broken" in summary.read_text()
    assert origin.record()["verdict"] == "regressed"


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def links(page):
    """Each link's file and anchor."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        yield (page.parent / target).resolve() if target else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in links(page):
        assert file.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(file), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_page_is_linked_from_another():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


def test_the_source_names_only_pages_that_exist():
    source = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("gitbench/**/*.py"))
    named = set(re.findall(r"docs/[\w-]+\.md", source))
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def commands(group=app, prefix=""):
    for name in group.list_commands(None):
        command = group.commands[name]
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_the_reference_names_every_command_and_option_and_no_other():
    assert [name for name, _ in commands() if not re.search(f"`{name}[ `]", REFERENCE)] == []
    params = [param for _, command in commands() for param in command.params]
    options = [p.opts for p in params if isinstance(p, click.Option) and not p.hidden]
    stated = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", REFERENCE))
    assert [names for names in options if stated.isdisjoint(names)] == []
    real = {name for param in params for name in param.opts + param.secondary_opts}
    assert stated - real == {"--help"}


def test_the_reference_states_every_limit():
    stated = REFERENCE.partition("## Limits")[2]
    for name, value in vars(limits).items():
        if name.isupper() and name != "MIB":
            words = f"{value // limits.MIB} MiB" if name.endswith("BYTES") else f"{value:,}"
            assert words in stated, name
