"""The search of a million frequencies for the tones of uneven samples."""

import math
import random
from pathlib import Path

from jobs_inputs import Maker
from jobs_rows import Peer, Row

DAYS = 3000


def light_curve(rows: int) -> Maker:
    def make(path: Path) -> None:
        source = random.Random(rows)
        days = sorted(source.uniform(0, DAYS) for _ in range(rows))
        lines = (f"{51000 + day:.6f},{17 + 0.4 * math.sin(11 * day) + source.gauss(0, 0.05):.3f}\n"
                 for day in days)
        path.write_text("MJD,mag\n" + "".join(lines))

    return make


ASTROPY = Peer("Astropy", "import numpy; from astropy.timeseries import LombScargle; "
               "t, y = numpy.loadtxt('in.csv', delimiter=',', skiprows=1).T; "
               f"f = numpy.arange(1, 2**20) / {5 * DAYS}; "
               "power = LombScargle(t, y).power(f, method='fast', assume_regular_frequency=True); "
               "numpy.savetxt('out.csv', f[[power.argmax()]])", "astropy")

ROWS = [Row(f"uneven-{rows}", f"`peaks`, {rows:,} uneven rows at 2^20 frequencies",
            "fftk peaks in.csv -o out.csv", {"in.csv": light_curve(rows)}, (ASTROPY,),
            faster_than=(ASTROPY.name, 10))
        for rows in (100, 20000)]
