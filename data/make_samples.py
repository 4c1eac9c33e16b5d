#!/usr/bin/env python3
"""Writes the synthetic samples beside this script. Needs NumPy, SciPy and Pillow."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import interpolate, signal
from scipy.io import wavfile

Samples = NDArray[np.float64]
HERE = Path(__file__).parent
SPEECH_RATE = 16_000
VOWEL_FORMANTS = [(730, 1090, 2440), (270, 2290, 3010), (570, 840, 2410), (300, 870, 2240)]


def save_wav(name: str, rate: int, samples: Samples, peak: float) -> None:
    scaled = samples * (peak * 2**15 / np.abs(samples).max())
    wavfile.write(HERE / name, rate, np.round(scaled.T).astype("<i2"))


def vowel(formants: tuple[int, ...], pitch: float) -> Samples:
    """Half a second of a falling pulse train, through one resonator for each formant."""
    time = np.arange(SPEECH_RATE // 2) / SPEECH_RATE
    phase = 2 * np.pi * pitch * (time - 0.2 * time**2)
    sound = np.sum([np.cos(k * phase) / k for k in range(1, 48)], axis=0)
    radius = np.exp(-np.pi * 90 / SPEECH_RATE)
    for formant in formants:
        poles = [1, -2 * radius * np.cos(2 * np.pi * formant / SPEECH_RATE), radius**2]
        sound = signal.lfilter([1], poles, sound)
    return np.asarray(sound / np.abs(sound).max() * signal.windows.tukey(time.size, 0.5))


def write_speech(rng: np.random.Generator) -> None:
    vowels = np.concatenate([vowel(f, 160 - 12 * i) for i, f in enumerate(VOWEL_FORMANTS)])
    save_wav("speech.wav", SPEECH_RATE, vowels + 3e-4 * rng.standard_normal(vowels.size), 0.7)


def write_room(rng: np.random.Generator) -> None:
    time = np.arange(SPEECH_RATE // 4) / SPEECH_RATE
    response = 0.03 * rng.standard_normal(time.size) * np.exp(-time / 0.04)
    response[0] = 1
    save_wav("room.wav", SPEECH_RATE, response, 0.5)


def write_music() -> None:
    rate = 44_100
    time = np.arange(rate * 3 // 4) / rate

    def pluck(pitch: float) -> Samples:
        partials = [np.sin(2 * np.pi * k * pitch * time) * np.exp(-k * time) / k**2 for k in range(1, 13)]
        return np.asarray(np.sum(partials, axis=0))

    save_wav("music.wav", rate, np.stack([pluck(440), 0.7 * pluck(659.255)]), 0.7)


def write_birdsong() -> None:
    """Whistles, a trill and a warble, each with overtones, in a little echo."""
    rate = 16_000
    song = np.zeros(3 * rate)

    def note(start: float, seconds: float, pitches: list[float], gain: float, wobble: float = 0) -> None:
        course = np.linspace(0, 1, int(seconds * rate))
        pitch = interpolate.PchipInterpolator(np.linspace(0, 1, len(pitches)), pitches)(course)
        pitch = 0.7 * pitch + wobble * np.sin(2 * np.pi * 10 * seconds * course)
        phase = 2 * np.pi * np.cumsum(pitch) / rate
        fades = [np.clip((rate / 2 - k * pitch) / 800, 0, 1) for k in range(1, 7)]  # no aliasing
        voice = np.sum([f * 0.22**k * np.sin((k + 1) * phase) for k, f in enumerate(fades)], axis=0)
        song[int(start * rate) :][: course.size] += gain * voice * signal.windows.tukey(course.size, 0.5)

    note(0.08, 0.36, [1300, 2100, 2450, 2500], 1)
    note(0.50, 0.30, [3200, 2900, 1900, 1700], 0.8)
    for i in range(8):
        note(0.88 + 0.105 * i, 0.085, [3900 - 90 * i, 2900 - 90 * i, 2400 - 90 * i], 0.3 + 0.08 * i)
    note(1.80, 0.66, [1500, 2000, 2300, 1900], 0.9, wobble=90)
    note(2.52, 0.36, [1600, 3100, 3300, 1400], 0.9)
    time = np.arange(rate // 2) / rate
    echo = 0.0004 * np.random.default_rng(2).standard_normal(time.size) * np.exp(-time / 0.03)
    echo[0] = 1
    save_wav("birdsong.wav", rate, signal.fftconvolve(song, echo)[: song.size], 0.9)


def write_capture(rng: np.random.Generator) -> None:
    time = np.arange(16_384) / 2.4e6
    carrier = 0.5 * np.exp(2j * np.pi * 300e3 * time)
    modulated = 0.2 * np.exp(1j * (2 * np.pi * -600e3 * time + 75 * np.sin(2 * np.pi * 1e3 * time)))
    parts = (carrier + modulated).view(np.float64) + 0.01 * rng.standard_normal(2 * time.size)
    np.round(127.5 + 127.5 * parts).astype(np.uint8).tofile(HERE / "capture.cu8")


def write_scope(rng: np.random.Generator) -> None:
    time = np.arange(1000) / 10_000
    first = np.sin(2 * np.pi * 1000 * time) + 0.05 * np.sin(2 * np.pi * 50 * time)
    second = 0.5 * signal.square(2 * np.pi * 250 * time + 0.01)
    volts = np.stack([first, second]) + 0.002 * rng.standard_normal((2, time.size))
    header = "Source,synthetic\nCoupling,DC\nTime (s),CH1,CH2"
    np.savetxt(HERE / "scope.csv", np.vstack([time, volts]).T, "%.4f", ",", header=header, comments="")


def write_bearing() -> None:
    """Each ball that meets the fault strikes a resonance, under the shaft's own shake and gravity."""
    time = np.arange(3000) / 5000
    since_strike = time % (1 / 107.3)
    ringing = np.exp(-since_strike / 0.002) * np.sin(2 * np.pi * 1800 * since_strike)
    shaft = 0.8 * np.exp(2j * np.pi * 29.5 * time)
    shake = np.stack([shaft.real + 0.02 * ringing, 1 + shaft.imag + 0.2 * ringing])
    shake += 0.02 * np.random.default_rng(3).standard_normal(shake.shape)
    np.savetxt(HERE / "bearing.csv", np.vstack([time, shake]).T, ["%.4f", "%.3f", "%.3f"], ",",
               header="time (s),ax (g),az (g)", comments="")


