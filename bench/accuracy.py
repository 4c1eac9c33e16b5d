"""Compare the error of libfftk with that of pocketfft (SciPy) on the same inputs.

Usage: accuracy.py LIBFFTK [LENGTH...]

The reference is SciPy's transform in long double. A short length is tried on many signals, one at
a time, since the error of a few values is mostly chance.
"""

import ctypes
import functools
import sys
from typing import Any, Callable

import numpy as np
import scipy.fft
from numpy.typing import NDArray

Array = NDArray[Any]
# In the order of fftk_kind.
KINDS = ("fft", "rfft", "irfft", *(f"{name}{type_}" for name in ("dct", "dst") for type_ in "1234"))
LEAST_POINTS = 8192
LENGTHS = [
    *range(2, 1025),
    *(2048, 4096, 65536, 2**20, 44100, 48000, 10**6, 2187, 59049, 16807, 14641, 28561, 30030),
    *(4757, 7429, 39601, 2018, 3027, 16144, 54016, 68545, 68546, 10007, 65537, 1000003),
]


class Spec(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_int) for name in ("kind", "precision", "direction", "norm")),
        ("rank", ctypes.c_size_t),
        ("shape", ctypes.POINTER(ctypes.c_size_t)),
        ("axis_count", ctypes.c_size_t),
        ("axes", ctypes.c_void_p),
        ("threads", ctypes.c_uint),
        ("strides", ctypes.c_void_p * 2),
        ("reserved", ctypes.c_size_t * 6),
    ]


def transform_rows(library: ctypes.CDLL, kind: str, length: int, rows: Array, like: Array) -> Array:
    double = rows.real.dtype == np.float64
    shape = ctypes.pointer(ctypes.c_size_t(length))
    spec = Spec(KINDS.index(kind), double, kind == "irfft", 0, 1, shape)
    plan = ctypes.c_void_p()
    status = library.fftk_plan_create(ctypes.byref(spec), ctypes.byref(plan))
    result = np.empty_like(like)
    for row, out in zip(rows, result):
        status = status or library.fftk_execute(plan, row.ctypes, out.ctypes, None)
    library.fftk_plan_destroy(plan)
    if status != 0:
        sys.exit(f"{kind} of {length} points failed with status {status}")
    return result


def scipy_function(kind: str) -> Callable[..., Array]:
    function: Callable[..., Array] = getattr(scipy.fft, kind.rstrip("1234"))
    if kind[-1].isdigit():
        return functools.partial(function, type=int(kind[-1]))
    return function


def errors(library: ctypes.CDLL, kind: str, length: int, real: type) -> tuple[float, float]:
    """Return fftk's error and pocketfft's, in epsilons."""
    random = np.random.default_rng(length)
    shape = (-(-LEAST_POINTS // length), length // 2 + 1 if kind == "irfft" else length)
    rows: Array = random.standard_normal(shape).astype(real)
    if kind in ("fft", "irfft"):
        rows = rows + 1j * random.standard_normal(shape).astype(real)
    function = scipy_function(kind)
    exact = function(rows.astype(np.promote_types(rows.dtype, np.longdouble)), n=length)
    theirs = function(rows, n=length)
    ours = transform_rows(library, kind, length, rows, theirs)
    unit = np.linalg.norm(exact) * np.finfo(real).eps
    return float(np.linalg.norm(ours - exact) / unit), float(np.linalg.norm(theirs - exact) / unit)


def main() -> None:
    library = ctypes.CDLL(sys.argv[1])
    lengths = [int(text) for text in sys.argv[2:]] or LENGTHS
    print("| Error against pocketfft's | Precision | Median | Worst | At length | Above 1.25 |")
    print("|---|---|--:|--:|--:|---|")
    for kind in KINDS:
        for precision, real in (("single", np.float32), ("double", np.float64)):
            pairs = np.array([errors(library, kind, length, real) for length in lengths])
            ratios = pairs[:, 0] / np.maximum(pairs[:, 1], 1e-9)
            above = " ".join(str(n) for n, ratio in zip(lengths, ratios) if ratio > 1.25)
            print(
                f"| {kind} | {precision} | {np.median(ratios):.2f} | {ratios.max():.2f} "
                f"| {lengths[ratios.argmax()]} | {above or 'none'} |"
            )


if __name__ == "__main__":
    main()
