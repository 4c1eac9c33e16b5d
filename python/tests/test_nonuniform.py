"""nufft and nufft_adjoint, against direct sums."""

from __future__ import annotations

from typing import Any

import numpy as np
import pytest

import fftk

RANDOM = np.random.default_rng(3)


def noise(shape: tuple[int, ...], dtype: str) -> Any:
    return (RANDOM.standard_normal(shape) + 1j * RANDOM.standard_normal(shape)).astype(dtype)


def matrix(points: Any, shape: tuple[int, ...]) -> Any:
    modes = np.indices(shape).reshape(len(shape), -1) - np.array(shape)[:, None] // 2
    return np.exp(-1j * (np.atleast_2d(points).astype(float).T @ modes))


def error(got: Any, want: Any) -> float:
    return float(np.linalg.norm(got.ravel() - want.ravel()) / np.linalg.norm(want))


@pytest.mark.parametrize("shape", [(33,), (8, 15), (5, 4, 7)])
@pytest.mark.parametrize(
    "dtype, tolerance, bound",
    [("F", None, 1e-5), ("F", 1e-7, 1e-7), ("D", None, 1e-12), ("D", 1e-4, 1e-4)],
)
def test_both_directions(
    shape: tuple[int, ...], dtype: str, tolerance: float | None, bound: float
) -> None:
    points = RANDOM.uniform(-9, 9, (200, len(shape))).astype(dtype.lower()).T
    grid, values = noise((2, 3, *shape), dtype), noise((2, 400), dtype)[:, ::2]
    exact = matrix(points, shape)
    got = fftk.nufft(grid, points, tolerance)
    assert (got.shape, got.dtype) == ((2, 3, 200), dtype)
    assert error(got, grid.reshape(6, -1) @ exact.T) < bound
    got = fftk.nufft_adjoint(values, points, shape, tolerance)
    assert (got.shape, got.dtype) == ((2, *shape), dtype)
    assert error(got, values @ exact.conj()) < bound


def test_lists_and_empty_arrays() -> None:
    assert error(fftk.nufft([0, 0, 1], [0, 1]), np.exp([0, -1j])) < 1e-12
    assert fftk.nufft(np.ones((0, 4)), [1.0]).shape == (0, 1)
    assert fftk.nufft_adjoint([], [], 3).tolist() == [0, 0, 0]


def test_workers_change_no_bit() -> None:
    points, values = RANDOM.standard_normal((2, 100000)), noise((100000,), "F")
    alone = fftk.nufft_adjoint(values, points, (90, 70))
    assert np.array_equal(alone, fftk.nufft_adjoint(values, points, (90, 70), workers=3))


@pytest.mark.parametrize(
    "arguments, words",
    [
        (([1, 2], [0, np.nan], 4), "finite"),
        (([1, 2], [0, 1, 2], 4), "do not match"),
        (([1, 2], [0, 1j], 4), "real"),
        (([1, 2], np.zeros((4, 2)), 4), "d from 1 to 3"),
        (([1, 2], [0, 1], (4, 4)), "lengths"),
        (([1, 2], [0, 1], -4), "at least one mode"),
        (([1, 2], [0, 1], 4, 1e-15), "tolerance"),
    ],
)
def test_bad_arguments(arguments: tuple[Any, ...], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        fftk.nufft_adjoint(*arguments)
