"""Where `init` writes, whom it asks first, and keeping its starters out of a user's set."""

import re

import pytest

import gitbench
from gitbench.api.config import read_config
from gitbench.api.hook import check_staged
from gitbench.data import DATA
from tests.simulator import Simulator
from tests.support import Project, right, sums


@pytest.fixture
def empty(tmp_path):
    Project(tmp_path).git("init", "-q", "mono")
    return Project(tmp_path / "mono")


def test_a_service_in_a_monorepo_registers_its_own_probes(empty):
    gitbench.init(empty)
    (bot := empty.path / "services/bot").mkdir(parents=True)
    assert gitbench.init(bot).written == [
        str(bot / "probes" / name) for name in ("calibration.jsonl", "reasoning.jsonl")
    ]
    assert gitbench.register(label="starters", runner=right, repo=bot).aggregate.n == 30
    gitbench.close("starters", repo=bot)
    Project(bot).write_probes(sums(), "probes/q.jsonl")
    done = gitbench.register(label="own", runner=right, repo=bot)
    assert any("starters" in note and "left out" in note for note in done.notes)
    assert (done.aggregate.n, empty.record()["probes_path"]) == (20, "services/bot/probes")
    assert gitbench.compare("own", runner=right, repo=bot).valid
    assert gitbench.status(repo=bot).open[0].probes == "unchanged"
    empty.git("add", ".")
    empty.run("hook", "check")
    assert gitbench.init(bot / "probes").written == []


def test_only_starters_that_the_user_left_alone_are_left_out(empty):
    gitbench.init(empty)
    folder = empty.path / "probes"
    reasoning = (folder / "reasoning.jsonl").read_text()
    (folder / "q.jsonl").write_text("\n")
    assert len(gitbench.load_probes(folder)) == 30
    (folder / "reasoning.jsonl").write_text(reasoning.replace("Monday", "Tuesday"))
    assert len(gitbench.load_probes(folder)) == 30
    empty.write_probes(sums(), "probes/q.jsonl")
    assert len(gitbench.load_probes(folder)) == 35
    (folder / "reasoning.jsonl").write_bytes(reasoning.replace("\n", "\r\n").encode())
    assert len(gitbench.load_probes(folder)) == 20
    assert len(gitbench.load_probes(folder, format=1)) == 50
    assert len(gitbench.load_probes(folder / "reasoning.jsonl")) == 15
    assert len(gitbench.load_probes(DATA / "probes")) == 30


def test_a_format_1_registration_keeps_the_starters_that_it_took_in(tmp_path):
    sim = Simulator(tmp_path / "simulated")
    project = Project(sim.path)
    gitbench.init(sim.path, key=sim.owner.origin)
    file = project.write_probes(sums(), "probes/q.jsonl")
    mixed = list(gitbench.load_probes(file.parent, format=1))
    draft = sim.draft(sim.register("mixed", probes=mixed).commit)
    for key in ("method", "scorers"):
        del draft.record[key]
    del draft.files["usage.jsonl.gz"]
    draft.record |= {"format": 1, "rules": 1, "probes_path": "probes"}
    draft.record["aggregate"]["n_empty"] = None
    sim.sign(draft)
    assert sim.compare("mixed", right).n_run == 50
    assert gitbench.status(repo=sim.ledger()).open[0].probes == "unchanged"
    project.git("add", "probes")
    assert check_staged(project).frozen == []
    project.git("commit", "-qm", "Probes", "--no-verify")
    project.git("rm", "-q", "probes/reasoning.jsonl")
    assert len(check_staged(project).frozen[0].changes.removed) == 15


def test_the_settings_file_sets_nothing_and_its_examples_are_valid(empty):
    gitbench.init(empty)
    file = empty.path / "gitbench.toml"
    assert not any(value for name, value in vars(read_config(file)).items() if name != "file")
    file.write_text(re.sub(r"(?m)^#(?=\S)", "", file.read_text()))
    assert all(vars(read_config(file)).values())
    assert gitbench.init(empty).written == []


@pytest.fixture
def early_clone(project, tmp_path):
    remote = Project.create(tmp_path / "remote.git", bare=True)
    clone = remote.clone(tmp_path / "clone")
    gitbench.register(label="a", runner=right, repo=project)
    gitbench.push(str(remote.path), repo=project)
    return clone


def test_a_clone_older_than_the_ledger_continues_it(early_clone, project):
    assert not gitbench.init(early_clone).new_ledger
    assert early_clone.head == project.head


def test_no_ledger_is_started_while_the_remote_cannot_be_asked(early_clone, tmp_path):
    (tmp_path / "remote.git").rename(tmp_path / "away.git")
    assert "init --offline" in early_clone.says("init", code=2)
    assert early_clone.head is None
    assert "branch -D" not in early_clone.says("init", "--offline")
    assert early_clone.head
