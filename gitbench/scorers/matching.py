"""Pairing two lists, where one item can fit several of the others."""

from collections.abc import Callable
from functools import cache


def best_pairs(size: int, fits: Callable[[int, int], bool]) -> dict[int, int]:
    """As many pairs as can be made of `size` lefts and rights, as each right's left.

    Taking the first fit is not enough: a loose left could take the only right that a strict one
    fits. So an earlier left moves on where it can. `fits` is asked at most once about a pair.
    """
    fits = cache(fits)
    left_of: dict[int, int] = {}

    def place(left: int, tried: set[int]) -> bool:
        for right in sorted(range(size), key=left_of.__contains__):
            if right not in tried and fits(left, right):
                tried.add(right)
                if right not in left_of or place(left_of[right], tried):
                    left_of[right] = left
                    return True
        return False

    for left in range(size):
        place(left, set())
    return left_of
