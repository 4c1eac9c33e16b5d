"""Plans, memory, threads and forks."""

import ctypes.util
import multiprocessing
import os
import subprocess
import sys
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fftk
from fftk import _cache

X = np.random.default_rng(1).standard_normal((512, 1024))


def newest_plan():
    return weakref.ref(max(_cache.transforms.values(), key=lambda kept: kept.last_use).plan)


def test_cache_keeps_what_is_used_and_frees_the_rest():
    fftk.clear_cache()
    fftk.fft(X[0])
    used = newest_plan()
    fftk.rfft(X[0])
    unused = newest_plan()
    for n in range(1, 2 * _cache.MOST_TRANSFORMS):
        fftk.fft(X[0], n)
        fftk.fft(X[1])
    assert used() is newest_plan()() and unused() is None
    assert len(_cache.transforms) == _cache.MOST_TRANSFORMS


def test_cache_keeps_few_long_plans(monkeypatch):
    monkeypatch.setattr(_cache, "MOST_POINTS", 2500)
    fftk.clear_cache()
    for n in 1000, 1001, 1002:
        fftk.fft(X[0], n)
    assert [kept.points for kept in _cache.transforms.values()] == [1001, 1002]
    fftk.fft(X[0], 4096)
    assert [kept.points for kept in _cache.transforms.values()] == [4096]


@pytest.mark.parametrize("name", ["rfft", "fft", "dct", "rfft2"])
@pytest.mark.parametrize("x, size", [
    (X.T, None), (X[::-1, ::2], None), (X[:, 3:900], None), (X, 500),
    (np.lib.stride_tricks.sliding_window_view(X.ravel(), 512)[::256], None),
])
def test_views_are_not_copied(name, x, size):
    function = getattr(fftk, name)
    size = size and ((size, size) if name == "rfft2" else size)
    options = {"s" if name == "rfft2" else "n": size}
    function(x, **options)
    tracemalloc.start()
    result = function(x, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.nbytes <= peak < result.nbytes + x.nbytes / 4  # NumPy has buffers too


def test_overwrite_works_in_place():
    x = X.astype("D")
    assert fftk.fft2(x, overwrite_x=True) is x


def test_gil_is_released():
    """With no switching by the clock, the other thread runs only if a call lets it."""
    x = X.astype("D")
    fftk.fft(x, overwrite_x=True)
    gate = threading.Event()
    ran = []
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        for _ in range(1000):
            fftk.fft(x, norm="ortho", overwrite_x=True)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_plans_while_they_are_dropped(monkeypatch):
    monkeypatch.setattr(_cache, "MOST_TRANSFORMS", 2)

    def is_right(i):
        x = X.ravel()[i : i + 30000 + i % 4]
        return np.allclose(fftk.rfft(x, workers=2), np.fft.rfft(x), rtol=0, atol=1e-10)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_right, range(60)))


def on_two_threads(_):
    return len(_cache.transforms), fftk.rfft2(X, workers=2)


def test_fork():
    _, expected = on_two_threads(None)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        inherited, result = pool.apply(on_two_threads, [None])
    assert inherited > 0 and np.array_equal(result, expected)
    assert np.array_equal(on_two_threads(None)[1], fftk.rfft2(X))


COUNTING = """
import ctypes, _ctypes, os, time
import numpy as np

before = set(os.listdir("/proc/self/task"))
x = np.ones((1024, 1024), "F")

def workers():
    return [int(thread) for thread in set(os.listdir("/proc/self/task")) - before]

def await_their_end():
    while workers():
        time.sleep(0.01)
"""


def output_of(script, **environment):
    if sys.platform != "linux":
        pytest.skip("it reads /proc")
    return subprocess.run(
        [sys.executable, "-c", COUNTING + script], env={**os.environ, **environment},
        check=True, stdout=subprocess.PIPE, text=True, timeout=600,
    ).stdout.split()


def test_all_lengths_share_their_threads():
    assert output_of("""
import fftk
for n in range(1000, 1016):
    fftk.fft(x, n, workers=8)
print(len(workers()))
fftk.clear_cache()
await_their_end()
""") == ["7"]


def test_threads_end_when_the_library_is_unloaded():
    assert output_of("""
import fftk
fftk.fft(x, workers=3)
print(len(workers()), flush=True)
_ctypes.dlclose(fftk._library.library._handle)
await_their_end()
os._exit(0)
""") == ["2"]


@pytest.mark.skipif(not ctypes.util.find_library("gomp"), reason="GCC's OpenMP is not installed")
@pytest.mark.parametrize("is_confined", [False, True])
def test_openmp_does_not_bind_the_threads_but_the_user_does(is_confined):
    caller, worker, allowed = output_of(f"""
if {is_confined}:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
allowed = len(os.sched_getaffinity(0))
os.environ.update(OMP_PROC_BIND="true", OMP_PLACES="threads")
ctypes.CDLL("libgomp.so.1")
import fftk
fftk.fft(x, workers=2)
print(len(os.sched_getaffinity(0)), len(os.sched_getaffinity(*workers())), allowed)
""")
    assert caller == "1" and worker == allowed
