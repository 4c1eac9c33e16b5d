"""Lengths with only small prime factors. They are SciPy's, so that results keep their shapes."""

from __future__ import annotations

import functools
import operator
import sys


def odd_parts(target: int, real: bool) -> list[int]:
    """The odd fast lengths up to twice the target."""
    if target < 0:
        raise ValueError("the target length must not be negative")
    if target > sys.maxsize // 11:
        raise ValueError(f"a length of {target} is too large to transform")
    parts = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for part in parts:  # it also meets those that it adds
            if part * prime <= 2 * target:
                parts.append(part * prime)
    return parts


@functools.lru_cache(typed=True)
def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` up with no prime factor above 11, or above 5 if `real`."""
    target = operator.index(target)
    parts = odd_parts(target, real)
    return target and min(part << ((target - 1) // part).bit_length() for part in parts)


@functools.lru_cache(typed=True)
def prev_fast_len(target: int, real: bool = False) -> int:
    """The greatest such length up to `target`."""
    target = operator.index(target)
    parts = [part for part in odd_parts(target, real) if part <= target]
    return max((part << (target // part).bit_length() - 1 for part in parts), default=0)
