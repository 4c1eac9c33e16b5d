"""Times fftk beside scipy.fft, on one thread. Usage: bench.py [FUNCTION...]

A ratio is SciPy's time over fftk's, called directly and as SciPy's back end. The three take turns,
and the best round of each counts, in processor time.
"""

from __future__ import annotations

import contextlib
import math
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.fft

import fftk

ROUNDS, ROUND_SECONDS = 5, 0.003
LENGTHS = [1024, 1031, 4096, 10000, 44100, 65536, 1 << 20]
TENSORS = [(32, 32), (256, 256), (480, 640), (64, 64, 64)]
TYPES = {"fft": "FDfd", "rfft": "fd", "irfft": "FD", "dct": "fd"}
# Layouts of a batch, whose last axis is transformed.
VIEWS: dict[str, Callable[[Any], Any]] = {
    "rows": lambda x: x,
    "columns": lambda x: x.T,
    "every other": lambda x: x[:, ::2],
    "one channel": lambda x: x.reshape(-1, 2)[:, 0],
    "rows of 16": lambda x: x.reshape(-1, 16),
}


def noise(shape: tuple[int, ...], code: str) -> Any:
    real, imaginary = np.random.default_rng(1).standard_normal((2, *shape))
    return (real + 1j * imaginary if code.isupper() else real).astype(code)


def cases(name: str, code: str) -> Iterator[tuple[str, str, Any, dict[str, Any]]]:
    def case(function: str, label: str, x: Any) -> tuple[str, str, Any, dict[str, Any]]:
        if name != "irfft":
            return function, label, x, {}
        size = {"n": x.shape[-1]} if function == name else {"s": x.shape}
        return function, label, x[..., : x.shape[-1] // 2 + 1], size

    for length in LENGTHS:
        yield case(name, str(length), noise((length,), code))
    for label, view in VIEWS.items():
        yield case(name, label, view(noise((256, 1024), code)))
    for shape in TENSORS:
        yield case(name + "n", "x".join(map(str, shape)), noise(shape, code))
    yield case(name + "n", "480x640 transposed", noise((480, 640), code).T)


def race(name: str, x: Any, options: dict[str, Any]) -> list[float]:
    def clock(function: Callable[..., Any], calls: int) -> float:
        return timeit.timeit(lambda: function(x, **options), number=calls, timer=time.thread_time)

    theirs, ours = getattr(scipy.fft, name), getattr(fftk, name)
    expected = theirs(x, **options)
    error = np.abs(ours(x, **options) - expected).max() / np.abs(expected).max()
    if not error < 30 * np.finfo(x.dtype).eps:
        sys.exit(f"{name} of {x.dtype}{x.shape} is off by {error}")
    calls = math.ceil(ROUND_SECONDS / max(clock(theirs, 1), 1e-6))
    best = [math.inf] * 3
    for _ in range(ROUNDS):
        for place, function in enumerate((theirs, ours, theirs)):
            with scipy.fft.set_backend(fftk, only=True) if place == 2 else contextlib.nullcontext():
                function(x, **options)  # so that none finds the caches colder
                seconds = clock(function, calls)
            best[place] = min(best[place], seconds / calls)
    return best


def main() -> None:
    print(f"{'SciPy ' + scipy.__version__:38} {'SciPy, µs':>10} {'direct':>8} {'back end':>8}")
    ratios = []
    for family in sys.argv[1:] or TYPES:
        for code in TYPES[family]:
            for name, label, x, options in cases(family, code):
                theirs, direct, backend = race(name, x, options)
                ratios.append((theirs / direct, theirs / backend))
                print(f"{name:7} {x.dtype.name:11} {label:18} {theirs * 1e6:10.1f}"
                      f" {theirs / direct:8.2f} {theirs / backend:8.2f}", flush=True)
    columns = list(zip(*ratios))
    print(f"{'geometric mean':49}", *(f"{statistics.geometric_mean(c):8.2f}" for c in columns))
    print(f"{'least':49}", *(f"{min(c):8.2f}" for c in columns))


if __name__ == "__main__":
    main()
