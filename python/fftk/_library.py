"""libfftk through ctypes, which releases the GIL for each call. The names follow fftk.h."""

from __future__ import annotations

import ctypes
import enum
import math
import os
import sys
import threading
from collections.abc import Sequence
from ctypes import POINTER, c_int, c_size_t, c_ssize_t, c_uint, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MOST_AXES = 32
# Below this, the library's own allocation costs less than finding the thread's scratch memory.
LEAST_KEPT_SCRATCH = 128 << 10
MOST_KEPT_SCRATCH = 128 << 20


class Kind(enum.IntEnum):
    C2C, R2C, C2R, DCT1, DCT2, DCT3, DCT4, DST1, DST2, DST3, DST4 = range(11)


class Norm(enum.IntEnum):
    BACKWARD, ORTHO, FORWARD = range(3)


class Status(enum.IntEnum):
    OK, INVALID_ARGUMENT, TOO_LARGE, NO_MEMORY = range(4)


class Spec(ctypes.Structure):
    _fields_ = [
        ("kind", c_int),
        ("precision", c_int),
        ("direction", c_int),
        ("norm", c_int),
        ("rank", c_size_t),
        ("shape", POINTER(c_size_t)),
        ("axis_count", c_size_t),
        ("axes", POINTER(c_size_t)),
        ("threads", c_uint),
        ("in_strides", POINTER(c_ssize_t)),
        ("out_strides", POINTER(c_ssize_t)),
        ("reserved", c_size_t * 6),
    ]


def load() -> ctypes.CDLL:
    path = os.environ.get("FFTK_LIBRARY") or os.path.join(os.path.dirname(__file__), "libfftk.so")
    if "FFTK_LIBRARY" not in os.environ and not os.path.exists(path):
        path = "libfftk.0.dylib" if sys.platform == "darwin" else "libfftk.so.0"
    try:
        loaded = ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"install libfftk, or set FFTK_LIBRARY to its path: {error}") from None
    loaded.fftk_plan_create.argtypes = [POINTER(Spec), POINTER(c_void_p)]
    loaded.fftk_work_size.restype = c_size_t
    loaded.fftk_plan_destroy.restype = None
    loaded.fftk_strerror.restype = ctypes.c_char_p
    return loaded


library = load()
# These have no argtypes, which take longer to check than a short transform takes. Pass only C types.
execute, mirror = library.fftk_execute, library.fftk_mirror

# PyArray_DATA: NumPy's binary interface keeps the pointer right after the object's header.
# array.ctypes gives the same, in the time of a transform of a thousand points.
DATA_OFFSET = object.__basicsize__
pointer_at = c_void_p.from_address
if sys.implementation.name != "cpython":
    raise ImportError("fftk needs CPython")


def failure(status: int) -> Exception:
    message = library.fftk_strerror(status).decode()
    return ValueError(message) if status == Status.INVALID_ARGUMENT else MemoryError(message)


class Scratch(threading.local):
    """Each thread keeps its own, since fresh pages cost as much as a pass over them."""

    memory = np.empty(0, np.uint8)

    def at_least(self, size: int) -> Array:
        memory = self.memory
        if memory.size < size:
            memory = self.memory = np.empty(size, np.uint8)
        return memory


scratch = Scratch()


def c_array(element: Any, values: Sequence[int] | None) -> Any:
    return None if values is None else (element * len(values))(*values)


class Mirror:
    """fftk_mirror, for dense arrays of one shape."""

    def __init__(self, double: bool, shape: Sequence[int]) -> None:
        self.arguments = c_int(double), c_size_t(math.prod(shape[:-1])), c_size_t(shape[-1])

    def run(self, bins: Array) -> None:
        status = mirror(*self.arguments, pointer_at(id(bins) + DATA_OFFSET))
        if status:
            raise failure(status)


class Plan:
    """An fftk_plan. It ends with its last reference, so never while a thread runs it."""

    # The module's names may be gone when the last plans end.
    destroy = library.fftk_plan_destroy

    def __init__(
        self, kind: Kind, double: bool, inverse: bool, norm: Norm, threads: int,
        shape: Sequence[int], axes: Sequence[int],
        in_strides: Sequence[int] | None, out_strides: Sequence[int] | None,
    ) -> None:
        self.handle = c_void_p()
        spec = Spec(
            kind, double, inverse, norm, len(shape), c_array(c_size_t, shape),
            len(axes), c_array(c_size_t, axes), min(threads, 1 << 16),
            c_array(c_ssize_t, in_strides), c_array(c_ssize_t, out_strides),
        )
        status = library.fftk_plan_create(spec, self.handle)
        if status != Status.OK:
            raise failure(status)
        size = library.fftk_work_size(self.handle)
        self.kept_scratch = size if LEAST_KEPT_SCRATCH <= size <= MOST_KEPT_SCRATCH else 0

    def __del__(self) -> None:
        self.destroy(self.handle)

    def run(self, x: Array, out: Array) -> None:
        """The arrays must have the layouts that were planned."""
        work = None
        if self.kept_scratch:
            memory = scratch.at_least(self.kept_scratch)
            work = pointer_at(id(memory) + DATA_OFFSET)
        status = execute(
            self.handle, pointer_at(id(x) + DATA_OFFSET), pointer_at(id(out) + DATA_OFFSET), work
        )
        if status:
            raise failure(status)
