"""inufft beside `bart nufft -i` on radial scans, in error and in time, on one thread.

    nufft_bart.py PATH/TO/fftk

The scan is the exact sum over a smooth phantom. BART scales its result, so each result is first
scaled to fit the phantom best.
"""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np


def write_cfl(name: str, array: Any) -> None:
    Path(name + ".hdr").write_text("# Dimensions\n" + " ".join(map(str, array.shape)) + "\n")
    Path(name + ".cfl").write_bytes(array.astype("<c8").tobytes("F"))


def least_seconds(command: list[str]) -> float:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(3):
        before = spent()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(spent() - before)
    return min(times)


def error(got: Any, want: Any) -> float:
    scale = np.vdot(got, want) / np.vdot(got, got)
    return float(np.linalg.norm(scale * got - want) / np.linalg.norm(want))


def compare(fftk: str, size: int, spokes: int) -> None:
    modes = np.arange(size) - size // 2
    angles = np.pi * np.arange(spokes) / spokes
    along = np.outer(np.arange(-size, size) / 2 + 0.25, np.exp(1j * angles))
    bins = np.stack([along.real, along.imag]).astype("f")
    phantom, scan = np.zeros((size, size)), np.zeros(along.shape, complex)
    # Each blob is a product of two profiles, and so is its sum.
    for weight, *profiles in [(1, (0, 0.35), (0, 0.3)), (-0.5, (0.1, 0.1), (-0.1, 0.06)),
                              (0.4, (-0.15, 0.04), (0.1, 0.08))]:
        rows = [np.exp(-(((modes / size - at) / width) ** 8)) for at, width in profiles]
        phantom += weight * np.outer(*rows)
        turns = [np.exp(-2j * np.pi / size * axis.astype(float)) for axis in bins]
        sums = [np.polyval(row[::-1], turn) * turn ** modes[0] for row, turn in zip(rows, turns)]
        scan += weight * sums[0] * sums[1]
    write_cfl("points", np.concatenate([bins, 0 * bins[:1]]))
    write_cfl("scan", scan[np.newaxis])
    np.save("points.npy", bins.reshape(2, -1))
    np.save("scan.npy", scan.ravel().astype("F"))
    for steps in "30", "100":
        theirs = least_seconds(
            ["bart", "nufft", "-i", "-m", steps, "-d", f"{size}:{size}:1", "points", "scan", "out"]
        )
        ours = least_seconds(
            [fftk, "inufft", "scan.npy", "points.npy", "--size", f"{size},{size}", "--point-unit",
             "bins", "--iterations", steps, "-j", "1", "-o", "out.npy"]
        )
        picture = np.fromfile("out.cfl", "<c8").reshape(size, size, order="F")
        print(
            f"{size}², {spokes} spokes, {steps:>3} steps: "
            f"BART {theirs:.3f} s, error {error(picture, phantom):.1e}; "
            f"fftk {ours:.3f} s, error {error(np.load('out.npy'), phantom):.1e}",
            flush=True,
        )


if __name__ == "__main__":
    program = os.path.abspath(sys.argv[1])
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        compare(program, 128, 201)
        compare(program, 256, 402)
