"""The rows of demodulation, calculus and decay."""

from jobs_inputs import tensor
from jobs_rows import TEN_MINUTES, Row

CAPTURE = {"in.npy": tensor((1 << 25,))}

ROWS = [
    Row("demod-fm", "`demod fm`, 256 MiB", "fftk demod fm in.npy -r 240k -o out.npy", CAPTURE,
        slower_than=("cp", 1.5), most_mib=64),
    Row("demod-phase", "`demod phase`, 256 MiB", "fftk demod phase in.npy -o out.npy", CAPTURE,
        slower_than=("cp", 1.5), most_mib=64),
    Row("integrate", "`integrate --fmin 20`, ten minutes of stereo",
        "fftk integrate in.wav --fmin 20 -o out.wav", TEN_MINUTES, slower_than=("cp", 1.5), most_mib=64),
    Row("differentiate", "`differentiate`, the same audio", "fftk differentiate in.wav -o out.wav",
        TEN_MINUTES, slower_than=("cp", 1.5), most_mib=64),
]
