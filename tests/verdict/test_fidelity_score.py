import math

import pytest
from analysis_cases import ANSWERABLE, SIMILARITY, probe, results

from gitbench.errors import UsageError
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import DEFAULT_WEIGHTS, fidelity, normalise_weights

AA, DMR = probe("a", dimension="aa"), probe("m", dimension="dmr")
DR = probe("d", SIMILARITY, dimension="dr")


def test_the_weighted_mean_of_three_dimensions():
    run = results(a=[1, 1, 1, 1, 0], d=0.91, m=[1, 1, 1, 0, 0])
    found = fidelity(load_probes([AA, DR, DMR]), run, DEFAULT_WEIGHTS)
    assert (found.aa, found.dr, found.dmr, found.partial) == (0.8, 0.91, 0.6, False)
    assert found.mfs == pytest.approx(0.7885)


def test_weights_are_renormalised_over_what_ran():
    found = fidelity(load_probes([AA, DMR]), results(a=1, m=0), DEFAULT_WEIGHTS)
    assert (found.dr, found.partial) == (None, True)
    assert found.weights == pytest.approx({"aa": 40 / 65, "dmr": 25 / 65})
    assert found.mfs == pytest.approx(40 / 65)


def test_an_unanswered_dimension_leaves_no_score():
    found = fidelity(load_probes([AA, DMR]), results(a=1, m=None), DEFAULT_WEIGHTS)
    assert (found.aa, found.dmr, found.mfs) == (1, None, None)


def test_scores_are_rescaled_and_other_probes_left_out():
    probes = load_probes([probe("c", ANSWERABLE, dimension="dmr"), probe("x", dimension=["aa"])])
    assert fidelity(probes, results(c=0.2, x=0), {}).mfs == 0.6


@pytest.mark.parametrize(
    ("weights", "dimensions", "message"),
    [
        ({}, [], "No probe has a dimension"),
        ({"aa": -1}, ["aa", "dr"], "weight of aa is -1"),
        ({"dr": math.nan}, ["dr"], "weight of dr is nan"),
        ({"aa": 0, "dr": 1}, ["aa"], "weight 0"),
    ],
)
def test_unusable_weights(weights, dimensions, message):
    with pytest.raises(UsageError, match=message):
        normalise_weights(weights, dimensions)
