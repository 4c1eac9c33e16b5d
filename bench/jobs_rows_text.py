"""The benchmark's rows for tables with stamps, and for writing text."""

import random
from datetime import datetime, timedelta
from pathlib import Path

from jobs_inputs import Maker, tensor
from jobs_rows import Peer, Row


def log(seconds: int) -> Maker:
    """A logger's CSV: ISO stamps, a hundred a second, and two columns of noise."""

    def make(path: Path) -> None:
        source, start = random.Random(5), datetime(2024, 2, 28, 22)
        ends = [f".{tick:02}0,{source.gauss(0, 1):.6f},{source.gauss(0, 1):.6f}\n" for tick in range(100)]
        with path.open("w") as file:
            file.write("timestamp,x,y\n")
            for second in range(seconds):
                stamp = (start + timedelta(seconds=second)).isoformat()
                file.write(stamp + stamp.join(ends))

    return make


READ_LOG = "import numpy, pandas; x = pandas.read_csv('in.csv', parse_dates=['timestamp'])[['x', 'y']].to_numpy().T; "
LOAD_PAIRS = "import numpy; x = numpy.load('in.npy').view('f8').reshape(-1, 2); "

ROWS = [
    Row("text-stamps", "`cast`, five million rows of CSV with ISO stamps", "fftk cast in.csv -o out.npy",
        {"in.csv": log(50_000)}, (Peer("pandas", READ_LOG + "numpy.save('out.npy', x)", "pandas"),),
        faster_than=("pandas", 1),
        check=Peer("pandas", READ_LOG + "assert abs(numpy.load('out.npy') - x).max() < 1e-14", "pandas")),
    Row("text-write", "`cast -j 1`, a million rows to CSV", "fftk cast -j 1 --out-pairs in.npy -o out.csv",
        {"in.npy": tensor((1_000_000,), "d")},
        (Peer("NumPy", LOAD_PAIRS + "numpy.savetxt('out.csv', x, delimiter=',')", "numpy"),),
        faster_than=("NumPy", 2),
        check=Peer("NumPy", LOAD_PAIRS + "assert (numpy.loadtxt('out.csv', delimiter=',') == x).all()", "numpy")),
]
