"""The benchmark's rows for compressed audio, which SoX encodes."""

import subprocess
from pathlib import Path

from jobs_inputs import Maker, stereo
from jobs_rows import Peer, Row


def encoded(seconds: int, options: tuple[str, ...]) -> Maker:
    def make(path: Path) -> None:
        plain = path.with_suffix(".wav")
        stereo(seconds)(plain)
        subprocess.run(["sox", plain, *options, path], check=True)
        plain.unlink()

    return make


def rows(name: str, *options: str) -> list[Row]:
    file = f"in.{name.lower()}"
    inputs = {file: encoded(600, options)}
    spectrum = f"fftk spectrum {file} -o out.csv"
    return [
        Row(f"{name.lower()}-spectrogram", f"`spectrogram --mono`, ten minutes of stereo {name}",
            f"fftk spectrogram {file} --mono --width 1600 --height 513 -o out.png", inputs,
            (Peer("SoX", f"sox {file} -n remix - spectrogram -x 1600 -y 513 -o out.png"),),
            faster_than=("SoX", 3), most_mib=64),
        Row(f"{name.lower()}-start", f"`spectrum --start 590`, the same {name}",
            f"{spectrum} --start 590", inputs, (Peer("all of it", spectrum),),
            slower_than=("all of it", 0.15), most_mib=64),
    ]


ROWS = [
    *rows("FLAC"),
    *rows("MP3", "-C", "-2.9"),  # a variable rate of quality 2, from the quickest search
    *rows("Ogg"),
]
