"""Writes the golden files of the transforms, and cases.txt, which lists them.

Each line of the list is a name and the arguments that should give NAME.npy. Results are SciPy's in
extended precision. Gradients come from their definition, one unit step at a time.
"""

from pathlib import Path
from typing import Callable, Optional, Sequence

import numpy as np
import scipy.fft
from numpy.fft import fftshift, ifftshift

HERE = Path(__file__).parent
RANDOM = np.random.default_rng(18)
NORMS = ("backward", "ortho", "forward")
REAL_INPUT, REAL_OUTPUT = ("rfft", "ihfft"), ("irfft", "hfft")
CASES: list[str] = []

Linear = Callable[[np.ndarray], np.ndarray]


def noise(name: str, shape: Sequence[int], dtype: str, fortran: bool = False) -> np.ndarray:
    values = RANDOM.standard_normal(shape) + 1j * RANDOM.standard_normal(shape)
    values = (values if np.dtype(dtype).kind == "c" else values.real).astype(dtype)
    np.save(HERE / f"{name}.npy", np.asfortranarray(values) if fortran else values)
    return values


INPUTS = {
    "real": noise("real", (3, 4, 5), "float64"),
    "complex": noise("complex", (3, 4, 5), "complex128"),
    "real_f": noise("real_f", (4, 3, 6), "float32", fortran=True),
    "complex_f": noise("complex_f", (4, 3, 6), "complex64", fortran=True),
}


def transform(family: str, axes: Sequence[int], sizes: Optional[Sequence[int]] = None,
              norm: str = "backward", **cosine_type: int) -> Linear:
    def apply(x: np.ndarray) -> np.ndarray:
        wide = x.astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)
        return getattr(scipy.fft, family + "n")(wide, s=sizes, axes=axes, norm=norm, **cosine_type)

    return apply


def centered(family: str, axes: Sequence[int], sizes: Sequence[int], shift_after: bool) -> Linear:
    def apply(x: np.ndarray) -> np.ndarray:
        for axis, size in zip(axes, sizes):
            ample = [(size, size) if other == axis % x.ndim else (0, 0) for other in range(x.ndim)]
            start = size + x.shape[axis] // 2 - size // 2
            x = np.pad(x, ample).take(range(start, start + size), axis)
        y = transform(family, axes)(ifftshift(x, axes))
        return fftshift(y, axes) if shift_after else y

    return apply


