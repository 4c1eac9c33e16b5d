"""Writes the inputs and expected results of signal analysis. Needs librosa and SciPy.

Results are worked out in double from the inputs as stored, and then rounded to fftk's type.
"""

from pathlib import Path

import librosa
import numpy as np
import scipy.io.wavfile
import scipy.signal
from numpy.typing import DTypeLike, NDArray

HERE = Path(__file__).parent
RATE = 16000
Array = NDArray[np.inexact]
rng = np.random.default_rng(7)


def save(name: str, values: Array, dtype: DTypeLike = None) -> Array:
    np.save(HERE / f"{name}.npy", values if dtype is None else values.astype(dtype))
    return values


def complex_noise(*shape: int) -> Array:
    return rng.standard_normal(shape) + 1j * rng.standard_normal(shape)


def write_audio() -> Array:
    """Loud from the first sample, so that padding shows, and almost silent in the middle."""
    samples = rng.integers(-20000, 20000, (2, 2400)).astype(np.int16)
    samples[:, 900:1500] = 0
    scipy.io.wavfile.write(HERE / "noise.wav", RATE, samples.T)
    return samples / 32768


def write_stft(audio: Array, real: Array, iq: Array, cube: Array) -> None:
    save("stft_default", librosa.stft(audio[0]), np.complex64)
    save("stft_reflect", librosa.stft(audio, n_fft=101, hop_length=200, win_length=90,
                                      window="hamming", pad_mode="reflect"), np.complex64)
    save("stft_uncentred", librosa.stft(real, n_fft=30, hop_length=23, window=("kaiser", 8.6),
                                        center=False))
    save("stft_cube", librosa.stft(cube, n_fft=16, hop_length=9, window="blackmanharris"))
    save("stft_short", librosa.stft(real[:5], n_fft=32, hop_length=2, pad_mode="reflect"))
    weights = save("weights", rng.random(24))
    save("stft_weights", librosa.stft(real, n_fft=32, hop_length=40, win_length=24, window=weights))
    parts = [librosa.stft(part, n_fft=16, hop_length=8, window="flattop") for part in (iq.real, iq.imag)]
    whole = [np.concatenate([half, half[-2:0:-1].conj()]) for half in parts]
    save("stft_iq", whole[0] + 1j * whole[1])


def write_istft() -> None:
    """These spectra belong to no signal, so a wrong window or divisor cannot cancel out."""
    spectra = save("spectra", complex_noise(2, 5, 300))
    save("istft_default", librosa.istft(spectra))
    save("istft_odd", librosa.istft(spectra, n_fft=9, hop_length=3, win_length=7,
                                    window="blackman", length=500))
    save("istft_uncentred", librosa.istft(spectra, hop_length=3, window="hamming", center=False))
    save("istft_long", librosa.istft(spectra, length=620))


def write_mel(audio: Array) -> None:
    def mel(signal: Array, **options: object) -> Array:
        return librosa.feature.melspectrogram(y=signal, sr=RATE, dtype=np.float64, **options)

    save("mel_default", mel(audio), np.float32)
    banded = mel(audio, n_fft=255, hop_length=150, n_mels=21, fmin=300, fmax=6000, htk=True)
    save("mel_db", librosa.power_to_db(banded, top_db=None), np.float32)
    save("mel_torchaudio", mel(audio, n_fft=400, hop_length=200, pad_mode="reflect", n_mels=40,
                               htk=True, norm=None), np.float32)

    def whisper(signal: Array) -> Array:
        power = mel(signal, n_fft=400, hop_length=160, pad_mode="reflect", n_mels=80)[:, :-1]
        levels = np.log10(np.maximum(power, 1e-10))
        return (np.maximum(levels, levels.max() - 8) + 4) / 4

    save("mel_whisper", whisper(audio.mean(axis=0)), np.float32)
    click = np.zeros(640)
    click[-1] = 1
    save("mel_click", whisper(save("click", click)))


def write_spectrum(audio: Array, real: Array, iq: Array, cube: Array) -> None:
    def table(name: str, frequency: Array, values: Array) -> None:
        order = np.argsort(frequency)
        save(name, np.vstack([frequency, values.reshape(-1, len(frequency))])[:, order])

    welch = scipy.signal.welch
    table("spectrum_density", *welch(audio, RATE, nperseg=128, detrend=False))
    table("spectrum_power", *welch(real, 1, "blackman", 33, scaling="spectrum", detrend="linear"))
    table("spectrum_cube", *welch(cube, 1, nperseg=40, scaling="spectrum", detrend=False))
    frequency, power = welch(iq, 8, "hamming", 15, 12, return_onesided=False, scaling="spectrum")
    table("spectrum_iq", frequency + 100, 10 * np.log10(power))
    frequency, _, power = scipy.signal.spectrogram(real, 1, "hann", 4, 3, detrend=False, scaling="spectrum")
    table("spectrum_max", frequency, power.max(axis=-1))


def write_convolve(audio: Array, real: Array, iq: Array, cube: Array) -> None:
    kernel = save("kernel", rng.standard_normal((2, 20)).astype(np.float32)).astype(float)
    save("convolve_stereo", scipy.signal.fftconvolve(audio, kernel, axes=1), np.float32)
    for name in ["convolve", "correlate"]:
        method = getattr(scipy.signal, name)
        for mode in ["full", "same", "valid"]:
            save(f"{name}_{mode}", method(real, iq, mode, "direct"))
            save(f"{name}_{mode}_swapped", method(iq, real, mode, "direct"))
        save(f"{name}_2d", method(cube, kernel[None], "same", "direct"))
    save("convolve_broadcast", scipy.signal.fftconvolve(cube[:, :1], kernel[None], axes=2))
    save("column", cube[:, :1])


def main() -> None:
    audio = write_audio()
    real = save("real", rng.standard_normal(300) + np.linspace(1, 3, 300))
    iq = save("iq", complex_noise(50))
    cube = save("cube", rng.standard_normal((2, 3, 40)))
    write_stft(audio, real, iq, cube)
    write_istft()
    write_mel(audio)
    write_spectrum(audio, real, iq, cube)
    write_convolve(audio, real, iq, cube)


if __name__ == "__main__":
    main()
