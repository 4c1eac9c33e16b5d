"""From a call to its transform. Arguments are checked only when the cache lacks them."""

from __future__ import annotations

from operator import index

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import (
    Integers, Unsupported, check_dense, count_workers, defaults, read_axes, read_integers,
    read_norm,
)
from ._cache import clock, keep, transforms
from ._library import Array, Kind
from ._transform import Transform


def along_axis(
    kind: Kind, inverse: bool, x: ArrayLike, n: int | None, axis: int, norm: str | None,
    overwrite: bool, workers: int | None, plan: object = None, orthogonalize: bool | None = None,
) -> Array:
    if plan is not None:
        raise Unsupported("another library's plan")
    x = np.asarray(x)
    n = None if n is None else index(n)
    threads = defaults.workers if workers is None else count_workers(workers)
    key = (kind, inverse, x.shape, x.strides, x.dtype, x.flags.aligned, n, index(axis), norm,
           threads, orthogonalize)
    transform = transforms.get(key)
    if transform is None:
        check_dense(x)
        length = x.shape[axis]
        if n is None:
            n = 2 * (length - 1) if kind == Kind.C2R else length
        if n < 1:
            raise ValueError(f"invalid number of data points ({n}) specified")
        lengths = {index(axis) % x.ndim: n}
        transform = keep(
            key, Transform(kind, inverse, x, lengths, read_norm(norm), threads, orthogonalize)
        )
    transform.last_use = next(clock)
    return transform.run(x, overwrite)


def along_axes(
    kind: Kind, inverse: bool, x: ArrayLike, s: Integers, axes: Integers, norm: str | None,
    overwrite: bool, workers: int | None, plan: object = None, orthogonalize: bool | None = None,
) -> Array:
    if plan is not None:
        raise Unsupported("another library's plan")
    x = np.asarray(x)
    listed = None if axes is None else read_integers(axes, "axes")
    sizes = None if s is None else read_integers(s, "shape")
    threads = defaults.workers if workers is None else count_workers(workers)
    # The first member sets these keys apart from those of one axis.
    key = (None, kind, inverse, x.shape, x.strides, x.dtype, x.flags.aligned, sizes, listed, norm,
           threads, orthogonalize)
    transform = transforms.get(key)
    if transform is None:
        check_dense(x)
        lengths = read_axes(x.shape, sizes, listed)
        if not lengths:
            if kind in (Kind.R2C, Kind.C2R):
                raise ValueError("at least 1 axis must be transformed")
            return x
        if kind == Kind.C2R and sizes is None:
            halved = list(lengths)[-1]
            lengths[halved] = max(2 * (lengths[halved] - 1), 1)
        transform = keep(
            key, Transform(kind, inverse, x, lengths, read_norm(norm), threads, orthogonalize)
        )
    transform.last_use = next(clock)
    return transform.run(x, overwrite)
