"""Writes the files beside this script. It needs NumPy, SciPy and ffmpeg."""

import io
import subprocess
from pathlib import Path

import numpy as np
import scipy.io.wavfile

HERE = Path(__file__).parent
rng = np.random.default_rng(6)


def save(name: str, array: np.ndarray) -> None:
    np.save(HERE / f"{name}.npy", array)


def ffmpeg(arguments: str, data: bytes) -> bytes:
    command = ["ffmpeg", "-v", "error", *arguments.split(), "-bitexact", "-"]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def encode(name: str, options: str, frames: np.ndarray) -> bytes:
    """As ffmpeg writes it to a pipe, where it cannot fill in the length."""
    stream = ffmpeg(f"-f s16le -ar 8000 -ac {frames.shape[1]} -i - {options}", frames.tobytes())
    (HERE / name).write_bytes(stream)
    return stream


def write_tensors() -> None:
    x = (rng.standard_normal((2, 3, 4)) + 1j * rng.standard_normal((2, 3, 4))).astype("complex64")
    save("cube", x)
    save("cube_fortran", np.asfortranarray(x))
    save("cube_big_endian", np.asfortranarray(x.astype(">c8")))
    save("cube_pairs", np.stack([x.real, x.imag], axis=-1))
    save("cube_pairs_fortran", np.asfortranarray(np.stack([x.real, x.imag], axis=-1)))
    for version in (2, 3):
        buffer = io.BytesIO()
        np.lib.format.write_array(buffer, x, version=(version, 0))
        (HERE / f"cube_version{version}.npy").write_bytes(buffer.getvalue())
    save("scalar", np.array(2.5))
    save("no_rows", np.zeros((0, 3), "int8"))
    save("long_header", np.ones((1,) * 20 + (2,), bool))
    save("strings", np.array(["a"]))
    save("records", np.zeros(2, [("a", "f4")]))


def write_audio() -> None:
    frames = rng.integers(-32768, 32768, (301, 2)).astype("<i2")
    save("stereo", np.ascontiguousarray(frames.T / 32768, "float32"))
    scipy.io.wavfile.write(HERE / "stereo.wav", 8000, frames)
    scipy.io.wavfile.write(HERE / "stereo_float.wav", 8000, (frames / 32768).astype("float32"))
    for name, options in [("wav", "-f wav"), ("rf64", "-rf64 always -f wav"), ("flac", "-f flac"),
                          ("24.wav", "-c:a pcm_s24le -f wav"), ("aiff", "-f aiff"),
                          ("au", "-f au"), ("caf", "-f caf")]:
        encode(f"piped.{name}", options, frames)
    mulaw = encode("mulaw.rf64", "-c:a pcm_mulaw -rf64 always -f wav", frames)
    decoded = np.frombuffer(ffmpeg("-ignore_length 1 -i - -f f32le", mulaw), "<f4")
    save("mulaw", np.ascontiguousarray(decoded.reshape(-1, 2).T))

    # Loud and then silent, so that the first frame's bit rate misleads.
    fading = np.concatenate([rng.integers(-9999, 9999, 1500), np.zeros(20000)]).astype("<i2")[:, None]
    mp3 = encode("fading.mp3", "-q:a 0 -f mp3", fading)
    (HERE / "fading.mp3.length").write_text(f"{len(ffmpeg('-i - -f s16le', mp3)) // 2}\n")
    encode("fading.ogg", "-c:a libvorbis -f ogg", fading)
    encode("short.ogg", "-c:a libvorbis -f ogg", frames)


write_tensors()
write_audio()
