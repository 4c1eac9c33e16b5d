"""pyFFTW against NumPy and SciPy, which have transforms of their own. Run it with the stand-in
for FFTW in LD_PRELOAD."""

from concurrent.futures import ThreadPoolExecutor

import numpy
import pyfftw
import pyfftw.interfaces.numpy_fft
import pyfftw.interfaces.scipy_fft
import scipy.fft

random = numpy.random.default_rng(1)


def noise(shape, dtype):
    values = random.standard_normal(shape)
    if numpy.dtype(dtype).kind == "c":
        values = values + 1j * random.standard_normal(shape)
    return values.astype(dtype)


def assert_close(got, expected, dtype, what):
    error = numpy.linalg.norm(got - expected) / numpy.linalg.norm(expected)
    assert got.shape == expected.shape and error < 8 * numpy.finfo(dtype).eps, (what, error)


def check_layouts(real, complex_):
    for name, dtype in ("fftn", complex_), ("ifftn", complex_), ("rfftn", real), ("irfftn", complex_):
        whole = noise((6, 35, 5, 48), dtype)
        for view in whole, whole.T, whole[::2, 1:, :, ::3], whole[:, ::-1]:
            for axes in (3,), (1,), (0, 2), (3, 1), (0, 1, 2, 3):
                got = getattr(pyfftw.interfaces.numpy_fft, name)(view, axes=axes, threads=2)
                expected = getattr(numpy.fft, name)(view, axes=axes)
                assert_close(got, expected, dtype, (name, view.strides, axes))


def check_cosines(dtype):
    values = noise((9, 101), dtype)
    for name in "dct", "dst":
        for kind in 1, 2, 3, 4:
            for axis in 0, 1:
                got = getattr(pyfftw.interfaces.scipy_fft, name)(values, kind, axis=axis)
                expected = getattr(scipy.fft, name)(values.astype(float), kind, axis=axis)
                assert_close(got, expected, dtype, (name, kind, axis))


def check_in_place(length, dtype, values):
    array = pyfftw.empty_aligned(length, dtype)
    plan = pyfftw.FFTW(array, array, flags=["FFTW_PATIENT"], threads=2)
    array[:] = values
    assert_close(plan(), numpy.fft.fft(values), dtype, length)


def check_who_plans():
    """FFTW has wisdom of each plan that it makes. It should now make only those in long double."""
    for dtype in numpy.complex128, numpy.complex64, numpy.clongdouble:
        pyfftw.interfaces.numpy_fft.fft(noise(16, dtype))
    entries = [text.count(b"(") - 1 for text in pyfftw.export_wisdom()]
    assert entries[:2] == [0, 0] and entries[2] > 0, f"FFTW's wisdom has {entries} entries"


def main():
    check_who_plans()
    for real, complex_ in (numpy.float32, numpy.complex64), (numpy.float64, numpy.complex128):
        check_layouts(real, complex_)
        check_cosines(real)
        with ThreadPoolExecutor(3) as pool:
            runs = [pool.submit(check_in_place, n, complex_, noise(n, complex_))
                    for n in (1000, 10007, 2**18)]
        for run in runs:
            run.result()


main()
