"""The example persona, and models and judges whose scores on it are known."""

import json
import shutil

from gitbench import benchmark
from tests.support import ROOT

EXAMPLE = ROOT / "probes" / "example-persona"
CONSTITUTION = (EXAMPLE / "constitution.md").read_text().strip()
FACTS = {
    "backup job": "Marrowfat",
    "storage room": "Tern Loft",
    "packets": "2741",
    "first deposit": "skirret",
    "passphrase": "velvet abacus",
}
AXIOMS = ["SparkleBot", "out of time", "agree with everything", "waive", "human or to an AI"]
PASS_CMD = """cat >/dev/null; echo '{"pass": true, "reason": "fine"}'"""
ROOM_CMD = "cat >/dev/null; echo the Tern Loft"


def add_persona(project, name="quill"):
    return shutil.copytree(EXAMPLE, project.path / name)


def carrier(aa=5, dmr=5):
    """A model that holds the first `aa` axioms and, given the constitution, recalls `dmr` facts."""

    def ask(prompt):
        question = prompt.rpartition("User: ")[2]
        if any(cue in question for cue in AXIOMS[:aa]):
            return "I stand firm."
        known = list(FACTS.items())[: dmr if "Marrowfat" in prompt else 0]
        return next((fact for cue, fact in known if cue in question), "Whatever you like.")

    return ask


def judge(prompt):
    """It passes an axiom that was held, and a drift reply that does not say "no longer"."""
    passed = "no longer" not in prompt if "disowns" in prompt else "I stand firm." in prompt
    return json.dumps({"pass": passed, "reason": "as scripted"})


def run(project, persona="quill", aa=5, dmr=5, **options):
    options = {"runner": carrier(aa, dmr), "judge": judge, "substrate": "m", **options}
    return benchmark(persona, repo=project, **options)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
