"""The benchmark's rows for pictures that could cost more than their pixels need."""

from pathlib import Path

from jobs_inputs import noise, stereo
from jobs_rows import Peer, Row
from jobs_rows_resample import capture

LINES, POINTS = 100, 5000


def lines(path: Path) -> None:
    """Raw float32 noise, each line of which fills the panel."""
    block = noise("f", LINES * POINTS)
    path.write_bytes((block * (4 * LINES * POINTS // len(block) + 1))[: 4 * LINES * POINTS])


PLOT = f"fftk plot in.raw --in-dtype float32 --shape {LINES},{POINTS} --lines"

# A minute on a quarter of one core is 15 s. The strongest carrier is at -450 kHz, in pixel 31 of 100.
WATERFALL_CHECK = Peer("the carrier", """
rows = open('out.txt', encoding='utf-8').read().splitlines()
assert abs(len(rows) - 600) <= 2
assert all(row.index('█') == 31 for row in rows[1:-1])
""", "sys")

ROWS = [
    Row("plot-lines", f"`plot --lines`, {LINES} lines of {POINTS} points as PNG", f"{PLOT} -o out.png",
        {"in.raw": lines},
        (Peer("matplotlib", "import numpy, matplotlib.figure; f = matplotlib.figure.Figure((13, 6)); "
              f"f.subplots().plot(numpy.fromfile('in.raw', 'f4').reshape({LINES}, -1).T); "
              "f.savefig('out.png')", "matplotlib"),
         Peer("as SVG", f"{PLOT} -o out.svg"))),
    Row("spectrogram-long-window", "`spectrogram -n 1048576`, a minute of stereo",
        "fftk spectrogram in.wav -n 1048576 -o out.png", {"in.wav": stereo(60)}),
    Row("waterfall", "`spectrogram --live`, a minute of 2.4 MHz `cu8` from a pipe",
        "cat in.cu8 | NO_COLOR=1 fftk spectrogram --live --from cu8 -r 2.4M --bare --width 100 "
        "--colormap gray --max -8 --range 30 >out.txt", {"in.cu8": capture},
        most_mib=64, check=WATERFALL_CHECK),
]