def in_precision_of(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    real = x.real.dtype
    return np.ascontiguousarray(y, np.result_type(real, np.complex64) if y.dtype.kind == "c" else real)


def add(name: str, words: str, result: np.ndarray) -> None:
    np.save(HERE / f"{name}.npy", result)
    CASES.append(f"{name} {words}")


def forward(name: str, words: str, given: str, function: Linear) -> None:
    add(name, f"{words} {given}.npy", in_precision_of(INPUTS[given], function(INPUTS[given])))


def gradient(name: str, words: str, given: str, function: Linear) -> None:
    x = INPUTS[given]
    y = in_precision_of(x, function(x))
    dy = noise(f"{name}_dy", y.shape, y.dtype.name, fortran=given.endswith("_f"))
    result = np.zeros(x.shape, np.clongdouble)
    for index in np.ndindex(x.shape):
        for unit in (1, 1j) if x.dtype.kind == "c" else (1,):
            step = np.zeros_like(x)
            step[index] = unit
            result[index] += unit * np.vdot(function(step), dy).real
    add(name, f"{words} {given}.npy --grad {name}_dy.npy",
        in_precision_of(x, result if x.dtype.kind == "c" else result.real))


def families() -> None:
    for row, family in enumerate(("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")):
        given = "real" if family in REAL_INPUT else "complex"
        for suffix, axes in (("", [2]), ("2", [1, 2]), ("n", [0, 1, 2])):
            forward(family + suffix, family + suffix, given, transform(family, axes))
        # Axes of mixed sign and out of order, padded and cut, beside one that is not transformed.
        calls = (("", [1], [6], given), ("2", [-1, 0], [3, 7], given), ("n", [0, -1], [2, 8], given + "_f"))
        for column, (suffix, axes, sizes, source) in enumerate(calls):
            norm = NORMS[(row + column) % 3]
            words = (f"{family}{suffix} --axes {','.join(map(str, axes))} "
                     f"--size {','.join(map(str, sizes))} --norm {norm}")
            function = transform(family, axes, sizes, norm)
            forward(f"{family}{suffix}_sized", words, source, function)
            gradient(f"{family}{suffix}_grad", words, source, function)


def real_lengths() -> None:
    """Even lengths that are no multiple of 4, and whether the last bin's imaginary part counts."""
    for size in (6, 10, 14):
        forward(f"rfft_{size}", f"rfft --size {size}", "real", transform("rfft", [2], [size]))
    for size in (1, 6, 9):
        forward(f"irfft_{size}", f"irfft --size {size}", "complex", transform("irfft", [2], [size]))
    forward("irfft2_default", "irfft2 --size -1,-1", "complex", transform("irfft", [1, 2], [4, 8]))
    forward("fftn_last_sizes", "fftn --size 6,-1", "complex", transform("fft", [1, 2], [6, 5]))
    forward("rfftn_ndim", "rfftn --ndim 2", "real_f", transform("rfft", [1, 2]))
    gradient("fft_real_grad", "fft --size 7", "real", transform("fft", [2], [7]))
    gradient("irfft_real_grad", "irfft", "real", transform("irfft", [2]))


def shifts() -> None:
    x = INPUTS["complex"]
    add("fftshift", "fftshift complex.npy", fftshift(x))
    add("ifftshift", "ifftshift complex.npy --axes -1,0", ifftshift(x, (-1, 0)))
    add("fftshift_f", "fftshift real_f.npy --axes 1", fftshift(INPUTS["real_f"], 1))
    calls: dict[str, tuple[str, Linear]] = {
        "fft2_shift": ("fft2 --shift --size 3,7",
                       lambda x: fftshift(transform("fft", [1, 2], [3, 7])(x), (1, 2))),
        "ifft2_shift": ("ifft2 --shift --size 3,8", centered("ifft", [1, 2], [3, 8], False)),
        "fftn_centered": ("fftn --centered --size 2,7,3", centered("fft", [0, 1, 2], [2, 7, 3], True)),
    }
    for name, (words, function) in calls.items():
        forward(name, words, "complex", function)
        gradient(f"{name}_grad", words, "complex", function)
    for size in (8, 9):
        add(f"fftfreq_{size}", f"fftfreq --size {size} --rate 44.1k", np.fft.fftfreq(size, 1 / 44100))
        add(f"rfftfreq_{size}", f"rfftfreq --size {size}", np.fft.rfftfreq(size))


def cosines() -> None:
    """Each family meets each type and each norm. Gradients cover both directions."""
    sines = scipy.fft.dst(np.eye(3), norm="ortho")
    assert np.allclose(sines @ sines.T, np.eye(3)), "this SciPy is too old: its DST-II is not orthonormal"
    calls = (("", [-1], [6], "real"), ("n", [-1, 0], [7, 2], "complex"), ("n", [0, 1], [3, 4], "real_f"),
             ("", [1], [5], "complex_f"))
    for row, family in enumerate(("dct", "idct", "dst", "idst")):
        forward(f"{family}n", f"{family}n", "real", transform(family, [0, 1, 2]))
        for kind in (1, 2, 3, 4):
            suffix, axes, sizes, source = calls[(row + kind) % 4]
            norm = NORMS[(row + kind) % 3]
            words = (f"{family}{suffix} --type {kind} --axes {','.join(map(str, axes))} "
                     f"--size {','.join(map(str, sizes))} --norm {norm}")
            function = transform(family, axes, sizes, norm, type=kind)
            forward(f"{family}_{kind}", words, source, function)
            if family in ("dct", "idst"):
                gradient(f"{family}_{kind}_grad", words, source, function)


if __name__ == "__main__":
    families()
    real_lengths()
    shifts()
    cosines()
    (HERE / "cases.txt").write_text("\n".join(CASES) + "\n")
