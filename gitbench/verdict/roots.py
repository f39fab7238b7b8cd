"""The one root finder. Importing SciPy's would cost more than a whole comparison."""

import math
from collections.abc import Callable


def solve(
    rising: Callable[[float], float],
    low: float,
    high: float,
    guess: float,
    tolerance: float = 1e-12,
) -> float:
    """The positive point between `low` and `high` where a rising function crosses zero.

    Secant steps, with bisection whenever they stray or stall. The ends are never evaluated, so
    they may be poles, and the nearer end is returned if there is no crossing. `tolerance` is
    relative.
    """
    x = guess if low < guess < high else (low + high) / 2
    previous = previous_value = math.nan
    last_step = step_before = math.inf
    while True:
        value = rising(x)
        if value == 0:
            return x
        low, high = (x, high) if value < 0 else (low, x)
        if high - low <= tolerance * high:
            return (low + high) / 2
        if math.isnan(previous):
            step = x / 64
        elif (slope := (value - previous_value) / (x - previous)) > 0:
            # The least step carries x across the root, which closes the bracket.
            step = max(abs(value / slope), tolerance * x / 2)
        else:
            step = math.inf
        previous, previous_value = x, value
        x -= math.copysign(step, value)
        if not low < x < high or step > step_before / 2:
            x = (low + high) / 2
        step_before, last_step = last_step, abs(x - previous)
