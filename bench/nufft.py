"""The non-uniform transform beside FINUFFT and ducc0, with planning counted.

    nufft.py [quick | full] [WORD...]

Each peer runs at the case's tolerance, and its error is measured. fftk then runs at the loosest
tolerance that leaves its own error under both of those. The ratio is the lesser of the two peers'.
One thread is timed by the processor's clock, and two by the wall's. Words pick the cases whose
names hold them all.
"""

from __future__ import annotations

import ctypes
import itertools
import math
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "python"))

import ducc0  # noqa: E402
import finufft  # noqa: E402
import numpy as np  # noqa: E402

import fftk  # noqa: E402

ACCURACIES = [("F", 1e-3), ("D", 1e-12), ("F", 1e-5), ("D", 1e-9), ("D", 1e-6)]
Run = Callable[[], Any]


class Case(NamedTuple):
    rank: int
    is_adjoint: bool
    is_clustered: bool
    power: int  # of ten: the number of points
    points_a_mode: int
    dtype: str
    tolerance: float
    threads: int

    def shape(self) -> tuple[int, ...]:
        return (round((10**self.power / self.points_a_mode) ** (1 / self.rank)),) * self.rank

    def name(self) -> str:
        return (
            f"{self.rank}-D {'adjoint' if self.is_adjoint else 'forward'} "
            f"{'clustered' if self.is_clustered else 'even':9} M=1e{self.power} "
            f"N={self.shape()[0]:<8} {'single' if self.dtype == 'F' else 'double'} "
            f"{self.tolerance:.0e} j={self.threads}"
        )


def cases(form: str) -> Iterator[Case]:
    """Every kind of case at each size. The accuracies and the densities take turns."""
    turns = itertools.count()
    repeats = {4: 1, 5: 1, 6: 1} if form == "quick" else {4: 5, 5: 3, 6: 1}
    for power, times in repeats.items():
        for threads in [1] if form == "quick" else [1, 2]:
            for rank, adjoint, clustered, _ in itertools.product(
                [1, 2, 3], [False, True], [False, True], range(times)
            ):
                turn = next(turns)
                density = 8 if turn % 3 == 1 else 1
                yield Case(rank, adjoint, clustered, power, density, *ACCURACIES[turn % 5], threads)
    if form == "full":
        yield Case(1, False, False, 7, 1, "D", 1e-9, 2)
        yield Case(1, True, True, 7, 8, "D", 1e-12, 1)
        yield Case(2, False, True, 7, 8, "F", 1e-5, 1)
        yield Case(2, True, False, 7, 1, "D", 1e-6, 2)
        yield Case(3, False, False, 7, 8, "F", 1e-3, 2)
        yield Case(3, True, True, 7, 1, "F", 1e-3, 1)


def resident(field: str) -> float:
    found = re.search(field + r":\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) / 1024 if found else math.nan


class Trial(NamedTuple):
    seconds: float
    error: float
    mebibytes: float


def first_trial(case: Case, run: Run, want: Any) -> Trial:
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    before = resident("VmRSS")
    seconds, got = timed(case, run)
    peak = resident("VmHWM") - before
    return Trial(seconds, float(np.linalg.norm(got - want) / np.linalg.norm(want)), peak)


def timed(case: Case, run: Run) -> tuple[float, Any]:
    clock = time.thread_time if case.threads == 1 else time.perf_counter
    start = clock()
    result = run()
    return clock() - start, result


def repeated(case: Case, run: Run, first: Trial) -> Trial:
    again = 0 if first.seconds > 0.6 else max(1, min(9, int(0.06 / first.seconds)))
    seconds = [first.seconds] + [timed(case, run)[0] for _ in range(again)]
    return first._replace(seconds=min(seconds))


def compare(case: Case) -> tuple[float, float]:
    """Prints a row. Gives the ratio of times, and that of memory to ducc0's."""
    random, shape, count = np.random.default_rng(1), case.shape(), 10**case.power
    real = np.dtype(case.dtype.lower())
    points = random.uniform(-np.pi, np.pi, (case.rank, count))
    if case.is_clustered:  # as the spokes of a radial scan are, only more so
        points *= random.random(count) ** 2
    points = points.astype(real)
    columns = np.ascontiguousarray(points.T)
    size = (count,) if case.is_adjoint else shape
    x = random.standard_normal((*size, 2), real).view(case.dtype).reshape(size)

    def ours(tolerance: float, given: Any = x, threads: int = case.threads) -> Any:
        if case.is_adjoint:
            return fftk.nufft_adjoint(given, points, shape, tolerance, threads)
        return fftk.nufft(given, points, tolerance, threads)

    def by_finufft() -> Any:
        run = getattr(finufft, f"nufft{case.rank}d{1 if case.is_adjoint else 2}")
        modes = [shape] if case.is_adjoint else []
        return run(*points, x, *modes, eps=case.tolerance, nthreads=case.threads, showwarn=0)

    def by_ducc() -> Any:
        common = {"coord": columns, "epsilon": case.tolerance, "nthreads": case.threads}
        if case.is_adjoint:
            return ducc0.nufft.nu2u(points=x, forward=False, out=np.empty(shape, x.dtype), **common)
        return ducc0.nufft.u2nu(grid=x, forward=True, **common)

    # The unit tests hold this to direct sums, and the peers' errors would show a fault in it.
    want = ours(max(case.tolerance / 100, 1e-13), x.astype("D"), 2)
    least = 1e-6 if case.dtype == "F" else 1e-13
    tried: dict[float, Trial] = {}

    def ours_within(error: float) -> Trial:
        def at(step: int) -> float:
            tolerance = min(max(case.tolerance * 2.0**step, least), 0.9)
            if tolerance not in tried:
                tried[tolerance] = first_trial(case, lambda: ours(tolerance), want)
            return tolerance

        step = round(math.log2(error / tried[at(2)].error)) + 2
        while tried[at(step)].error > error and at(step) > least:
            step -= 1
        chosen = max((one for one in tried if tried[one].error <= error), default=least)
        tried[chosen] = repeated(case, lambda: ours(chosen), tried[chosen])
        return tried[chosen]

    pairs = []
    for peer in by_finufft, by_ducc:
        theirs = repeated(case, peer, first_trial(case, peer, want))
        pairs.append((theirs, ours_within(min(theirs.error, case.tolerance))))
    ratio = min(theirs.seconds / own.seconds for theirs, own in pairs)
    cells = [f"{one.seconds * 1e3:8.2f} {one.error:5.0e}" for pair in pairs for one in pair]
    ducc, own = pairs[1]
    memory = f"{ducc.mebibytes:5.0f} {own.mebibytes:5.0f}"
    print(case.name(), *cells, memory, f"{ratio:6.2f}", flush=True)
    return ratio, own.mebibytes / max(ducc.mebibytes, 1)


def main(words: list[str]) -> None:
    form = words.pop(0) if words[:1] in (["quick"], ["full"]) else "quick"
    titles = [f"{title:>14}" for title in ["FINUFFT", "fftk", "ducc0", "fftk"]]
    print(f"{'ms and error of':57}", *titles, " MiB of both ratio")
    chosen = [case for case in cases(form) if all(word in case.name() for word in words)]
    ratios, memories = np.array([compare(case) for case in chosen]).T
    print(f"geometric mean {np.exp(np.log(ratios).mean()):.2f}, least {ratios.min():.2f}")
    large = memories[[case.power >= 6 for case in chosen]]
    if len(large) > 0:
        print(f"memory over ducc0's, from 1e6 points: {large.min():.2f} to {large.max():.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
