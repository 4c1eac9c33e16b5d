"""Writes the files beside this script, with NumPy alone.

Each line of cases.txt is the expected file, the relative L2 error allowed, and fftk's arguments.
Expected values are worked out in double precision from the inputs as they are stored.
"""

from pathlib import Path
from typing import Any, Iterator, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
HERE = Path(__file__).parent
RANDOM = np.random.default_rng(5)

# Single-precision work is within a few of its own roundings. In a half type that can tip a value
# over to the next one, but not most of them.
TOLERANCES = {"float64": 1e-15, "float32": 5e-7, "float16": 2.0**-12, "bfloat16": 2.0**-9}


class Case(NamedTuple):
    name: str
    expected: Array
    tolerance: float
    arguments: str


def save(name: str, array: Array) -> str:
    np.save(HERE / f"{name}.npy", array)
    return f"{name}.npy"


def stored(values: Array, dtype: str) -> Array:
    if dtype != "bfloat16":
        return values.astype(dtype)
    fraction, exponent = np.frexp(values.astype("float64"))
    rounded = np.ldexp(np.rint(fraction * 256), exponent - 8).astype("<f4")
    return (rounded.view("<u4") >> 16).astype("<u2").view("V2")


def as_complex(pairs: Array) -> Array:
    if pairs.dtype.kind == "V":
        pairs = (pairs.view("<u2").astype("<u4") << 16).view("<f4")
    return pairs[..., 0].astype("float64") + 1j * pairs[..., 1].astype("float64")


def as_pairs(values: Array, dtype: str) -> Array:
    return stored(np.ascontiguousarray(np.stack([values.real, values.imag], axis=-1)), dtype)


def noise(*shape: int) -> Array:
    return RANDOM.standard_normal(shape)


def transform_cases(dtype: str) -> Iterator[Case]:
    pairs = stored(noise(3, 4, 5, 2), dtype)
    words = f"{save(f'pairs-{dtype}', pairs)} --pairs --dtype {dtype}"
    z = as_complex(pairs)
    results = {
        "1d": ("fftn --axes 1", np.fft.fft(z, axis=1)),
        "2d": ("fftn --axes 2,0", np.fft.fftn(z, axes=(2, 0))),
        "3d": ("ifftn --ndim 3 --norm ortho", np.fft.ifftn(z, norm="ortho")),
        "padded": ("fftn --axes -1,1 --size 6,-1", np.fft.fftn(z, s=(6, 4), axes=(2, 1))),
        "cut": ("ifftn --axes 1,2,0 --size 2,7,2", np.fft.ifftn(z, s=(2, 7, 2), axes=(1, 2, 0))),
    }
    for name, (command, result) in results.items():
        yield Case(f"{name}-{dtype}", as_pairs(result, dtype), TOLERANCES[dtype], f"{command} {words}")


def cast_cases() -> Iterator[Case]:
    z = 10 * as_complex(noise(3, 6, 2))
    z[0, :4] = [0, 2j, 1 + 2.0**-11 + 2.0**-40, 1 + 2.0**-8 + 2.0**-40]
    given = save("cast-input", z)
    for dtype in ["int8", "int32", "int64", "float16", "bfloat16", "float32", "float64"]:
        yield Case(f"cast-{dtype}", stored(z.real, dtype), 0, f"cast {given} --dtype {dtype}")
    yield Case("cast-bool", z != 0, 0, f"cast {given} --dtype bool")
    narrow = z.astype("complex64")
    yield Case("cast-complex64", narrow, 0, f"cast {given} --dtype complex64")
    yield Case("cast-widened", narrow.astype("complex128"), 0, "cast cast-complex64.npy --dtype complex128")
    yield Case("cast-from-int8", z.real.astype("int8").astype("complex64"), 0, "cast cast-int8.npy --dtype complex64")
    yield Case("cast-to-pairs", as_pairs(z, "bfloat16"), 0, f"cast {given} --out-pairs --dtype bfloat16")
    joined = as_complex(as_pairs(z, "bfloat16")).astype("complex64")
    yield Case("cast-from-pairs", joined, 0, "cast cast-to-pairs.npy --in-pairs")
    parts = {"abs": abs(z), "db": 20 * np.log10(np.maximum(abs(z), 1e-15)), "phase": np.angle(z), "conj": z.conj()}
    for part, result in parts.items():
        yield Case(f"part-{part}", result, TOLERANCES["float64"], f"cast {given} --part {part}")


def layer_cases() -> Iterator[Case]:
    """A layer of 7 inputs and 5 outputs."""
    x, y, w = (stored(noise(*shape, 2), "float32") for shape in [(2, 3, 7), (2, 3, 5), (5, 7)])
    inputs, outputs, weights = save("layer-x", x), save("layer-y", y), save("layer-w", w)
    x, y, w = as_complex(x), as_complex(y), as_complex(w)
    results = {
        "dense": (f"{inputs} {weights} --transpose", x @ w.T),
        "dense-gradient": (f"{outputs} {weights} --conj", y @ w.conj()),
        "transposed": (f"{outputs} {weights}", y @ w),
        "transposed-gradient": (f"{inputs} {weights} --transpose --conj", x @ w.conj().T),
    }
    for name, (words, result) in results.items():
        yield Case(name, as_pairs(result, "float32"), TOLERANCES["float32"], f"matmul --pairs {words}")
    real, vector = np.asfortranarray(noise(7, 4)), noise(7)
    matrix, row, double = save("matrix", real), save("vector", vector), TOLERANCES["float64"]
    yield Case("complex-by-real", x @ real, double, f"matmul --in-pairs=1 {inputs} {matrix}")
    yield Case("vector-by-matrix", vector @ real, double, f"matmul {row} {matrix}")
    yield Case("batch-by-vector", x @ vector, double, f"matmul --in-pairs=1 {inputs} {row}")
    yield Case("gram", real @ real.T, double, f"matmul {matrix} {matrix} --transpose")
    yield Case("mul-row", vector * x, double, f"mul --in-pairs=2 {row} {inputs}")
    column = np.asfortranarray(noise(2, 3, 1))
    yield Case("mul-outer", column * vector, double, f"mul {save('column', column)} {row}")
    yield Case("mul-orders", x * column, double, f"mul --in-pairs=1 {inputs} column.npy")


def main() -> None:
    cases = [case for dtype in ["float32", "float16", "bfloat16"] for case in transform_cases(dtype)]
    cases += [*cast_cases(), *layer_cases()]
    lines = [f"{save(case.name, case.expected)} {case.tolerance:.3g} {case.arguments}\n" for case in cases]
    (HERE / "cases.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
