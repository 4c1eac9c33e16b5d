"""The transforms that were used last.

There is no lock for a fork to inherit. Each step is one operation on a dict, and the worst that a
race can do is to plan twice.
"""

from __future__ import annotations

import itertools
import os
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
    """Frees the kept plans, and ends their threads."""
    transforms.clear()


# An inherited plan has lost its threads, and would work alone.
os.register_at_fork(after_in_child=clear_cache)
