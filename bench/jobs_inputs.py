"""The input files of the whole-process benchmark, made without NumPy."""

import math
import random
import struct
from array import array
from pathlib import Path
from typing import BinaryIO, Callable

RATE = 44100
NOISE_LENGTH = 262147  # a prime, so that no two rows of a tensor are the same

Maker = Callable[[Path], None]


def repeat(file: BinaryIO, block: bytes, size: int) -> None:
    for _ in range(size // len(block)):
        file.write(block)
    file.write(block[: size % len(block)])


def noise(code: str, count: int) -> bytes:
    source = random.Random(1)
    return array(code, (source.uniform(-1, 1) for _ in range(min(count, NOISE_LENGTH)))).tobytes()


def tensor(shape: tuple[int, ...], code: str = "f", parts: int = 2) -> Maker:
    """Noise as .npy, complex or with one part real, whose parts have the `array` type code."""

    def make(path: Path) -> None:
        size, count = parts * array(code).itemsize, math.prod(shape)
        header = f"{{'descr': '<{'c' if parts == 2 else 'f'}{size}', 'fortran_order': False, 'shape': {shape}, }}"
        header = header.ljust(117) + "\n"
        with path.open("wb") as file:
            file.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode())
            repeat(file, noise(code, parts * count), size * count)

    return make


def bart_tensor(shape: tuple[int, ...]) -> Maker:
    """The same single-precision numbers as BART's pair of files, whose first axis is the innermost."""

    def make(path: Path) -> None:
        path.with_suffix(".hdr").write_text("# Dimensions\n" + " ".join(map(str, shape[::-1])) + "\n")
        with path.open("wb") as file:
            repeat(file, noise("f", 2 * math.prod(shape)), 8 * math.prod(shape))

    return make


def stereo(seconds: int, streamed: bool = False) -> Maker:
    """A 16-bit WAV of tones in noise. A streamed one does not tell its length, as ffmpeg's does not."""

    def make(path: Path) -> None:
        source = random.Random(2)
        samples = array("h", (round(8000 * math.sin(frame * pitch) + source.gauss(0, 1500))
                              for frame in range(NOISE_LENGTH) for pitch in (0.0627, 0.2113)))
        size = 4 * RATE * seconds
        riff, data = (0xFFFFFFFF, 0xFFFFFFFF) if streamed else (size + 36, size)
        with path.open("wb") as file:
            file.write(struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", riff, b"WAVE", b"fmt ", 16, 1, 2,
                                   RATE, 4 * RATE, 4, 16, b"data", data))
            repeat(file, samples.tobytes(), size)

    return make


def table(rows: int) -> Maker:
    """Two columns of CSV, with the digits that an instrument writes."""

    def make(path: Path) -> None:
        source, lines = random.Random(3), 50_000
        block = "".join(f"{source.gauss(0, 1):.6f},{source.gauss(0, 1):.6e}\n" for _ in range(lines))
        with path.open("wb") as file:
            repeat(file, block.encode(), len(block) * (rows // lines))

    return make
