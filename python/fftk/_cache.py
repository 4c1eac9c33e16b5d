"""The transforms that were used last, since checking a call takes longer than a short transform.

There is no lock for a fork to inherit. Each step is one operation on a dict, and the worst that a
race can do is to plan twice.
"""

from __future__ import annotations

import itertools
from collections.abc import Hashable

from ._transform import Transform

MOST_TRANSFORMS = 128
# A plan's tables grow with the sum of its lengths.
MOST_POINTS = 1 << 23

transforms: dict[Hashable, Transform] = {}
clock = itertools.count()


def keep(key: Hashable, transform: Transform) -> Transform:
    """Drops the least recently used to make room. The newest stays, whatever its size."""
    others = sorted(transforms.copy().items(), key=lambda item: -item[1].last_use)
    points = transform.points
    for count, (other_key, other) in enumerate(others, start=2):
        points += other.points
        if count > MOST_TRANSFORMS or points > MOST_POINTS:
            transforms.pop(other_key, None)
    transforms[key] = transform
    return transform


def clear_cache() -> None:
    """Lets go of the kept plans, which ends the threads."""
    transforms.clear()
