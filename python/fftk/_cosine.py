"""The cosine and sine transforms, with the arguments of scipy.fft."""

from __future__ import annotations

from numpy.typing import ArrayLike

from ._arguments import Integers
from ._backend import offered
from ._calls import along_axes, along_axis
from ._fourier import FORWARD, INVERSE
from ._library import Array, Kind


class Types(dict[int, Kind]):
    def __missing__(self, number: int) -> Kind:
        raise ValueError(f"invalid type {number!r}: there are types 1 to 4")


COSINE = Types({1: Kind.DCT1, 2: Kind.DCT2, 3: Kind.DCT3, 4: Kind.DCT4})
SINE = Types({1: Kind.DST1, 2: Kind.DST2, 3: Kind.DST3, 4: Kind.DST4})


@offered
def dct(
    x: ArrayLike, type: int = 2, n: int | None = None, axis: int = -1,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The cosine transform, along one axis."""
    return along_axis(
        COSINE[type], FORWARD, x, n, axis, norm, overwrite_x, workers, None, orthogonalize
    )


@offered
def idct(
    x: ArrayLike, type: int = 2, n: int | None = None, axis: int = -1,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse cosine transform, along one axis."""
    return along_axis(
        COSINE[type], INVERSE, x, n, axis, norm, overwrite_x, workers, None, orthogonalize
    )


@offered
def dst(
    x: ArrayLike, type: int = 2, n: int | None = None, axis: int = -1,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The sine transform, along one axis."""
    return along_axis(
        SINE[type], FORWARD, x, n, axis, norm, overwrite_x, workers, None, orthogonalize
    )


@offered
def idst(
    x: ArrayLike, type: int = 2, n: int | None = None, axis: int = -1,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse sine transform, along one axis."""
    return along_axis(
        SINE[type], INVERSE, x, n, axis, norm, overwrite_x, workers, None, orthogonalize
    )


@offered
def dctn(
    x: ArrayLike, type: int = 2, s: Integers = None, axes: Integers = None,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The cosine transform, over any axes."""
    return along_axes(
        COSINE[type], FORWARD, x, s, axes, norm, overwrite_x, workers, None, orthogonalize
    )


@offered
def idctn(
    x: ArrayLike, type: int = 2, s: Integers = None, axes: Integers = None,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse cosine transform, over any axes."""
    return along_axes(
        COSINE[type], INVERSE, x, s, axes, norm, overwrite_x, workers, None, orthogonalize
    )


@offered
def dstn(
    x: ArrayLike, type: int = 2, s: Integers = None, axes: Integers = None,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The sine transform, over any axes."""
    return along_axes(
        SINE[type], FORWARD, x, s, axes, norm, overwrite_x, workers, None, orthogonalize
    )


@offered
def idstn(
    x: ArrayLike, type: int = 2, s: Integers = None, axes: Integers = None,
    norm: str | None = None, overwrite_x: bool = False, workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse sine transform, over any axes."""
    return along_axes(
        SINE[type], INVERSE, x, s, axes, norm, overwrite_x, workers, None, orthogonalize
    )
