"""All that can be decided about a transform before its values are known."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np

from ._arguments import Unsupported, computing_type
from ._library import MOST_AXES, Array, Kind, Mirror, Norm, Plan

Index = tuple[slice, ...]

# Over several axes, shorter rows of real values are transformed as complex ones. That is faster, and
# leaves exact zeros where the kernels for short real rows leave rounding errors.
LEAST_REAL_ROW = 16

# The ends that `orthogonalize` weighs, of the input and of the output of a forward transform.
WEIGHED_ENDS: dict[Kind, tuple[list[int], list[int]]] = {
    Kind.DCT1: ([0, -1], [0, -1]),
    Kind.DCT2: ([], [0]),
    Kind.DCT3: ([0], []),
    Kind.DST2: ([], [-1]),
    Kind.DST3: ([-1], []),
}


def dense_strides(shape: list[int]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) or 1 for axis in range(len(shape))]


def own_images(length: int) -> slice:
    """The bins k that are also bin -k."""
    return slice(1) if length % 2 else slice(None, None, length // 2)


def mirror_images(shape: list[int], axes: list[int]) -> list[tuple[Index, Index]]:
    """Pairs of blocks, the first the conjugate of the second: bin -k of bin k.

    The last axis is halved. Its first and middle bins are their own images, so there the axis
    before it is halved in turn.
    """
    choices = [[(slice(None), slice(None))] for _ in shape]
    mirrored = [axis for axis in axes if shape[axis] > 2]
    for axis in mirrored:
        choices[axis] = [(slice(1), slice(1)), (slice(1, None), slice(None, 0, -1))]
    pairs = []
    for axis in reversed(mirrored):
        length = shape[axis]
        choices[axis] = [(slice(length // 2 + 1, None), slice((length - 1) // 2, 0, -1))]
        pairs += [
            (tuple(image for image, _ in block), tuple(source for _, source in block))
            for block in itertools.product(*choices)
        ]
        choices[axis] = [(own_images(length), own_images(length))]
    return pairs


class Transform:
    """For arrays of the shape, strides, type and alignment of `x`. It holds no array."""

    def __init__(
        self, kind: Kind, inverse: bool, x: Array, lengths: dict[int, int], norm: Norm,
        threads: int, orthogonalize: bool | None,
    ) -> None:
        self.last_use = 0
        self.points = sum(lengths.values())
        self.axes = list(lengths)
        shape = [lengths.get(axis, length) for axis, length in enumerate(x.shape)]
        half = shape.copy()
        half[self.axes[-1]] = shape[self.axes[-1]] // 2 + 1

        given = computing_type(x.dtype)
        is_real = given.kind == "f"
        real, complex_ = np.dtype(given.char.lower()), np.dtype(given.char.upper())
        if kind == Kind.R2C and not is_real:
            raise TypeError("x must be a real sequence")
        if kind == Kind.DCT1 and min(lengths.values()) < 2:
            raise ValueError("a cosine transform of type 1 needs at least 2 points")

        self.in_shape = tuple(half if kind == Kind.C2R else shape)
        self.out_shape = tuple(half if kind == Kind.R2C else shape)
        self.images: list[tuple[Index, Index]] = []
        self.real_bins: Index | None = None
        self.mirror: Mirror | None = None
        out_strides = None
        # Half a spectrum and its mirror image, so that a bin and its twin tie exactly, as in SciPy.
        if kind == Kind.C2C and is_real and self.axes == [x.ndim - 1]:
            kind, self.mirror = Kind.R2C, Mirror(real.char == "d", shape)
        elif kind == Kind.C2C and is_real:
            if len(self.axes) == 1 or shape[self.axes[-1]] >= LEAST_REAL_ROW:
                kind, out_strides = Kind.R2C, dense_strides(shape)
            self.images = mirror_images(shape, self.axes)
            if len(self.axes) > 1:
                self.real_bins = tuple(
                    own_images(length) if axis in lengths else slice(None)
                    for axis, length in enumerate(shape)
                )
        self.in_type: np.dtype[Any] = complex_ if kind in (Kind.C2C, Kind.C2R) else given
        self.out_type = complex_ if kind == Kind.R2C else real if kind == Kind.C2R else self.in_type

        self.weight = 1.0
        self.in_ends: list[int] = []
        self.out_ends: list[int] = []
        # The library weighs the ends exactly when the norm is ortho.
        if orthogonalize not in (None, norm == Norm.ORTHO) and kind in WEIGHED_ENDS:
            self.weight = math.sqrt(2 if orthogonalize else 0.5)
            self.in_ends, self.out_ends = WEIGHED_ENDS[kind][:: -1 if inverse else 1]

        # Cutting needs no copy, since the plan reads only what it needs.
        self.used = tuple(slice(min(pair)) for pair in zip(x.shape, self.in_shape))
        self.pads = any(have < need for have, need in zip(x.shape, self.in_shape))
        self.copies = (
            self.pads or bool(self.in_ends) or x.dtype != self.in_type or not x.flags.aligned
            or any(stride % x.itemsize for stride in x.strides)
        )
        is_dense = self.copies or (x.flags.c_contiguous and x.shape == self.in_shape)
        in_strides = None if is_dense else [stride // x.itemsize for stride in x.strides]
        self.fits_in_place = is_dense and kind not in (Kind.R2C, Kind.C2R)

        if kind >= Kind.DCT1 and not is_real:  # the two parts are a batch
            shape.append(2)
            in_strides = in_strides and [2 * stride for stride in in_strides] + [1]
        if len(shape) > MOST_AXES:
            raise Unsupported(f"more than {MOST_AXES} axes")
        if max(shape) > np.iinfo(np.intp).max:
            raise ValueError(f"{max(shape)} points are too many")
        double = real.char == "d"
        self.plan = Plan(
            kind, double, inverse, norm, threads, shape, self.axes, in_strides, out_strides
        )

    def weigh(self, values: Array, ends: list[int], weight: float) -> None:
        for axis, end in itertools.product(self.axes, ends):
            np.moveaxis(values, axis, 0)[end, ...] *= weight

    def copy(self, x: Array) -> Array:
        if x.shape == self.in_shape:
            copy = x.astype(self.in_type, order="C")
        else:
            copy = (np.zeros if self.pads else np.empty)(self.in_shape, self.in_type)
            copy[self.used] = x[self.used]
        if self.in_ends:
            self.weigh(copy, self.in_ends, self.weight)
        return copy

    def run(self, x: Array, overwrite: bool) -> Array:
        if self.copies:
            x, overwrite = self.copy(x), True
        if overwrite and self.fits_in_place and x.flags.writeable:
            out = x
        else:
            out = np.empty(self.out_shape, self.out_type)
        self.plan.run(x, out)
        if self.mirror:
            self.mirror.run(out)
        for image, source in self.images:
            np.conjugate(out[source], out[image])
        if self.real_bins:
            out.imag[self.real_bins] = 0
        if self.out_ends:
            self.weigh(out, self.out_ends, 1 / self.weight)
        return out
