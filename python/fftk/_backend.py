"""SciPy's calls that come to fftk, and those that go back. SciPy is imported only for them."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Unsupported, defaults, set_workers
from ._library import Array

Function = TypeVar("Function", bound=Callable[..., Array])

# These raise Unsupported, where the public functions of the same names turn to SciPy.
own_functions: dict[str, Callable[..., Array]] = {}


@functools.lru_cache(maxsize=None)
def scipy_fft() -> ModuleType:
    return importlib.import_module("scipy.fft")


def offered(function: Function) -> Function:
    own_functions[function.__name__] = function

    @functools.wraps(function)
    def public(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except Unsupported as reason:
            try:
                scipy = scipy_fft()
            except ImportError:
                raise NotImplementedError(f"fftk needs SciPy for {reason}") from None
        with scipy.set_backend("scipy", only=True), scipy.set_workers(defaults.workers):
            return getattr(scipy, function.__name__)(*args, **kwargs)

    return cast(Function, public)


@functools.lru_cache(maxsize=None)
def hand_back() -> Any:
    """set_global_backend displaces SciPy's own back end, so that is put in line again, once."""
    scipy_fft().register_backend("scipy")
    return NotImplemented


def is_foreign(x: object) -> bool:
    """Whether it is a tensor of another library, which SciPy may want to leave on its device."""
    return hasattr(type(x), "__dlpack__") and not isinstance(x, np.ndarray)


@functools.lru_cache(maxsize=None)
def scipy_weighs_wrong_end() -> bool:
    """Older SciPy does so in an orthogonalized DST 2 or 3, which then changes a vector's length."""
    with scipy_fft().set_backend("scipy", only=True):
        return not np.isclose(np.linalg.norm(scipy_fft().dst([1, 0], norm="ortho")), 1)


def weighs_one_end(
    x: object, type: int = 2, n: object = None, axis: object = None, norm: str | None = None,
    overwrite_x: bool = False, workers: object = None, orthogonalize: bool | None = None,
    **others: object,
) -> bool:
    return type in (2, 3) and (norm == "ortho" if orthogonalize is None else orthogonalize)


def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    name = method.__name__
    function = own_functions.get(name)
    x = args[0] if args else kwargs.get("x")
    if function is None or (type(x) is not np.ndarray and is_foreign(x)):
        return hand_back()
    # A change of back end must not change a program's results.
    if "dst" in name and scipy_weighs_wrong_end() and weighs_one_end(*args, **kwargs):
        return hand_back()
    try:
        workers = scipy_fft().get_workers()
        if workers == 1:
            return function(*args, **kwargs)
        with set_workers(workers):
            return function(*args, **kwargs)
    except Unsupported:
        return hand_back()


def hankel(name: str, *args: Any) -> Array:
    with scipy_fft().set_backend(sys.modules[__package__]):
        return cast(Array, getattr(scipy_fft(), name)(*args))


def fht(a: ArrayLike, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Array:
    """SciPy's fast Hankel transform, with fftk's Fourier transforms inside."""
    return hankel("fht", a, dln, mu, offset, bias)


def ifht(A: ArrayLike, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Array:
    """The inverse of fht."""
    return hankel("ifht", A, dln, mu, offset, bias)


def fhtoffset(dln: float, mu: float, initial: float = 0.0, bias: float = 0.0) -> float:
    """SciPy's offset for an fht that rings least."""
    return float(scipy_fft().fhtoffset(dln, mu, initial, bias))
