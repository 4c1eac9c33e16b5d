"""The survey's jobs: at least one for each command, as a function that draws its inputs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from survey_inputs import ANY, COMPLEX, DECAY_LENGTH, RATE, REAL, Draw, File

FLOATS = ("float32", "float32", "float64", "complex64")


@dataclass(frozen=True)
class Line:
    """What follows a command's name: its options, its inputs, and the suffix of its output."""

    options: str
    inputs: tuple[File, ...]
    suffix: str = ".npy"


Job = Callable[[Draw], Line]


def timed(options: str, *inputs: File, suffix: str = "") -> Line:
    """A job on signals, which by default writes the format that it reads."""
    first = inputs[0]
    if first.form != "WAV":
        options += f" -r {RATE}" + (" --axis -1" if first.shape[0] > first.shape[-1] else "")
    return Line(options, inputs, suffix or first.suffix)


def on_tensor(types: tuple[str, ...], *options: str, least_rank: int = 1) -> Job:
    ranks = tuple(rank for rank in (1, 2, 2, 2, 3) if rank >= least_rank)
    return lambda draw: Line(draw.choice(options or [""]), (draw.tensor(types, ranks),))


def on_two(types: tuple[str, ...], options: str = "", suffix: str = ".npy") -> Job:
    return lambda draw: Line(options, (draw.tensor(types),) * 2, suffix)


def on_signals(suffix: str, *options: str, types: tuple[str, ...] = REAL, channels: int = 0,
               shortest: int = 2000) -> Job:
    return lambda draw: timed(draw.choice(options or [""]),
                              draw.signals(types, channels, shortest), suffix=suffix)


def on_few(suffix: str, *options: str) -> Job:
    return lambda draw: on_signals(suffix, *options, channels=draw.choice([1, 2]))(draw)


def on_rows(length: int, suffix: str, options: str = "", types: tuple[str, ...] = REAL) -> Job:
    return lambda draw: timed(options, draw.rows(length, types), suffix=suffix)


def transforms() -> list[tuple[str, Job]]:
    stems = {"fft": COMPLEX + REAL[:1], "ifft": COMPLEX, "rfft": REAL, "irfft": COMPLEX,
             "hfft": COMPLEX, "ihfft": REAL}
    fourier = [(stem + axes, on_tensor(types, least_rank=2 if axes else 1))
               for stem, types in stems.items() for axes in ("", "2", "n")]
    return fourier + [(stem + axes, on_tensor(REAL, least_rank=2 if axes else 1))
                      for stem in ("dct", "idct", "dst", "idst") for axes in ("", "n")]


def at_points(options: str, to_grid: bool) -> Job:
    def job(draw: Draw) -> Line:
        rank = draw.choice([1, 2])
        grid = tuple(draw.length((draw.count / 16) ** (1 / rank)) for _ in range(rank))
        points = File((rank, draw.count), "float32", content="noise")
        size = f" --size {','.join(map(str, grid))}" if to_grid else ""
        return Line(f"{options} --point-unit cycles{size}",
                    (File((draw.count,) if to_grid else grid, "complex64"), points))

    return job


def generate(options: str) -> Job:
    return lambda draw: Line(f"{options} --duration {draw.count / RATE:.4f}", (),
                             draw.choice([".wav", ".npy"]))


