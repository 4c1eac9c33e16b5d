"""The commands that move elements, on 256 MiB, each against `cp` of its result."""

import math
from pathlib import Path

from jobs_inputs import Maker, noise, repeat, tensor
from jobs_rows import Peer, Row

BYTES = {"uint8": 1, "int16": 2, "float32": 4}
SQUARE = (8192, 8192)


def raw(dtype: str, shape: tuple[int, ...]) -> Maker:
    """The bytes of noise, which are only moved, so that they may stand for any type."""

    def make(path: Path) -> None:
        with path.open("wb") as file:
            repeat(file, noise("f", math.prod(shape)), BYTES[dtype] * math.prod(shape))

    return make


def row(name: str, words: str, want: str, shape: tuple[int, ...], dtype: str = "float32") -> Row:
    """`want` is NumPy's expression for the result, of the input x."""
    lengths = ",".join(map(str, shape))
    check = (f"import numpy; x = numpy.fromfile('in.raw', '{dtype}').reshape({shape}); "
             f"assert numpy.array_equal(numpy.load('out.npy'), {want})")
    return Row(f"moving-{name}", f"`{words}`, {lengths.replace(',', ' × ')} `{dtype}`",
               f"fftk {words} in.raw --in-dtype {dtype} --shape {lengths} -o out.npy",
               {"in.raw": raw(dtype, shape)}, slower_than=("cp", 1.3), most_mib=64,
               check=Peer("NumPy", check, "numpy"))


def joined(name: str, axis: int, shape: tuple[int, ...]) -> Row:
    check = ("import numpy; x = numpy.load('in.npy'); "
             f"assert numpy.array_equal(numpy.load('out.npy'), numpy.concatenate([x, x], {axis}))")
    return Row(f"moving-{name}", f"`concat --axis {axis}`, two of {shape[0]} × {shape[1]} `float32`",
               f"fftk concat in.npy in.npy --axis {axis} -o out.npy",
               {"in.npy": tensor(shape, parts=1)}, slower_than=("cp", 1.3), most_mib=64,
               check=Peer("NumPy", check, "numpy"))


ROWS = [
    row("transpose-square", "transpose", "x.T", SQUARE),
    row("transpose-long", "transpose", "x.T", (2**25, 2)),
    row("transpose-wide", "transpose", "x.T", (64, 2**20)),
    row("transpose-bytes", "transpose", "x.T", (16384, 16384), "uint8"),
    row("transpose-volume", "transpose --axes 1,2,0", "x.transpose(1, 2, 0)", (256, 512, 512)),
    row("order", "cast --order F", "x", SQUARE),
    row("slice", "slice --index 1:,1:", "x[1:, 1:]", SQUARE),
    row("slice-flip", "slice --index ::-1,::-1", "x[::-1, ::-1]", (16384, 16384), "uint8"),
    row("slice-swap", "slice --index :,::-1", "x[:, ::-1]", (2**26, 2), "int16"),
    row("slice-step", "slice --index ::2", "x[::2]", (2**28,), "int16"),
    row("pad", "pad --before 3,3", "numpy.pad(x, (3, 0))", SQUARE),
    row("pad-short-rows", "pad --after 1", "numpy.pad(x, ((0, 0), (0, 1)))", (2**24, 3)),
    row("roll", "roll --by 100,100", "numpy.roll(x, 100, (0, 1))", SQUARE),
    row("roll-short-rows", "roll --by 1", "numpy.roll(x, 1, 1)", (2**24, 4)),
    joined("concat", 0, (4096, 8192)),
    joined("concat-columns", 1, (2**24, 2)),
]
