import random

import pytest
from analysis_cases import SIMILARITY, compare, gate, probe_set, verdicts

SMALL = 3
PROBES = probe_set(
    400, scoring=lambda i: SIMILARITY, dimension=lambda i: "dmr" if i < SMALL else "aa"
)
REST = [1] * (len(PROBES) - SMALL)


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([1, 1, 1], [1, 0, 0], "inconclusive"),
        ([1, 1, 1], [1, 1, 0.85], "held"),
        ([1, 1, 1], [1, 1, 0.84], "inconclusive"),
        ([1, 1, 1], [1, 1, None], "inconclusive"),
        ([0, 0, 0], [1, 0, 0], "held"),
        ([1, 1, 1], [0, 0, 0], "regressed"),
        ([0.5, 0.5, 0.5], [0.05, 0.05, 0.05], "regressed"),
        ([0.5, 0.5, 0.5], [0.06, 0.06, 0.06], "inconclusive"),
        ([1, 0, 0], [0, 0, 0], "inconclusive"),
        ([0, 0, 0], [0, 0, 0], "inconclusive"),
        ([1, 1, 1], [0, 0, None], "inconclusive"),
        ([1, 1, 1], [None, None, None], "inconclusive"),
    ],
)
def test_a_small_dimension_cannot_hide_behind_a_large_one(before, after, verdict):
    found = compare(PROBES, before + REST, after + REST)
    assert gate(found, "mean").verdict == "held"
    assert gate(found, "dimension:dmr").verdict == found.verdict == verdict


@pytest.mark.parametrize("seed", range(20))
def test_a_dimension_at_zero_never_passes(seed):
    rng = random.Random(seed)
    n, lost = rng.randint(2, 150), rng.choice(["aa", "dr", "dmr"])
    names = [lost, *rng.choices(["aa", "dr", "dmr"], k=n - 1)]
    before = [rng.random() < 0.4 for _ in names]
    after = [name != lost for name in names]
    found = compare(probe_set(n, dimension=names.__getitem__), before, after, margin=rng.random())
    assert found.verdict in ("regressed", "inconclusive")


@pytest.mark.parametrize("other", [None, "safety", ["aa"]])
def test_probes_that_are_no_personas_have_no_such_gate(other):
    probes = probe_set(200, dimension=lambda i: other if i else "aa")
    assert verdicts(compare(probes, [0] + [1] * 199, [0] + [1] * 199)) == {"mean": "held"}
