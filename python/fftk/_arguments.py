"""The arguments of scipy.fft. Errors have SciPy's types and wording, which programs match."""

from __future__ import annotations

import contextlib
import numbers
import operator
import os
import threading
from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex, Union

import numpy as np

from ._library import Array, Norm

Integers = Union[SupportsIndex, Sequence[SupportsIndex], None]

NORMS = {
    None: Norm.BACKWARD, "backward": Norm.BACKWARD, "ortho": Norm.ORTHO, "forward": Norm.FORWARD,
}


class Unsupported(NotImplementedError):
    """A valid call that is SciPy's to make."""


def read_norm(norm: str | None) -> Norm:
    if norm not in NORMS:
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    return NORMS[norm]


def read_integers(values: Any, name: str) -> tuple[int, ...]:
    try:
        if not isinstance(values, tuple) and isinstance(values, numbers.Number):
            values = (values,)
        return tuple(map(operator.index, values))
    except TypeError:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from None


def read_axes(
    shape: tuple[int, ...], sizes: tuple[int, ...] | None, axes: tuple[int, ...] | None
) -> dict[int, int]:
    """The length of each axis to transform, in the order given."""
    rank = len(shape)
    if axes is None:
        if sizes is not None and len(sizes) > rank:
            raise ValueError("shape requires more axes than are present")
        axes = tuple(range(0 if sizes is None else rank - len(sizes), rank))
    if not all(-rank <= axis < rank for axis in axes):
        raise ValueError("axes exceeds dimensionality of input")
    lengths = {axis % rank: shape[axis] for axis in axes}
    if len(lengths) < len(axes):
        raise ValueError("all axes must be unique")
    if sizes is not None and axes:
        if len(sizes) != len(axes):
            raise ValueError("when given, axes and shape arguments have to be of the same length")
        lengths.update({axis % rank: size for axis, size in zip(axes, sizes) if size != -1})
    if any(length < 1 for length in lengths.values()):
        raise ValueError(f"invalid number of data points ({list(lengths.values())}) specified")
    return lengths


def check_dense(x: Array) -> None:
    """NumPy wraps what it cannot read, such as a sparse array, as one object with no axes."""
    if x.ndim == 0 and x.dtype == object and not isinstance(x.item(), numbers.Number):
        raise ValueError(f"x must be a dense array of numbers, not {type(x.item()).__name__}")


def computing_type(given: np.dtype[Any]) -> np.dtype[Any]:
    if given.char in "gG":
        raise Unsupported("long double")
    return np.dtype(given.char if given.char in "fFD" else "f" if given.char == "e" else "d")


def count_workers(workers: SupportsIndex) -> int:
    count = operator.index(workers)
    if count > 0:
        return count
    if count == 0:
        raise ValueError("workers must not be zero")
    processors = os.cpu_count() or 1
    if count < -processors:
        raise ValueError(f"workers value out of range; got {count} for {processors} processors")
    return processors + 1 + count


class Defaults(threading.local):
    workers = 1


defaults = Defaults()


def get_workers() -> int:
    """The number of threads for a call that gives no `workers`."""
    return defaults.workers


@contextlib.contextmanager
def set_workers(workers: int) -> Iterator[None]:
    """Sets that number for this thread, inside a `with` block. -1 is all the processors."""
    before = defaults.workers
    defaults.workers = count_workers(workers)
    try:
        yield
    finally:
        defaults.workers = before
