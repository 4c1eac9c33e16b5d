"""Transforms between modes and values at any points."""

from __future__ import annotations

import ctypes
import math
from ctypes import POINTER, c_double, c_int, c_size_t, c_uint, c_void_p
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Integers, computing_type, count_workers, get_workers, read_integers
from ._library import Array, Status, c_array, failure, library

# As in fftk.h. Below the first, single precision is computed in double, and rounded.
LEAST_SINGLE, LEAST_ROUNDED, LEAST_DOUBLE = 1e-6, 1e-7, 1e-13


class Spec(ctypes.Structure):
    _fields_ = [
        ("precision", c_int),
        ("threads", c_uint),
        ("rank", c_size_t),
        ("shape", POINTER(c_size_t)),
        ("point_count", c_size_t),
        ("points", c_void_p),
        ("point_precision", c_int),
        ("point_unit", c_int),
        ("tolerance", c_double),
        ("reserved", c_size_t * 6),
    ]


library.fftk_nufft_create.argtypes = [POINTER(Spec), POINTER(c_void_p)]
library.fftk_nufft_forward.argtypes = library.fftk_nufft_adjoint.argtypes = [c_void_p] * 4
library.fftk_nufft_work_size.restype = c_size_t
library.fftk_nufft_destroy.restype = None


def dense(x: Array, dtype: Any) -> Array:
    x = np.ascontiguousarray(x, dtype)
    return x if x.flags.aligned else x.copy()


def read_points(points: ArrayLike) -> Array:
    given = np.asarray(points)
    if given.dtype.kind not in "biuf":
        raise ValueError(f"points must be real numbers, not {given.dtype}")
    rows = given[np.newaxis] if given.ndim == 1 else given
    if rows.ndim != 2 or not 1 <= len(rows) <= 3:
        raise ValueError(f"points must be (M,), or (d, M) with d from 1 to 3, not {given.shape}")
    return dense(rows, computing_type(rows.dtype))


def transform(
    x: Array, points: Array, modes: tuple[int, ...], is_adjoint: bool, tolerance: float | None,
    workers: SupportsIndex | None,
) -> Array:
    if min(modes) < 1:
        raise ValueError(f"each axis needs at least one mode, not {modes}")
    is_single = computing_type(x.dtype).char in "fF"
    least = LEAST_ROUNDED if is_single else LEAST_DOUBLE
    if tolerance is not None and not least <= tolerance < 1:
        raise ValueError(f"tolerance must be at least {least} for {x.dtype}, and below 1")
    if is_single and tolerance is not None and tolerance < LEAST_SINGLE:
        wide = transform(x.astype("D"), points, modes, is_adjoint, tolerance / 4, workers)
        return wide.astype("F")

    x = dense(x, "F" if is_single else "D")
    batch = x.shape[:-1 if is_adjoint else -len(modes)]
    out = np.empty(batch + (modes if is_adjoint else points.shape[1:]), x.dtype)
    threads = get_workers() if workers is None else count_workers(workers)
    spec = Spec(
        not is_single, min(threads, 1 << 16), len(modes), c_array(c_size_t, modes),
        points.shape[1], points.ctypes.data, points.itemsize == 8, 0, tolerance or 0,
    )
    plan = c_void_p()
    status = library.fftk_nufft_create(spec, plan)
    if status == Status.INVALID_ARGUMENT:
        raise ValueError("points must be finite, with no NaN")
    try:
        items = math.prod(batch)
        work = np.empty(library.fftk_nufft_work_size(plan), np.uint8) if items > 1 else None
        run = library.fftk_nufft_adjoint if is_adjoint else library.fftk_nufft_forward
        for item in range(items):
            status = status or run(
                plan, x.ctypes.data + x.nbytes // items * item,
                out.ctypes.data + out.nbytes // items * item,
                None if work is None else work.ctypes.data,
            )
    finally:
        library.fftk_nufft_destroy(plan)
    if status != Status.OK:
        raise failure(status)
    return out


def nufft(
    grid: ArrayLike, points: ArrayLike, tolerance: float | None = None,
    workers: SupportsIndex | None = None,
) -> Array:
    """values[j] = Σ grid[k]·exp(−i k·points[:, j]), as (..., M).

    `points` is (d, M) or (M,), in radians. The last d axes of `grid` are the modes, with k from
    −(N // 2) upward, and any others are a batch. `tolerance` bounds the relative error: by default
    1e-5 if `grid` is in single precision, and else 1e-12.
    """
    x, rows = np.asarray(grid), read_points(points)
    if x.ndim < len(rows):
        raise ValueError(f"points of shape {rows.shape} need a grid of {len(rows)} axes or more")
    return transform(x, rows, x.shape[-len(rows):], False, tolerance, workers)


def nufft_adjoint(
    values: ArrayLike, points: ArrayLike, shape: Integers, tolerance: float | None = None,
    workers: SupportsIndex | None = None,
) -> Array:
    """grid[k] = Σ values[j]·exp(+i k·points[:, j]), as (..., *shape). See nufft."""
    x, rows, modes = np.asarray(values), read_points(points), read_integers(shape, "shape")
    if x.shape[-1:] != rows.shape[1:]:
        raise ValueError(f"values of shape {x.shape} do not match {rows.shape[1]} points")
    if len(modes) != len(rows):
        raise ValueError(f"points of shape {rows.shape} need a shape of {len(rows)} lengths")
    return transform(x, rows, modes, True, tolerance, workers)
