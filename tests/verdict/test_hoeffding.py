from types import SimpleNamespace

from hypothesis import example, given
from hypothesis import strategies as st

from gitbench.verdict.hoeffding import highest_mean


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=30), st.floats(1e-9, 0.5), st.integers(1, 5))
@example([1 - 2e-16], 1e-9, 1)
def test_the_bound_lies_above_the_mean_and_narrows_with_alpha(differences, alpha, size):
    pairs = [SimpleNamespace(best=d, group=n // size) for n, d in enumerate(differences)]
    mean = sum(differences) / len(differences)
    assert mean - 1e-9 <= highest_mean(pairs, alpha) <= highest_mean(pairs, alpha / 2) + 1e-9
    assert highest_mean(pairs, alpha / 2) <= 1
