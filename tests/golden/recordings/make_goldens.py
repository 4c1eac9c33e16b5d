"""Writes the files beside this script. It needs NumPy, ffmpeg, SoX, lame, flac and oggenc."""

import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import numpy as np
import numpy.typing as npt

HERE = Path(__file__).parent
RATE = 8000


def chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def write_signal_chunk() -> None:
    """Follows docs/formats.md. version1.wav must never change: every later fftk reads it."""
    ramp = np.arange(1, 13, dtype="<f4") / 16
    fields = struct.pack("<IHHdd", 1235, 4, 15, 1234.56, 100.3e6) + "north\0Süd\0µV\0\0".encode()
    own = struct.pack("<II", 1, zlib.crc32(fields)) + fields
    chunks = [
        chunk(b"fmt ", struct.pack("<HHIIHHH", 3, 4, 1235, 1235 * 16, 16, 32, 0)),
        chunk(b"fact", struct.pack("<I", 3)),
        chunk(b"fftk", own),
        chunk(b"data", ramp.tobytes()),
    ]
    (HERE / "version1.wav").write_bytes(chunk(b"RIFF", b"WAVE" + b"".join(chunks)))
    np.save(HERE / "version1.npy", np.ascontiguousarray(ramp.view("<c8").reshape(3, 2).T))


def tones(frequencies: list[int], length: int) -> npt.NDArray[np.float64]:
    """A channel for each frequency, interleaved."""
    return 0.3 * np.sin(2 * np.pi * np.outer(np.arange(length), frequencies) / RATE)


def encode(name: str, command: str, frames: npt.NDArray[np.float64], bits: int = 16) -> None:
    """The command turns the WAV file {0} into {1}."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
        sox = f"sox -D -t f64 -r {RATE} -c {frames.shape[1]} - -e signed -b {bits} {wav.name}"
        subprocess.run(sox.split(), input=frames.tobytes(), check=True)
        subprocess.run(command.format(wav.name, HERE / name).split(), check=True)


def ffmpeg(options: str = "") -> str:
    return f"ffmpeg -v error -y -i {{0}} -bitexact {options} {{1}}"


def write_lossless() -> None:
    """The length is odd, so that Wave64 is padded."""
    ramp = np.arange(-50, 51.0)[:, None] / 64
    np.save(HERE / "ramp.npy", ramp[:, 0].astype("float32"))
    encode("float32.w64", ffmpeg("-c:a pcm_f32le"), ramp)
    encode("float64.w64", ffmpeg("-c:a pcm_f64le"), ramp)
    encode("ramp.flac", "flac -sf --no-padding {0} -o {1}", ramp)
    encode("wide.flac", "flac -sf --no-padding {0} -o {1}", ramp, bits=32)
    encode("flac.oga", "flac -sf --no-padding --ogg --serial-number=1 {0} -o {1}", ramp)
    encode("ramp.voc", "sox {0} {1}", ramp)
    encode("ramp.au", "sox {0} {1}", ramp)
    encode("signed8.aiff", "sox -D {0} --comment x -b 8 {1}", ramp)


def write_containers() -> None:
    ramp = np.arange(-50, 51.0)[:, None] / 64
    encode("ramp.wav", "sox {0} {1}", ramp)
    encode("ramp.rf64", ffmpeg("-rf64 always -f wav"), ramp)
    encode("ramp.rifx", "sox {0} -B -t wav {1}", ramp)
    encode("ramp.aiff", ffmpeg(), ramp)
    encode("ramp.caf", ffmpeg(), ramp)
    encode("ramp.sph", "sox {0} {1}", ramp)
    encode("ramp.avr", "sox {0} {1}", ramp)
    encode("ramp.sds", "sox {0} {1}", ramp)
    encode("titled.flac", ffmpeg("-metadata title=Ramp -metadata_header_padding 0"), ramp)


def write_lossy() -> None:
    tone = tones([440], 8000)
    encode("tone.mp3", "lame --quiet -b 24 {0} {1}", tone)
    encode("stereo.mp3", "lame --quiet -b 32 {0} {1}", tones([440, 660], 1000))
    encode("bare.mp3", "lame --quiet -t -b 16 {0} {1}", tone)
    # Loud and then silent, so that the first frame's bit rate misleads.
    fading = np.concatenate([np.random.default_rng(1).normal(0, 0.2, (1500, 1)), np.zeros((14500, 1))])
    encode("mp3.wav", ffmpeg("-c:a libmp3lame -q:a 0"), fading)
    encode("ima.wav", ffmpeg("-c:a adpcm_ima_wav"), tone[:3000])
    encode("ms.wav", ffmpeg("-c:a adpcm_ms"), tone[:3000])
    encode("aac.wav", ffmpeg("-c:a aac"), tone[:100])


def write_surround() -> None:
    """Each channel of WAV's order has a higher tone than the one before it."""
    six = tones([50, 70, 90, 110, 130, 150], 2000)
    encode("six.ogg", "oggenc -Q -s 1 {0} -o {1}", six)
    encode("six.opus", ffmpeg("-mapping_family 1 -b:a 96k"), six)
    encode("unplaced.opus", ffmpeg("-mapping_family 255 -b:a 96k"), six)
    # Apple's layout MPEG_5_1_D is C, L, R, Ls, Rs, LFE.
    description = struct.pack(">d4s5I", RATE, b"lpcm", 0, 12, 1, 6, 16)
    chunks = {
        b"desc": description,
        b"chan": struct.pack(">3I", 124 << 16 | 6, 0, 0),
        b"data": bytes(4) + (np.array([3, 1, 2, 5, 6, 4]) * 4096).astype(">i2").tobytes(),
    }
    pieces = [name + struct.pack(">q", len(body)) + body for name, body in chunks.items()]
    (HERE / "six.caf").write_bytes(b"caff\0\1\0\0" + b"".join(pieces))


write_signal_chunk()
write_lossless()
write_containers()
write_lossy()
write_surround()
