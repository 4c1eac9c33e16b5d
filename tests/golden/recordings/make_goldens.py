"""Writes the files beside this script. It needs NumPy, ffmpeg, SoX, lame, flac and oggenc."""

import struct
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent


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


write_signal_chunk()
