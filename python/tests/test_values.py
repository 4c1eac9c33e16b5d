"""Results, against SciPy's in long double."""

import types

import numpy as np
import pytest
import scipy.fft
import scipy.sparse

import fftk
from fftk import _backend

FOURIER = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
COSINE = ["dct", "idct", "dst", "idst"]
NAMES = [name + end for name in FOURIER for end in ("", "2", "n")]
NAMES += [name + end for name in COSINE for end in ("", "n")]


def noise(rng, shape, code):
    real, imaginary = 20 * rng.standard_normal((2, *shape))
    return (real + 1j * imaginary if np.dtype(code).kind == "c" else real).astype(code)


def misaligned(x):
    moved = np.ndarray(x.shape, x.dtype, np.empty(x.nbytes + 1, np.uint8), 1)
    moved[...] = x
    return moved


def field(x):
    """Aligned, though a complex stride is no whole number of elements."""
    records = np.zeros(x.shape, [("value", x.dtype), ("other", x.real.dtype)])
    records["value"] = x
    return records["value"]


LAYOUTS = [
    np.asarray, np.asfortranarray, np.flip, misaligned, field,
    lambda x: np.repeat(x, 3, axis=-1)[..., ::3],
    lambda x: np.broadcast_to(x[:1], x.shape),
    lambda x: x.astype(x.dtype.newbyteorder()),
]


def assert_like_scipy(name, x, **options):
    before = x.copy()
    wide = x.astype("G" if x.dtype.kind == "c" else "g")
    expected = getattr(scipy.fft, name)(wide, **options)
    result = _backend.own_functions[name](x, **options)
    assert result.dtype == getattr(scipy.fft, name)(x.astype(x.dtype.char), **options).dtype
    assert result.shape == expected.shape and result.flags.c_contiguous
    # A cut can leave a result that is small beside the values it was summed from.
    scale = max(np.abs(expected).max(), 1)
    assert np.abs(result - expected).max() <= 30 * np.finfo(result.dtype).eps * scale, options
    assert np.array_equal(x, before) and not np.shares_memory(x, result)
    assert np.array_equal(getattr(fftk, name)(x, **options), result)
    overwritten = getattr(fftk, name)(x, overwrite_x=True, **options)
    assert np.abs(overwritten - expected).max() <= 30 * np.finfo(result.dtype).eps * scale


@pytest.mark.parametrize("name", NAMES)
def test_random_calls(name):
    rng = np.random.default_rng(NAMES.index(name))
    codes = list("fdeh" if name.startswith(("rfft", "ihfft")) else "fdehFDFD")
    for _ in range(60):
        shape = rng.choice([2, 3, 4, 6, 7, 16, 21], rng.integers(1, 4))
        x = LAYOUTS[rng.integers(len(LAYOUTS))](noise(rng, shape, rng.choice(codes)))
        axes = rng.permutation(x.ndim)[: rng.integers(1, x.ndim + 1)]
        axes -= x.ndim * rng.integers(2, size=axes.size)
        sizes = rng.integers(2, 25, axes.size) if rng.integers(2) else None
        options = {"norm": rng.choice([None, "backward", "ortho", "forward"])}
        if name in FOURIER + COSINE:
            options.update(axis=axes[0], n=None if sizes is None else sizes[0])
        else:
            options.update(axes=axes, s=sizes)
        if "fft" not in name:
            options["type"] = rng.integers(1, 5)
            if "dst" in name and options["type"] in (2, 3):  # older SciPy is wrong there
                options["norm"] = "forward"
        assert_like_scipy(name, x, **options)