def frames(draw: Draw) -> Line:
    bins = draw.choice([129, 201, 513, 1025])
    shape = (draw.choice([1, 2]), bins, max(4, draw.count // bins))
    return Line("", (File(shape, draw.choice(COMPLEX), draw.choice("FFC")),))


def with_short(draw: Draw) -> Line:
    long = draw.signals(channels=draw.choice([1, 2, 8]))
    taps = min(draw.between(16, 50000), long.shape[-1] // 4)
    short = replace(long, shape=(1, taps) if long.form == "WAV" else (taps,), content="noise")
    return timed("", long, short)


def two_long(suffix: str) -> Job:
    return lambda draw: timed("", *(draw.signals(channels=1),) * 2, suffix=suffix)


def two_images(options: str, suffix: str, second_side: int = 0) -> Job:
    def job(draw: Draw) -> Line:
        image = File((draw.length(draw.count**0.5), draw.length(draw.count**0.5)), "float32")
        second = replace(image, shape=(second_side,) * 2) if second_side else image
        return Line(f"--axes 0,1 {options}", (image, second), suffix)

    return job


def responses(draw: Draw) -> Line:
    shape = (math.ceil(draw.count / DECAY_LENGTH), DECAY_LENGTH)
    return timed("", File(shape, draw.choice(REAL), content="decay"), suffix=".csv")


def picture(dtype: str, *colours: int) -> Job:
    def job(draw: Draw) -> Line:
        side = (draw.count / math.prod(colours)) ** 0.5
        shape = (draw.length(side * 0.87), draw.length(side * 1.15), *colours)
        return Line("", (File(shape, dtype),), ".png")

    return job


def broadcast(draw: Draw) -> Line:
    first = draw.tensor(FLOATS, (2, 3))
    shape = draw.choice([first.shape[-1:], (*first.shape[:-1], 1)])
    return Line("", (first, replace(first, shape=shape, content="noise")))


def product(draw: Draw) -> Line:
    first = draw.rows(draw.between(3, 200), FLOATS)
    return Line("", (first, replace(first, shape=(first.shape[1], draw.between(3, 100)))))


def reductions(*kinds: str) -> Job:
    return on_tensor(REAL, *(kind + axes for kind in kinds for axes in ("", " -a 0", " -a -1")))


JOBS: list[tuple[str, Job]] = [
    *transforms(),
    ("nufft", at_points("", to_grid=False)),
    ("nufft", at_points("--adjoint", to_grid=True)),
    ("inufft", at_points("--iterations 5", to_grid=True)),
    ("fftshift", on_tensor(ANY)),
    ("ifftshift", on_tensor(ANY)),
    ("fftfreq", lambda draw: Line(f"-n {draw.count}", ())),
    ("rfftfreq", lambda draw: Line(f"-n {draw.count} -r {RATE}", ())),
    *(("generate", generate(kind)) for kind in ("sine --freq 997", "sweep", "noise", "pink")),
    ("resample", on_signals("", "--out-rate 16k", "--out-rate 44.1k", "--out-rate 96k")),
    ("resample", on_signals("", "--out-rate 47993", "--out-rate 1k")),
    ("filter", on_signals("", "--lowpass 4k", "--band 300,3400", "--highpass 80")),
    ("filter", on_signals("", "--notch 50", channels=32)),
    ("filter", on_rows(16, "", "--lowpass 4k")),
    ("denoise", on_signals("", shortest=20000)),
    ("tune", on_signals("", "--freq 5k --out-rate 1k", "--freq -7k --out-rate 12k", types=COMPLEX)),
    ("tune", on_rows(200, "", "--freq 5k --out-rate 12k", COMPLEX)),
    ("hilbert", on_signals(".npy")),
    ("envelope", on_signals("")),
    ("demod", on_signals("", "fm", "phase", types=COMPLEX)),
    ("integrate", on_signals("", "", "--fmin 20", "--periodic")),
    ("differentiate", on_signals("")),
    ("stft", on_signals(".npy", "", "-n 400 --hop 160", "-n 512 --part db")),
    ("istft", frames),
    ("cwt", on_few(".npy", "", "--hop 64")),
    ("mel", on_signals(".npy", "", "-n 400 --hop 160 --mels 40 --db")),
    ("mfcc", on_signals(".npy")),
    ("pitch", on_few(".csv")),
    ("spectrum", on_signals(".npy", "", "--db -n 1000", "--scale density --detrend linear")),
    ("spectrum", on_few(".png", "--db")),
    ("spectrum", on_few(".npy", "-n all", "--average median")),
    ("spectrum", on_rows(5003, ".npy")),
    ("peaks", on_signals(".csv")),
    ("peaks", on_signals(".csv", "--each", channels=32)),
    ("convolve", with_short),
    ("convolve", two_images("--mode same", ".npy", 31)),
    ("correlate", with_short),
    ("correlate", two_long(".npy")),
    ("transfer", on_signals(".csv", channels=2)),
    ("deconvolve", with_short),
    ("distortion", on_signals(".csv")),
    ("bands", on_signals(".csv")),
    ("bands", on_signals(".csv", channels=1000)),
    ("delay", two_long(".csv")),
    ("delay", two_images("", ".csv")),
    ("decay", responses),
    ("spectrogram", on_few(".png", "", "--freq-scale log")),
    ("plot", on_few(".png")),
    ("plot", picture("float32")),
    ("plot", picture("uint8", 3)),
    ("transpose", on_tensor(ANY, least_rank=2)),
    ("reshape", on_tensor(ANY, "--size -1")),
    ("slice", on_tensor(ANY, "--index 1:", "--index ...,::2", "--index ...,::-1")),
    ("pad", on_tensor(ANY, "--before 3 --after 2")),
    ("roll", on_tensor(ANY, "--by 5", "--by 1 --axes 0")),
    ("roll", on_tensor(FLOATS, "--by 2.25")),
    ("concat", on_two(ANY)),
    ("stack", on_two(ANY)),
    ("cast", on_tensor(ANY, "--dtype float32", "--dtype float16", "--dtype int16", "--part abs")),
    ("cast", on_signals(".npy")),
    ("cast", on_signals(".wav", "--dtype pcm16", "--dtype pcm24", channels=2)),
    ("add", on_two(FLOATS)),
    ("sub", broadcast),
    ("mul", on_two(FLOATS)),
    ("div", broadcast),
    ("max", on_two(REAL)),
    ("min", on_two(REAL)),
    ("reduce", reductions("sum", "mean", "max", "peak", "rms", "std")),
    ("reduce", reductions("median")),
    ("matmul", product),
    ("diff", on_two(ANY, suffix=".txt")),
    ("info", lambda draw: Line("", (draw.tensor(ANY),), ".txt")),
    ("info", lambda draw: Line("", (draw.signals(),), ".txt")),
]