def write_tensors(rng: np.random.Generator) -> None:
    shapes = {"x": (4, 64), "y": (4, 64), "w": (64, 64), "volume": (8, 8, 8)}
    for name, shape in shapes.items():
        np.save(HERE / f"{name}.npy", rng.standard_normal(shape, np.float32))
    np.save(HERE / "z.npy", rng.standard_normal((4, 128), np.float32).view(np.complex64))
    rows, columns = np.mgrid[-32:32, -32:32]
    np.save(HERE / "image.npy", (np.hypot(rows, columns) < 6).astype(np.float32))


def write_photo() -> None:
    """A sun over a striped field, and a Gaussian mask with zero frequency at its centre."""
    rows, columns = np.mgrid[-48:48, -64:64]
    ground = np.where((columns * 12 // (abs(rows) + 4)) % 12 < 6, 30, 110)
    sky = np.where(np.hypot(rows + 18, columns - 24) < 14, 250, 170)
    Image.fromarray(np.where(rows > 10, ground, sky).astype(np.uint8)).save(HERE / "photo.png")
    mask = np.exp(-((rows / 96) ** 2 + (columns / 128) ** 2) / 0.01)
    np.save(HERE / "mask.npy", mask.astype(np.float16))


def write_kspace() -> None:
    """A phantom as four coils see it, in BART's order: two axes of space, a slice, the coils."""
    y, x = np.mgrid[-24:24, -24:24] / 24
    head = np.hypot(x / 0.7, y / 0.9)
    phantom = 1.0 * (head < 1) - 0.6 * (head < 0.88) + 0.4 * (np.hypot(x - 0.2, y + 0.25) < 0.2)
    phantom -= 0.3 * (np.hypot((x + 0.2) * 2, y - 0.2) < 0.3)
    places = 1.5 * 1j ** np.arange(4)
    nearness = 1 / (places - (x + 1j * y)[:, :, None, None])
    coils = phantom[:, :, None, None] * nearness / np.linalg.norm(nearness, axis=-1, keepdims=True)
    spectra = np.fft.fft2(np.fft.ifftshift(coils, (0, 1)), axes=(0, 1), norm="ortho")
    kspace = np.fft.fftshift(spectra, (0, 1)).astype("<c8")
    (HERE / "kspace.cfl").write_bytes(kspace.tobytes("F"))
    (HERE / "kspace.hdr").write_text("# Dimensions\n" + " ".join(map(str, kspace.shape)) + "\n")


def write_spokes() -> None:
    """The points of a radial scan, in radians."""
    points = np.outer(np.exp(1j * np.pi * np.arange(32) / 32), np.pi * np.arange(-32, 32) / 32).ravel()
    np.save(HERE / "spokes.npy", np.float32([points.real, points.imag]))


def write_case() -> None:
    """A framework's saved tensors, and NumPy's transform of one of them."""
    tensors = np.random.default_rng(4).standard_normal((2, 4, 64), np.float32)
    size = tensors[0].nbytes
    header = json.dumps({name: {"dtype": "F32", "shape": [4, 64], "data_offsets": [i * size, (i + 1) * size]}
                         for i, name in enumerate(["input", "weight"])}).encode().ljust(160)
    (HERE / "case.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + tensors.tobytes())
    np.save(HERE / "expected.npy", np.fft.rfft(tensors[0].astype(float)).astype(np.complex64))


def main() -> None:
    rng = np.random.default_rng(1)
    write_speech(rng)
    write_room(rng)
    write_music()
    write_birdsong()
    write_bearing()
    write_capture(rng)
    write_scope(rng)
    write_tensors(rng)
    write_photo()
    write_kspace()
    write_spokes()
    write_case()


if __name__ == "__main__":
    main()
