"""The Fourier transforms, with the arguments of scipy.fft."""

from __future__ import annotations

from numpy.typing import ArrayLike

from ._arguments import Integers
from ._backend import offered
from ._calls import along_axes, along_axis
from ._library import Array, Kind

C2C, R2C, C2R = Kind.C2C, Kind.R2C, Kind.C2R
FORWARD, INVERSE = False, True


@offered
def fft(
    x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The Fourier transform, along one axis."""
    return along_axis(C2C, FORWARD, x, n, axis, norm, overwrite_x, workers, plan)


@offered
def ifft(
    x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The inverse Fourier transform, along one axis."""
    return along_axis(C2C, INVERSE, x, n, axis, norm, overwrite_x, workers, plan)


@offered
def rfft(
    x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """Half the spectrum of real values, along one axis."""
    return along_axis(R2C, FORWARD, x, n, axis, norm, overwrite_x, workers, plan)


@offered
def irfft(
    x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The real values that have this half spectrum, along one axis."""
    return along_axis(C2R, INVERSE, x, n, axis, norm, overwrite_x, workers, plan)


@offered
def hfft(
    x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The real spectrum of half a Hermitian signal, along one axis."""
    return along_axis(C2R, FORWARD, x, n, axis, norm, overwrite_x, workers, plan)


@offered
def ihfft(
    x: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """Half the Hermitian signal that has this real spectrum, along one axis."""
    return along_axis(R2C, INVERSE, x, n, axis, norm, overwrite_x, workers, plan)


@offered
def fft2(
    x: ArrayLike, s: Integers = None, axes: Integers = (-2, -1), norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The Fourier transform, over two axes."""
    return along_axes(C2C, FORWARD, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def ifft2(
    x: ArrayLike, s: Integers = None, axes: Integers = (-2, -1), norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The inverse Fourier transform, over two axes."""
    return along_axes(C2C, INVERSE, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def rfft2(
    x: ArrayLike, s: Integers = None, axes: Integers = (-2, -1), norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """Half the spectrum of real values, over two axes."""
    return along_axes(R2C, FORWARD, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def irfft2(
    x: ArrayLike, s: Integers = None, axes: Integers = (-2, -1), norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The real values that have this half spectrum, over two axes."""
    return along_axes(C2R, INVERSE, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def hfft2(
    x: ArrayLike, s: Integers = None, axes: Integers = (-2, -1), norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The real spectrum of half a Hermitian signal, over two axes."""
    return along_axes(C2R, FORWARD, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def ihfft2(
    x: ArrayLike, s: Integers = None, axes: Integers = (-2, -1), norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """Half the Hermitian signal that has this real spectrum, over two axes."""
    return along_axes(R2C, INVERSE, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def fftn(
    x: ArrayLike, s: Integers = None, axes: Integers = None, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The Fourier transform, over any axes."""
    return along_axes(C2C, FORWARD, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def ifftn(
    x: ArrayLike, s: Integers = None, axes: Integers = None, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The inverse Fourier transform, over any axes."""
    return along_axes(C2C, INVERSE, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def rfftn(
    x: ArrayLike, s: Integers = None, axes: Integers = None, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """Half the spectrum of real values, over any axes."""
    return along_axes(R2C, FORWARD, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def irfftn(
    x: ArrayLike, s: Integers = None, axes: Integers = None, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The real values that have this half spectrum, over any axes."""
    return along_axes(C2R, INVERSE, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def hfftn(
    x: ArrayLike, s: Integers = None, axes: Integers = None, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """The real spectrum of half a Hermitian signal, over any axes."""
    return along_axes(C2R, FORWARD, x, s, axes, norm, overwrite_x, workers, plan)


@offered
def ihfftn(
    x: ArrayLike, s: Integers = None, axes: Integers = None, norm: str | None = None,
    overwrite_x: bool = False, workers: int | None = None, *, plan: object = None,
) -> Array:
    """Half the Hermitian signal that has this real spectrum, over any axes."""
    return along_axes(R2C, INVERSE, x, s, axes, norm, overwrite_x, workers, plan)
