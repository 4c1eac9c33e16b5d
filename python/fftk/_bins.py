"""The frequencies of the bins, and their order."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import check_dense


def frequencies(name: str, n: int, d: float, xp: Any, device: Any) -> Any:
    if xp is None or xp is np:
        if device not in (None, "cpu"):
            raise ValueError(f"NumPy has no device {device!r}; name the array library with xp")
        return getattr(np.fft, name)(n, d)
    if hasattr(xp, "fft"):
        return getattr(xp.fft, name)(n, d=d, **({} if device is None else {"device": device}))
    return xp.asarray(getattr(np.fft, name)(n, d), device=device)


def fftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Any:
    """The frequencies of fft's bins, for n samples that are d apart, in the array library xp."""
    return frequencies("fftfreq", n, d, xp, device)


def rfftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Any:
    """The same for rfft's bins."""
    return frequencies("rfftfreq", n, d, xp, device)


def shift(name: str, x: ArrayLike, axes: Any) -> Any:
    # Another library's array may have its own shift, which NumPy then calls.
    if not hasattr(x, "__array_function__"):
        x = np.asarray(x)
        check_dense(x)
    return getattr(np.fft, name)(x, axes)


def fftshift(x: ArrayLike, axes: Any = None) -> Any:
    """Moves the bin of frequency 0 to the middle."""
    return shift("fftshift", x, axes)


def ifftshift(x: ArrayLike, axes: Any = None) -> Any:
    """The inverse of fftshift."""
    return shift("ifftshift", x, axes)
