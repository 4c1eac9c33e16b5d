"""A pytest plug-in that puts SciPy's own tests on fftk, and checks who did the work.

    pytest -p on_fftk --pyargs scipy.fft.tests
"""

import collections
import inspect
import multiprocessing

import numpy as np
import pytest
import scipy.fft
from scipy.fft import _pocketfft
from scipy.fft._pocketfft import realtransforms

import fftk
from fftk import _backend, _library

counts = collections.Counter()
answer, execute = fftk.__ua_function__, _library.execute
# Some tests import pocketfft's functions, past the back ends. They get the public ones.
ORIGINALS = [
    (module, name, getattr(module, name))
    for module in (_pocketfft, realtransforms)
    for name in _backend.own_functions
    if hasattr(module, name)
]


def counted_execute(*args):
    counts["run by libfftk"] += 1
    return execute(*args)


def excuse(name, given):
    if name in ("fht", "ifht"):
        return "a Hankel transform"
    if given.get("plan") is not None:
        return "a plan"
    if np.asarray(given["x"]).dtype.char in "gG":
        return "long double"
    assert "dst" in name and np.lib.NumpyVersion(scipy.__version__) < "1.12.0"
    assert given.get("type", 2) in (2, 3)
    assert given.get("orthogonalize") or given.get("norm") == "ortho"
    return "this SciPy's faulty DST"


def checked_answer(method, args, kwargs):
    runs = counts["run by libfftk"]
    result = answer(method, args, kwargs)
    if result is NotImplemented:
        given = inspect.signature(method).bind(*args, **kwargs).arguments
        counts[f"handed back for {excuse(method.__name__, given)}"] += 1
    else:
        assert counts["run by libfftk"] > runs or np.array_equal(result, args[0])
    return result


def pytest_configure():
    fftk.__ua_function__, _library.execute = checked_answer, counted_execute
    scipy.fft.set_global_backend(fftk)
    for module, name, _ in ORIGINALS:
        setattr(module, name, getattr(scipy.fft, name))


def pytest_collection_finish():
    # Any other child would be without the back end.
    multiprocessing.set_start_method("fork", force=True)
    for module, name, original in ORIGINALS:
        setattr(module, name, original)


def pytest_sessionfinish(session):
    if counts["run by libfftk"] < session.testscollected:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(", ".join(f"{n} {what}" for what, n in counts.most_common()))
