"""Sealed evidence is printed only to a terminal, or when asked for."""

import json
import os
import sys

import pytest

import gitbench
from gitbench.mcp import arguments, tools
from tests.support import GITBENCH, RIGHT, right, sums

PROBES = [
    probe | {"id": f"HUSHED{n}", "tags": ["HUSHED"], "must_pass": True, "context": "HUSHED"}
    for n, probe in enumerate(sums())
]
COMPARE = ["compare", "--against", "a", "--cmd", "tr a-z A-Z; echo; echo Answer: 0 | cat"]
SECRETS = ("HUSHED", "PLUS", "plus")


@pytest.fixture
def sealed(project):
    file = project.write_probes(PROBES, "HUSHED/exam.jsonl")
    gitbench.register(file, label="a", runner=right, sealed=True, repo=project)
    return project


def discreetly(project, *command, code):
    done = project.run(*command, code=code)
    assert not any(secret in done.stdout + done.stderr for secret in SECRETS), done
    return done.stdout


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_log_gets_figures_and_no_evidence(sealed, form):
    again = ["register", "--label", "b", "--probes", "HUSHED", "--cmd", "cat"]
    discreetly(sealed, *again, *form, code=0)
    assert "regressed" in discreetly(sealed, *COMPARE, *form, code=1).lower()
    discreetly(sealed, "show", sealed.head, "--all", *form, code=0)
    discreetly(sealed, "log", *form, code=0)
    failing = ["compare", "--against", "a", "--cmd"]
    discreetly(sealed, *failing, "cat >&2; exit 1", *form, code=2)
    discreetly(sealed, *failing, f"{RIGHT}; echo plus >&2; [ $a != 3 ]", *form, code=3)
    sealed.write_probes(PROBES[1:], "HUSHED/exam.jsonl")
    discreetly(sealed, *COMPARE, *form, code=4)
    sealed.write_probes([PROBES[0] | {"scoring": {}}], "HUSHED/exam.jsonl")
    discreetly(sealed, *COMPARE, *form, code=2)


def test_json_keeps_each_documented_key_that_leaks_nothing(sealed):
    found = json.loads(discreetly(sealed, *COMPARE, "--json", code=1))
    whole = sealed.json("show", found["commit"], "--show-sealed")
    for key in ("valid", "verdict", "attempt", "n_run", "effect", "calibration_shift"):
        assert found[key] == whole[key]
    assert found["aggregate_after"]["by_type"] == whole["aggregate_after"]["by_type"]
    assert {"sentence", "significance_note", "sealed", "exit_code", "notes"} < found.keys()
    assert "flips" not in found and {"flips", "aggregate_after.by_tag"} < set(found["withheld"])
    assert whole["flips"][0]["id"].startswith("HUSHED")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("ci", ["", "true"])
def test_a_terminal_gets_it_unless_a_job_has_it(sealed, ci):
    ours, theirs = os.openpty()
    process = sealed.start([*GITBENCH, "show", "a"], env={"CI": ci}, stdout=theirs)
    process.communicate(timeout=60)
    shown = os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    assert b"Registered a" in shown and (b"HUSHED" in shown) == (not ci)


@pytest.mark.parametrize("allowed", [False, True])
def test_an_agent_gets_it_only_if_the_server_was_started_so(sealed, allowed):
    setup = tools.Setup(sealed.path, {}, {}, None, 1, None, None, None, allowed)
    assert ("HUSHED" in json.dumps(tools.read(setup, arguments.Show(ref="a")))) == allowed
