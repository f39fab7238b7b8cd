"""A power that is the same on every platform. The C library's `pow` and `exp` are not."""

import math

_BINARY_PLACES = 40


def power(base: float, exponent: float) -> float:
    """`base ** exponent` for an exponent of 0 or more, from products and square roots alone.

    Where that is too large for a float, the result is infinite.
    """
    whole = int(exponent)
    fraction = exponent - whole
    result, square, root = 1.0, base, base
    while whole:
        if whole % 2:
            result *= square
        square *= square
        whole //= 2
    for _ in range(_BINARY_PLACES):
        if not fraction:
            break
        root = math.sqrt(root)
        fraction *= 2
        if fraction >= 1:
            result *= root
            fraction -= 1
    return result
