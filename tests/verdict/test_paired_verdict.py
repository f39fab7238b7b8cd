import math
import random
from array import array
from decimal import Decimal
from fractions import Fraction

import pytest
from analysis_cases import flipped
from hypothesis import given
from hypothesis import strategies as st

from gitbench.errors import UsageError
from gitbench.verdict import exit_code, paired_verdict, sample
from gitbench.verdict.student import critical_t

scores = st.sampled_from([0.0, 1.0, 0.6]) | st.floats(0, 1)
pairs = st.lists(st.tuples(scores, scores), min_size=1, max_size=60)
alphas = st.sampled_from([1e-6, 0.01, 0.05, 0.5])


def bisect(below, low, high):
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if below(middle) else (low, middle)
    return low


def low_by_definition(differences, alpha):
    """Fits a distribution at each mean and tests it, with none of the package's algebra."""
    n, mean = len(differences), sum(differences) / len(differences)
    t = critical_t(alpha, n - 1)

    def fit(m):
        gaps = [d - m for d in differences]
        tilt = bisect(lambda k: sum(g / (1 + k * g) for g in gaps) > 0, 0, 1 / (1 + m))
        return [1 / (n * (1 + tilt * g)) for g in gaps]

    def score_rejects(m):
        weights = fit(m)
        variance = sum(w * (d - m) ** 2 for w, d in zip(weights, differences, strict=True))
        variance += (1 - sum(weights)) * (1 + m) ** 2
        return n * (mean - m) ** 2 > t * t * variance

    def ratio_rejects(m):
        return -2 * sum(math.log(n * w) for w in fit(m)) > n * math.log1p(t * t / (n - 1))

    lows = bisect(score_rejects, -1, mean), bisect(ratio_rejects, -1, mean) - 1 / (3 * n)
    return max(min(lows), -1)


@pytest.mark.parametrize("seed", range(12))
def test_the_interval_is_the_documented_one(seed):
    rng = random.Random(seed)
    draw = [rng.random, lambda: rng.choice([0, 1, 1]), lambda: rng.choice([0, 0.6, 1])][seed % 3]
    n, alpha = rng.choice([5, 15, 40]), rng.choice([0.01, 0.05, 0.2])
    before = [draw() for _ in range(n)]
    after = [draw() if rng.random() < 0.5 else score for score in before]
    found = paired_verdict(before, after, alpha=alpha)
    differences = [b - a for a, b in zip(before, after, strict=True)]
    assert found.low == pytest.approx(low_by_definition(differences, alpha), abs=1e-10)
    assert found.high == pytest.approx(
        -low_by_definition([-d for d in differences], alpha), abs=1e-10
    )


def test_figures_are_pinned_across_platforms():
    found = paired_verdict(*flipped(200, 16))
    assert (found.mean, found.low, found.high) == pytest.approx(
        (-0.08, -0.12632329496062722, -0.045956899111404104), abs=1e-11
    )


@pytest.mark.parametrize(
    ("n", "worse", "better", "margin", "verdict"),
    [
        (200, 0, 16, None, "improved"),
        (200, 0, 16, 0.05, "improved"),
        (200, 0, 0, 0.05, "held"),
        (200, 16, 0, 0.2, "held"),
        (200, 16, 0, None, "regressed"),
        (200, 16, 0, 0.02, "regressed"),
        (200, 16, 0, 0.08, "inconclusive"),
        (200, 0, 0, None, "inconclusive"),
        (30, 0, 0, 0.05, "inconclusive"),
        (1, 1, 0, None, "inconclusive"),
        (2, 0, 2, 0.5, "inconclusive"),
    ],
)
def test_the_first_matching_verdict(n, worse, better, margin, verdict):
    assert paired_verdict(*flipped(n, worse, better), margin).verdict == verdict


