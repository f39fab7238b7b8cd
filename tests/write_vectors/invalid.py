"""`invalid.bundle` and `invalid.json`: the ledgers that our own tests break, for any verifier."""

import inspect
import json
import re
from functools import partial

from gitbench.ledger.store import LEDGER_REF
from tests.ledger import test_damaged_bytes, test_damaged_graph, test_damaged_records
from tests.simulator import Simulator
from tests.support import Project
from tests.write_vectors import VECTORS, scratch

LEFT_OUT = {
    # A bundle cannot hold an object that is missing, or that is not what its ID says.
    *("a-comparison-with-a-symbolic-link", "a-comparison-with-an-executable"),
    *("a-comparison-with-a-path-given-twice", "a-comparison-with-a-path-that-climbs"),
    *("an-object-rewritten-in-place", "a-missing-blob", "a-missing-commit"),
    # These need the verifier's memory of an earlier head, or something that it is told.
    *("a-rollback", "a-rewrite", "a-replacement", "a-deletion", "a-head-given-by-someone-else"),
    "a-genesis-that-only-lists-the-vouched-key",
    # These need sealed evidence, which a stranger does not have.
    "sealed-figures-that-the-evidence-contradicts",
    # These pass limits that are gitbench's own, and are large.
    *("a-comparison-with-an-oversized-record", "a-comparison-with-a-usage-bomb"),
}


def breakages():
    """Each test that breaks a simulated ledger, by name."""
    tables = [
        ("a commit with", test_damaged_bytes.DAMAGE, test_damaged_bytes.test_commit_bytes),
        (
            "a comparison with",
            test_damaged_records.COMPARISONS,
            test_damaged_records.test_a_comparison_with,
        ),
        (
            "a registration with",
            test_damaged_records.REGISTRATIONS,
            test_damaged_records.test_a_registration_with,
        ),
    ]
    for subject, table, test in tables:
        for name in table:
            yield f"{subject} {name}", partial(test, name=name)
    for module in (test_damaged_bytes, test_damaged_graph, test_damaged_records):
        for name, test in vars(module).items():
            if not name.startswith("test_"):
                continue
            parameters = list(inspect.signature(test).parameters)
            if parameters == ["sim", "caught"]:
                yield name.removeprefix("test_"), test
            elif parameters == ["sim", "caught", "quick"]:
                yield name.removeprefix("test_"), partial(test, quick=False)


def break_one(folder, test):
    """The broken ledger, and the first fault that its test expects."""
    sim, faults = Simulator(folder), []

    def caught(rule, _words, commit=None, **_options):
        faults.append({"commit": commit or sim.head, "rule": rule})

    test(sim, caught)
    return sim, {"head": sim.head, **faults[0]}


def main():
    with scratch() as folder:
        every, cases = Project.create(folder / "every", bare=True), {}
        for words, test in breakages():
            name = re.sub("[^a-z0-9]+", "-", words.lower())
            if name not in LEFT_OUT:
                sim, cases[name] = break_one(folder / name, test)
                every.git("fetch", "-q", sim.path, f"{LEDGER_REF}:refs/heads/{name}")
        every.git("bundle", "create", "-q", VECTORS / "invalid.bundle", "--branches")
    text = json.dumps(cases, indent=2) + "\n"
    (VECTORS / "invalid.json").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
