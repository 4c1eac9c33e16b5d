"""Times fftk-mpi beside FFTW-MPI and fftk: whole jobs, file to file on a tmpfs, mpiexec included.

Each time is the best of several rounds, in which the contenders take turns. Each result is compared
with FFTW's. A run that takes several times as long as FFTW_ESTIMATE is stopped, and not repeated.
"""

import argparse
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

SHAPES = {"512×512×256": (512, 512, 256), "2^26 points": (1 << 26,)}
ESTIMATE, MEASURE, OURS, ALONE = "FFTW_ESTIMATE", "FFTW_MEASURE", "fftk-mpi", "fftk"
PATIENCE = 4
LEAST_SPEED, MOST_TIME = 1.5, 1.5


def run(words: list[str], most_seconds: float) -> float:
    """Infinite if it takes too long."""
    Path("out.npy").unlink(missing_ok=True)
    start = time.perf_counter()
    # A wait with a time limit would poll, and so round the time up.
    status = subprocess.run(["timeout", f"{most_seconds:.3f}", *words], stdin=subprocess.DEVNULL).returncode
    seconds = time.perf_counter() - start
    if seconds >= most_seconds:
        return math.inf
    if status != 0:
        raise subprocess.CalledProcessError(status, words)
    return seconds


def measure(build: Path, shape: tuple[int, ...], ranks: int, rounds: int) -> dict[str, float]:
    fftk, lengths = str(build / "fftk"), [str(length) for length in shape]
    start = [os.environ.get("MPIEXEC", "mpiexec"), "-n", str(ranks)]
    peer = [*start, str(build / "bench/bench-fftw-mpi")]
    job = ["fftn", "in.npy", "-o", "out.npy"]
    commands = {
        ESTIMATE: [*peer, "estimate", "in.npy", "out.npy", *lengths],
        MEASURE: [*peer, "measure", "in.npy", "out.npy", *lengths],
        OURS: [*start, str(build / "fftk-mpi"), *job, "--threads", "1"],
        ALONE: [fftk, *job, "--threads", str(ranks)],
    }
    subprocess.run([fftk, "generate", "noise", "--shape", ",".join(lengths), "--dtype", "complex64",
                    "-o", "in.npy"], check=True)
    most_seconds = PATIENCE * run(commands[ESTIMATE], 600)
    Path("out.npy").rename("expected.npy")
    best = dict.fromkeys(commands, math.inf)
    for turn in range(rounds):
        for name, words in commands.items():
            if turn == 0 or math.isfinite(best[name]):
                best[name] = min(best[name], run(words, most_seconds))
            if turn == 0 and math.isfinite(best[name]):
                subprocess.run([fftk, "diff", "out.npy", "expected.npy"], check=True, stdout=subprocess.DEVNULL)
    return best


def verdicts(best: dict[str, float]) -> str:
    speed = min(best[ESTIMATE], best[MEASURE]) / best[OURS]
    cost = best[OURS] / best[ALONE]
    found = [(f"{speed:.2f} × the speed of FFTW-MPI (at least {LEAST_SPEED:g})", speed >= LEAST_SPEED),
             (f"{cost:.2f} × the time of fftk (at most {MOST_TIME:g})", cost <= MOST_TIME)]
    return "; ".join(text if met else f"**missed:** {text}" for text, met in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("ranks", type=int, nargs="?", default=2)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--directory", default="/dev/shm", help="a tmpfs with 2 GiB free")
    options = parser.parse_args()
    build, directory = options.build.resolve(), Path(options.directory).resolve()
    names = [OURS, ESTIMATE, MEASURE, ALONE]
    print(f"| Job | {' | '.join(names)} | Against the targets |\n{'|---' * (len(names) + 2)}|", flush=True)
    for title, shape in SHAPES.items():
        with tempfile.TemporaryDirectory(prefix="fftk-bench-", dir=directory) as folder:
            os.chdir(folder)
            best = measure(build, shape, options.ranks, options.rounds)
            os.chdir(directory)
        times = [f"{1000 * best[name]:.0f} ms" if math.isfinite(best[name]) else "stopped" for name in names]
        print(f"| {title} | {' | '.join(times)} | {verdicts(best)} |", flush=True)


if __name__ == "__main__":
    main()
