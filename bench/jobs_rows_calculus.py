"""The rows of demodulation, calculus and decay."""

from jobs_inputs import tensor
from jobs_rows import Row

CAPTURE = {"in.npy": tensor((1 << 25,))}

ROWS = [
    Row("demod-fm", "`demod fm`, 256 MiB", "fftk demod fm in.npy -r 240k -o out.npy", CAPTURE,
        slower_than=("cp", 1.5), most_mib=64),
    Row("demod-phase", "`demod phase`, 256 MiB", "fftk demod phase in.npy -o out.npy", CAPTURE,
        slower_than=("cp", 1.5), most_mib=64),
]
