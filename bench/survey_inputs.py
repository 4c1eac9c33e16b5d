"""The survey's input files: shapes, orders and types drawn at random, and made without NumPy."""

import functools
import math
import random
import struct
from dataclasses import dataclass, replace
from pathlib import Path

from jobs_inputs import NOISE_LENGTH, repeat

RATE = 48000

# For each type: NumPy's name, the `struct` code of a part, and what a value of 1 is stored as.
TYPES = {
    "uint8": ("|u1", "B", 127),
    "int16": ("<i2", "h", 2**15 - 1),
    "int24": ("", "i", 2**31 - 1),
    "int32": ("<i4", "i", 2**31 - 1),
    "float16": ("<f2", "e", 1),
    "float32": ("<f4", "f", 1),
    "float64": ("<f8", "d", 1),
    "complex64": ("<c8", "f", 1),
    "complex128": ("<c16", "d", 1),
}
REAL = ("float32", "float32", "float64", "int16")
COMPLEX = ("complex64", "complex64", "complex128")
ANY = ("uint8", "int16", "int32", "float16", "float32", "float64", "complex64")
DECAY_LENGTH = 60001


@functools.cache
def values(content: str) -> list[float]:
    """One period of a file's values. The tone fills it with whole cycles, and so never jumps."""
    source = random.Random(1)
    if content == "noise":
        return [source.uniform(-0.5, 0.5) for _ in range(NOISE_LENGTH)]
    if content == "decay":
        return [source.uniform(-0.9, 0.9) * (math.exp(-i / 4000) + 1e-4)
                for i in range(DECAY_LENGTH)]
    step = 2 * math.pi * 2411 / NOISE_LENGTH
    return [0.5 * math.sin(step * i) + source.gauss(0, 0.01) for i in range(NOISE_LENGTH)]


@functools.cache
def period(content: str, dtype: str) -> bytes:
    _, code, unit = TYPES[dtype]
    zero = 128 if dtype == "uint8" else 0
    parts = values(content) if unit == 1 else [round(unit * x) + zero for x in values(content)]
    packed = bytearray(struct.pack(f"<{len(parts)}{code}", *parts))
    if dtype == "int24":
        del packed[::4]
    return bytes(packed)


@dataclass(frozen=True)
class File:
    """A tensor as .npy, or (channels, samples) as WAV."""

    shape: tuple[int, ...]
    dtype: str
    form: str = "C"  # or "F" for Fortran order, or "WAV"
    content: str = "tone"

    @property
    def suffix(self) -> str:
        return ".wav" if self.form == "WAV" else ".npy"

    def __str__(self) -> str:
        form = "" if self.form == "C" else f" {self.form}"
        return f"{'×'.join(map(str, self.shape))} {self.dtype}{form}"

    def header(self, part_bytes: int, size: int) -> bytes:
        if self.form == "WAV":
            frame = self.shape[0] * part_bytes
            return struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", size + 36, b"WAVE", b"fmt ", 16,
                               3 if self.dtype == "float32" else 1, self.shape[0], RATE,
                               RATE * frame, frame, 8 * part_bytes, b"data", size)
        fields = {"descr": TYPES[self.dtype][0], "fortran_order": self.form == "F",
                  "shape": self.shape}
        text = str(fields).ljust(117) + "\n"
        return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode()

    def write(self, path: Path) -> None:
        block = period(self.content, self.dtype)
        part_bytes = len(block) // len(values(self.content))
        size = math.prod(self.shape) * part_bytes * (2 if self.dtype in COMPLEX else 1)
        with path.open("wb") as file:
            file.write(self.header(part_bytes, size))
            repeat(file, block, size)


class Draw(random.Random):
    """Draws files of about `count` elements. Nothing but their lengths depends on that count."""

    count = 0

    def between(self, least: float, most: float) -> int:
        return round(least * (most / least) ** self.random())

    def length(self, about: float) -> int:
        """Half of all lengths are round, with three leading bits, and the rest are anything."""
        whole = max(2, round(about * self.uniform(0.97, 1.03)))
        dropped = max(0, whole.bit_length() - 3) if self.random() < 0.5 else 0
        return whole >> dropped << dropped

    def tensor(self, types: tuple[str, ...], ranks: tuple[int, ...] = (1, 2, 2, 2, 3)) -> File:
        rank = self.choice(ranks)
        few = min(self.between(3, 300), self.count ** (1 / rank))
        side, rest = self.count ** (1 / rank), (self.count / few) ** (1 / max(rank - 1, 1))
        sides = self.choice([[side] * rank, [few] + [rest] * (rank - 1),
                             [rest] * (rank - 1) + [few]])
        shape = tuple(map(self.length, sides if rank > 1 else [side]))
        return File(shape, self.choice(types), self.choice("CCF") if rank > 1 else "C")

    def signals(self, types: tuple[str, ...] = REAL, channels: int = 0,
                shortest: int = 2000) -> File:
        """One signal, two, several or thousands, unless `channels` says."""
        drawn = self.choice([1, 1, 2, 2, self.between(3, 16), self.between(16, 64),
                             self.between(200, 3000)])
        drawn = channels or drawn
        channels = min(drawn, max(2, self.count // shortest))
        shape = (channels, self.length(max(shortest, self.count / channels)))
        dtype, encoding = self.choice(types), self.choice(["int16", "int16", "int24", "float32"])
        form = self.choice(["WAV", "WAV", "C", "C", "F"])
        if form == "WAV" and types == REAL and drawn <= 64:
            return File(shape, encoding, form)
        file = File(shape, dtype, "F" if form == "F" else "C")
        return file if channels > 1 else replace(file, shape=shape[1:], form="C")

    def rows(self, length: int, types: tuple[str, ...] = REAL) -> File:
        return File((max(2, self.count // length), length), self.choice(types))
