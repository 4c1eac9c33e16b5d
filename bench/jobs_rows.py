"""The jobs of the whole-process benchmark, with their peers and their targets."""

from dataclasses import dataclass, field
from typing import Optional

from jobs_inputs import Maker, bart_tensor, stereo, table, tensor

FASTEST = "the fastest peer"


@dataclass(frozen=True)
class Peer:
    """A command line for the shell, or with `module`, a Python script that needs that module."""

    name: str
    command: str
    module: Optional[str] = None
    inputs: dict[str, Maker] = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    """A job writes one file, out.*. `cp` is a peer of each job that has a target against it.

    A target against FASTEST is against the fastest of the peers. `check` runs once after the job,
    beside its inputs and its output, and must succeed.
    """

    name: str
    title: str
    command: str
    inputs: dict[str, Maker]
    peers: tuple[Peer, ...] = ()
    slower_than: Optional[tuple[str, float]] = None  # at most so many times a peer's time
    faster_than: Optional[tuple[str, float]] = None  # at least so many times a peer's speed
    most_mib: Optional[int] = None
    check: Optional[Peer] = None


def transform_peers(function: str, shape: tuple[int, ...], bart_axes: int = 0) -> tuple[Peer, ...]:
    load = "numpy.load('in.npy')"
    peers = (
        Peer("NumPy", f"import numpy; numpy.save('out.npy', numpy.fft.{function}({load}))", "numpy"),
        Peer("SciPy", "import numpy, scipy.fft; numpy.save('out.npy', "
             f"scipy.fft.{function}({load}, workers=-1, overwrite_x=True))", "scipy"),
    )
    bart = Peer("BART", f"bart fft {bart_axes} in out", inputs={"in.cfl": bart_tensor(shape)})
    return (*peers, bart) if bart_axes else peers


def hour_rows(command: str, output: str) -> list[Row]:
    """An hour may take six times as long as ten minutes, and a quarter more for noise."""
    rows = []
    for way, piped in (("file", False), ("pipe", True)):
        line = f"cat %s.wav | fftk {command} {output}" if piped else f"fftk {command} %s.wav {output}"
        short = Peer("ten minutes", line % "short", inputs={"short.wav": stereo(600, piped)})
        rows.append(Row(f"hour-{command}-{way}", f"`{command}`, an hour of stereo from a {way}",
                        line % "in", {"in.wav": stereo(3600, piped)}, (short,),
                        slower_than=(short.name, 7.5), most_mib=64))
    return rows


FFT = "fftk fft in.npy -o out.npy"
TEN_MINUTES = {"in.wav": stereo(600)}
READ_WAV = ("import numpy, scipy.io.wavfile, scipy.signal; rate, x = scipy.io.wavfile.read('in.wav'); "
            "x = x.T / numpy.float32(32768); ")

ROWS = [
    Row("fft-batch", "`fft`, 32768 × 1024 `complex64`", FFT, {"in.npy": tensor((32768, 1024))},
        transform_peers("fft", (32768, 1024), 1), slower_than=("cp", 1.3), most_mib=64),
    Row("fft-long", "`fft`, 2^24 `complex64`", FFT, {"in.npy": tensor((2**24,))},
        transform_peers("fft", (2**24,), 1), slower_than=("cp", 2.5)),
    Row("fft2", "`fft2`, 4096 × 4096 `complex64`", "fftk fft2 in.npy -o out.npy",
        {"in.npy": tensor((4096, 4096))}, transform_peers("fft2", (4096, 4096), 3),
        slower_than=("cp", 2.5), most_mib=128 + 32),
    Row("fft-small", "`fft`, 4096 `complex64`", FFT, {"in.npy": tensor((4096,))},
        transform_peers("fft", (4096,), 1), faster_than=("NumPy", 10)),
    Row("fft-prime", "`fft`, 1000003 `complex128`", FFT, {"in.npy": tensor((1000003,), "d")},
        transform_peers("fft", (1000003,)), faster_than=("NumPy", 4)),
    Row("out-of-core", "`fft --memory 64M`, 2^26 `complex64`", f"{FFT} --memory 64M",
        {"in.npy": tensor((2**26,))}, (Peer("in memory", FFT),),
        slower_than=("in memory", 4), most_mib=96),
    Row("stft", "`stft`, ten minutes of stereo", "fftk stft in.wav -o out.npy", TEN_MINUTES,
        (Peer("SciPy", READ_WAV + "numpy.save('out.npy', "
              "scipy.signal.stft(x, nperseg=2048, noverlap=1536)[2])", "scipy"),),
        slower_than=("cp", 1.5)),
    Row("spectrum", "`spectrum -n 4096`, the same audio", "fftk spectrum -n 4096 in.wav -o out.csv",
        TEN_MINUTES,
        (Peer("SciPy", READ_WAV + "f, p = scipy.signal.welch(x, rate, nperseg=4096, detrend=False); "
              "numpy.savetxt('out.csv', numpy.vstack([f, p]).T, delimiter=',')", "scipy"),),
        faster_than=("SciPy", 20)),
    Row("spectrogram", "`spectrogram --mono`, the same audio, 1600 × 513",
        "fftk spectrogram in.wav --mono --width 1600 --height 513 -o out.png", TEN_MINUTES,
        (Peer("SoX", "sox in.wav -n remix - spectrogram -x 1600 -y 513 -o out.png"),),
        faster_than=("SoX", 4), most_mib=64),
    Row("text", "`cast`, ten million rows of CSV", "fftk cast in.csv -o out.npy",
        {"in.csv": table(10_000_000)},
        (Peer("NumPy", "import numpy; numpy.save('out.npy', numpy.loadtxt('in.csv', delimiter=','))",
              "numpy"),),
        faster_than=("NumPy", 2)),
    *hour_rows("stft", "--to raw -o /dev/null"),
    *hour_rows("mel", "-o out.npy"),
    *hour_rows("spectrum", "-o out.csv"),
    *hour_rows("spectrogram", "-o out.png"),
]