@pytest.mark.parametrize("name", ["fftn", "ifftn"])
@pytest.mark.parametrize("layout", [np.asarray, np.asfortranarray])
@pytest.mark.parametrize("shape, axes", [
    ((4096,), [0]), ((4099,), [0]), ((65, 64), [0, 1]), ((65, 64), [1, 0]), ((66, 67), [0]),
    ((3, 1, 2, 1001), [0, 1, 2, 3]), ((4, 5, 256), [0, 2]),
])
def test_real_input_is_mirrored(name, layout, shape, axes):
    x = layout(noise(np.random.default_rng(1), shape, "d"))
    assert_like_scipy(name, x, axes=axes, norm="ortho")
    assert_like_scipy(name, x, axes=axes, s=[shape[axis] + 1 for axis in axes])


def assert_hermitian(bins, axes):
    assert np.array_equal(np.roll(np.flip(bins, axes), 1, axes).conj(), bins), (bins.shape, axes)


@pytest.mark.parametrize("name", ["fft", "ifft"])
@pytest.mark.parametrize("code", "fdh")
def test_real_input_of_any_length_is_exactly_hermitian(name, code):
    rng = np.random.default_rng(4)
    for length in [*range(1, 300), 1000, 1009, 4095, 10007, 2 * 10007]:
        x = noise(rng, (3, length), code)
        assert_hermitian(getattr(fftk, name)(x[0]), 0)
        assert_hermitian(getattr(fftk, name)(x), 1)
        assert_hermitian(getattr(fftk, name)(x.T, length + 1, 0), 0)


@pytest.mark.parametrize("code", "fd")
def test_short_rows_of_real_input_keep_their_places(code):
    rng = np.random.default_rng(6)
    for length in range(1, 24):
        x = noise(rng, (2, 5, length), code)
        assert_like_scipy("fft", x)
        assert_like_scipy("ifft", x[:, ::-2], n=length + 1)


@pytest.mark.parametrize("name", ["fftn", "ifftn"])
@pytest.mark.parametrize("code", "fd")
def test_real_input_over_any_axes_is_exactly_hermitian(name, code):
    rng = np.random.default_rng(5)
    for _ in range(100):
        x = noise(rng, rng.choice([1, 2, 3, 4, 10, 15, 64, 211], rng.integers(2, 4)), code)
        if x.size < 10**5:
            axes = tuple(rng.permutation(x.ndim)[: rng.integers(2, x.ndim + 1)])
            assert_hermitian(getattr(fftk, name)(x, axes=axes), axes)
            assert_like_scipy(name, x, axes=axes)


def test_the_peak_of_a_tone_is_at_its_positive_frequency():
    for cycles in range(1, 100):
        tone = np.sin(2 * np.pi * cycles * np.arange(1000) / 1000)
        assert np.argmax(abs(fftk.fft(tone))) == cycles


def test_many_axes_of_length_one_cost_nothing():
    assert fftk.fftn(np.ones((1,) * 31 + (4,))).ravel().tolist() == [4, 0, 0, 0]


@pytest.mark.parametrize("name", NAMES + ["fftshift", "ifftshift"])
def test_a_sparse_array_is_an_error(name):
    with pytest.raises(ValueError, match="dense array"):
        getattr(fftk, name)(scipy.sparse.csr_matrix(np.eye(4)))


def test_shifts():
    assert fftk.fftshift([0, 1, 2, -2, -1]).tolist() == [-2, -1, 0, 1, 2]
    assert fftk.ifftshift([[-1, 0, 1], [2, 3, 4]], axes=1).tolist() == [[0, 1, -1], [3, 4, 2]]


