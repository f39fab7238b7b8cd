import math

import pytest

from gitbench.verdict.roots import solve
from gitbench.verdict.student import critical_t


@pytest.mark.parametrize(
    ("alpha", "freedom", "from_scipy"),
    [
        (0.05, 1, 12.706204736174705),
        (0.05, 14, 2.144786687917804),
        (0.05, 29, 2.045229642132704),
        (0.01, 199, 2.6007602160585166),
        (0.5, 5, 0.7266868438004226),
        (0.2, 1999, 1.2819752125780834),
        (1e-6, 2, 999.9992499998438),
        (1e-6, 9999, 4.894688921525871),
    ],
)
def test_critical_values(alpha, freedom, from_scipy):
    assert critical_t(alpha, freedom) == pytest.approx(from_scipy, rel=1e-10)


@pytest.mark.parametrize("guess", [-1, 1e-9, 0.3, 0.999999, 5])
@pytest.mark.parametrize(
    ("rising", "root"),
    [
        (lambda x: x * x - 0.5, math.sqrt(0.5)),
        (lambda x: 1 / (1 - x) - 1e6, 1 - 1e-6),
        (lambda x: math.log(x) + 20, math.exp(-20)),
        (lambda x: (x - 0.4) ** 3, 0.4),
        (lambda x: -1 if x < 0.7 else 1, 0.7),
        (lambda x: x - 2, 1),
    ],
)
def test_roots_are_found_from_any_guess(rising, root, guess):
    assert solve(rising, 0, 1, guess) == pytest.approx(root, rel=1e-12, abs=0)
