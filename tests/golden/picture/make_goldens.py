#!/usr/bin/env python3
"""Writes the inputs and expected pixels of tests/cli/picture.test. Needs SciPy and Matplotlib."""

from pathlib import Path
from typing import Any, Callable

import matplotlib
import numpy as np
from numpy.typing import NDArray
from scipy import signal

Array = NDArray[Any]
HERE = Path(__file__).parent
RATE = 8000


def levels(x: Array, edges: Array, middles: Array, width: int, size: int, hop: int,
           window: str = "hann", average: Callable[..., Array] = np.mean) -> Array:
    """The pixels in dB for rows between `edges`, as docs/pictures.md defines them."""
    real = bool(np.isrealobj(x))
    frequency, _, spectra = signal.stft(x, RATE, window, size, size - hop, return_onesided=real, padded=False)
    power = np.abs(spectra[..., np.argsort(frequency), :]) ** 2
    frequency = np.sort(frequency)
    if real:
        power[..., (frequency > 0) & (frequency < RATE / 2), :] *= 4
    column = np.minimum(np.arange(power.shape[-1]) * hop * width // x.shape[-1], width - 1)
    power = np.stack([average(power[..., column == c], axis=-1) for c in range(width)], axis=-1)
    rows = []
    for low, middle, high in zip(edges, middles, edges[1:]):
        inside = (frequency >= low) & ((frequency < high) | ((frequency == high) & (high == edges[-1])))
        if inside.any():
            rows.append(power[..., inside, :].max(axis=-2))
        else:
            rows.append(np.apply_along_axis(lambda p: np.exp(np.interp(middle, frequency, np.log(p))), -2, power))
    return np.asarray(10 * np.log10(np.stack(rows, axis=-2)))


def split(marks: Array) -> tuple[Array, Array]:
    """Edges and middles, from marks half a row apart."""
    return marks[::2], marks[1::2]


def slaney_marks(count: int) -> Array:
    mel = np.linspace(0, 15 + 27 * np.log(RATE / 2 / 1000) / np.log(6.4), count)
    hertz = np.where(mel < 15, mel * 200 / 3, 1000 * 6.4 ** ((mel - 15) / 27))
    return np.append(hertz[:-1], RATE / 2)


def save_picture(name: str, values: Array, colors: str, low: float, high: float) -> None:
    rgb = np.round(255 * matplotlib.colormaps[colors]((values - low) / (high - low))[..., :3])
    header = f"P6\n{values.shape[1]} {values.shape[0]}\n255\n".encode()
    (HERE / f"{name}.ppm").write_bytes(header + rgb.astype(np.uint8).tobytes())


def write_spectrograms(rng: np.random.Generator) -> None:
    time = np.arange(2400) / RATE
    sweep = 0.5 * signal.chirp(time, 100, time[-1], 3500)
    stereo = np.stack([sweep, 0.1 * np.cos(2 * np.pi * 440 * time) + 0.2]) + 1e-3 * rng.standard_normal((2, 2400))
    stereo = stereo.astype(np.float32)
    radio = (signal.hilbert(sweep).conj() + 0.01 * rng.standard_normal(2400)).astype(np.complex64)
    np.save(HERE / "stereo.npy", stereo)
    np.save(HERE / "radio.npy", radio)
    x = stereo.astype(np.float64)
    linear = split(np.linspace(0, 4000, 49))
    both_sides = split(np.linspace(-4000, 4000, 41))
    cases = {
        "linear": levels(x, *linear, 14, 128, 3),
        "greatest": levels(x, *linear, 14, 101, 37, "blackman", np.max),
        "log": levels(x, *split(np.geomspace(30, 3900, 49)), 14, 128, 32),
        "mel": levels(x, *split(slaney_marks(49)), 14, 128, 32),
        "two_sided": levels(radio.astype(np.complex128), *both_sides, 14, 75, 20),
    }
    for name, pixels in cases.items():
        np.save(HERE / f"{name}.npy", pixels)
    save_picture("linear", np.concatenate(cases["linear"][:, ::-1]), "magma", -120, 0)
    save_picture("log", np.concatenate(cases["log"][:, ::-1]), "viridis", -70, -10)


def write_heat_maps(rng: np.random.Generator) -> None:
    matrices = rng.standard_normal((2, 6, 8))
    np.save(HERE / "matrices.npy", matrices)
    stacked = np.concatenate(matrices)
    low, high = stacked.min(), stacked.max()
    save_picture("matrices", stacked, "inferno", low, high)
    save_picture("enlarged", stacked.repeat(2, axis=0).repeat(3, axis=1), "gray", low, high)
    save_picture("reduced", stacked.reshape(4, 3, 4, 2).max(axis=(1, 3)), "magma", low, high)


if __name__ == "__main__":
    write_spectrograms(np.random.default_rng(4))
    write_heat_maps(np.random.default_rng(5))