@pytest.mark.parametrize("name, hertz", [("fftfreq", [0, 2, -4, -2]), ("rfftfreq", [0, 2, 4])])
def test_frequencies(name, hertz):
    function = getattr(fftk, name)
    for options in {}, {"xp": None, "device": None}, {"xp": np}, {"device": "cpu"}:
        assert function(4, d=0.125, **options).tolist() == hertz
    with pytest.raises(ValueError, match="device"):
        function(4, device="cuda")
    own = types.SimpleNamespace(**{name: lambda n, *, d, device: (n, d, device)})
    assert function(4, 0.125, xp=types.SimpleNamespace(fft=own), device="gpu") == (4, 0.125, "gpu")
    plain = types.SimpleNamespace(asarray=lambda values, *, device: (values.tolist(), device))
    assert function(4, 0.125, xp=plain, device="gpu") == (hertz, "gpu")


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "dct"])
@pytest.mark.parametrize("length", [35, 128])
@pytest.mark.parametrize("code", "fd")
def test_one_channel_of_long_rows(name, length, code):
    x = noise(np.random.default_rng(3), (37, 512), code.upper() if name[0] in "fi" else code)
    assert_like_scipy(name, x[:, ::2], n=length)


@pytest.mark.parametrize("name", COSINE)
@pytest.mark.parametrize("kind", [1, 2, 3, 4])
def test_orthogonalize(name, kind):
    def matrix(module=fftk, **options):
        return getattr(module, name)(np.eye(7), kind, **options)

    orthonormal = matrix(norm="ortho")
    np.testing.assert_allclose(orthonormal @ orthonormal.T, np.eye(7), atol=1e-14)
    period = 14 if kind > 1 else 12 if "dct" in name else 16
    unscaled = matrix(norm="forward" if name[0] == "i" else "backward", orthogonalize=True)
    np.testing.assert_allclose(unscaled, orthonormal * np.sqrt(period), atol=1e-14)
    plain = {"norm": "ortho", "orthogonalize": False}
    np.testing.assert_allclose(matrix(**plain), matrix(scipy.fft, **plain), atol=1e-14)


def test_orthogonalize_over_axes():
    x = noise(np.random.default_rng(2), (5, 3, 6), "d")
    assert_like_scipy("dctn", x, type=1, axes=(0, 2), orthogonalize=True)


def test_edges():
    assert fftk.rfft(np.zeros((0, 8))).shape == (0, 5)
    assert fftk.fft([], 2).tolist() == [0, 0]
    assert fftk.fft([True, False]).tolist() == [1, 1]
    assert fftk.irfftn(np.ones((2, 1))).tolist() == [[1], [0]]
    assert fftk.fftn([1, 2], axes=()).tolist() == [1, 2]
    frozen = np.frombuffer(np.ones(2, "D").tobytes(), "D")
    assert fftk.fft(frozen, overwrite_x=True).tolist() == [2, 0] and frozen.tolist() == [1, 1]


@pytest.mark.parametrize("error, call", [
    (ValueError, lambda: fftk.fft([])),
    (ValueError, lambda: fftk.irfft([1])),
    (ValueError, lambda: fftk.fft([1], -1)),
    (ValueError, lambda: fftk.fft([1], 2**64 + 1)),
    (MemoryError, lambda: fftk.fft([1], 2**62)),
    (TypeError, lambda: [fftk.fft([1], n) for n in (4, 4.0)]),
    (IndexError, lambda: fftk.fft([1], axis=1)),
    (IndexError, lambda: fftk.fft(1)),
    (ValueError, lambda: fftk.fft([1], norm="unit")),
    (ValueError, lambda: fftk.fft([1], workers=0)),
    (ValueError, lambda: fftk.fft2([1])),
    (ValueError, lambda: fftk.fftn([[1]], axes=(0, -2))),
    (TypeError, lambda: fftk.rfft([1j])),
    (ValueError, lambda: fftk.dct([1], 1)),
    (ValueError, lambda: fftk.dst([1], 5)),
])
def test_errors(error, call):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("real", [False, True])
def test_fast_lengths(real):
    fast = {scipy.fft.next_fast_len(n, real) for n in range(600)}
    for n in range(500):
        assert fftk.next_fast_len(n, real) == min(m for m in fast if m >= n)
        assert fftk.prev_fast_len(n, real) == max(m for m in fast if m <= n)
    assert fftk.next_fast_len(10**12 + 1, real) == scipy.fft.next_fast_len(10**12 + 1, real)
