"""Measurements of many stretches, and of a folder of many files."""

import os
from pathlib import Path

from jobs_inputs import stereo
from jobs_rows import Peer, Row

CLIPS = 3000


def clips(path: Path) -> None:
    if path.exists():
        return
    first = path / "0" / "0.wav"
    first.parent.mkdir(parents=True)
    stereo(1)(first)
    for index in range(1, CLIPS):
        clip = path / str(index // 100) / f"{index}.wav"
        clip.parent.mkdir(exist_ok=True)
        os.link(first, clip)


ROWS = [Row(f"every-{command}", f"`{command} --every 1s`, ten minutes of stereo",
            f"fftk {command} in.wav --every 1s -o out.csv", {"in.wav": stereo(600)},
            (Peer("all at once", f"fftk {command} in.wav -o out.csv"),),
            slower_than=("all at once", 2), most_mib=64)
        for command in ("peaks", "bands", "distortion")]
ROWS += [Row(f"folder-{command}", f"`{command}`, a folder of {CLIPS:,} stereo clips of a second",
             f"fftk {command} in -q {output}", {"in": clips}, most_mib=64)
         for command, output in (("peaks", "-o out.csv"), ("bands", "-o out.csv"), ("mel", "--out-dir mels"))]