@pytest.mark.parametrize("n", [15, 30, 2000])
def test_no_flips_leaves_room_for_a_rare_drop(n):
    found, t = paired_verdict(*flipped(n, 0)), critical_t(0.05, n - 1)
    assert found.high == -found.low == pytest.approx(t * t / (n + t * t))


@given(pairs, alphas)
def test_the_interval_holds_the_mean_and_mirrors_when_runs_swap(pairs, alpha):
    before, after = zip(*pairs, strict=True)
    found = paired_verdict(before, after, alpha=alpha)
    assert -1 <= found.low < found.high <= 1
    assert found.mean == pytest.approx((sum(after) - sum(before)) / len(pairs), abs=1e-12)
    swapped = paired_verdict(after[::-1], before[::-1], alpha=alpha)
    assert (swapped.low, swapped.high) == (-found.high, -found.low)


@given(pairs)
def test_a_smaller_alpha_widens_the_interval(pairs):
    wide, narrow = (paired_verdict(*zip(*pairs, strict=True), alpha=a) for a in (0.01, 0.05))
    assert wide.low <= narrow.low and narrow.high <= wide.high


@given(pairs, alphas, st.randoms(use_true_random=True))
def test_unanswered_probes_cover_whatever_they_would_have_scored(pairs, alpha, rng):
    runs = list(zip(*pairs, strict=True))
    holed = [[None if rng.random() < 0.1 else score for score in run] for run in runs]
    whole, partial = paired_verdict(*runs, alpha=alpha), paired_verdict(*holed, alpha=alpha)
    assert partial.low <= whole.low + 1e-11 and whole.high - 1e-11 <= partial.high
    assert partial.low <= partial.mean <= partial.high


def test_errors_cannot_pass_for_a_regression_or_for_a_pass():
    assert paired_verdict([1] * 200, [None] * 40 + [1] * 160, 0.05).verdict == "inconclusive"
    found = paired_verdict([None] * 20, [None] * 20)
    assert (found.low, found.mean, found.high) == (-1, 0, 1)


@pytest.mark.parametrize("power", [1, 6])
def test_pooling_many_values_does_not_move_the_interval(power, monkeypatch):
    rng = random.Random(power)
    runs = (
        [1 - rng.random() ** power for _ in range(3000)],
        [rng.random() ** power for _ in range(3000)],
    )
    pooled = paired_verdict(*runs)
    monkeypatch.setattr(sample, "_MANY", math.inf)
    plain = paired_verdict(*runs)
    assert (pooled.low, pooled.high) == pytest.approx((plain.low, plain.high), abs=1e-10)


def test_any_kind_of_number_and_sequence():
    expected = paired_verdict([1.0, 1.0, 0.5], [0.0, 1.0, 0.25], 0.5)
    before, after = (True, Decimal(1), Fraction(1, 2)), array("f", [0, 1, 0.25])
    assert paired_verdict(before, iter(after), Fraction(1, 2)) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "no scores"),
        (([1, 0], [1]), "before has 2 scores and after has 1"),
        (([1], [1.5]), r"after\[0\] is 1.5"),
        (([1, -1], [1, 1]), r"before\[1\] is -1"),
        (([math.nan], [1]), "is nan"),
        (([10**400], [1]), "between 0 and 1"),
        ((["1"], [1]), "must be a number, not str"),
        (([[1]], [1]), "must be a number, not list"),
        ((1, [1]), "sequence of scores, not int"),
        (({0: 1}, [1]), "sequence of scores, not dict"),
        (([1], [1], -0.1), "margin"),
        (([1], [1], 5), "margin"),
        (([1], [1], math.nan), "margin"),
        (([1], [1], None, 0.95), "alpha"),
        (([1], [1], None, None), "alpha must be a number"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(UsageError, match=message):
        paired_verdict(*arguments)


def test_only_a_pass_exits_0():
    verdicts = "improved", "held", "regressed", "inconclusive"
    assert list(map(exit_code, verdicts)) == [0, 0, 1, 3]
