"""What SciPy gives to fftk, and what it gets back."""

import inspect
import subprocess
import sys

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import fftk
from fftk import _backend, _cache, _transform

X = np.random.default_rng(1).standard_normal(100)


def run(program):
    subprocess.run([sys.executable, "-c", program], check=True)


def test_signatures_are_scipys():
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    assert all(hasattr(fftk, name) for name in scipy.fft.__all__ if "backend" not in name)
    for name in _backend.own_functions:
        assert parameters(getattr(fftk, name)) == parameters(getattr(scipy.fft, name))


def test_scipy_signal_uses_it():
    fftk.clear_cache()
    with scipy.fft.set_backend(fftk, only=True):
        result = scipy.signal.fftconvolve(X, X[:9])
    np.testing.assert_allclose(result, np.convolve(X, X[:9]), atol=1e-13)
    assert _cache.transforms


def test_long_double_is_handed_back():
    x = X.astype("g")
    expected = scipy.fft.fft(x)
    assert fftk.__ua_function__(scipy.fft.fft, (x,), {}) is NotImplemented
    with scipy.fft.set_backend(fftk):
        for result in scipy.fft.fft(x), fftk.fft(x):
            assert result.dtype == "G" and np.array_equal(result, expected)


def test_foreign_tensor_is_handed_back():
    class Tensor:
        __dlpack__ = None

    assert fftk.__ua_function__(scipy.fft.fft, (), {"x": Tensor()}) is NotImplemented


def test_global_backend_hands_back():
    run("import fftk, numpy, scipy.fft as f; f.set_global_backend(fftk)\n"
        "assert f.fft(numpy.ones(2, 'g')).dtype == 'G'")


def test_without_scipy():
    run("import sys; sys.modules['scipy'] = None; import fftk, numpy\n"
        "assert list(fftk.fft([1, 2])) == [3, -1]\n"
        "try: fftk.fft(numpy.ones(2, 'g'))\n"
        "except NotImplementedError as error: assert 'long double' in str(error)\n"
        "else: sys.exit(1)")


@pytest.mark.parametrize("kind", [2, 3])
def test_sine_transform_stays_this_scipys(kind):
    expected = scipy.fft.dst(X, kind, norm="ortho")
    with scipy.fft.set_backend(fftk):
        np.testing.assert_allclose(scipy.fft.dst(X, kind, norm="ortho"), expected, atol=1e-14)


@pytest.mark.parametrize("name", ["fht", "ifht"])
def test_hankel(name):
    arguments = X, 0.1, 0.5, fftk.fhtoffset(0.1, 0.5)
    fftk.clear_cache()
    result = getattr(fftk, name)(*arguments)
    np.testing.assert_allclose(result, getattr(scipy.fft, name)(*arguments), atol=1e-14)
    assert _cache.transforms


def test_workers_reach_the_plan(monkeypatch):
    threads, plan = [], _transform.Plan
    monkeypatch.setattr(_transform, "Plan", lambda *args: threads.append(args[4]) or plan(*args))
    fftk.clear_cache()
    with scipy.fft.set_backend(fftk, only=True), scipy.fft.set_workers(3):
        scipy.fft.fft(X)
        scipy.fft.fft(X, workers=2)
    with fftk.set_workers(4):
        fftk.fft(X)
    fftk.fft(X)
    assert threads == [3, 2, 4, 1]
