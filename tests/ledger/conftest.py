import pytest

from gitbench import scorers
from tests.simulator import Simulator


@pytest.fixture
def sim(tmp_path):
    return Simulator(tmp_path / "simulated")


@pytest.fixture
def caught(sim):
    """Asserts that verification fails at the head, under this rule and with these words."""

    def check(rule, words, commit=None, **options):
        found = sim.verify(**options)
        assert (found.ok, found.exit_code) == (False, 4)
        named = [(p.commit, p.rule) for p in found.problems if words in p.message]
        assert (commit or sim.head, rule) in named, found.problems

    return check


@pytest.fixture
def scored(monkeypatch):
    """The id of each probe that is scored in this process from here on."""
    ids, score = [], scorers.score_replies

    def counting(probe, *rest):
        ids.append(probe.id)
        return score(probe, *rest)

    monkeypatch.setattr(scorers, "score_replies", counting)
    return ids
